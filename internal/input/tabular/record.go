package tabular

import (
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// A field is a node of a Parquet schema.
type field struct {
	name                   string
	definition, repetition int // its levels
	first, end             int // its leaves
	isRepeated             bool
	isList, isMap          bool

	members []*field
	spell   func(parquet.Value) string // of a leaf
}

func newField(c *parquet.Column, durations map[int]string) *field {
	f := &field{name: c.Name(), definition: c.MaxDefinitionLevel(), repetition: c.MaxRepetitionLevel(), isRepeated: c.Repeated()}
	if c.Leaf() {
		f.first, f.end, f.spell = c.Index(), c.Index()+1, speller(c.Type(), durations[c.Index()])
		return f
	}
	for _, member := range c.Columns() {
		f.members = append(f.members, newField(member, durations))
	}
	f.first, f.end = f.members[0].first, f.members[len(f.members)-1].end
	if logical := c.Type().LogicalType(); logical != nil && f.members[0].isRepeated {
		_, f.isList = logical.Value.(*format.ListType)
		_, f.isMap = logical.Value.(*format.MapType)
	}
	return f
}

// A record puts together the lists and maps of one row from its leaves, by their levels of
// definition and repetition (Melnik et al., Dremel, 2010). The library's way loses a map's order.
type record struct {
	values [][]parquet.Value // by leaf, those not yet taken
	at     input.Position
}

// cell returns a field's text, and its node if that is a list or map.
func (r *record) cell(f *field) (string, *config.Node) {
	if f.spell != nil && !f.isRepeated {
		return r.text(f), nil
	}
	n := r.value(f)
	if n.Kind == config.Null {
		return "", nil
	}
	return n.String(), n
}

func (r *record) text(leaf *field) string {
	if r.skipAbsent(leaf) {
		return ""
	}
	v := r.values[leaf.first][0]
	r.values[leaf.first] = r.values[leaf.first][1:]
	return leaf.spell(v)
}

// skipAbsent passes over a field that is null, or repeated no times, which has one value in each leaf.
func (r *record) skipAbsent(f *field) bool {
	if r.values[f.first][0].DefinitionLevel() >= f.definition {
		return false
	}
	for leaf := f.first; leaf < f.end; leaf++ {
		r.values[leaf] = r.values[leaf][1:]
	}
	return true
}

// repeat calls take for each repetition of a field.
func (r *record) repeat(f *field, take func()) {
	for more := !r.skipAbsent(f); more; {
		take()
		more = len(r.values[f.first]) > 0 && r.values[f.first][0].RepetitionLevel() >= f.repetition
	}
}

func (r *record) value(f *field) *config.Node {
	if f.isRepeated {
		return r.list(f, func() *config.Node { return r.one(f) })
	} else if r.skipAbsent(f) {
		return &config.Node{At: r.at}
	}
	return r.one(f)
}

func (r *record) list(repeated *field, item func() *config.Node) *config.Node {
	n := &config.Node{At: r.at, Kind: config.List}
	r.repeat(repeated, func() { n.Items = append(n.Items, item()) })
	return n
}

// one takes a single occurrence of a field that is present. A struct's null members are left out.
func (r *record) one(f *field) *config.Node {
	n := &config.Node{At: r.at}
	switch {
	case f.spell != nil:
		if n.Text = r.text(f); n.Text != "" {
			n.Kind = config.Scalar
		}
	case f.isList && len(f.members[0].members) == 1:
		return r.list(f.members[0], func() *config.Node { return r.value(f.members[0].members[0]) })
	case f.isList: // old writers repeat the item itself
		return r.value(f.members[0])
	case f.isMap:
		n.Kind = config.Map
		pair := f.members[0]
		r.repeat(pair, func() {
			n.Entries = append(n.Entries, config.Entry{Key: r.value(pair.members[0]).Text, At: r.at, Value: r.value(pair.members[1])})
		})
	default:
		for _, member := range f.members {
			if value := r.value(member); value.Kind != config.Null {
				n.Kind, n.Entries = config.Map, append(n.Entries, config.Entry{Key: member.name, At: r.at, Value: value})
			}
		}
	}
	return n
}
