package energy

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/power"
)

// phaseChoices returns the phases of each state that the task can run in; nil for the resting one.
func phaseChoices(x dvfs.Placing) [][]brokers.Phase {
	host := x.Problem.Host(x.Host)
	if !dvfs.Tunable(x.Problem.Task(x.Task), host) {
		return [][]brokers.Phase{nil}
	}
	choices := make([][]brokers.Phase, host.NumPStates())
	for state := range choices {
		if state != host.RestingPState() {
			choices[state] = brokers.InPState(state)
		}
	}
	return choices
}

// An option is a host and a state for a task.
type option struct {
	slot           brokers.Slot
	finish, energy float64 // with stalls and staging out
	metered        bool
}

func newOption(x dvfs.Placing, schedule *brokers.Schedule, phases []brokers.Phase) option {
	slot := schedule.OnIn(x.Task, x.Host, phases)
	return option{slot, x.Problem.Completion(slot) + x.Stalls(len(phases)), max(0, x.Cores()*x.Energy(phases)), dvfs.Metered(x.Problem.Host(x.Host))}
}

// idling is what all hosts draw without work, for as long as a plan lasts.
type idling struct {
	p         *brokers.Problem
	baselines []float64          // by host: the watts of an idle core
	dormant   map[int]power.Rest // the hosts that the plan has not woken yet
	watts     float64
	end       float64 // of the plan so far
}

// newIdling returns one that draws nothing, unless it counts.
func newIdling(p *brokers.Problem, counts bool, rest dvfs.Rest) *idling {
	i := &idling{p: p, baselines: make([]float64, p.NumHosts()), dormant: map[int]power.Rest{}, end: p.Now()}
	if !counts {
		return i
	}
	i.baselines = dvfs.IdleWatts(p, rest)
	for host := range i.baselines {
		if rest, is := dvfs.Dormant(p.Host(host)); is {
			i.dormant[host], i.watts = rest, i.watts+rest.Watts
		} else {
			i.watts += i.wattsOf(host)
		}
	}
	return i
}

func (i *idling) wattsOf(host int) float64 {
	return float64(i.baselines[host] * float64(i.p.Host(host).Cores()))
}

func (i *idling) placing(task, host int) dvfs.Placing {
	return dvfs.Placing{Problem: i.p, Task: task, Host: host, Baseline: i.baselines[host]}
}

// charge adds to an option the idling of a host that it wakes, and of all while it lengthens the plan.
func (i *idling) charge(o option) option {
	if rest, is := i.dormant[o.slot.Host]; is {
		o.energy += rest.Leave.Joules + float64((i.wattsOf(o.slot.Host)-rest.Watts)*(max(i.end, o.finish)-i.p.Now()))
	}
	o.energy += float64(i.watts * max(0, o.finish-i.end))
	return o
}

func (i *idling) book(o option) {
	i.end = max(i.end, o.finish)
	if rest, is := i.dormant[o.slot.Host]; is {
		i.watts += i.wattsOf(o.slot.Host) - rest.Watts
		delete(i.dormant, o.slot.Host)
	}
}
