package promises

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// JSONKeys lists what encoding/json makes of a type: each key by its path from the top, which
// is ".", with its type and whether it may be null or left out. "[]" stands for the items of a
// list, and "*" for the keys of a map.
func JSONKeys(t reflect.Type) []string { return jsonKeys("", t, "", nil) }

func jsonKeys(path string, t reflect.Type, note string, within []reflect.Type) []string {
	line := func(kind string) []string { return []string{cmp.Or(path, ".") + " " + kind + note} }
	switch kind, zero := t.Kind(), reflect.Zero(t); {
	case t.Implements(reflect.TypeFor[json.Marshaler]()):
		return line("any")
	case kind == reflect.Pointer:
		return jsonKeys(path, t.Elem(), cmp.Or(note, " or null"), within)
	case kind == reflect.Slice || kind == reflect.Array:
		return append(line("list"), jsonKeys(path+"[]", t.Elem(), "", within)...)
	case kind == reflect.Map:
		return append(line("object"), jsonKeys(path+".*", t.Elem(), "", within)...)
	case slices.Contains(within, t):
		return line("object like the one that it is in")
	case kind == reflect.Struct:
		return append(line("object"), jsonFields(path, t, "", append(within, t))...)
	case zero.CanInt() || zero.CanUint():
		return line("integer")
	case zero.CanFloat():
		return line("number")
	default:
		return line(kind.String())
	}
}

const mayBeAbsent = " or absent"

func jsonFields(path string, t reflect.Type, note string, within []reflect.Type) (lines []string) {
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch isPromoted := field.Anonymous && key == ""; {
		case isPromoted && field.Type.Kind() == reflect.Pointer:
			lines = append(lines, jsonFields(path, field.Type.Elem(), mayBeAbsent, within)...)
		case isPromoted:
			lines = append(lines, jsonFields(path, field.Type, note, within)...)
		case key == "-" || !field.IsExported():
		case strings.Contains(options, "omit"):
			lines = append(lines, jsonKeys(path+"."+cmp.Or(key, field.Name), field.Type, mayBeAbsent, within)...)
		default:
			lines = append(lines, jsonKeys(path+"."+cmp.Or(key, field.Name), field.Type, note, within)...)
		}
	}
	return lines
}
