package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// A Schema is the keys of a struct type. Each exported field is one, in snake
// case, and these tags describe it:
//
//	key       another name; or ",inline" for a struct whose own fields are the keys
//	doc       what it means
//	default   its value when it is not given
//	required  "true" if it must be given
//	choices   the texts it may be, separated by commas
//	min, max  its range
//	inf       "ok" if it may be infinite
//
// A field of type [input.Position] gets the position of the map, and one of type
// *[Node] its value as it is. A Schema is safe for concurrent use.
type Schema struct {
	Name     string // of the struct type, in snake case
	Fields   []Field
	defaults reflect.Value
	required uint64 // a bit for each field
	position []int  // the index of the Position field, if any
}

// A Field is one key.
type Field struct {
	Key, Doc, Default string
	Choices           []string
	Type              Type
	Required          bool

	index []int
}

// NewSchema returns the schema of the struct that the pointer points to.
func NewSchema(pointer any) (*Schema, error) { return schemaOf(reflect.TypeOf(pointer).Elem()) }

// MustSchema is [NewSchema] for a type of our own.
func MustSchema[T any]() *Schema {
	s, err := NewSchema(new(T))
	if err != nil {
		panic(err)
	}
	return s
}

func schemaOf(t reflect.Type) (*Schema, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("parameters must be a struct, not %s", t)
	}
	s := &Schema{Name: snakeCase(t.Name()), defaults: reflect.New(t).Elem()}
	if err := s.addFields(t, nil); err != nil {
		return nil, err
	}
	if len(s.Fields) > 64 {
		return nil, fmt.Errorf("%s has more than 64 fields", t)
	}
	return s, nil
}

// addFields adds those of a struct that lies at an index.
func (s *Schema) addFields(t reflect.Type, at []int) error {
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("parameters must be a struct, not %s", t)
	}
	for _, field := range reflect.VisibleFields(t) {
		field.Index = slices.Concat(at, field.Index)
		switch key := field.Tag.Get("key"); {
		case field.Type == reflect.TypeFor[input.Position]():
			s.position = field.Index
		case key == ",inline":
			if err := s.addFields(field.Type, field.Index); err != nil {
				return err
			}
		case field.IsExported() && !field.Anonymous && key != "-":
			if err := s.addField(field); err != nil {
				return fmt.Errorf("field %s of %s: %w", field.Name, t, err)
			}
		}
	}
	return nil
}

func (s *Schema) addField(field reflect.StructField) (err error) {
	tag := field.Tag
	f := Field{Key: tag.Get("key"), Doc: tag.Get("doc"), Default: tag.Get("default"), index: field.Index, Required: tag.Get("required") == "true"}
	if f.Key == "" {
		f.Key = snakeCase(field.Name)
	}
	if s.find(f.Key) >= 0 { // the earlier field has it
		return nil
	}
	if choices := tag.Get("choices"); choices != "" {
		f.Choices = strings.Split(choices, ",")
	}
	if f.Type, err = typeOf(field.Type, tag, f.Choices); err != nil {
		return err
	}
	if f.Default != "" {
		value, err := ParseValue(f.Default, input.Position{})
		if err == nil {
			err = f.Type.bind(s.defaults.FieldByIndex(f.index))(value)
		}
		if err != nil {
			return fmt.Errorf("its default: %v", err) //nolint:errorlint // the program's fault, so no input error
		}
	}
	if f.Required {
		s.required |= 1 << len(s.Fields)
	}
	s.Fields = append(s.Fields, f)
	return nil
}

// snakeCase begins a word at a capital that follows a small letter or a digit, or that
// follows a capital and has two small letters after it. So VMs is one word, and CPUShare two.
func snakeCase(name string) string {
	within := func(i int, first, last byte) bool {
		return 0 <= i && i < len(name) && first <= name[i] && name[i] <= last
	}
	var key []byte
	for i := range len(name) {
		if within(i, 'A', 'Z') && (within(i-1, 'a', 'z') || within(i-1, '0', '9') || within(i-1, 'A', 'Z') && within(i+1, 'a', 'z') && within(i+2, 'a', 'z')) {
			key = append(key, '_')
		}
		key = append(key, name[i])
	}
	return strings.ToLower(string(key))
}

// Keys returns the names of the keys.
func (s *Schema) Keys() []string {
	keys := make([]string, len(s.Fields))
	for i := range s.Fields {
		keys[i] = s.Fields[i].Key
	}
	return keys
}

// Field returns the field of a key, or nil.
func (s *Schema) Field(key string) *Field {
	if i := s.find(key); i >= 0 {
		return &s.Fields[i]
	}
	return nil
}

func (s *Schema) find(key string) int {
	for i := range s.Fields {
		if s.Fields[i].Key == key {
			return i
		}
	}
	return -1
}

// Decode overwrites the struct that pointer points to with the defaults and the
// map's values.
func (s *Schema) Decode(n *Node, pointer any) error { return s.NewDecoder(pointer).Decode(n) }

// blame places an error at the node, unless it lies deeper.
func (n *Node) blame(key string, err error) error {
	if input.IsError(err) {
		return err
	}
	return n.At.Errorf("%s: %w", key, err)
}

func (n *Node) describe() string {
	if n.Kind == Scalar {
		return fmt.Sprintf("%.60q", n.Text)
	}
	return [...]string{Null: "nothing", List: "a list", Map: "a map"}[n.Kind]
}
