package compare

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A row is the little that is kept of a run beside its metrics. Its instance is a
// setting (swept values) and a draw (a seed and a repeat).
type row struct {
	index                  int32 // in the columns
	runID                  int32 // a sweep has at most 10⁹
	setting, draw, variant int32

	fingerprint                  uint32
	failed, unfinished, unstable bool
}

// An observation is a row in one comparison.
type observation struct {
	row
	value  float64    // NaN if it has none
	pareto [2]float64 // likewise
}

func (o *observation) hasValue() bool { return !math.IsNaN(o.value) }
func (o *observation) hasPoint() bool { return !math.IsNaN(o.pareto[0]) && !math.IsNaN(o.pareto[1]) }

func sameSetting(a, b *observation) bool  { return a.setting == b.setting }
func sameInstance(a, b *observation) bool { return sameSetting(a, b) && a.draw == b.draw }

func byInstance(a, b row) int {
	return int(cmp.Or(a.setting-b.setting, a.draw-b.draw, a.variant-b.variant))
}

// spans yields the stretches of observations that belong together.
func spans(all []observation, together func(a, b *observation) bool) iter.Seq[[]observation] {
	return func(yield func([]observation) bool) {
		for first, end := 0, 1; first < len(all); first, end = end, end+1 {
			for end < len(all) && together(&all[first], &all[end]) {
				end++
			}
			if !yield(all[first:end]) {
				return
			}
		}
	}
}

// A numbering numbers the distinct values of some columns, in the order in which
// they are first met: for runs in order of run_id, the order of the sweep.
type numbering struct {
	layout  *traces.Layout
	columns []int
	ids     map[string]int32
	key     []byte
}

func newNumbering(layout *traces.Layout, columns ...int) *numbering {
	return &numbering{layout: layout, columns: columns, ids: map[string]int32{}}
}

func (n *numbering) id(run *traces.Run) (id int32, isNew bool) {
	n.key = n.key[:0]
	for _, column := range n.columns {
		switch cell := n.layout.Cell(run, column); cell.Kind {
		case "":
			n.key = append(n.key, 0)
		case traces.Text:
			n.key = append(binary.AppendUvarint(append(n.key, 1), uint64(len(cell.Text))), cell.Text...)
		case traces.Number:
			n.key = binary.BigEndian.AppendUint64(append(n.key, 2), math.Float64bits(cell.Number))
		default:
			n.key = binary.AppendVarint(append(n.key, 3), cell.Integer)
		}
	}
	id, known := n.ids[string(n.key)]
	if !known {
		id = int32(len(n.ids))
		n.ids[string(n.key)] = id
	}
	return id, !known
}

func (n *numbering) cells(run *traces.Run) []traces.Cell {
	cells := make([]traces.Cell, len(n.columns))
	for i, column := range n.columns {
		cells[i] = n.layout.Cell(run, column)
	}
	return cells
}

// groupColumn returns the column for a name given to group by.
func groupColumn(name string, axes []traces.Axis) (string, error) {
	var known []string
	for _, axis := range axes {
		switch named := name == axis.Path || name == axis.Name; {
		case named && axis.Path == usePath:
			return "broker", nil
		case named:
			return axis.Name, nil
		case axis.Path != "seed":
			known = append(known, axis.Path)
		}
	}
	if name == "seed" || name == "repeat" || dividesJobs(name) {
		return name, nil
	}
	return "", unknown("swept parameter", name, append(known, "seed", "repeat", byUser, byKind))
}

// fingerprint tells a copy of a run from another run that happens to have its
// value, as is common with a count such as deadlines_missed.
func fingerprint(run *traces.Run) uint32 {
	return mix(0, run.Makespan, run.BytesMoved, run.TransferTime, null.OrZero(run.MeanTurnaround), null.OrZero(run.Utilization))
}

func mix(fingerprint uint32, values ...float64) uint32 {
	hash := uint64(fingerprint)
	for _, x := range values {
		hash = (hash ^ math.Float64bits(x)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return uint32(hash)
}
