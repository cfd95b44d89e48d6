package compare

import "github.com/gridloom/gridloom/internal/base/stats"

func (a *analysis) countDraws() {
	draws := map[int32]bool{}
	for i := range a.observations {
		draws[a.observations[i].draw] = true
	}
	a.Draws = len(draws)
}

// copies returns for each broker how many of its usable runs only repeat the result of another
// draw. There are none unless it gives one result in every setting: that some draws agree is
// what chance gives too, and a setting without randomness adds nothing to an interval.
func (a *analysis) copies(usable func(*observation) bool, fingerprint func(*observation) uint32) []int {
	copies, varies := make([]int, len(a.Brokers)), make([]bool, len(a.Brokers))
	first := make([]*observation, len(a.Brokers))
	for setting := range spans(a.observations, sameSetting) {
		for i := range setting {
			o := &setting[i]
			switch brokerIndex := a.brokerIndexes[o.variant]; {
			case !usable(o):
			case first[brokerIndex] == nil:
				first[brokerIndex] = o
			case fingerprint(o) == fingerprint(first[brokerIndex]):
				copies[brokerIndex]++
			default:
				varies[brokerIndex] = true
			}
		}
		clear(first)
	}
	for brokerIndex := range copies {
		if varies[brokerIndex] {
			copies[brokerIndex] = 0
		}
	}
	return copies
}

func (a *analysis) countCopies() {
	for brokerIndex, copies := range a.copies((*observation).hasValue, func(o *observation) uint32 { return mix(o.fingerprint, o.value) }) {
		a.Brokers[brokerIndex].Copies = copies
	}
}

// countedAs returns the draw that an observation counts as. Copies are all one draw.
func (o *observation) countedAs(isCopied bool) int {
	if isCopied {
		return 0
	}
	return int(o.draw)
}

// samples returns each broker's values on the shared instances, and on all that it has.
func (a *analysis) samples() (shared, own []stats.Sample) {
	shared, own = make([]stats.Sample, len(a.Brokers)), make([]stats.Sample, len(a.Brokers))
	for entries, complete := range a.instances((*observation).hasValue) {
		for _, e := range entries {
			draw := e.countedAs(a.Brokers[e.brokerIndex].Copies > 0)
			own[e.brokerIndex].Add(draw, e.value)
			if complete {
				shared[e.brokerIndex].Add(draw, e.value)
			}
		}
	}
	return shared, own
}
