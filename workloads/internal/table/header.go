package table

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// ownMarks are the columns of which each of our lists has one.
func ownMarks() []string { return []string{"name", "id", "work", "src", "speed", "vm"} }

// findHeader looks for the first line that has one of the columns.
func findHeader(text []byte, marks ...string) (*tabular.Table, error) {
	return tabular.FindHeader(text, tabular.CSV(), func(row *tabular.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return slices.Contains(marks, joined(asKey(cell))) })
	})
}

// joined returns a column as other programs spell it, with nothing between its words.
func joined(column string) string { return strings.ReplaceAll(column, "_", "") }

// asKey spells a column as a scenario would. A host's or task's name, after a point, keeps its case.
func asKey(column string) string {
	key, name, named := strings.Cut(column, ".")
	key = strings.Join(strings.Fields(strings.ToLower(key)), "_")
	switch {
	case !named:
		return key
	case key == "times" || key == "after":
		return key + "." + name
	default:
		return key + "." + strings.ToLower(name)
	}
}

// A column is one whose cells are the values of a key.
type column struct {
	index int
	path  []string // the key, or a path such as power.idle
	holds holding
	cell  config.Node // reused
}

// A holding is the kind of a column's values.
type holding uint8

const (
	other holding = iota
	figures
	labels // names that need not be given, such as a site's
	nested // a list or map, which may be in brackets
)

// bind matches the columns with the keys of a row.
func (r *reader) bind(schema *config.Schema) error {
	at := r.atHeader()
	r.columns, r.firstUnnamed, r.again = nil, len(r.keys), nil
	isIndex := true // a data frame's comes first, and has no name
	for i, key := range r.keys {
		if isIndex = isIndex && key == ""; isIndex {
			r.notes.Add(at.Line, fmt.Sprintf("unnamed column %d left out", i+1))
			continue
		} else if key == "" {
			r.firstUnnamed = min(r.firstUnnamed, i)
			continue
		}
		switch c, err := r.columnFor(key, schema); {
		case err != nil:
			return at.Locate(err)
		case c.path == nil:
			r.notes.Add(at.Line, fmt.Sprintf("column %.60q left out", r.table.First.Cells[i]))
		case slices.ContainsFunc(r.columns, func(earlier column) bool { return slices.Equal(earlier.path, c.path) }):
			return at.Errorf("the column %q appears twice", key)
		default:
			c.index, c.cell = i, *config.NewScalar("", at)
			r.columns = append(r.columns, c)
		}
	}
	return nil
}

// dotted spells power_idle as power.idle.
func dotted(name string) string {
	if state, ok := strings.CutPrefix(name, "power_"); ok {
		return "power." + state
	}
	return name
}

// columnFor returns one with no path if the name is the user's own.
func (r *reader) columnFor(name string, schema *config.Schema) (column, error) {
	path := strings.SplitN(dotted(name), ".", 2)
	field := schema.Field(path[0])
	if field == nil {
		return column{}, r.checkOwn(name, "", schema)
	}
	switch kind := field.Type.Kind; {
	case len(path) > 1 && kind == reflect.Struct && field.Type.Schema.Field(path[1]) == nil:
		return column{}, r.checkOwn(path[1], path[0]+".", field.Type.Schema)
	case len(path) > 1 && kind == reflect.Struct && field.Type.Schema.Field(path[1]).Type.Kind == reflect.Slice:
		return column{path: path, holds: nested}, nil
	case len(path) > 1 && kind != reflect.Struct && kind != reflect.Invalid:
		return column{}, r.checkOwn(name, "", schema)
	case len(path) > 1 || kind == reflect.Float64 || kind == reflect.Int64:
		return column{path: path, holds: figures}, nil
	case kind == reflect.Slice || kind == reflect.Struct || kind == reflect.Invalid:
		return column{path: path, holds: nested}, nil
	case kind == reflect.String && !field.Required:
		return column{path: path, holds: labels}, nil
	}
	return column{path: path}, nil
}
