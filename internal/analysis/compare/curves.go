package compare

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// Metrics returns the metrics of which some run has a value.
func (s *Sweep) Metrics() (names []string) {
	for _, m := range s.metrics {
		if m.values != nil {
			names = append(names, m.name)
		}
	}
	return names
}

// Telling returns the leading metric, then the metrics that differ between runs: the user's own first, and then the usual ones.
func (s *Sweep) Telling() []string {
	own := s.manifest.Metrics
	metrics, all := []string{s.Leading()}, s.Metrics()
	usual := []string{"energy", "cost", "slr", "mean_wait", "mean_bounded_slowdown", "utilization", "bytes_moved"}
	if metrics[0] != makespan {
		usual = append([]string{"p95_response_time", "mean_job_slowdown", "job_deadlines_met", "throughput", "fairness"}, usual...)
	} else if jobs := slices.Concat(s.Samples(Metric{Name: "jobs"})...); len(jobs) > 0 && slices.Max(jobs) == 1 {
		// The figures of one job only repeat the makespan.
		all = slices.DeleteFunc(all, func(name string) bool {
			return strings.HasSuffix(name, "_response_time") || name == "mean_job_slowdown" || name == "throughput"
		})
	}
	for _, name := range slices.Concat(Metrics(own...)[:len(own)], usual, all) {
		if !slices.Contains(all, name) || slices.Contains(metrics, name) {
			continue
		}
		if values := slices.Concat(s.Samples(Metric{Name: name})...); len(values) > 0 && slices.Min(values) < slices.Max(values) {
			metrics = append(metrics, name)
		}
	}
	return metrics
}

// Parameters returns the swept paths that have several values, but for the broker and the seed.
func (s *Sweep) Parameters() (paths []string) {
	for _, axis := range s.manifest.Axes {
		if axis.Path != "broker" && axis.Path != usePath && axis.Path != "seed" && len(s.factor(axis.Name).levels) > 1 {
			paths = append(paths, axis.Path)
		}
	}
	return paths
}

// BrokerIndex returns a broker's index in the overall group. It takes names as for a baseline.
func (s *Sweep) BrokerIndex(broker string) (int, error) {
	id, err := s.roster.find("broker", broker)
	return int(id), err
}

// Samples returns the values behind the overall means, by broker.
func (s *Sweep) Samples(metric Metric) (values [][]float64) {
	shared, _ := newAnalysis(metric, s.observe(s.rows, metric, nil), s.roster).samples()
	for _, sample := range shared {
		values = append(values, sample.Values)
	}
	return values
}

// IsZero reports whether no run has a value other than 0.
func (s *Sweep) IsZero(metric Metric) bool {
	return !slices.ContainsFunc(s.measure(metric.Name).values, func(x float64) bool { return x < 0 || x > 0 })
}

// IsSigned reports whether some run has a value below 0.
func (s *Sweep) IsSigned(metric Metric) bool {
	return slices.ContainsFunc(s.measure(metric.Name).values, func(x float64) bool { return x < 0 })
}

// A Parameter is what the runs are grouped by.
type Parameter struct {
	Path   string
	Unit   string        // of the values, if their key has one
	Values []traces.Cell // in sweep order

	column string
}

// parameter returns that of a column, as yet without values.
func (s *Sweep) parameter(column string) Parameter {
	if i := slices.IndexFunc(s.manifest.Axes, func(a traces.Axis) bool { return a.Name == column }); i >= 0 {
		return Parameter{Path: s.manifest.Axes[i].Path, Unit: s.manifest.Axes[i].Unit, column: column}
	}
	return Parameter{Path: column, column: column}
}

// Curves are the brokers' means for each value of a parameter.
type Curves struct {
	Parameter
	Lines []Line
}

// A Line is a broker's means, or those of brokers that differ only in the parameter.
type Line struct {
	Name          string
	BrokerIndexes []int            // in the overall group
	Means         []stats.Estimate // by value
	Lacks         bool             // its broker does not have the parameter, so all its means are of the same runs
}

// Curves returns the shared means that Compare gives by one parameter, and spares the tests.
func (s *Sweep) Curves(metric Metric, by string) (Curves, error) {
	name, err := groupColumn(by, s.manifest.Axes)
	if err != nil {
		return Curves{}, err
	}
	if s, err = s.groupedBy([]string{name}, metric); err != nil {
		return Curves{}, err
	}
	c, parts := Curves{Parameter: s.parameter(name)}, s.split([]string{name})
	for _, part := range parts {
		c.Values = append(c.Values, part.values[0])
	}
	c.Lines = s.lines(metric, []string{name}, parts, len(parts), func(i int, _ []traces.Cell) int { return i })
	return c, nil
}

// lines joins the brokers that differ only in some columns. Each line has so many means, and place says which is a part's.
func (s *Sweep) lines(metric Metric, by []string, parts []part, means int, place func(i int, values []traces.Cell) int) (lines []Line) {
	var columns []int
	for _, name := range by {
		columns = append(columns, s.layout.Find(name))
	}
	lineOf := make([]int, len(s.roster.variants))
	for id := range lineOf {
		lineOf[id] = slices.IndexFunc(lines, func(l Line) bool {
			return !slices.Contains(by, "broker") && s.roster.differOnlyIn(columns, int32(id), int32(l.BrokerIndexes[0]))
		})
		if lineOf[id] < 0 {
			lineOf[id], lines = len(lines), append(lines, Line{Name: s.roster.nameWithout(columns, id), Means: make([]stats.Estimate, means)})
		}
		line := &lines[lineOf[id]]
		line.BrokerIndexes = append(line.BrokerIndexes, id)
		line.Lacks = slices.ContainsFunc(s.roster.variants[id].lacks, func(column int) bool { return slices.Contains(columns, column) })
	}
	for i, part := range parts {
		a := newAnalysis(metric, s.observe(part.rows, metric, nil), s.roster)
		shared, _ := a.samples()
		for brokerIndex, sample := range shared {
			lines[lineOf[a.variants[brokerIndex]]].Means[place(i, part.values)] = sample.Mean()
		}
	}
	return lines
}

// nameWithout leaves those of some columns that are parameters out of a variant's name.
func (r *roster) nameWithout(columns []int, id int) string {
	name, cells := r.variants[id].name, slices.Clone(r.variants[id].cells)
	for _, column := range columns {
		if at := slices.Index(r.numbering.columns, column); at > 0 {
			cells[at] = traces.Cell{}
			name = r.name(cells[0].Text, cells[1:])
		}
	}
	return name
}
