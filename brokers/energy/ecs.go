package energy

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/power"
)

// ecs takes tasks by falling b-level. For each it goes through the hosts and their
// P-states in order, and keeps the better of the best so far and the next: that whose
// relative gains in energy and in finish time, counted from the earlier start of the
// two, have the greater sum. This comes to the lesser product of energy and time. Ties,
// and pairs in which a host has no watts, go to the earlier finish.
//
// A task's energy is what its cores draw. With Idle it is what it adds to all the hosts':
// less what those cores would draw idle, and plus the idling of all while it lengthens the plan,
// and that of a host which it wakes.
//
// It then goes through the plan in order, and gives each task the slower state of
// least energy with which the plan ends no later. Only [dvfs.Tunable] tasks get a state.
//
// It follows a summary of Lee and Zomaya, "Energy Conscious Scheduling for Distributed
// Computing Systems under Different Operating Conditions", IEEE TPDS 22(8), 2011. With s
// states it takes s times as long as HEFT.
type ecs struct {
	Idle bool `doc:"count idle energy too"`
	dvfs.Resting
	brokers.Adapting
}

// newECS returns [ecs] as a broker.
func newECS(e ecs, _ *brokers.Env) (brokers.Broker, error) {
	return e.Rest.PlanningWith(e.Adapt, e), nil
}

// Plan implements [brokers.Planner].
func (e ecs) Plan(p *brokers.Problem) (brokers.Plan, error) {
	baselines, allIdle := make([]float64, p.NumHosts()), 0.0
	if e.Idle {
		baselines = dvfs.IdleWatts(p, e.Rest)
	}
	dormant := map[int]power.Rest{}
	idleOf := func(host int) float64 { return float64(baselines[host] * float64(p.Host(host).Cores())) }
	for host := range baselines {
		if rest, is := dvfs.Dormant(p.Host(host)); is && e.Idle {
			dormant[host], allIdle = rest, allIdle+rest.Watts
		} else {
			allIdle += idleOf(host)
		}
	}
	schedule, end := p.NewSchedule(), p.Now()
	for task := range p.ByPriority(p.BottomLevels()) {
		var best *option
		for host := range p.Eligible(task) {
			x := dvfs.Placing{Problem: p, Task: task, Host: host, Baseline: baselines[host]}
			for _, phases := range phaseChoices(x) {
				next := newOption(x, schedule, phases)
				if rest, is := dormant[host]; is {
					next.energy += rest.Leave.Joules + float64((idleOf(host)-rest.Watts)*(max(end, next.finish)-p.Now()))
				}
				if next.energy += float64(allIdle * max(0, next.finish-end)); best == nil || next.beats(*best) {
					best = new(next)
				}
			}
		}
		schedule.Book(best.slot)
		end = max(end, best.finish)
		if rest, is := dormant[best.slot.Host]; is {
			allIdle += idleOf(best.slot.Host) - rest.Watts
			delete(dormant, best.slot.Host)
		}
	}
	plan, err := schedule.Plan()
	if err != nil {
		return nil, err
	}
	return dvfs.Reclaimer{Baselines: baselines, Pushes: true, Choose: mostFrugal}.Slow(p, plan)
}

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

func (a option) beats(b option) bool {
	if a.metered && b.metered && !math.IsInf(a.finish+b.finish, 1) {
		start := min(a.slot.Start, b.slot.Start)
		if mine, theirs := brokers.Rounded(a.energy*(a.finish-start)), brokers.Rounded(b.energy*(b.finish-start)); mine != theirs {
			return mine < theirs
		}
	}
	return brokers.Rounded(a.finish) < brokers.Rounded(b.finish)
}

func mostFrugal(x dvfs.Placing, present int, window float64) (best []brokers.Phase) {
	for state := present + 1; state < x.Problem.Host(x.Host).NumPStates(); state++ {
		if phases := brokers.InPState(state); x.Fits(phases, window) && (best == nil || x.Saves(phases, best)) {
			best = phases
		}
	}
	return best
}
