package compare

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/null"
	"github.com/gridloom/gridloom/internal/stats"
)

const significance = 0.05

// differences tests each broker against the baseline. Those that have a pair are
// one family for Holm's correction.
func (a *analysis) differences(baseline int) {
	pairs := make([][]stats.Pair, len(a.Brokers))
	for entries := range a.instances((*observation).hasValue) {
		base := slices.IndexFunc(entries, func(e entry) bool { return e.seat == baseline })
		for i, e := range entries {
			if base >= 0 && i != base {
				pairs[e.seat] = append(pairs[e.seat], stats.Pair{Value: e.value, Baseline: entries[base].value})
			}
		}
	}
	var tested []*Broker
	var family []float64
	for seat := range a.Brokers {
		if b := &a.Brokers[seat]; seat != baseline {
			if b.Difference = newDifference(pairs[seat]); b.Difference.P != nil {
				tested, family = append(tested, b), append(family, *b.Difference.P)
			}
		}
	}
	for i, p := range stats.Holm(family) {
		d := tested[i].Difference
		d.PHolm = &p
		d.Verdict = d.judge(a.metric, tested[i].Copies > 0 && a.Brokers[baseline].Copies > 0)
	}
}

func newDifference(pairs []stats.Pair) *Difference {
	d := &Difference{Verdict: Unclear}
	if len(pairs) == 0 {
		return d
	}
	differences, baselineSum := make([]float64, len(pairs)), 0.0
	for i, pair := range pairs {
		differences[i] = pair.Difference()
		baselineSum += pair.Baseline
	}
	if d.Estimate = stats.Mean(differences); d.Mean != nil {
		d.Percent = stats.Finite(100 * *d.Mean / math.Abs(baselineSum/float64(len(pairs))))
	}
	test := stats.Wilcoxon(pairs)
	d.P, d.Exact, d.Effect = &test.P, test.Exact, test.Effect
	return d
}

func (d *Difference) judge(metric Metric, copied bool) Verdict {
	switch {
	case d.Effect == nil:
		return Equal
	case *d.PHolm >= significance:
		return Unclear
	case copied:
		return Inflated
	case *d.Effect*null.OrZero(d.Mean) <= 0:
		return Mixed
	case metric.loss(*d.Effect) < 0:
		return Better
	default:
		return Worse
	}
}
