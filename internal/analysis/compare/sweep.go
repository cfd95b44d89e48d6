package compare

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// ErrNoRuns is the cause of the error for a result that has no run yet.
var ErrNoRuns = errors.New("there is nothing to compare: no run has finished yet")

// A Sweep is a result's runs, read once for any number of comparisons.
type Sweep struct {
	manifest traces.Manifest
	layout   *traces.Layout
	roster   *roster
	rows     []row // in order of instance
	metrics  []measure
	factors  []factor
	notes    []note   // by index
	runIDs   []int64  // by index
	isStream bool     // the jobs of some run arrive over time
	missing  int      // of the whole sweep's runs
	where    []string // the conditions that its runs meet

	jobs    iter.Seq2[traces.Group, error]
	divided map[string]*Sweep // by the column By of those
}

// A measure is a metric's column. It stops at its last value; NaN is null.
type measure struct {
	name   string
	column int
	values []float64
}

// A factor is a column to group by.
type factor struct {
	name      string
	numbering *numbering
	levels    []traces.Cell
	ids       []int32 // of each run's level
}

// everyLevel is that of a run whose broker lacks the parameter, and so stands beside each of its values.
const everyLevel = -1

// Open is Load for a result, with its jobs.
func Open(result *traces.Result) (*Sweep, error) {
	s, err := Load(result.Manifest, result.Runs())
	if err != nil {
		return nil, err
	}
	return s.WithJobs(result.Groups()), nil
}

// Load keeps every metric of a result's runs, which come in order of run_id.
func Load(manifest traces.Manifest, runs iter.Seq2[traces.Run, error]) (*Sweep, error) {
	names := []string{"seed", "repeat"}
	for _, axis := range manifest.Axes {
		names = append(names, axis.Path)
	}
	by, err := groupColumns(names, manifest.Axes)
	if err != nil {
		return nil, err
	}
	return load(manifest, runs, Metrics(manifest.Metrics...), by)
}

func load(manifest traces.Manifest, runs iter.Seq2[traces.Run, error], metrics, by []string) (*Sweep, error) {
	layout := traces.NewLayout(manifest.Axes, manifest.Metrics...)
	s := &Sweep{manifest: manifest, layout: layout, roster: newRoster(layout, &manifest)}
	for _, name := range metrics {
		s.metrics = append(s.metrics, measure{name: name, column: layout.Find(name)})
	}
	s.WithJobs(func(func(traces.Group, error) bool) {})
	for _, name := range slices.DeleteFunc(slices.Clone(by), dividesJobs) {
		s.factors = append(s.factors, factor{name: name, numbering: newNumbering(layout, layout.Find(name))})
	}
	var setting []int
	for _, axis := range manifest.Axes {
		if root, _, _ := strings.Cut(axis.Path, "."); root != "broker" && root != "seed" {
			setting = append(setting, layout.Find(axis.Name))
		}
	}
	settings, draws := newNumbering(layout, setting...), newNumbering(layout, drawColumns(layout, &manifest)...)
	for run, err := range runs {
		if err != nil {
			return nil, err
		}
		r := row{index: int32(len(s.rows)), runID: int32(run.RunID), variant: s.roster.enter(&run), failed: run.Status != traces.StatusOK, fingerprint: fingerprint(&run)}
		r.unfinished = !r.failed && run.TasksDone < run.Tasks
		r.unstable = slices.ContainsFunc(run.Warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningUnstable })
		s.runIDs, s.isStream = append(s.runIDs, run.RunID), s.isStream || IsStream(&run.Metrics)
		r.setting, _ = settings.id(&run)
		r.draw, _ = draws.id(&run)
		s.addCells(&run, s.roster.variants[r.variant].lacks)
		s.addNote(&run, r)
		s.rows = append(s.rows, r)
	}
	slices.SortFunc(s.rows, byInstance)
	s.missing = max(0, int(manifest.Runs)-len(s.rows))
	return s, s.checkPairs()
}

func (s *Sweep) addCells(run *traces.Run, lacks []int) {
	for i := range s.metrics {
		m := &s.metrics[i]
		if value := valueOf(s.layout.Cell(run, m.column)); !math.IsNaN(value) {
			for len(m.values) < len(s.rows) {
				m.values = append(m.values, math.NaN())
			}
			m.values = append(m.values, value)
		}
	}
	for i := range s.factors {
		f := &s.factors[i]
		if slices.Contains(lacks, f.numbering.columns[0]) {
			f.ids = append(f.ids, everyLevel)
			continue
		}
		id, isNew := f.numbering.id(run)
		if f.ids = append(f.ids, id); isNew {
			f.levels = append(f.levels, f.numbering.cells(run)...)
		}
	}
}

func (s *Sweep) checkPairs() error {
	if len(s.rows) == 0 {
		return input.Position{}.Errorf("%w", ErrNoRuns)
	}
	for i, r := range s.rows[1:] {
		if byInstance(s.rows[i], r) == 0 {
			return input.Position{}.Errorf("broker %s has two runs with the same swept values, seed and repeat, "+
				"so its runs cannot be paired; are files of two sweeps in one folder?", s.roster.variants[r.variant].name)
		}
	}
	return nil
}

func (s *Sweep) measure(name string) measure {
	return s.metrics[slices.IndexFunc(s.metrics, func(m measure) bool { return m.name == name })]
}

func (s *Sweep) factor(name string) factor {
	return s.factors[slices.IndexFunc(s.factors, func(f factor) bool { return f.name == name })]
}

func (m measure) has(index int32) bool { return !math.IsNaN(m.of(row{index: index})) }

func (m measure) of(r row) float64 {
	if int(r.index) >= len(m.values) {
		return math.NaN()
	}
	return m.values[r.index]
}

func (s *Sweep) observe(rows []row, metric Metric, pareto []Metric) []observation {
	observations, values := make([]observation, len(rows)), s.measure(metric.Name)
	for i, r := range rows {
		observations[i] = observation{row: r, value: values.of(r)}
	}
	for axis, metric := range pareto {
		values = s.measure(metric.Name)
		for i, r := range rows {
			observations[i].pareto[axis] = values.of(r)
		}
	}
	return observations
}
