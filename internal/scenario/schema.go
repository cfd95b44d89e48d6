package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/jsonschema"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

type (
	schema     = jsonschema.Schema
	properties = map[string]schema
)

// schemaKey is where a JSON file tells an editor its schema.
const schemaKey = "$schema"

// JSONSchema describes the scenarios that name what is in the catalog. It allows all that
// the resolver does, and knows keys, choices and ranges, but not what depends on other values.
func (r *Resolver) JSONSchema() jsonschema.Schema {
	d := jsonschema.Definitions{}
	root := d.Object(topKeys())
	root.Draft, root.Title, root.Definitions = jsonschema.Draft, "Gridloom scenario", d
	root.Properties[schemaKey] = schema{Type: []string{"string"}}

	parts := properties{"broker": d.Define("broker", namedSchema(d, r.Catalog.Brokers)), "platform": d.Define("platform", r.platformSchema(d)), "workload": d.Define("workload", r.workloadSchema(d))}
	parts["sweep"] = sweepSchema(d, parts, root.Properties["network"])
	parts[tuneKey] = sweepSchema(d, parts, root.Properties["network"])
	parts["sweep"].Properties[setAxis] = schema{Type: []string{"array"}, Items: &schema{Type: []string{"object"}}, Description: "maps of paths and values that are set together"}
	policy := byName(d, r.Catalog.Replication, replicationKeys())
	policy.Properties = d.Object(replicationKeys()).Properties
	policy.Properties[config.UseKey] = jsonschema.OneOf(definition.Names(r.Catalog.Replication)...)
	parts[replicationKey] = policy
	parts["noise"] = schema{AnyOf: []schema{d.Object(noiseSchema()).Properties["runtime"], d.Object(noiseSchema())}}
	for key, part := range parts {
		part.Description, part.Default = root.Properties[key].Description, root.Properties[key].Default
		root.Properties[key] = part
	}
	// Without a use, a part is written out, unless the sweep gives it one.
	for _, part := range []struct {
		key        string
		writtenOut schema
	}{{"platform", closed(nil, platformSchema())}, {"workload", r.writtenOutSchema(d)}} {
		swept := schema{Required: []string{"sweep"}, Properties: properties{"sweep": {Required: []string{part.key + "." + config.UseKey}}}}
		root.AllOf = append(root.AllOf, schema{If: &swept, Else: &schema{Properties: properties{part.key: {If: &schema{Required: []string{config.UseKey}}, Else: &part.writtenOut}}}})
	}
	for _, key := range slices.Sorted(maps.Keys(hostKinds())) {
		entries := r.Catalog.Of(hostKinds()[key])
		named := d.Define(key, namedSchema(d, entries))
		if len(entries) > 0 { // for an editor to offer
			named = schema{AnyOf: []schema{jsonschema.OneOf(definition.Names(entries)...), named}}
		}
		named.Description = platformSchema().Field(key).Doc
		d["platform"].Properties[key], d["host"].Properties[key] = named, named
	}
	return root
}

// namedSchema allows only the entries.
func namedSchema(d jsonschema.Definitions, entries []Entry) schema {
	known := definition.Names(entries)
	s := byName(d, entries)
	s.Pattern, s.Properties = "^("+strings.Join(known, "|")+")(:.*=.*)?$", properties{config.UseKey: jsonschema.OneOf(known...)}
	return s
}

func (r *Resolver) platformSchema(d jsonschema.Definitions) schema {
	s := byName(d, r.Catalog.Platforms, platformSchema())
	s.Properties = d.Object(platformSchema()).Properties
	return orFile(s, closed(nil, platformSchema()))
}

