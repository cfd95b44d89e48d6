package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/text"
)

// Further metrics are left out of a page once it has compared so many values or is so
// large. The parts of a study share these.
type budget struct{ values, bytes int }

func newBudget(parts int) budget { return budget{1_500_000 / parts, 3_000_000 / parts} }

const (
	mostBrokerRows = 200
	mostHeatmaps   = 3 // of a metric
)

func (s *source) sweepPage(left budget) (*page, error) {
	lists := s.newRunLists()
	sweep, err := compare.Load(s.Manifest, lists.note(s.Runs()))
	p := &page{Title: "A sweep", Subtitle: s.sweptPaths()}
	p.Facts = []fact{{"Runs", text.Count(lists.runs, ""), "of " + text.Count(s.Manifest.Runs, "")}, {"Failed", text.Count(lists.failures, ""), ""}}
	switch {
	case lists.err != nil:
		return nil, lists.err
	case lists.runs == lists.failures:
		p.Warnings = []string{"No run has ended well yet, so there is nothing to compare."}
	case err != nil:
		return nil, err
	default:
		if err := s.addComparisons(p, sweep.WithJobs(s.Groups()), lists.runs, left); err != nil {
			return nil, err
		}
	}
	p.Sections = slices.Concat(p.Sections, lists.sections(), []section{s.scenario()})
	return p, nil
}

func (s *source) sweptPaths() string {
	var paths []string
	for _, axis := range s.Manifest.Axes {
		paths = append(paths, axis.Path)
	}
	if paths == nil {
		return "Repeats of one scenario"
	}
	return "Over " + strings.Join(paths, ", ")
}

func (s *source) addComparisons(p *page, sweep *compare.Sweep, runs int, left budget) error {
	metrics, others := s.Metrics, section{Title: "Other metrics"}
	if metrics == nil {
		metrics = sweep.Telling()
	}
	divisions, maps := sweep.Divisions(figure.MostGroups), figure.Pairs(sweep.Parameters())
	maps = maps[:min(len(maps), mostHeatmaps)]
	var columns []*figure.Comparison
	for i, metric := range metrics {
		if i > 0 && s.Metrics == nil && (left.values < runs || left.bytes < 0) {
			others.Notes = []string{"To keep the page small and quick to write, it leaves out " + strings.Join(metrics[i:], ", ") + ". Ask for them with --metric."}
			break
		}
		c, err := figure.Compare(sweep, s.palette, compare.Options{Metric: metric, Baseline: s.Baseline, Maximize: s.Maximize, Minimize: s.Minimize})
		if err != nil {
			return err
		}
		if c.WithLabels(s.labels); i < figure.TableMetrics || s.Metrics != nil {
			columns = append(columns, c)
		}
		curves := sweep.Parameters()
		if slices.Contains(compare.JobMetrics(), metric) {
			curves = append(curves, divisions...)
		}
		one := s.metricSection(c, curves, maps)
		left.values, left.bytes = left.values-runs*(1+(len(curves)+len(maps))/2), left.bytes-one.size()
		if i > 0 {
			one.Warnings = slices.DeleteFunc(one.Warnings, func(w string) bool { return slices.Contains(p.Warnings, w) })
			others.Folds = append(others.Folds, one)
			continue
		}
		p.Title = fmt.Sprintf("A sweep of %s", text.Count(len(c.Overall.Brokers), "broker"))
		p.Facts = append(p.Facts, fact{"Brokers", text.Count(len(c.Overall.Brokers), ""), "baseline " + clip(s.labels.Of(c.Overall.Baseline), 80)},
			fact{"Instances", text.Count(c.Overall.Instances, ""), text.Count(c.Overall.Shared, "") + " shared by all brokers"})
		p.Warnings, one.Warnings = one.Warnings, nil
		fronts, err := s.fronts(sweep, metrics, len(c.Overall.Brokers))
		if err != nil {
			return err
		}
		p.Sections = append(append(p.Sections, one), fronts...)
		left.values -= runs * len(fronts)
	}
	p.Sections = append(p.Sections, s.summary(columns)...)
	if len(metrics) > 1 {
		p.Sections = append(p.Sections, others)
	}
	return nil
}

