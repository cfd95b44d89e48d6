package studies

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A table is the part of the runs table that a study reads, by column, without the
// runs that failed.
type table struct {
	factors  []*factor
	metrics  map[string][]float64 // NaN stands for null
	rows     int
	failed   int64
	warnings traces.WarningSummary
}

// A factor is a column that tells runs apart: the broker, the seed, the repeat or
// a swept path.
type factor struct {
	name    string
	levels  []traces.Cell // its distinct values, in order of appearance
	numbers map[traces.Cell]int32
	levelOf []int32 // by row
}

func (f *factor) add(value traces.Cell) {
	level, known := f.numbers[value]
	if !known {
		level = int32(len(f.levels))
		f.numbers[value], f.levels = level, append(f.levels, value)
	}
	f.levelOf = append(f.levelOf, level)
}

func readTable(axes []traces.Axis, metrics []string, runs iter.Seq2[traces.Run, error]) (*table, error) {
	names := []string{"broker", "seed", "repeat"}
	for _, axis := range axes {
		if !slices.Contains(names, axis.Name) && axis.Path != "broker.use" { // the broker column has that too
			names = append(names, axis.Name)
		}
	}
	var own []traces.Metric // such as a resource's utilization
	for _, name := range metrics {
		if traces.NewLayout(axes).Find(name) < 0 {
			own = append(own, traces.Metric{Name: name})
		}
	}
	t, layout := &table{metrics: map[string][]float64{}}, traces.NewLayout(axes, own...)
	var factorColumns, metricColumns []int
	for _, name := range names {
		t.factors = append(t.factors, &factor{name: name, numbers: map[traces.Cell]int32{}})
		factorColumns = append(factorColumns, layout.Find(name))
	}
	for _, name := range metrics {
		metricColumns = append(metricColumns, layout.Find(name))
	}
	for run, err := range runs {
		if err != nil {
			return nil, err
		}
		t.warnings.Add(run.RunID, run.Warnings)
		if run.Status != traces.StatusOK {
			t.failed++
			continue
		}
		t.rows++
		for i, f := range t.factors {
			f.add(layout.Cell(&run, factorColumns[i]))
		}
		for i, name := range metrics {
			value, isNumber := layout.Cell(&run, metricColumns[i]).Float()
			if !isNumber || stats.Finite(value) == nil {
				value = math.NaN()
			}
			t.metrics[name] = append(t.metrics[name], value)
		}
	}
	return t, nil
}

// factor returns nil for a path that the result does not sweep.
func (t *table) factor(name string) *factor {
	if i := slices.IndexFunc(t.factors, func(f *factor) bool { return f.name == name }); i >= 0 {
		return t.factors[i]
	}
	return nil
}

// draw numbers a row by its seed and repeat.
func (t *table) draw(row int) int {
	seed, repeat := t.factor("seed"), t.factor("repeat")
	return int(seed.levelOf[row])*len(repeat.levels) + int(repeat.levelOf[row])
}

// instance numbers a row by all its factors but one.
func (t *table) instance(row int, except *factor) (number int64) {
	for _, f := range t.factors {
		if f != except {
			number = number*int64(len(f.levels)) + int64(f.levelOf[row])
		}
	}
	return number
}