func (r *Resolver) workloadSchema(d jsonschema.Definitions) schema {
	s := byName(d, r.Catalog.Workloads, vmSchema(), shapeKeys(), entryKeys())
	s.Properties = d.Object(vmSchema(), entryKeys()).Properties
	vms := d.Object(listedVMsSchema()).Properties["vms"]
	vms.Type, vms.Description = []string{"array", "string", "object"}, s.Properties["vms"].Description
	s.Properties["vms"] = vms
	for key, value := range d.Object(shapeKeys()).Properties {
		if !slices.ContainsFunc(r.Catalog.Workloads, func(e Entry) bool { return e.Params().Field(key) != nil }) {
			s.Properties[key] = value
		}
	}
	ofFiles := closed(d.Object(fileOptionsSchema(), listedSchema()).Properties, vmSchema(), entryKeys())
	ofFiles.Properties[mixKey] = schema{}
	return orFile(s, ofFiles)
}

func entryKeys() *config.Schema {
	return config.MustSchema[struct {
		Name string `doc:"of an entry of a mix: the kind of its jobs"`
	}]()
}

// writtenOutSchema is that of a workload without a use: a list, or a mix of any workloads but mixes.
func (r *Resolver) writtenOutSchema(d jsonschema.Definitions) schema {
	own := d.Object(listedSchema(), streamSchema(), shapeKeys()).Properties
	listed := closed(own, entryKeys())
	entry := d.Define("workload", d["workload"])
	entry.If, entry.Else = &schema{Required: []string{config.UseKey}}, &listed
	s := closed(own, vmSchema())
	s.Properties[mixKey] = schema{Description: "in place of use: any workloads, each with its own arrivals, merged in time", Type: []string{"array"}, Items: &entry}
	return s
}

// byName allows a text, or a map that has the parameters of the entry that it uses, and the common keys.
func byName(d jsonschema.Definitions, entries []Entry, common ...*config.Schema) schema {
	s := schema{Type: []string{"string", "object"}}
	for _, entry := range entries {
		own := closed(d.Object(entry.Params()).Properties, common...)
		own.Properties[config.UseKey] = schema{Description: entry.Doc}
		s.Examples, s.AllOf = append(s.Examples, entry.Name), append(s.AllOf, schema{If: uses(entry.Name), Then: &own})
	}
	return s
}

// orFile adds the keys that go with a use that is none of the names.
func orFile(s, keys schema) schema {
	s.Properties[config.UseKey], keys.Properties[config.UseKey] = schema{Description: "a name or a file", Type: []string{"string"}, Examples: s.Examples}, schema{}
	s.AllOf = append(s.AllOf, schema{If: &schema{Type: []string{"object"}, Required: []string{config.UseKey}}, Then: &schema{If: uses(s.Examples...), Else: &keys}})
	return s
}

func uses(names ...string) *schema {
	return &schema{Type: []string{"object"}, Required: []string{config.UseKey}, Properties: properties{config.UseKey: jsonschema.OneOf(names...)}}
}

// closed allows only its own keys and the common ones, which are described elsewhere.
func closed(own properties, common ...*config.Schema) schema {
	s := schema{Properties: properties{}, Others: new(false)}
	for _, keys := range common {
		for _, key := range keys.Keys() {
			s.Properties[key] = schema{}
		}
	}
	maps.Copy(s.Properties, own)
	return s
}

func sweepSchema(d jsonschema.Definitions, parts properties, network schema) schema {
	s := schema{Type: []string{"object"}, Properties: properties{}, Others: new(false)}
	listOf := func(value schema) schema {
		return schema{AnyOf: []schema{{Type: []string{"string"}}, {Type: []string{"array"}, Items: &schema{AnyOf: []schema{value, {Type: []string{"null"}}}}}}}
	}
	for _, key := range components() {
		s.Properties[key] = listOf(parts[key])
	}
	s.Properties["network"] = listOf(schema{Enum: network.Enum})
	values := d.Object(config.MustSchema[rangeKeys]())
	values.Type, values.Description = slices.Concat(jsonschema.Plain().Type, []string{"array", "object"}), "a list of values, or a range"
	paths := slices.DeleteFunc(topKeys().Keys(), func(key string) bool { return slices.Contains(neverSwept(), key) })
	s.Patterns = properties{"^(" + strings.Join(paths, "|") + `)(\..+)?$`: values}
	return s
}
