package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// folds is into how many groups the records go. Each is predicted by a fit to the others.
const folds = 3

// A Calibration is what [Calibrate] has found.
type Calibration struct {
	Metric  string       `json:"metric"` // makespan or mean_wait
	Fit     *config.Node `json:"fit"`    // paths and values, from all records
	Records []Prediction `json:"records"`

	// The medians of the records' errors, as shares of the recorded figures.
	ErrorBefore  float64  `json:"error_before"`
	ErrorFitted  float64  `json:"error_fitted"`
	ErrorHeldOut *float64 `json:"error_held_out"` // nil with one record

	Scenario scenario.Document `json:"-"` // with the fit
}

// A Prediction is one record's figure, and what is simulated for it.
type Prediction struct {
	Name     string   `json:"name"`
	Recorded float64  `json:"recorded"`
	Before   float64  `json:"before"`
	Fitted   float64  `json:"fitted"`   // by the fit to all records
	HeldOut  *float64 `json:"held_out"` // by a fit that has not seen it
}

// A calibrator is one call of Calibrate.
type calibrator struct {
	*records
	runner *runner
	space  *scenario.Space
	budget int
	seed   int64

	first, repeats int64
}

// Calibrate fits keys of a scenario to recorded workflows or logs, by the least mean of |ln(simulated / recorded)|. The keys are
// those of the scenario's tune and those named, or else the usual ones. A name is a path, or path=range.
func Calibrate(ctx context.Context, resolver *scenario.Resolver, d scenario.Document, files, keys []string, options Options) (*Calibration, error) {
	c := &calibrator{runner: &runner{resolver: resolver, options: options.Options}, budget: options.Settings}
	err := c.prepare(d, files, keys)
	if err != nil {
		return nil, err
	}
	all := make([]int, len(c.values))
	for i := range all {
		all[i] = i
	}
	found := &Calibration{Metric: c.kind.metric, Records: make([]Prediction, len(all))}
	if err = c.predict(ctx, noSetting(), all, func(i int, simulated, recorded float64) {
		found.Records[i] = Prediction{Name: c.names[i], Recorded: recorded, Before: simulated}
	}); err != nil {
		return nil, err
	}
	groups := split(found.Records)
	c.runner.toTry = (len(groups) + 1) * c.budget
	for _, unseen := range groups {
		fit, err := c.fit(ctx, slices.DeleteFunc(slices.Clone(all), func(i int) bool { return slices.Contains(unseen, i) }))
		if err != nil {
			return nil, err
		} else if err = c.predict(ctx, fit, unseen, func(i int, simulated, _ float64) { found.Records[i].HeldOut = &simulated }); err != nil {
			return nil, err
		}
	}
	if found.Fit, err = c.fit(ctx, all); err != nil {
		return nil, err
	} else if err = c.predict(ctx, found.Fit, all, func(i int, simulated, _ float64) { found.Records[i].Fitted = simulated }); err != nil {
		return nil, err
	}
	c.runner.warnOfFailures()
	c.runner.warnOfEnds(c.space, found.Fit)
	found.sumUp()
	found.Scenario, err = c.plain.Without("tune").WithSetting(found.Fit)
	return found, err
}

func (c *calibrator) prepare(d scenario.Document, files, keys []string) (err error) {
	resolver := c.runner.resolver
	if sweep := d.Get("sweep"); sweep != nil {
		return sweep.At.Errorf("a calibration sweeps its records, and nothing else; leave sweep out")
	} else if c.records, err = readRecords(resolver, d, files, keys); err != nil {
		return err
	} else if c.space, err = resolver.Space(c.document); err != nil {
		return err
	}
	whole, err := resolver.Expand(c.plain)
	if err != nil {
		return err
	}
	point, err := whole.Point(0)
	if err != nil {
		return err
	}
	c.budget = cmp.Or(c.budget, max(60, 30+90*(c.space.Width()-1))) // fewer would leave the simplex too few steps
	c.seed, c.first, c.repeats = point.Row.Seed, point.Row.Repeat, whole.Runs
	if err = c.runner.check(c.document, c.space); err != nil {
		return err
	}
	return refuseTwins(resolver, files)
}

// split returns the groups of records that are held out in turn. Each has some of the short ones, and some of the long.
func split(records []Prediction) [][]int {
	if len(records) < 2 {
		return nil
	}
	order := make([]int, len(records))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(records[a].Recorded, records[b].Recorded) })
	groups := make([][]int, min(folds, len(records)))
	for rank, i := range order {
		groups[rank%len(groups)] = append(groups[rank%len(groups)], i)
	}
	return groups
}

func (c *calibrator) fit(ctx context.Context, seen []int) (*config.Node, error) {
	s := searcher{runner: c.runner, document: c.only(seen), space: c.space, budget: c.budget, seed: c.seed, first: c.first, repeats: c.repeats, mayLeaveUndone: !c.kind.needsAllDone}
	s.loss = func(run *traces.Run) (float64, bool) {
		simulated, recorded := c.kind.figures(&run.Metrics)
		if simulated == nil || recorded == nil {
			return 0, false
		}
		const least = 1e-3 // of the recorded figure; a wait of 0 is not endlessly wrong
		return math.Abs(math.Log(max(*simulated / *recorded, least))), true
	}
	best, err := s.search(ctx)
	if err != nil {
		return nil, err
	}
	return best.setting, nil
}

// predict tells the mean figure of each of some records under a setting.
func (c *calibrator) predict(ctx context.Context, setting *config.Node, of []int, tell func(record int, simulated, recorded float64)) error {
	runs, err := c.runner.round(ctx, c.only(of), []*config.Node{setting}, c.first, c.repeats)
	if err != nil {
		return err
	}
	for k, i := range of {
		sum, recorded := 0.0, 0.0
		for _, run := range runs[0][int64(k)*c.repeats:][:c.repeats] {
			simulated, known := c.kind.figures(&run.Metrics)
			switch at := (input.Position{File: c.names[i]}); {
			case run.Status != traces.StatusOK:
				return fmt.Errorf("%s: its run fails: %s", c.names[i], *run.Error)
			case known == nil || simulated == nil || *known == 0:
				return at.Errorf("it has no recorded %s above 0, so it cannot be fitted beside the others", c.kind.metric)
			case c.kind.needsAllDone && run.TasksDone < run.Tasks:
				return at.Errorf("only %d of its %d tasks are done in the simulation, so its makespan is no prediction; simrun run says why", run.TasksDone, run.Tasks)
			}
			sum, recorded = sum+*simulated, *known
		}
		tell(i, sum/float64(c.repeats), recorded)
	}
	return nil
}

func (c *Calibration) sumUp() {
	medianError := func(simulated func(Prediction) float64) float64 {
		var errors []float64
		for _, p := range c.Records {
			errors = append(errors, math.Abs(simulated(p)/p.Recorded-1))
		}
		slices.Sort(errors)
		return stat.Mean(errors[(len(errors)-1)/2:len(errors)/2+1], nil)
	}
	c.ErrorBefore, c.ErrorFitted = medianError(func(p Prediction) float64 { return p.Before }), medianError(func(p Prediction) float64 { return p.Fitted })
	if len(c.Records) > 1 {
		c.ErrorHeldOut = new(medianError(func(p Prediction) float64 { return *p.HeldOut }))
	}
}
