package compare

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/stats"
)

const significance = 0.05

// pairs are a broker's values and the baseline's, on the instances where both have one.
type pairs struct{ values, baselines stats.Sample }

// differences tests each broker against the baseline. The verdicts wait for judge.
func (a *analysis) differences(baseline int) {
	paired := make([]pairs, len(a.Brokers))
	for entries := range a.instances((*observation).hasValue) {
		base := slices.IndexFunc(entries, func(e entry) bool { return e.brokerIndex == baseline })
		for i, e := range entries {
			if base >= 0 && i != base {
				draw := e.countedAs(a.Brokers[e.brokerIndex].Copies > 0 && a.Brokers[baseline].Copies > 0)
				paired[e.brokerIndex].values.Add(draw, e.value)
				paired[e.brokerIndex].baselines.Add(draw, entries[base].value)
			}
		}
	}
	for brokerIndex := range a.Brokers {
		if brokerIndex != baseline {
			a.Brokers[brokerIndex].Difference = paired[brokerIndex].difference()
		}
	}
}

func (p pairs) difference() *Difference {
	d := &Difference{Verdict: Unclear}
	if len(p.values.Values) == 0 {
		return d
	}
	differences, baselineSum := stats.Sample{Draws: p.values.Draws}, 0.0
	for i, baseline := range p.baselines.Values {
		differences.Values = append(differences.Values, stats.Pair{Value: p.values.Values[i], Baseline: baseline}.Difference())
		baselineSum += baseline
	}
	if d.Estimate = differences.Mean(); d.Mean != nil {
		d.Percent = stats.Finite(100 * *d.Mean / math.Abs(baselineSum/float64(len(differences.Values))))
	}
	if !slices.ContainsFunc(differences.Values, func(x float64) bool { return x != 0 }) {
		d.Verdict = Equal
	}
	if d.N < 2 {
		return d
	}
	draws, baselines := make([]stats.Pair, d.N), p.baselines.DrawMeans()
	for i, value := range p.values.DrawMeans() {
		draws[i] = stats.Pair{Value: value, Baseline: baselines[i]}
	}
	test := stats.Wilcoxon(draws)
	d.P, d.Exact, d.Effect = &test.P, test.Exact, test.Effect
	return d
}

// tests returns the differences of some groups that have a p-value, each once.
func tests(groups ...Group) (tested []*Difference) {
	seen := map[*Difference]bool{}
	for _, g := range groups {
		for _, b := range g.Brokers {
			if b.Difference != nil && b.Difference.P != nil && !seen[b.Difference] {
				tested, seen[b.Difference] = append(tested, b.Difference), true
			}
		}
	}
	return tested
}

// judge gives the verdicts of one family of tests, after Holm's correction.
func judge(metric Metric, family []*Difference) {
	var uncorrected []float64
	for _, d := range family {
		uncorrected = append(uncorrected, *d.P)
	}
	for i, p := range stats.Holm(uncorrected) {
		d := family[i]
		d.PHolm = &p
		switch {
		case p >= significance || d.Verdict == Equal:
		case *d.Effect*null.OrZero(d.Mean) <= 0:
			d.Verdict = Mixed
		case metric.Loss(*d.Effect) < 0:
			d.Verdict = Better
		default:
			d.Verdict = Worse
		}
	}
}

// drawsNeeded returns the fewest draws with which one of so many tests can be significant:
// the least p-value of n draws is 2/2ⁿ.
func drawsNeeded(tests int) int { return 2 + int(math.Log2(float64(max(1, tests))/significance)) }
