package planetlab

import (
	"github.com/gridloom/gridloom/entities"
)

// Step is the seconds between two samples.
const Step = 300

// A Trace is the share of its CPU that one VM wants at each step. It has at least one.
type Trace struct {
	Name   string
	Shares []float64
}

// VMs returns a VM for each trace, in four consecutive blocks of one type each. The last
// sample holds for a step too. With retireIdle a VM ends at the second of two zeros in a row.
func VMs(traces []Trace, retireIdle bool) []entities.VM {
	types := [...]struct{ mips, megabytes float64 }{{2500, 870}, {2000, 1740}, {1000, 1740}, {500, 613}}
	block := (len(traces) + len(types) - 1) / len(types)
	vms := make([]entities.VM, len(traces))
	var times []float64 // shared by all
	for i, trace := range traces {
		for len(times) < len(trace.Shares) {
			times = append(times, float64(len(times)*Step))
		}
		steps, kind := len(trace.Shares), types[i/block]
		if retireIdle {
			steps = untilIdle(trace.Shares)
		}
		vms[i] = entities.VM{
			Name: trace.Name, Cores: 1, Speed: kind.mips * 1e6, Memory: kind.megabytes * 1e6, Lifetime: float64(steps * Step),
			Demand: &entities.Demand{Times: times[:len(trace.Shares)], Shares: trace.Shares},
		}
	}
	return vms
}

func untilIdle(shares []float64) (steps int) {
	for steps = 1; steps < len(shares) && shares[steps-1]+shares[steps] > 0; {
		steps++
	}
	return steps
}
