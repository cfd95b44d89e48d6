package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/traces"
)

// usePath is an axis whose value is already in the broker column.
const usePath = "broker." + config.UseKey

// A variant is a broker with one value for each of its swept parameters.
type variant struct {
	name  string
	cells []traces.Cell // the broker column, then the parameters
	lacks []int         // the columns of those that the broker does not have
	place int           // among those of the whole sweep
}

// A roster is the variants in sweep order.
type roster struct {
	variants   []variant
	numbering  *numbering
	parameters []string
	lacking    [][]string // the brokers without each of them
	namesakes  map[string]int
}

func newRoster(layout *traces.Layout, manifest *traces.Manifest) *roster {
	r, columns := &roster{namesakes: map[string]int{}}, []int{layout.Find("broker")}
	for _, axis := range manifest.Axes {
		if parameter, ok := strings.CutPrefix(axis.Path, "broker."); ok && axis.Path != usePath {
			r.parameters, columns = append(r.parameters, parameter), append(columns, layout.Find(axis.Name))
			r.lacking = append(r.lacking, manifest.Lacking[axis.Path])
		}
	}
	r.numbering = newNumbering(layout, columns...)
	return r
}

// enter returns the index of a run's variant.
func (r *roster) enter(run *traces.Run) int32 {
	id, isNew := r.numbering.id(run)
	if isNew {
		cells := r.numbering.cells(run)
		name := r.name(run.Broker, cells[1:])
		if r.namesakes[name]++; r.namesakes[name] > 1 { // they differed only in what the sweep overrides
			name = fmt.Sprint(name, "#", r.namesakes[name])
		}
		r.variants = append(r.variants, variant{name: name, cells: cells, lacks: r.lacks(run.Broker), place: int(id)})
	}
	return id
}

func (r *roster) lacks(broker string) (columns []int) {
	name, _, _ := strings.Cut(broker, ":")
	for i, lacking := range r.lacking {
		if slices.Contains(lacking, name) {
			columns = append(columns, r.numbering.columns[1+i])
		}
	}
	return columns
}

// name adds the swept parameters to the broker column, which may hold values that
// they override. A null one is left to its default.
func (r *roster) name(broker string, values []traces.Cell) string {
	if len(values) == 0 {
		return broker
	}
	separator := ":"
	if node, err := config.Expand(config.NewScalar(broker, input.Position{})); err == nil {
		if node = node.Without(r.parameters...); len(node.Entries) > 1 {
			separator = ","
		}
		broker = config.Contract(node)
	}
	for i, value := range values {
		if value.Kind != "" {
			broker, separator = broker+separator+r.parameters[i]+"="+value.String(), ","
		}
	}
	return broker
}

// named returns the variant with a name, or else all that add parameters to it.
func (r *roster) named(role, name string) (ids []int32, _ error) {
	var names []string
	for id, c := range r.variants {
		if names = append(names, c.name); c.name == name {
			return []int32{int32(id)}, nil
		} else if strings.HasPrefix(c.name, name+":") || strings.HasPrefix(c.name, name+",") {
			ids = append(ids, int32(id))
		}
	}
	if ids == nil {
		return nil, unknown(role, name, names)
	}
	return ids, nil
}

// find is named for exactly one. For no name it is the first.
func (r *roster) find(role, name string) (int32, error) {
	ids, err := r.named(role, cmp.Or(name, r.variants[0].name))
	if err != nil {
		return 0, err
	} else if len(ids) > 1 {
		return 0, input.Position{}.Errorf("%s %q could be any of %d brokers; give its parameters, as in %q", role, name, len(ids), r.variants[ids[0]].name)
	}
	return ids[0], nil
}

// differOnlyIn reports whether two variants are the same but for some columns.
func (r *roster) differOnlyIn(columns []int, a, b int32) bool {
	for i, column := range r.numbering.columns {
		if r.variants[a].cells[i] != r.variants[b].cells[i] && !slices.Contains(columns, column) {
			return false
		}
	}
	return true
}
