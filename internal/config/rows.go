package config

import (
	"reflect"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// Rows decodes one row after another into the same struct, as [Schema.Decode] would. It finds the
// struct's fields only once.
type Rows[Row any] struct {
	Row Row // the last one decoded; the quantities that it points to are reused too

	schema   *Schema
	defaults Row
	fields   []reflect.Value
	position *input.Position // or nil
	columns  []column
}

// A column sets one field from plain text, and reports whether that was valid.
type column struct {
	set func(text string) bool // nil if it takes more than plain text
	bit uint64                 // of its field
}

// NewRows is for the schema of Row. The keys name the cells of [Rows.DecodeCells]; unknown ones may only be empty there.
func NewRows[Row any](schema *Schema, keys []string) *Rows[Row] {
	r := &Rows[Row]{schema: schema, columns: make([]column, len(keys))}
	reflect.ValueOf(&r.defaults).Elem().Set(schema.defaults)
	row := reflect.ValueOf(&r.Row).Elem()
	for i := range schema.Fields {
		r.fields = append(r.fields, row.FieldByIndex(schema.Fields[i].index))
	}
	r.position = schema.positionIn(row)
	for c, key := range keys {
		if i := schema.find(key); i >= 0 {
			r.columns[c] = column{schema.Fields[i].setter(r.fields[i]), 1 << i}
		}
	}
	return r
}

func (r *Rows[Row]) reset(at input.Position) {
	if r.Row = r.defaults; r.position != nil {
		*r.position = at
	}
}

// Decode overwrites the Row with the defaults and a map's values.
func (r *Rows[Row]) Decode(n *Node) error {
	r.reset(n.At)
	return r.schema.decodeEntries(n, func(i int) reflect.Value { return r.fields[i] })
}

// DecodeCells is Decode for a map from the keys to those cells that have text, without making it. It
// gives up, and reports false, if a cell needs more than plain text or Decode would find a fault.
func (r *Rows[Row]) DecodeCells(cells []string, at input.Position) bool {
	if len(cells) != len(r.columns) {
		return false
	}
	r.reset(at)
	missing := r.schema.required
	for i, c := range r.columns {
		if text := trimmed(cells[i]); text != "" {
			if missing &^= c.bit; c.set == nil || !c.set(text) {
				return false
			}
		}
	}
	return missing == 0
}

// trimmed is strings.TrimSpace, without a call for a cell that plainly has none.
func trimmed(cell string) string {
	isMark := func(c byte) bool { return '!' <= c && c <= '~' }
	if cell != "" && isMark(cell[0]) && isMark(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimSpace(cell)
}

// setter spares names and quantities, which are most cells, all reflection.
func (f *Field) setter(into reflect.Value) func(text string) bool {
	switch kind := f.Type.Kind; {
	case kind == reflect.Slice || kind == reflect.Struct || kind == reflect.Invalid:
		return nil
	case into.Kind() == reflect.String && f.Choices == nil:
		return func(text string) bool { into.SetString(text); return true }
	case into.Kind() == reflect.Pointer:
		pointer := reflect.New(into.Type().Elem())
		if set := f.quantitySetter(pointer); set != nil {
			return func(text string) bool { into.Set(pointer); return set(text) }
		}
	default:
		if set := f.quantitySetter(into.Addr()); set != nil {
			return set
		}
	}
	cell := &Node{Kind: Scalar}
	return func(text string) bool { cell.Text = text; return f.Type.decode(cell, into) == nil }
}

// quantitySetter returns nil if the pointer is to no quantity.
func (f *Field) quantitySetter(pointer reflect.Value) func(text string) bool {
	q, is := reflect.TypeAssert[quantity](pointer)
	if !is || f.Type.Kind != reflect.Float64 {
		return nil
	}
	value, limits := pointer.Elem(), f.Type.limits
	return func(text string) bool { return q.Parse(text) == nil && limits.allow(value.Float()) }
}
