package results

import (
	"net/url"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
)

// An overview is what a sweep can be filtered, grouped and compared by.
type overview struct {
	Version   string   `json:"version"`
	Runs      int64    `json:"runs"`     // when it is complete
	Finished  int      `json:"finished"` // with those that failed
	Failed    int      `json:"failed"`
	Brokers   []broker `json:"brokers"`
	Factors   []factor `json:"factors"`   // that have several values
	Divisions []string `json:"divisions"` // user and kind, if the jobs have several
	Metrics   []metric `json:"metrics"`   // that have a value; the leading one first
}

type broker struct {
	Name  string `json:"name"`
	Color int    `json:"color"`
}

type factor struct {
	Path   string   `json:"path"`
	Unit   string   `json:"unit"`
	Count  int      `json:"count"`
	Label  string   `json:"label"`  // with the unit of the names
	Values []string `json:"values"` // the first of them, as a filter takes them
	Names  []string `json:"names"`  // of those, as an axis has them
}

type metric struct {
	Name           string `json:"name"`
	Title          string `json:"title"`
	Unit           string `json:"unit"`
	HigherIsBetter bool   `json:"higher_is_better"`
	IsOwn          bool   `json:"own"`
	IsOfJobs       bool   `json:"of_jobs"` // users and kinds have it too
}

const (
	mostListedValues = 200
	mostDivisions    = 100_000
)

func (*server) overview(taken *snapshot, _ url.Values) (overview, error) {
	o, sweep := overview{Version: taken.version, Runs: taken.result.Manifest.Runs}, taken.sweep
	if sweep == nil {
		return o, nil
	}
	for _, run := range sweep.Runs() {
		if o.Finished++; run.Failure() != nil {
			o.Failed++
		}
	}
	for brokerIndex, name := range sweep.Brokers() {
		o.Brokers = append(o.Brokers, broker{name, taken.colorOf(sweep, brokerIndex, name)})
	}
	for _, p := range varying(sweep) {
		f := factor{Path: p.Path, Unit: p.Unit, Count: len(p.Values)}
		p.Values = p.Values[:min(len(p.Values), mostListedValues)]
		scale := figure.ScaleOf(p)
		for _, i := range scale.Order {
			f.Values = append(f.Values, compare.Level(p.Path, p.Values[i]))
		}
		f.Label, f.Names = scale.Label, scale.Names
		o.Factors = append(o.Factors, f)
	}
	o.Divisions = sweep.Divisions(mostDivisions)
	leading := sweep.Leading()
	for _, name := range slices.Insert(slices.DeleteFunc(sweep.Metrics(), func(name string) bool { return name == leading }), 0, leading) {
		m, err := taken.metric(compare.Options{Metric: name})
		if err != nil {
			return o, err
		}
		o.Metrics = append(o.Metrics, taken.describe(m))
	}
	return o, nil
}

func varying(sweep *compare.Sweep) []compare.Parameter {
	return slices.DeleteFunc(sweep.Factors(), func(p compare.Parameter) bool { return len(p.Values) < 2 })
}

func (s *snapshot) metric(options compare.Options) (compare.Metric, error) {
	return options.Resolve(s.result.Manifest.Metrics)
}

func (s *snapshot) describe(m compare.Metric) metric {
	own := s.result.Manifest.Metrics
	return metric{
		Name: m.Name, Title: figure.MetricTitle(m), Unit: m.Unit, HigherIsBetter: m.HigherIsBetter,
		IsOwn: slices.Index(compare.Metrics(own...), m.Name) < len(own), IsOfJobs: slices.Contains(compare.JobMetrics(), m.Name),
	}
}
