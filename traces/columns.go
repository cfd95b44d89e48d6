package traces

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// A Layout is the columns of one result's runs table: the fields of [Run], with
// the swept ones and the user's own in their places.
type Layout struct {
	columns []Column
	sources []source
}

// A source is where in a Run a column's value is.
type source struct {
	field    []int // or nil, for a swept column
	own      bool
	swept    int
	warnings bool
}

// NewLayout returns the layout for a sweep's axes; a single run has none. A user's metric
// displaces a built-in one that a later release has given the same name.
func NewLayout(axes []Axis, own ...Metric) *Layout {
	l := new(Layout)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Run]()) {
		switch name := field.Tag.Get("json"); {
		case name == "", len(field.Index) > 1 && slices.ContainsFunc(own, func(m Metric) bool { return m.Name == name }):
		case field.Name == "Own":
			for _, m := range own {
				l.columns, l.sources = append(l.columns, Column{m.Name, Number}), append(l.sources, source{own: true})
			}
		case field.Name == "Swept":
			for i, axis := range axes {
				if l.Find(axis.Name) < 0 { // broker and seed have their columns
					l.columns, l.sources = append(l.columns, axis.Column), append(l.sources, source{swept: i})
				}
			}
		case name == warningsColumn:
			l.columns, l.sources = append(l.columns, Column{name, Text}), append(l.sources, source{warnings: true})
		default:
			t := field.Type
			if t.Kind() == reflect.Pointer {
				t = t.Elem()
			}
			kind := map[reflect.Kind]Kind{reflect.String: Text, reflect.Int64: Integer, reflect.Float64: Number}[t.Kind()]
			l.columns, l.sources = append(l.columns, Column{name, kind}), append(l.sources, source{field: field.Index})
		}
	}
	return l
}

// Columns returns the columns in order.
func (l *Layout) Columns() []Column { return l.columns }

// Find returns the index of the named column, or -1.
func (l *Layout) Find(name string) int {
	return slices.IndexFunc(l.columns, func(c Column) bool { return c.Name == name })
}

// Cell returns a run's value in the column with the given index.
func (l *Layout) Cell(run *Run, column int) Cell {
	from := l.sources[column]
	switch {
	case from.warnings && len(run.Warnings) == 0:
		return Cell{}
	case from.warnings:
		list, _ := json.Marshal(run.Warnings) // strings cannot fail
		return Cell{Kind: Text, Text: string(list)}
	case from.own:
		if x, applies := run.Own[l.columns[column].Name]; applies {
			return Cell{Kind: Number, Number: x}
		}
		return Cell{}
	case from.field == nil:
		return run.Swept[from.swept]
	}
	value := reflect.Indirect(reflect.ValueOf(run).Elem().FieldByIndex(from.field))
	isMetric := len(from.field) > 1
	switch {
	case !value.IsValid() || isMetric && run.Status != StatusOK:
		return Cell{}
	case value.CanInt():
		return Cell{Kind: Integer, Integer: value.Int()}
	case value.CanFloat():
		return Cell{Kind: Number, Number: value.Float()}
	default:
		return Cell{Kind: Text, Text: value.String()}
	}
}

// set is the inverse of Cell.
func (l *Layout) set(run *Run, column int, cell Cell) error {
	to := l.sources[column]
	switch {
	case to.warnings && cell.Kind == Text:
		return json.Unmarshal([]byte(cell.Text), &run.Warnings)
	case to.own && cell.Kind == Number:
		if run.Own == nil {
			run.Own = map[string]float64{}
		}
		run.Own[l.columns[column].Name] = cell.Number
		return nil
	case to.warnings, to.own:
		return nil
	case to.field == nil:
		run.Swept[to.swept] = cell
		return nil
	}
	value := reflect.ValueOf(run).Elem().FieldByIndex(to.field)
	if cell.Kind != l.columns[column].Kind {
		return nil
	}
	if value.Kind() == reflect.Pointer {
		value.Set(reflect.New(value.Type().Elem()))
		value = value.Elem()
	}
	switch cell.Kind {
	case Integer:
		value.SetInt(cell.Integer)
	case Number:
		value.SetFloat(cell.Number)
	default:
		value.SetString(cell.Text)
	}
	return nil
}

func cellOf(value parquet.Value) Cell {
	if value.IsNull() {
		return Cell{}
	}
	switch value.Kind() {
	case parquet.Boolean:
		if value.Boolean() {
			return Cell{Kind: Bool, Integer: 1}
		}
		return Cell{Kind: Bool}
	case parquet.Int32:
		return Cell{Kind: Integer, Integer: int64(value.Int32())}
	case parquet.Int64:
		return Cell{Kind: Integer, Integer: value.Int64()}
	case parquet.Double:
		return Cell{Kind: Number, Number: value.Double()}
	default:
		return Cell{Kind: Text, Text: string(value.ByteArray())}
	}
}
