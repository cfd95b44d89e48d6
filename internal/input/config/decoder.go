package config

import (
	"math/bits"
	"reflect"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// A Decoder decodes one map after another into the same struct, whose fields it need find only
// once. The quantities that the struct points to are reused too.
type Decoder struct {
	schema   *Schema
	into     reflect.Value
	position *input.Position // or nil
	bindings []binding       // of the keys so far
}

type binding struct {
	key    string
	bit    uint64 // of its field
	decode func(*Node) error
}

// NewDecoder is for the struct that pointer points to.
func (s *Schema) NewDecoder(pointer any) *Decoder {
	return s.decoderOf(reflect.ValueOf(pointer).Elem())
}

func (s *Schema) decoderOf(into reflect.Value) *Decoder {
	d := &Decoder{schema: s, into: into}
	if s.position != nil {
		d.position, _ = reflect.TypeAssert[*input.Position](into.FieldByIndex(s.position).Addr()) // chosen by its type
	}
	return d
}

// Decode overwrites the struct with the defaults and a map's values.
func (d *Decoder) Decode(n *Node) (err error) {
	s := d.schema
	if n.Kind != Map {
		return n.At.Errorf("expected keys such as %s, but found %s", strings.Join(s.Keys()[:min(3, len(s.Fields))], ", "), n.describe())
	}
	d.into.Set(s.defaults)
	if d.position != nil {
		*d.position = n.At
	}
	missing := s.required
	for k := range n.Entries {
		e := &n.Entries[k]
		var b *binding
		if k < len(d.bindings) && d.bindings[k].key == e.Key { // rows mostly have their keys in one order
			b = &d.bindings[k]
		} else if b, err = d.bindingOf(e); err != nil {
			return err
		}
		missing &^= b.bit
		if e.Value.Kind == Null {
			return e.At.Errorf("%s has no value", e.Key)
		} else if err = b.decode(e.Value); err != nil {
			return e.Value.blame(e.Key, err)
		}
	}
	if missing != 0 {
		return n.At.Errorf("%s is missing", s.Fields[bits.TrailingZeros64(missing)].Key)
	}
	return nil
}

// Again returns a function that decodes a map anew, after its position and the texts of its values have changed. The map must
// be the last that Decode has taken, and the struct as that has left it. An error does not say where it lies.
func (d *Decoder) Again(n *Node) func(at input.Position) error {
	type setter struct {
		value  *Node
		decode func(*Node) error
	}
	var setters []setter
	for i := range n.Entries {
		b, _ := d.bindingOf(&n.Entries[i]) // Decode has made it
		setters = append(setters, setter{n.Entries[i].Value, b.decode})
	}
	return func(at input.Position) error {
		if d.position != nil {
			*d.position = at
		}
		for _, s := range setters {
			if err := s.decode(s.value); err != nil {
				return err
			}
		}
		return nil
	}
}

func (d *Decoder) bindingOf(e *Entry) (*binding, error) {
	for i := range d.bindings {
		if d.bindings[i].key == e.Key {
			return &d.bindings[i], nil
		}
	}
	i := d.schema.find(e.Key)
	switch {
	case len(d.schema.Fields) == 0:
		return nil, e.At.Errorf("unknown key %q; there are no parameters to set", e.Key)
	case i < 0:
		return nil, e.At.Locate(input.Unknown("key", e.Key, d.schema.Keys()))
	}
	f := &d.schema.Fields[i]
	d.bindings = append(d.bindings, binding{e.Key, 1 << i, f.Type.bind(d.into.FieldByIndex(f.index))})
	return &d.bindings[len(d.bindings)-1], nil
}
