package compare

import (
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
)

// A Loss is the instance on which a broker is furthest behind a rival with a better mean. Of several, it is the first.
type Loss struct {
	Rival    string `json:"rival"`
	RunID    int64  `json:"run_id"`
	RivalRun int64  `json:"rival_run_id"`
}

// losses finds each broker's worst against the one with the best mean, and against the baseline, which is -1 for none.
func (a *analysis) losses(baseline int) {
	best := -1
	for brokerIndex, b := range a.Brokers {
		if b.Shared.Mean != nil && (best < 0 || a.isBehind(best, brokerIndex)) {
			best = brokerIndex
		}
	}
	for _, rival := range slices.Compact([]int{best, baseline}) {
		if rival >= 0 {
			a.lossesTo(rival)
		}
	}
}

func (a *analysis) isBehind(brokerIndex, rival int) bool {
	own, other := a.Brokers[brokerIndex].Shared.Mean, a.Brokers[rival].Shared.Mean
	return own != nil && other != nil && stats.Compare(a.metric.Loss(*own), a.metric.Loss(*other)) > 0
}

func (a *analysis) lossesTo(rival int) {
	gaps, worst := make([]float64, len(a.Brokers)), make([]Loss, len(a.Brokers))
	for entries := range a.instances((*observation).hasValue) {
		at := slices.IndexFunc(entries, func(e entry) bool { return e.brokerIndex == rival })
		if at < 0 {
			continue
		}
		for _, e := range entries {
			if gap := a.metric.Loss(e.value - entries[at].value); gap > gaps[e.brokerIndex] {
				gaps[e.brokerIndex], worst[e.brokerIndex] = gap, Loss{a.Brokers[rival].Name, int64(e.runID), int64(entries[at].runID)}
			}
		}
	}
	for brokerIndex, gap := range gaps {
		if gap > 0 && a.isBehind(brokerIndex, rival) {
			a.Brokers[brokerIndex].Losses = append(a.Brokers[brokerIndex].Losses, worst[brokerIndex])
		}
	}
}
