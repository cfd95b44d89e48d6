package compare

import (
	"iter"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// mostInMatrix bounds the work and the output, which grow as its square.
const mostInMatrix = 100

// An analysis fills in a group from its observations, which are in order of instance.
type analysis struct {
	Group
	metric        Metric
	observations  []observation
	brokerIndexes map[int32]int // from variants to Brokers
	variants      []int32       // and back
}

func newAnalysis(metric Metric, observations []observation, roster *roster) *analysis {
	a := &analysis{Group: Group{Values: []traces.Cell{}}, metric: metric, observations: observations, brokerIndexes: map[int32]int{}}
	for i := range observations {
		a.brokerIndexes[observations[i].variant] = 0
	}
	a.variants, a.Brokers = slices.Sorted(maps.Keys(a.brokerIndexes)), make([]Broker, len(a.brokerIndexes))
	for brokerIndex, id := range a.variants {
		a.brokerIndexes[id], a.Brokers[brokerIndex].Name = brokerIndex, roster.variants[id].name
	}
	a.countCopies()
	return a
}

func (r *Result) analyse(observations []observation, roster *roster, isBaseline func(variant int32) bool) Group {
	a, baseline := newAnalysis(r.Metric, observations, roster), -1
	for brokerIndex, id := range a.variants {
		if isBaseline(id) {
			baseline, a.Baseline = brokerIndex, a.Brokers[brokerIndex].Name
		}
	}
	a.where, a.isPartial = r.Where, r.Missing > 0
	a.countRuns()
	a.countDraws()
	a.means()
	a.ranks()
	a.losses(baseline)
	if baseline >= 0 {
		a.differences(baseline)
	}
	if len(a.Brokers) <= mostInMatrix {
		a.matrix()
	}
	if len(r.Pareto) > 0 {
		a.front(r.Pareto)
	}
	return a.Group
}

// An entry is an observation, and the index of its broker in the group.
type entry struct {
	*observation
	brokerIndex int
}

// instances yields each instance's usable observations, in a slice that it reuses,
// and whether every broker that has any is among them.
func (a *analysis) instances(usable func(*observation) bool) iter.Seq2[[]entry, bool] {
	takingPart := map[int32]bool{}
	for i := range a.observations {
		if o := &a.observations[i]; usable(o) {
			takingPart[o.variant] = true
		}
	}
	return func(yield func([]entry, bool) bool) {
		var entries []entry
		for instance := range spans(a.observations, sameInstance) {
			entries = entries[:0]
			for i := range instance {
				if o := &instance[i]; usable(o) {
					entries = append(entries, entry{o, a.brokerIndexes[o.variant]})
				}
			}
			if len(entries) > 0 && !yield(entries, len(entries) == len(takingPart)) {
				return
			}
		}
	}
}

func (a *analysis) countRuns() {
	for instance := range spans(a.observations, sameInstance) {
		a.Instances++
		for _, o := range instance {
			b := &a.Brokers[a.brokerIndexes[o.variant]]
			b.Runs++
			if o.failed {
				b.Failed++
			} else if !o.hasValue() {
				b.Null++
			}
			if o.unfinished {
				b.Unfinished++
			}
			if o.unstable {
				b.Unstable++
			}
		}
	}
}

func (a *analysis) means() {
	shared, own := a.samples()
	for brokerIndex := range a.Brokers {
		b := &a.Brokers[brokerIndex]
		b.Shared, b.Unpaired = shared[brokerIndex].Mean(), len(own[brokerIndex].Values)-len(shared[brokerIndex].Values)
		if b.Own = b.Shared; b.Unpaired > 0 {
			b.Own = own[brokerIndex].Mean()
		}
		a.Shared = max(a.Shared, len(shared[brokerIndex].Values))
	}
}

func (a *analysis) ranks() {
	sums := make([]float64, len(a.Brokers))
	var losses []float64
	for entries, complete := range a.instances((*observation).hasValue) {
		if !complete {
			continue
		}
		losses = losses[:0]
		for _, e := range entries {
			losses = append(losses, a.metric.Loss(e.value))
		}
		for i, rank := range stats.Ranks(losses) {
			sums[entries[i].brokerIndex] += rank
		}
	}
	for brokerIndex, sum := range sums {
		if sum > 0 {
			a.Brokers[brokerIndex].MeanRank = new(sum / float64(a.Shared))
		}
	}
}

func (a *analysis) matrix() {
	for brokerIndex := range a.Brokers {
		a.Brokers[brokerIndex].Versus = make([]Tally, len(a.Brokers))
	}
	for entries := range a.instances((*observation).hasValue) {
		for i, one := range entries {
			for _, other := range entries[:i] {
				ours, theirs := &a.Brokers[one.brokerIndex].Versus[other.brokerIndex], &a.Brokers[other.brokerIndex].Versus[one.brokerIndex]
				switch stats.Compare(a.metric.Loss(one.value), a.metric.Loss(other.value)) {
				case -1:
					ours.Better++
					theirs.Worse++
				case 0:
					ours.Equal++
					theirs.Equal++
				default:
					ours.Worse++
					theirs.Better++
				}
			}
		}
	}
}

func (a *analysis) front(metrics []Metric) {
	samples := make([][2]stats.Sample, len(a.Brokers))
	copies := a.copies((*observation).hasPoint, func(o *observation) uint32 { return mix(o.fingerprint, o.pareto[:]...) })
	for entries, complete := range a.instances((*observation).hasPoint) {
		if !complete {
			continue
		}
		for _, e := range entries {
			for i, value := range e.pareto {
				samples[e.brokerIndex][i].Add(e.countedAs(copies[e.brokerIndex] > 0), value)
			}
		}
	}
	var placed []*Point
	var losses [][2]float64
	for brokerIndex, sample := range samples {
		x, y := sample[0].Mean(), sample[1].Mean()
		a.Brokers[brokerIndex].Pareto = &Point{Means: [2]stats.Estimate{x, y}, Instances: len(sample[0].Values)}
		if x.Mean != nil && y.Mean != nil {
			placed = append(placed, a.Brokers[brokerIndex].Pareto)
			losses = append(losses, [2]float64{metrics[0].Loss(*x.Mean), metrics[1].Loss(*y.Mean)})
		}
	}
	for i, onFront := range stats.Front(losses) {
		placed[i].OnFront = &onFront
	}
}
