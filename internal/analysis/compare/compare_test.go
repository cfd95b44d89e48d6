package compare

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// A sweep is a result in memory.
type sweep struct {
	manifest traces.Manifest
	runs     []traces.Run
}

// Makespans that stand for a run that failed, and for one not yet made.
const failed, missing = -1, -2

func newSweep(paths ...string) *sweep {
	s := new(sweep)
	for _, path := range paths {
		s.manifest.Axes = append(s.manifest.Axes, traces.Axis{Path: path, Column: traces.Column{Name: strings.ReplaceAll(path, ".", "_"), Kind: traces.Integer}})
	}
	return s
}

// add adds a repeat for each makespan.
func (s *sweep) add(broker string, swept []int64, makespans ...float64) *sweep {
	for repeat, makespan := range makespans {
		run := traces.Run{RunID: s.manifest.Runs, Broker: broker, Repeat: int64(repeat), Status: traces.StatusOK, Metrics: traces.Metrics{Makespan: makespan}}
		for _, value := range swept {
			run.Swept = append(run.Swept, integer(value))
		}
		if makespan == failed {
			run.Status, run.Error, run.Command = traces.StatusError, new("it broke"), new("simrun run again")
		}
		if s.manifest.Runs++; makespan != missing {
			s.runs = append(s.runs, run)
		}
	}
	return s
}

func integer(n int64) traces.Cell { return traces.Cell{Kind: traces.Integer, Integer: n} }

func (s *sweep) try(options Options) (*Result, error) {
	loaded, err := loadFor(s.manifest, func(yield func(traces.Run, error) bool) {
		for _, run := range s.runs {
			if !yield(run, nil) {
				return
			}
		}
	}, options)
	if err != nil {
		return nil, err
	}
	return loaded.Compare(options)
}

