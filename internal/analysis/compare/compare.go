package compare

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// Options say what to compare; experiment.CompareOptions explains them.
type Options struct {
	Metric             string
	Baseline           string
	By                 []string
	Pareto             []string
	Maximize, Minimize []string
	Where              []string
}

// Folder compares the runs of a result.
func Folder(result *traces.Result, options Options) (*Result, error) {
	s, err := loadFor(result.Manifest, result.Runs(), options)
	if err != nil {
		return nil, err
	}
	return s.WithJobs(result.Groups()).Compare(options)
}

// loadFor keeps of a result's runs only what one comparison needs.
func loadFor(manifest traces.Manifest, runs iter.Seq2[traces.Run, error], options Options) (*Sweep, error) {
	if _, err := newResult(options, manifest.Metrics); err != nil {
		return nil, err
	}
	by, err := groupColumns(options.By, manifest.Axes)
	if err != nil {
		return nil, err
	}
	conditions, err := parseConditions(options.Where, manifest.Axes)
	if err != nil {
		return nil, err
	}
	for _, c := range conditions {
		if !slices.Contains(by, c.column) {
			by = append(by, c.column)
		}
	}
	metrics := []string{makespan, responseTime}
	if options.Metric != "" {
		metrics = []string{options.Metric}
	}
	return load(manifest, runs, append(metrics, options.Pareto...), by)
}

// Leading returns the metric to compare if none is asked for.
func (s *Sweep) Leading(by ...string) string {
	if s.isStream || slices.ContainsFunc(by, dividesJobs) {
		return responseTime
	}
	return makespan
}

// Compare compares the sweep's brokers.
func (s *Sweep) Compare(options Options) (*Result, error) {
	options.Metric = cmp.Or(options.Metric, s.Leading(options.By...))
	r, err := newResult(options, s.manifest.Metrics)
	if err != nil {
		return nil, err
	}
	if r.By, err = groupColumns(options.By, s.manifest.Axes); err != nil {
		return nil, err
	}
	if s, err = s.Where(options.Where); err != nil {
		return nil, err
	}
	r.Where = append([]string{}, s.where...)
	baseline, err := s.roster.find("baseline", options.Baseline)
	if err != nil {
		return nil, err
	}
	r.Runs, r.Missing = len(s.rows), s.missing
	r.Overall = r.analyse(s.observe(s.rows, r.Metric, r.Pareto), s.roster, func(id int32) bool { return id == baseline })
	if len(r.By) > 0 {
		grouped, err := s.groupedBy(r.By, append([]Metric{r.Metric}, r.Pareto...)...)
		if err != nil {
			return nil, err
		}
		r.Groups = grouped.groups(r, baseline)
	}
	// The groups are one family, or each would be a further chance of a false verdict.
	judge(r.Metric, tests(r.Overall))
	judge(r.Metric, tests(r.Groups...))
	r.Failures, r.RunWarnings = s.firstFailures(), s.runWarnings()
	r.Warnings = r.warnings(&s.manifest)
	return r, nil
}

func (s *Sweep) groups(r *Result, baseline int32) (groups []Group) {
	var columns []int
	for _, name := range r.By {
		columns = append(columns, s.layout.Find(name))
	}
	// Two brokers that both lack a parameter meet in the group of each of its values, but that is one test.
	type pairing struct{ broker, baseline, setting string }
	tested := map[pairing]*Difference{}
	for _, part := range s.split(r.By) {
		group := r.analyse(s.observe(part.rows, r.Metric, r.Pareto), s.roster, func(id int32) bool { return s.roster.differOnlyIn(columns, id, baseline) })
		group.Values = part.values
		var setting []string
		for i, column := range columns {
			if !slices.Contains(s.roster.numbering.columns, column) {
				setting = append(setting, fmt.Sprintf("%#v", part.values[i]))
			}
		}
		for i := range group.Brokers {
			b := &group.Brokers[i]
			key := pairing{b.Name, group.Baseline, strings.Join(setting, ",")}
			b.Difference = cmp.Or(tested[key], b.Difference)
			tested[key] = b.Difference
		}
		groups = append(groups, group)
	}
	return groups
}

// groupColumns returns the columns for the names given to group by, each once.
func groupColumns(names []string, axes []traces.Axis) ([]string, error) {
	columns := []string{}
	for _, name := range names {
		column, err := groupColumn(name, axes)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// newResult checks the metrics. Its lists are empty, not nil, for the sake of JSON.
func newResult(o Options, own []traces.Metric) (r *Result, err error) {
	r = &Result{Pareto: []Metric{}, By: []string{}, Groups: []Group{}}
	for _, name := range slices.Concat(o.Maximize, o.Minimize) {
		if _, err := o.metric(name, own); err != nil {
			return nil, err
		}
	}
	if len(o.Pareto) > 0 && (len(o.Pareto) != 2 || o.Pareto[0] == o.Pareto[1]) {
		return nil, input.Position{}.Errorf("a Pareto front takes two different metrics, as in makespan,energy")
	}
	for _, name := range o.Pareto {
		metric, err := o.metric(name, own)
		if err != nil {
			return nil, err
		}
		r.Pareto = append(r.Pareto, metric)
	}
	r.Metric, err = o.metric(cmp.Or(o.Metric, makespan), own)
	return r, err
}
