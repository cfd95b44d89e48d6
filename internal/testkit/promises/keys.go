package promises

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/jsonschema"
)

// Keys lists the keys of a scenario's schema, with their types, defaults, choices and ranges. A parameter
// of a named broker, workload or platform is written broker(heft).book_links.
func Keys(root jsonschema.Schema) []string {
	k := keys{definitions: root.Definitions, listed: map[string]bool{}}
	k.below("", "", root)
	return k.lines
}

type keys struct {
	definitions jsonschema.Definitions
	listed      map[string]bool
	lines       []string
}

// below lists what is inside the value at path, when that uses the given name, if any.
func (k *keys) below(path, use string, s jsonschema.Schema) {
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		value, full := s.Properties[key], strings.TrimPrefix(path+use+"."+key, ".")
		kind := k.kind(value)
		if key == config.UseKey && use != "" {
			k.lines = append(k.lines, path+use)
		} else if common := k.listed[strings.TrimPrefix(path+"."+key, ".")]; kind != "any" || !common {
			k.add(full, kind, value, slices.Contains(s.Required, key))
		}
		if path != "sweep" { // whose values are those of the scenario's own keys
			k.below(full, "", value)
		}
	}
	for _, value := range s.Patterns {
		k.below(path+".*", "", value)
	}
	for _, choice := range s.Enum {
		if choice[0] == '"' && !strings.HasSuffix(path, "."+config.UseKey) {
			k.lines = append(k.lines, path+" may be "+string(choice))
		}
	}
	if s.Minimum != nil {
		k.lines = append(k.lines, fmt.Sprintf("%s is at least %g", path, *s.Minimum))
	}
	if s.Maximum != nil {
		k.lines = append(k.lines, fmt.Sprintf("%s is at most %g", path, *s.Maximum))
	}
	if s.Items != nil {
		k.below(path+"[]", "", *s.Items)
	}
	if defined, found := k.definition(s); found && (defined.Properties != nil || defined.AllOf != nil) {
		k.below(path, use, defined)
	}
	for _, part := range slices.Concat(s.AllOf, s.AnyOf) {
		k.below(path, use, part)
	}
	k.branches(path, s)
}

func (k *keys) branches(path string, s jsonschema.Schema) {
	if s.If == nil {
		return
	}
	then, otherwise := "", ""
	if names := s.If.Properties[config.UseKey].Enum; names != nil {
		then, otherwise = "("+strings.Trim(string(names[0]), `"`)+")", "(FILE)"
	}
	if s.Then != nil {
		k.below(path, then, *s.Then)
	}
	if s.Else != nil {
		k.below(path, otherwise, *s.Else)
	}
}

func (k *keys) add(path, kind string, value jsonschema.Schema, required bool) {
	line := path + " " + kind
	if required {
		line += ", required"
	}
	if value.Default != nil {
		text, _ := value.Default.MarshalJSON() // it has been parsed
		line += " = " + strings.TrimSpace(string(text))
	}
	k.listed[path], k.lines = true, append(k.lines, line)
}

const refPrefix = "#/definitions/"

func (k *keys) definition(s jsonschema.Schema) (jsonschema.Schema, bool) {
	defined, found := k.definitions[strings.TrimPrefix(s.Ref, refPrefix)]
	return defined, found
}

// kind names a value's type. That of a map is only "map", as its definition is named after a Go type.
func (k *keys) kind(s jsonschema.Schema) string {
	defined, found := k.definition(s)
	switch {
	case found && defined.Properties != nil || s.Properties != nil:
		return "map"
	case found:
		return strings.TrimRight(strings.TrimPrefix(s.Ref, refPrefix), "_")
	case s.Items != nil:
		return "list of " + k.kind(*s.Items)
	case s.Enum != nil:
		return "choice"
	case len(s.AllOf) == 1:
		return k.kind(s.AllOf[0])
	default:
		return "any"
	}
}
