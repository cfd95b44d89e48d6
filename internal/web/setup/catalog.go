package setup

import (
	"reflect"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
)

type catalog struct {
	Brokers   []entry                `json:"brokers"`
	Workloads []entry                `json:"workloads"`
	Platforms []entry                `json:"platforms"`
	Common    map[string][]parameter `json:"common"` // see [scenario.CommonKeys]
}

type entry struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Family      string      `json:"family,omitempty"`
	Own         bool        `json:"own"`
	Parameters  []parameter `json:"parameters"`
}

type parameter struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Shape       string   `json:"shape"` // "value", "list", or "nested" for anything deeper
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Description string   `json:"description,omitempty"`
}

func catalogOf(c *scenario.Catalog) catalog {
	common := map[string][]parameter{}
	for owner, schema := range scenario.CommonKeys() {
		common[owner] = parametersOf(schema)
	}
	return catalog{entriesOf(c.Brokers), entriesOf(c.Workloads), entriesOf(c.Platforms), common}
}

func entriesOf(named []scenario.Entry) []entry {
	entries := make([]entry, len(named))
	for i, e := range named {
		entries[i] = entry{Name: e.Name, Description: e.Doc, Family: e.Family, Own: e.Own, Parameters: parametersOf(e.Params())}
	}
	return entries
}

func parametersOf(schema *config.Schema) []parameter {
	parameters := make([]parameter, len(schema.Fields))
	for i, f := range schema.Fields {
		parameters[i] = parameter{f.Key, f.Type.Name, shapeOf(f.Type), f.Default, f.Choices, f.Required, f.Doc}
	}
	return parameters
}

func shapeOf(t config.Type) string {
	switch {
	case t.Schema != nil || t.Kind == reflect.Invalid && !t.Varies:
		return "nested"
	case t.Kind == reflect.Slice:
		return "list"
	}
	return "value"
}
