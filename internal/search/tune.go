package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

const (
	usualRepeats = 12 // of a scenario that gives none
	leastJudged  = 30 // fresh repeats
)

// JudgedFolder is that of the sweep of the defaults and the winner on fresh repeats.
const JudgedFolder = "judged"

// A Verdict says how the winner of a search does against the defaults.
type Verdict string

// The verdicts. The first two mean that the 95% interval of the difference leaves out 0.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Unclear   Verdict = "unclear"
	Unchanged Verdict = "unchanged" // nothing beat the defaults in the search
)

// A Tuning is what [Tune] has found. Its estimates are from repeats that the search did not see.
type Tuning struct {
	Metric     compare.Metric `json:"metric"`
	Best       *config.Node   `json:"best"` // paths and values
	Settings   int            `json:"settings"`
	Runs       int64          `json:"runs"`
	Repeats    int64          `json:"fresh_repeats"`
	Random     bool           `json:"random"` // or else the fresh repeats are the search's own runs again
	Defaults   stats.Estimate `json:"defaults"`
	Tuned      stats.Estimate `json:"tuned"`
	Difference stats.Estimate `json:"difference"` // tuned less defaults, in pairs
	Verdict    Verdict        `json:"verdict"`

	Scenario scenario.Document `json:"-"` // with the best setting, and without tune
}

// A tuner is one call of Tune.
type tuner struct {
	searcher
	metric compare.Metric
	layout *traces.Layout
}

// Tune searches the space of a document's key tune for the best mean of a metric over the document's runs. The
// options of the comparison name the metric and its direction.
func Tune(ctx context.Context, resolver *scenario.Resolver, d scenario.Document, aim compare.Options, options Options) (*Tuning, error) {
	t := &tuner{searcher: searcher{runner: &runner{resolver: resolver, options: options.Options, toTry: options.Settings}, document: d, budget: options.Settings}}
	if err := t.prepare(ctx, aim); err != nil {
		return nil, err
	}
	best, err := t.search(ctx)
	if err != nil {
		return nil, err
	}
	found := &Tuning{Metric: t.metric, Best: best.setting, Settings: len(t.tried) - 1, Repeats: max(t.repeats, leastJudged)}
	t.runner.warnOfFailures()
	if err = t.judge(ctx, found); err != nil {
		return nil, err
	}
	t.runner.warnOfEnds(t.space, best.setting)
	found.Runs = t.runner.runs
	found.Scenario, err = t.document.Without("tune").WithSetting(best.setting)
	return found, err
}

// prepare refuses all that it can before the search, and runs the defaults.
func (t *tuner) prepare(ctx context.Context, aim compare.Options) (err error) {
	resolver := t.runner.resolver
	if t.space, err = resolver.Space(t.document); err != nil {
		return err
	} else if err = t.runner.check(t.document, t.space); err != nil {
		return err
	} else if t.metric, err = aim.Resolve(resolver.Metrics()); err != nil {
		return err
	} else if t.metric.Name == "wall_seconds" || t.metric.Name == "plan_seconds" {
		t.runner.options.Warn(t.metric.Name + " is measured on the clock, so this search will not repeat exactly")
	}
	t.mayLeaveUndone = slices.Contains([]string{"tasks_done", "jobs_done", "job_deadlines_met", "throughput", "jobs_sold", "revenue", "profit"}, t.metric.Name) // they count that
	whole, err := resolver.Expand(t.document)
	if err != nil {
		return err
	}
	t.document = whole.Document // a pattern of files would not hold in the folder of the winner
	point, err := whole.Point(0)
	if err != nil {
		return err
	}
	sizes := whole.Sizes()
	t.seed, t.first, t.repeats = point.Row.Seed, point.Row.Repeat, sizes[len(sizes)-1]
	if t.repeats == 1 {
		t.repeats = usualRepeats
	}
	runs, manifest, err := t.runner.sweep(ctx, "defaults", t.document.Trying([]*config.Node{noSetting()}, t.first, t.repeats), func(string) {})
	if err != nil {
		return err
	}
	t.layout = traces.NewLayout(manifest.Axes, manifest.Metrics...)
	t.loss = func(run *traces.Run) (float64, bool) {
		value, known := t.value(run)
		return t.metric.Loss(value), known
	}
	t.noteRandomness(runs) // a rare event may spare the few early repeats
	for i := 0; i < len(runs); i += int(t.repeats) {
		if runs[i].Status != traces.StatusOK {
			return fmt.Errorf("the scenario fails before it is tuned: %s", *runs[i].Error)
		} else if _, known := t.value(&runs[i]); !known {
			return input.Position{}.Errorf("%s is null in this scenario's runs, so it cannot be tuned; simrun run --json shows the metrics that have values", t.metric.Name)
		}
	}
	return nil
}

func (t *tuner) value(run *traces.Run) (_ float64, known bool) {
	return t.layout.Cell(run, t.layout.Find(t.metric.Name)).Float()
}

// judge runs the defaults and the winner on the repeats after those of the search.
func (t *tuner) judge(ctx context.Context, found *Tuning) error {
	settings := []*config.Node{noSetting()}
	if len(found.Best.Entries) > 0 {
		settings = append(settings, found.Best)
	}
	runs, _, err := t.runner.sweep(ctx, JudgedFolder, t.document.Trying(settings, t.first+t.repeats, found.Repeats), t.runner.options.Warn)
	if err != nil {
		return err
	}
	t.noteRandomness(runs)
	each := len(runs) / len(settings)
	before, after := runs[:each], runs[len(runs)-each:]
	var defaults, tuned, differences stats.Sample
	undone := int64(0)
	for i := range before {
		if math.IsInf(t.lossOf(&before[i])+t.lossOf(&after[i]), 1) {
			continue
		}
		old, _ := t.value(&before[i])
		now, _ := t.value(&after[i])
		draw := int(before[i].Repeat)
		defaults.Add(draw, old)
		tuned.Add(draw, now)
		differences.Add(draw, stats.Pair{Value: now, Baseline: old}.Difference())
		undone += after[i].Tasks - after[i].TasksDone - (before[i].Tasks - before[i].TasksDone)
	}
	if lost := each - len(tuned.Values); lost == each {
		return errors.New("on every fresh repeat, the winner or the defaults failed or had no " + t.metric.Name)
	} else if lost > 0 {
		t.runner.options.Warn(fmt.Sprintf("in %d of %d fresh pairs a run failed or had no %s; the verdict leaves them out", lost, each, t.metric.Name))
	}
	if undone > 0 && !t.mayLeaveUndone {
		t.runner.options.Warn("on the fresh repeats the winner leaves more tasks undone than the defaults, which may be why it wins")
	}
	found.Defaults, found.Tuned, found.Difference, found.Random = defaults.Mean(), tuned.Mean(), differences.Mean(), t.isRandom
	found.Verdict = verdictOn(found, len(settings) > 1)
	return nil
}

func verdictOn(t *Tuning, isChanged bool) Verdict {
	d := t.Difference
	switch {
	case !isChanged:
		return Unchanged
	case d.Low == nil || *d.Low <= 0 && *d.High >= 0:
		return Unclear
	case t.Metric.Loss(*d.Mean) < 0:
		return Better
	default:
		return Worse
	}
}
