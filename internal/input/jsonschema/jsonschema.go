// Package jsonschema describes our keys in JSON Schema, draft 7, which most editors read.
package jsonschema

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// Draft is the value of $schema.
const Draft = "http://json-schema.org/draft-07/schema#"

// A Schema is the keywords that we use. The zero value allows anything.
type Schema struct {
	Draft       string       `json:"$schema,omitempty"`
	Ref         string       `json:"$ref,omitempty"`
	Title       string       `json:"title,omitempty"`
	Description string       `json:"description,omitempty"`
	Default     *config.Node `json:"default,omitempty"`
	Examples    []string     `json:"examples,omitempty"`

	Type    []string          `json:"type,omitempty"`
	Enum    []json.RawMessage `json:"enum,omitempty"`
	Pattern string            `json:"pattern,omitempty"`
	Minimum *float64          `json:"minimum,omitempty"`
	Maximum *float64          `json:"maximum,omitempty"`
	Items   *Schema           `json:"items,omitempty"`

	Required   []string          `json:"required,omitempty"`
	Properties map[string]Schema `json:"properties,omitempty"`
	Patterns   map[string]Schema `json:"patternProperties,omitempty"`
	Others     *bool             `json:"additionalProperties,omitempty"`

	AllOf []Schema `json:"allOf,omitempty"`
	AnyOf []Schema `json:"anyOf,omitempty"`
	If    *Schema  `json:"if,omitempty"`
	Then  *Schema  `json:"then,omitempty"`
	Else  *Schema  `json:"else,omitempty"`

	Definitions Definitions `json:"definitions,omitempty"`
}

// Definitions are the schemas that others refer to by name.
type Definitions map[string]Schema

// Define adds a schema, and returns one that refers to it. Draft 7 ignores what is beside a
// $ref, so that is wrapped.
func (d Definitions) Define(name string, s Schema) Schema {
	for taken, found := d[name]; found && !reflect.DeepEqual(taken, s); taken, found = d[name] {
		name += "_"
	}
	d[name] = s
	return Schema{AllOf: []Schema{{Ref: "#/definitions/" + name}}}
}

// Object allows a map with the keys of the given schemas, and no others.
func (d Definitions) Object(schemas ...*config.Schema) Schema {
	s := Schema{Type: []string{"object"}, Properties: map[string]Schema{}, Others: new(false)}
	for _, schema := range schemas {
		for _, field := range schema.Fields {
			value := d.value(field.Type, field.Choices)
			value.Description = field.Doc
			if field.Default != "" {
				value.Default, _ = config.ParseValue(field.Default, input.Position{}) // its schema has read it
			}
			s.Properties[field.Key] = value
			if field.Required {
				s.Required = append(s.Required, field.Key)
			}
		}
	}
	return s
}

// OneOf allows the texts, and the numbers or truth values that they spell.
func OneOf(texts ...string) (s Schema) {
	for _, text := range texts {
		quoted, _ := json.Marshal(text)                                   // any text can be
		bare, _ := json.Marshal(config.NewScalar(text, input.Position{})) // likewise
		s.Enum = append(s.Enum, quoted)
		if bare[0] != '"' {
			s.Enum = append(s.Enum, bare)
		}
	}
	return s
}

// Plain allows any single value. A name may look like a number.
func Plain() Schema { return Schema{Type: []string{"string", "number", "boolean"}} }

// A figure may be text: 1e3 is to a reader of YAML 1.1.
const (
	figure   = `[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?`
	infinity = `[-+]?\.?[iI][nN][fF]([iI][nN][iI][tT][yY])?`
)

func (d Definitions) value(t config.Type, choices []string) (s Schema) {
	switch t.Kind {
	case reflect.Struct:
		return d.Define(t.Schema.Name, d.Object(t.Schema))
	case reflect.Slice:
		s = (Schema{Type: []string{"array"}, Items: new(d.value(*t.Item, choices))})
		if t.Schema == nil {
			s.Type = append(s.Type, Plain().Type...) // the items as words
		}
		return s
	case reflect.String:
		if choices != nil {
			return OneOf(choices...)
		}
		return d.Define("text", Plain())
	case reflect.Bool:
		return d.Define("bool", Schema{AnyOf: []Schema{{Type: []string{"boolean"}}, OneOf("0", "1"), {Type: []string{"string"}, Pattern: anyCase("true|false|yes|no")}}})
	case reflect.Int64:
		s = d.Define(t.Name, Schema{Type: []string{"integer", "string"}, Pattern: "^" + figure + "$"})
	case reflect.Float64:
		s = Schema{Type: []string{"number", "string"}, Pattern: "^(" + figure + "|" + infinity + ")$"}
		if t.Name != "number" {
			s.Pattern, s.Minimum = `^\s*(`+figure+`\s*[A-Za-zµμ/]*|`+infinity+`)\s*$`, new(0.0)
		}
		s = d.Define(t.Name, s)
	default:
		return s
	}
	s.Minimum, s.Maximum = finite(t.Least), finite(t.Most)
	if t.Varies {
		return Schema{AnyOf: []Schema{s, {Type: []string{"object", "string"}, Pattern: `[./\\]`}}} // figures by time, or a file
	}
	return s
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// anyCase returns a pattern for the words, as JSON Schema has no flag for it.
func anyCase(words string) string {
	var pattern strings.Builder
	for _, letter := range strings.Split(words, "") {
		if letter != "|" {
			letter = "[" + letter + strings.ToUpper(letter) + "]"
		}
		pattern.WriteString(letter)
	}
	return "^(" + pattern.String() + ")$"
}
