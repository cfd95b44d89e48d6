package compare

import (
	"slices"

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

// Parameters returns the swept paths that have several values, but for the broker and the seed.
func (s *Sweep) Parameters() (paths []string) {
	for _, axis := range s.manifest.Axes {
		if axis.Path != "broker" && axis.Path != usePath && axis.Path != "seed" && len(s.factor(axis.Name).levels) > 1 {
			paths = append(paths, axis.Path)
		}
	}
	return paths
}

// Seat returns a broker's index in the overall group. It takes names as for a baseline.
func (s *Sweep) Seat(broker string) (int, error) {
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

// Curves are the brokers' means for each value of a parameter.
type Curves struct {
	Path   string
	Unit   string        // of the values, if their key has one
	Values []traces.Cell // in sweep order
	Lines  []Line
}

// A Line is a broker's means, or those of brokers that differ only in the parameter.
type Line struct {
	Name  string
	Seats []int            // in the overall group
	Means []stats.Estimate // by value
	Lacks bool             // its broker does not have the parameter, so all its means are of the same runs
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
	c, parts := Curves{Path: by}, s.split([]string{name})
	if i := slices.IndexFunc(s.manifest.Axes, func(a traces.Axis) bool { return a.Name == name }); i >= 0 {
		c.Path, c.Unit = s.manifest.Axes[i].Path, s.manifest.Axes[i].Unit
	}
	lineOf := make([]int, len(s.roster.contestants))
	for id := range lineOf {
		lineOf[id] = slices.IndexFunc(c.Lines, func(l Line) bool {
			return name != "broker" && s.roster.differOnlyIn([]int{s.layout.Find(name)}, int32(id), int32(l.Seats[0]))
		})
		if lineOf[id] < 0 {
			lineOf[id], c.Lines = len(c.Lines), append(c.Lines, Line{Name: s.roster.nameWithout(s.layout.Find(name), id), Means: make([]stats.Estimate, len(parts))})
		}
		line := &c.Lines[lineOf[id]]
		line.Seats, line.Lacks = append(line.Seats, id), slices.Contains(s.roster.contestants[id].lacks, s.layout.Find(name))
	}
	for i, part := range parts {
		c.Values = append(c.Values, part.values[0])
		a := newAnalysis(metric, s.observe(part.rows, metric, nil), s.roster)
		shared, _ := a.samples()
		for seat, sample := range shared {
			c.Lines[lineOf[a.contestants[seat]]].Means[i] = sample.Mean()
		}
	}
	return c, nil
}

// nameWithout leaves a column out of a contestant's name, if it is a parameter's.
func (r *roster) nameWithout(column, id int) string {
	at, cells := slices.Index(r.numbering.columns, column), slices.Clone(r.contestants[id].cells)
	if at < 1 {
		return r.contestants[id].name
	}
	cells[at] = traces.Cell{}
	return r.name(cells[0].Text, cells[1:])
}
