package compare

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// A Run is one of a sweep's finished runs.
type Run struct {
	sweep *Sweep
	row   row
}

// Runs returns them in order of run_id.
func (s *Sweep) Runs() []Run {
	runs := make([]Run, len(s.rows))
	for _, r := range s.rows {
		runs[r.index] = Run{s, r}
	}
	return runs
}

// Run returns the run with a run_id, if it has finished.
func (s *Sweep) Run(id int64) (Run, bool) {
	i := slices.IndexFunc(s.rows, func(r row) bool { return int64(r.runID) == id })
	if i < 0 {
		return Run{}, false
	}
	return Run{s, s.rows[i]}, true
}

// ID returns the run_id.
func (r Run) ID() int64 { return int64(r.row.runID) }

// BrokerIndex returns the index of its broker in the overall group.
func (r Run) BrokerIndex() int { return int(r.row.variant) }

// Broker returns the name of its broker, with any swept parameters.
func (r Run) Broker() string { return r.sweep.roster.variants[r.row.variant].name }

// Value returns a metric of the sweep's, or NaN for null.
func (r Run) Value(metric string) float64 { return r.sweep.measure(metric).of(r.row) }

// Cell returns its value of one of the sweep's Factors, which is null if its broker lacks that.
func (r Run) Cell(p Parameter) traces.Cell {
	f := r.sweep.factor(p.column)
	if id := f.ids[r.row.index]; id != everyLevel {
		return f.levels[id]
	}
	return traces.Cell{}
}

// IsUnfinished reports whether it ended with tasks not done.
func (r Run) IsUnfinished() bool { return r.row.unfinished }

// Failure is nil for a run that ended well.
func (r Run) Failure() *Failure {
	if !r.row.failed {
		return nil
	}
	return r.note().failure
}

// Warnings returns its own.
func (r Run) Warnings() []traces.Warning { return r.note().warnings }

func (r Run) note() note {
	if i, found := slices.BinarySearchFunc(r.sweep.notes, r.row.index, func(n note, index int32) int { return cmp.Compare(n.index, index) }); found {
		return r.sweep.notes[i]
	}
	return note{}
}

// Rivals returns the other brokers' runs on its instance.
func (r Run) Rivals() (rivals []Run) {
	for _, other := range r.sweep.rows {
		if other.setting == r.row.setting && other.draw == r.row.draw && other.index != r.row.index {
			rivals = append(rivals, Run{r.sweep, other})
		}
	}
	return rivals
}

// Brokers returns the names of those that have a run, by index.
func (s *Sweep) Brokers() (names []string) {
	for _, c := range s.roster.variants {
		names = append(names, c.name)
	}
	return names
}

// Place returns the index that a broker has when no runs are filtered out.
func (s *Sweep) Place(brokerIndex int) int { return s.roster.variants[brokerIndex].place }

// Factors returns what tells the runs of a broker's name apart, with the values so far: the swept paths, the seed and the repeat.
func (s *Sweep) Factors() (factors []Parameter) {
	var draws []Parameter
	for _, f := range s.factors {
		p := s.parameter(f.name)
		switch p.Values = f.levels; f.name {
		case "broker":
		case "seed", "repeat":
			draws = append(draws, p)
		default:
			factors = append(factors, p)
		}
	}
	return append(factors, draws...)
}

// A Dot is the value of one run, or of one user's or kind's jobs in it.
type Dot struct {
	RunID int64
	Value float64
}

// Dots returns all the values of a metric, by broker, for each value of the Curves by a parameter. With no parameter there is one such group.
func (s *Sweep) Dots(metric Metric, by ...string) (groups []map[int][]Dot, err error) {
	if by, err = groupColumns(by, s.manifest.Axes); err != nil {
		return nil, err
	} else if s, err = s.groupedBy(by, metric); err != nil {
		return nil, err
	}
	values := s.measure(metric.Name)
	for _, part := range s.split(by) {
		dots := map[int][]Dot{}
		for _, r := range part.rows {
			if values.has(r.index) {
				dots[int(r.variant)] = append(dots[int(r.variant)], Dot{int64(r.runID), values.of(r)})
			}
		}
		groups = append(groups, dots)
	}
	return groups, nil
}