func (s *source) metricSection(c *figure.Comparison, parameters []string, pairs [][2]string) section {
	one, flags := section{Title: "Brokers by " + c.Metric.Name}, append([]string{"--metric", c.Metric.Name}, s.directions(c.Metric.Name)...)
	for _, warning := range c.Warnings {
		one.Warnings = append(one.Warnings, sentence(warning))
	}
	for _, path := range parameters {
		if f, err := c.Curve(path); err == nil { // else it has nothing to draw, and the warnings say why
			one.Pictures = append(one.Pictures, s.picture(f, slices.Concat(flags, []string{"--by", path})...))
		}
	}
	for _, pair := range pairs {
		if f, err := c.Heatmap(pair[0], pair[1]); err == nil {
			one.Pictures = append(one.Pictures, s.picture(f, slices.Concat(flags, []string{"--by", pair[0] + "," + pair[1]})...))
		}
	}
	if s.Baseline != "" {
		flags = append(flags, "--baseline", s.Baseline)
	}
	for _, f := range c.Figures() {
		one.Pictures = append(one.Pictures, s.picture(f, flags...))
	}
	for _, t := range c.Tables() {
		one.Tables = append(one.Tables, brokerTable(t))
	}
	return one
}

// sentence makes one of a warning.
func sentence(warning string) string {
	_, first := utf8.DecodeRuneInString(warning)
	return clip(strings.ToUpper(warning[:first])+strings.TrimSuffix(warning[first:], "."), 2000) + "."
}

// directions returns the flags with which plot ranks the metrics as the page does.
func (s *source) directions(metrics ...string) (flags []string) {
	for _, metric := range metrics {
		if slices.Contains(s.Maximize, metric) {
			flags = append(flags, "--maximize", metric)
		} else if slices.Contains(s.Minimize, metric) {
			flags = append(flags, "--minimize", metric)
		}
	}
	return flags
}

func brokerTable(from compare.Table) table {
	t := table{Title: from.Title, Note: from.Note, Header: from.Header, Rows: from.Rows, Text: 1}
	if len(t.Rows) > mostBrokerRows {
		t.Rows, t.Note = t.Rows[:mostBrokerRows], fmt.Sprintf("The first %d of %s brokers; simrun compare has all. %s", mostBrokerRows, text.Count(len(t.Rows), ""), t.Note)
	}
	return t
}

// fronts returns a section of Pareto fronts, if there are any.
func (s *source) fronts(sweep *compare.Sweep, metrics []string, brokers int) ([]section, error) {
	var pairs [][]string
	for _, other := range []string{"energy", "cost", "bytes_moved"} {
		if brokers > 1 && slices.Contains(metrics[1:], other) {
			pairs = append(pairs, []string{metrics[0], other})
		}
	}
	if s.Pareto != nil {
		pairs = [][]string{s.Pareto}
	}
	fronts := section{Title: "Pareto fronts"}
	for _, pair := range pairs {
		c, err := figure.Compare(sweep, s.palette, compare.Options{Metric: metrics[0], Pareto: pair, Maximize: s.Maximize, Minimize: s.Minimize})
		if err != nil {
			return nil, err
		}
		if f, err := c.WithLabels(s.labels).Front(); err == nil { // else no instance has both
			tables := c.Tables()
			fronts.Pictures = append(fronts.Pictures, s.picture(f, append([]string{"--pareto", strings.Join(pair, ",")}, s.directions(pair...)...)...))
			fronts.Folds = append(fronts.Folds, section{Title: f.Title + ", as a table", Tables: []table{brokerTable(tables[len(tables)-1])}})
		}
	}
	if fronts.Pictures == nil {
		return nil, nil
	}
	return []section{fronts}, nil
}

// size is about how many bytes a section's pictures and tables take.
func (s section) size() (bytes int) {
	for _, p := range s.Pictures {
		bytes += len(p.SVG) + len(p.Caption) + len(p.Command)
	}
	for _, t := range s.Tables {
		for _, row := range t.Rows {
			bytes += len(strings.Join(row, "<td>")) + len(`<tr><td class="text">`)
		}
	}
	return bytes
}
