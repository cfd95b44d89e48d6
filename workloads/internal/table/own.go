package table

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// withUnit matches as in "memory_(gb)" and "walltime_s". R turns brackets into points.
var withUnit = regexp.MustCompile(`^(\w+?)(_*[(\[].*|\.+\w+\.|[_.]([kmgt]i?(b|f|flops?|hz|w)|[mun]?s|secs?|seconds|mins?|minutes|h|hours|days|bytes|flops?|mi|mips|w|watts))$`)

// isCommonWord reports whether a name that is one slip from a key is likelier a word with a meaning of
// its own. A key's singular or plural, such as core or users, is not.
func isCommonWord(name string) bool {
	return slices.Contains([]string{
		"notes", "note", "cost", "costs", "size", "suite", "side", "seed", "seeds", "scores", "codes", "modes",
		"word", "fork", "post", "lost", "root", "lower", "tower", "spend", "prize", "mount", "county", "bags", "dist",
	}, name)
}

// checkOwn refuses a name that is probably meant as a key that the header lacks, since leaving it out
// would change the result.
func (r *reader) checkOwn(name, prefix string, schema *config.Schema) error {
	const otherwise = "If it is a column of your own, rename it"
	if isCommonWord(name) {
		return nil
	}
	head, _, _ := strings.Cut(name, ".")
	for _, key := range schema.Keys() {
		if input.IsSlip(name, key) && !r.has(prefix+key) || input.IsSlip(head, key) && !r.has(prefix+key+name[len(head):]) {
			return fmt.Errorf("unknown column %q; did you mean %q? %s", prefix+name, prefix+key, otherwise)
		}
	}
	for _, key := range schema.Keys() {
		if inner, is := strings.CutPrefix(name, key+"_"); is && schema.Field(key).Type.Kind == reflect.Struct {
			for _, part := range schema.Field(key).Type.Schema.Keys() {
				if (inner == part || inner == "w" && part == "watts" || input.IsSlip(inner, part)) && !r.has(key+"."+part) {
					return fmt.Errorf("unknown column %q; did you mean %q? %s", name, key+"."+part, otherwise)
				}
			}
		}
	}
	if match := withUnit.FindStringSubmatch(name); match != nil && schema.Field(match[1]) != nil && !r.has(prefix+match[1]) {
		return fmt.Errorf("unknown column %q; call it %q, and put any unit in its cells, as in 4GB or 2h. %s", prefix+name, prefix+match[1], otherwise)
	}
	return nil
}

// has reports whether the header has a key.
func (r *reader) has(key string) bool {
	return slices.ContainsFunc(r.keys, func(column string) bool { return dotted(column) == key })
}
