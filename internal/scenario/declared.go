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
		return r.noise.Field("runtime").Type
	}
	if len(path) == 1 || !slices.Contains(components(), path[0]) {
		return typeAt(topKeys(), path)
	}
	var found *config.Type
	for _, schema := range r.schemasOf(d, path[0]) {
		switch t := typeAt(schema, path[1:]); {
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
func (r *Resolver) schemasOf(d Document, component string) (schemas []*config.Schema) {
	if component == "platform" {
		schemas = append(schemas, r.platform)
	}
	if component == "workload" {
		schemas = append(schemas, r.listed, r.fileOptions, r.listedVMs, r.vmKeys)
	}
	candidates := []*config.Node{d.root.Get(component)}
	for _, path := range []string{component, component + "." + config.UseKey} {
		if values := d.root.Get("sweep").Get(path); values != nil {
			candidates = append(append(candidates, values), values.Items...)
		}
	}
	var generated []*config.Schema
	for _, candidate := range candidates {
		expanded, _ := config.Expand(candidate) // found out later, if it is wrong
		if entry, ok := definition.Find(r.Catalog.Brokers, expanded.Get(config.UseKey)); ok && component == "broker" {
			generated = append(generated, entry.Params)
		}
		if entry, ok := definition.Find(r.Catalog.Platforms, expanded.Get(config.UseKey)); ok && component == "platform" {
			schemas = append(schemas, entry.Params)
		}
		if entry, ok := definition.Find(r.Catalog.Workloads, expanded.Get(config.UseKey)); ok && component == "workload" {
			generated = append(generated, entry.Params)
		}
	}
	if generated != nil {
		return generated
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
