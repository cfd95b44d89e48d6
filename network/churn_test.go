package network

import (
	"fmt"
	"math"
	"testing"

	"github.com/gridloom/gridloom/sim"
)

// An ending is a flow that may have been delivered, and its rate at the last look.
type ending struct {
	flow *Flow
	rate float64
}

func (e *ending) Delivered([]Hop) { e.flow = nil }

// BenchmarkRateChanges counts what max-min fairness itself asks of any exact solver, for random flows that start together on 1,024 hosts:
// how often a flow's rate changes by more than a billionth, and how many distinct new rates that makes, summed over the instants.
func BenchmarkRateChanges(b *testing.B) {
	names, link := make([]string, 1024), Link{Bandwidth: 125e6}
	for name, topology := range map[string]*Topology{"star": Star(names, link), "torus": Torus(names, []int{32, 32}, link)} {
		for _, flows := range []int{2000, 20_000} {
			b.Run(fmt.Sprintf("%s/%d", name, flows), func(b *testing.B) {
				var changes, rates int
				for b.Loop() {
					changes, rates = countRateChanges(b, topology, len(names), flows)
				}
				b.ReportMetric(float64(changes), "changes")
				b.ReportMetric(float64(rates), "new-rates")
			})
		}
	}
}

func countRateChanges(b *testing.B, topology *Topology, hosts, flows int) (changes, rates int) {
	b.Helper()
	var k sim.Kernel
	net, random, all := New(&k, topology, Fair), sim.NewKey(1).Rand(), make([]ending, flows)
	for i := range all {
		src := random.IntN(hosts)
		flow, err := net.Start(src, (src+1+random.IntN(hosts-1))%hosts, 1e6+198e6*random.Float64(), &all[i])
		if err != nil {
			b.Fatal(err)
		}
		all[i].flow = flow
	}
	for fresh := map[float64]bool{}; k.Step(); clear(fresh) {
		k.RunUntil(k.Now())
		for i := range all {
			if e := &all[i]; e.flow != nil {
				rate := e.flow.rate()
				if math.Abs(rate-e.rate) > 1e-9*rate {
					changes, fresh[rate] = changes+1, true
				}
				e.rate = rate
			}
		}
		rates += len(fresh)
	}
	return changes, rates
}
