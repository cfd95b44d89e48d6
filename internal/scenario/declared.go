package scenario

import (
	"reflect"
	"slices"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/units"
)

// declaredType returns the type of the key at a path, whichever brokers or
// workloads are swept above it. It is text where they disagree, and where there is
// no such key, which is found out when the run is checked.
func (r *Resolver) declaredType(d Document, path []string) config.Type {
	if path[0] == "noise" {
		return noiseSchema().Field("runtime").Type
	}
	if len(path) == 1 || !slices.Contains(components(), path[0]) {
		return typeAt(topKeys(), path)
	}
	schemas, rest := r.schemasOf(d, path[0]), path[1:]
	if i := hostKeyIn(path); i > 0 {
		schemas, rest = paramsOf(r.Catalog.Of(hostKinds()[path[i]]), d.usesOf(path[0], path[i])), path[i+1:]
	}
	if inMix(path) {
		schemas, rest = r.schemasInMix(d, path[2]), path[3:]
	}
	if path[0] == "workload" && !slices.ContainsFunc(schemas, func(s *config.Schema) bool { return s.Field(rest[0]) != nil }) {
		schemas = []*config.Schema{shapeKeys()}
	}
	var found *config.Type
	for _, schema := range schemas {
		switch t := typeAt(schema, rest); {
		case t.Kind == reflect.Invalid:
		case found == nil || found.Kind == reflect.Int64 && t.Kind == reflect.Float64:
			found = &t
		case found.Kind != t.Kind && (found.Kind != reflect.Float64 || t.Kind != reflect.Int64):
			return config.Type{}
		}
	}
	if found == nil {
		return config.Type{}
	}
	return *found
}

// schemasOf returns the schemas of all that a component is at any point of a sweep.
func (r *Resolver) schemasOf(d Document, component string) []*config.Schema {
	named := paramsOf(r.Catalog.Of(definition.Kind(component)), d.usesOf(component, component))
	switch {
	case component == "platform":
		return append([]*config.Schema{platformSchema()}, named...)
	case component == "workload" && named == nil:
		return []*config.Schema{listedSchema(), fileOptionsSchema(), listedVMsSchema(), vmSchema()}
	default:
		return named
	}
}

func paramsOf(entries []Entry, uses []*config.Node) (schemas []*config.Schema) {
	for _, use := range uses {
		if entry, ok := definition.Find(entries, use); ok {
			schemas = append(schemas, entry.Params())
		}
	}
	return schemas
}

func typeAt(schema *config.Schema, path []string) config.Type {
	field := schema.Field(path[0])
	if field == nil {
		return config.Type{}
	}
	t, rest := field.Type, path[1:]
	if t.Kind == reflect.Slice && len(rest) > 0 { // past the item's index or name
		rest = rest[1:]
	}
	switch {
	case len(rest) == 0:
		return t
	case t.Schema != nil:
		return typeAt(t.Schema, rest)
	case field.Key == "times":
		return config.TypeFor[units.Seconds]()
	case field.Key == "after":
		return config.TypeFor[units.Bytes]()
	default:
		return config.Type{}
	}
}
