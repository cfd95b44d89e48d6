package dvfs

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A Rest says where cores without work wait in the P-state of least idle watts, and
// not in the fastest. The zero value is [RestNever].
type Rest string

// The choices.
const (
	RestFree   Rest = "free"   // where a switch takes no time, so that no task is delayed
	RestAlways Rest = "always" // also where a task then waits for a switch, which plans leave out
	RestNever  Rest = "never"
)

// Resting is the parameter of the brokers that choose P-states.
type Resting struct {
	Rest Rest `default:"free" choices:"free,always,never" doc:"idle cores drop to their lowest P-state: where a switch takes no time, everywhere, or nowhere"`
}

// States returns, by host, the P-state in which idle cores will wait.
//
// A site with a host that was set to a slower state is left as it is: a task that spans
// its hosts could not ask for the speed that was planned on each.
func (r Rest) States(p *brokers.Problem) []int {
	states, preset := make([]int, p.NumHosts()), make([]bool, p.NumSites())
	for i := range states {
		host := p.Host(i)
		if states[i] = host.RestingPState(); states[i] != 0 && host.Scalable() {
			preset[host.SiteIndex()] = true
		}
	}
	for i := range states {
		host := p.Host(i)
		wanted := r == RestAlways || r == RestFree && host.SwitchLatency() == 0
		if !wanted || !host.Scalable() || !Metered(host) || preset[host.SiteIndex()] {
			continue
		}
		for state := range host.NumPStates() {
			if host.PState(state).Power.Idle < host.PState(states[i]).Power.Idle {
				states[i] = state
			}
		}
	}
	return states
}

// Planning is [brokers.Adapt.Planning], with idle cores in the [Rest.States]. The planner
// still sees each host at its full speed. The broker is a planner too, and as such
// leaves idle cores alone.
func (r Rest) Planning(adapt brokers.Adapt, planner brokers.Planner) brokers.Broker {
	return &restingPlanner{Planner: planner, Adapting: brokers.Adapting{Adapt: adapt}, rest: r}
}

type restingPlanner struct {
	brokers.Planner
	brokers.Adapting
	rest    Rest
	lowered []brokers.Host
}

func (r *restingPlanner) Decide(view *brokers.View) error {
	if !r.Adapt.IsDue(view) {
		return nil
	}
	for _, host := range r.lowered { // only the last state set in an instant takes effect
		view.SetPState(host, 0)
	}
	none, _ := view.ProblemOf(nil) // its hosts are all that States needs
	states := r.rest.States(none)
	drops := func(host int) bool { return states[host] != view.Host(host).RestingPState() }
	for p := range r.Adapt.Problems(view) {
		plan, err := r.Plan(p)
		if err != nil {
			return err
		}
		for _, step := range plan {
			run := step.Run
			if run != nil && run.Phases == nil && slices.ContainsFunc(run.Cores, func(c brokers.Core) bool { return drops(c.Host) }) {
				run.Phases = brokers.InPState(0)
			}
		}
		view.Follow(p, plan)
	}
	r.lowered = r.lowered[:0]
	for host := range view.Hosts() {
		if drops(host.Index()) {
			view.SetPState(host, states[host.Index()])
			r.lowered = append(r.lowered, host)
		}
	}
	return nil
}