func (s *sweep) compare(t *testing.T, options Options) *Result {
	t.Helper()
	r, err := s.try(options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func check[T any](t *testing.T, name string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func each[T any](g Group, of func(Broker) T) (values []T) {
	for _, b := range g.Brokers {
		values = append(values, of(b))
	}
	return values
}

func names(g Group) []string { return each(g, func(b Broker) string { return b.Name }) }

func estimate(n int, mean, low, high float64) stats.Estimate {
	return stats.Estimate{N: n, Mean: &mean, Low: &low, High: &high}
}

func threeBrokers() *sweep {
	return newSweep().add("heft", nil, 10, 12, 15, 11, 20, 18, 14, 16).add("cpop", nil, 9, 10, 12, 11, 16, 13, 8, 9).add("min-min", nil, 11, 11, 17, 11, 23, 14, 19, 22)
}

func TestFiguresMatchSciPy(t *testing.T) {
	r := threeBrokers().compare(t, Options{})
	check(t, "warnings", []string{}, r.Warnings)
	check(t, "ttest_1samp(x, 0).confidence_interval()", []stats.Estimate{
		estimate(8, 14.5, 11.603938575093563, 17.396061424906435),
		estimate(8, 11, 8.810783339465774, 13.189216660534226),
		estimate(8, 16, 11.83185565844856, 20.16814434155144),
	}, each(r.Overall, func(b Broker) stats.Estimate { return b.Shared }))
	check(t, "rankdata(all, axis=0).mean(1)", []float64{2.25, 1.125, 2.625}, each(r.Overall, func(b Broker) float64 { return *b.MeanRank }))
	check(t, "ttest_rel(x, heft).confidence_interval(), wilcoxon(x, heft, method=PermutationMethod(n_resamples=inf))", []*Difference{
		nil,
		{estimate(8, -3.5, -5.547824672284117, -1.4521753277158833), new(-350 / 14.5), new(0.015625), new(0.03125), true, new(-1.0), Better},
		{estimate(8, 1.5, -1.218216133101996, 4.218216133101996), new(150 / 14.5), new(0.234375), new(0.234375), true, new(0.5357142857142857), Unclear},
	}, each(r.Overall, func(b Broker) *Difference { return b.Difference }))
	check(t, "heft's row", []Tally{{}, {0, 1, 7}, {5, 1, 2}}, r.Overall.Brokers[0].Versus)
}

func TestDirection(t *testing.T) {
	s := threeBrokers()
	for i := range s.runs {
		s.runs[i].Speedup, s.runs[i].Efficiency = &s.runs[i].Makespan, &s.runs[i].Makespan
	}
	for _, options := range []Options{{Metric: "speedup"}, {Metric: "efficiency"}, {Maximize: []string{"makespan"}}} {
		cpop := s.compare(t, options).Overall.Brokers[1]
		check(t, "rank", 4-1.125, *cpop.MeanRank)
		check(t, "tally", Tally{0, 1, 7}, cpop.Versus[0])
		check(t, "verdict", Worse, cpop.Difference.Verdict)
	}
	check(t, "minimized", Better, s.compare(t, Options{Metric: "speedup", Minimize: []string{"speedup"}}).Overall.Brokers[1].Difference.Verdict)
}

func TestVerdicts(t *testing.T) {
	for want, s := range map[Verdict]*sweep{
		Equal:   newSweep().add("a", nil, 1, 2).add("b", nil, 1+1e-12, 2),
		Unclear: newSweep().add("a", nil, 1, failed).add("b", nil, failed, 2),
		Mixed: newSweep().add("a", nil, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2).
			add("b", nil, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 99),
	} {
		check(t, "verdict", want, s.compare(t, Options{}).Overall.Brokers[1].Difference.Verdict)
	}
}

// troubled has a failed, a missing, a null and an unfinished run.
func troubled() *sweep {
	s := newSweep().add("a", nil, 1, 2, 30, 40, 50).add("b", nil, 2, 4, failed, 44, missing).add("c", nil, 3, 6, 33, math.Inf(1), 55)
	s.runs[0].Tasks = 1
	return s
}

func TestRunsLeftOutAreCounted(t *testing.T) {
	r := troubled().compare(t, Options{})
	check(t, "missing", 1, r.Missing)
	check(t, "failures", []Failure{{"b", 7, "it broke", "simrun run again"}}, r.Failures)
	check(t, "counts", []Counts{{Runs: 5, Unpaired: 3, Unfinished: 1}, {Runs: 4, Failed: 1, Unpaired: 1}, {Runs: 5, Null: 1, Unpaired: 2}},
		each(r.Overall, func(b Broker) Counts { return b.Counts }))
	check(t, "shared means", []float64{1.5, 3, 4.5}, each(r.Overall, func(b Broker) float64 { return *b.Shared.Mean }))
	check(t, "own means", []float64{123.0 / 5, 50.0 / 3, 97.0 / 4}, each(r.Overall, func(b Broker) float64 { return *b.Own.Mean }))
	d := r.Overall.Brokers[1].Difference
	check(t, "b on its three pairs", []float64{3, 7.0 / 3, 700.0 / 43}, []float64{float64(d.N), *d.Mean, *d.Percent})
}

func TestBrokerWithoutValuesStandsAside(t *testing.T) {
	s := newSweep().add("a", nil, 1, 2).add("b", nil, failed, failed).add("c", nil, 3, 5)
	check(t, "as the baseline", []string{"failed, and left out: 2 runs (2 of b)", "the baseline, b, has no makespan to test against; choose another"},
		s.compare(t, Options{Baseline: "b"}).Warnings)
	g := s.compare(t, Options{}).Overall
	check(t, "ranks", []*float64{new(1.0), nil, new(2.0)}, each(g, func(b Broker) *float64 { return b.MeanRank }))
	check(t, "a family of one", 0.5, *g.Brokers[2].Difference.PHolm)
}

func TestGroupsComeInSweepOrder(t *testing.T) {
	s := newSweep("workload.n").add("b", []int64{20}, 1, 2).add("b", []int64{3}, 10, 20).add("a", []int64{20}, 2, 4).add("a", []int64{3}, 40, 60)
	r := s.compare(t, Options{By: []string{"workload.n", "repeat", "workload_n"}})
	var labels []string
	var differences []float64
	for _, g := range r.Groups {
		labels, differences = append(labels, r.Label(g)), append(differences, *g.Brokers[1].Difference.Mean)
	}
	check(t, "labels", []string{"workload_n = 20, repeat = 0", "workload_n = 20, repeat = 1", "workload_n = 3, repeat = 0", "workload_n = 3, repeat = 1"}, labels)
	check(t, "differences", []float64{1, 2, 30, 40}, differences)
}

func withParameter() *sweep {
	return newSweep("broker.x").add("a:x=9", []int64{1}, 1).add("a:x=9", []int64{2}, 2).add("b:y=0", []int64{1}, 10).add("b:y=0", []int64{2}, 20)
}

func TestByBrokerParameterMovesTheBaseline(t *testing.T) {
	r := withParameter().compare(t, Options{By: []string{"broker.x"}, Baseline: "b:y=0,x=1"})
	check(t, "names", []string{"a:x=1", "a:x=2", "b:y=0,x=1", "b:y=0,x=2"}, names(r.Overall))
	check(t, "instances", 1, r.Overall.Shared)
	check(t, "second group", []string{"a:x=2", "b:y=0,x=2"}, names(r.Groups[1]))
	check(t, "its baseline", "b:y=0,x=2", r.Groups[1].Baseline)
	check(t, "its difference", -18.0, *r.Groups[1].Brokers[0].Difference.Mean)
}

func TestPareto(t *testing.T) {
	s := newSweep().add("a", nil, 1, 50).add("b", nil, 2, 3).add("c", nil, 3, 4).add("d", nil, 1, 2)
	for i, utilization := range []*float64{new(0.5), nil, new(0.9), new(0.9), new(0.7), new(1.0), nil, nil} {
		s.runs[i].Utilization = utilization
	}
	r := s.compare(t, Options{Pareto: []string{"makespan", "utilization"}})
	check(t, "front", []*bool{new(true), new(true), new(false), nil}, each(r.Overall, func(b Broker) *bool { return b.Pareto.OnFront }))
	check(t, "warnings", []string{"left out of the Pareto front, as some broker has no makespan or no utilization on the instance: " +
		"5 runs (1 of a, 1 of b, 1 of c, 2 of d)"}, r.Warnings[1:])
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		sweep   *sweep
		options Options
		want    string
	}{
		{threeBrokers(), Options{Metric: "makespam"}, `did you mean "makespan"`},
		{threeBrokers(), Options{Metric: "seed"}, "unknown metric"},
		{threeBrokers(), Options{Maximize: []string{"x"}}, "unknown metric"},
		{threeBrokers(), Options{Maximize: []string{"slr"}, Minimize: []string{"slr"}}, "both"},
		{threeBrokers(), Options{Pareto: []string{"energy"}}, "two different metrics"},
		{threeBrokers(), Options{Baseline: "hetf"}, `did you mean "heft"`},
		{threeBrokers(), Options{By: []string{"workload.n"}}, "choose from seed, repeat"},
		{withParameter(), Options{Baseline: "a"}, `as in "a:x=1"`},
		{newSweep().add("a", nil, missing), Options{}, "no run has finished"},
		{newSweep().add("a", nil, 1).add("a", nil, 2), Options{}, "two runs"},
	} {
		if _, err := c.sweep.try(c.options); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want an input error with %q", c.options, err, c.want)
		}
	}
}

func TestAMetricThatNoRunHasIsNotBlamedOnTheBaseline(t *testing.T) {
	warnings := newSweep().add("a", nil, 1, 2).add("b", nil, 3, 5).compare(t, Options{Metric: "energy"}).Warnings
	check(t, "the last warning", "no run has energy; the scenario lacks what that measures, as energy needs hosts with power", warnings[len(warnings)-1])
}
