package energy

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

const ecsDetails = `Takes tasks by falling b-level, and prefers the host and P-state with the lesser product of energy
and time. It then slows tasks where the plan ends no later, without changing their hosts. Source: Lee and Zomaya,
"Energy Conscious Scheduling for Distributed Computing Systems under Different Operating Conditions", IEEE TPDS 22(8),
2011. We follow a summary, not the paper.`

// ecs goes through a task's hosts and their P-states in order, and keeps the better of the best so far and the next:
// that whose relative gains in energy and in finish time, counted from the earlier start of the two, have the greater
// sum. Ties, and pairs in which a host has no watts, go to the earlier finish.
//
// A task's energy is what its cores draw. With Idle it is what it adds to all the hosts': less what those cores would
// draw idle, and plus the idling of all while it lengthens the plan, and that of a host which it wakes. Switches count
// in the choice, but the planned times leave out those of this first step. Only [dvfs.Tunable] tasks get a state.
//
// With s states it takes s times as long as HEFT.
type ecs struct {
	Idle bool `doc:"count idle energy too"`
	dvfs.Resting
	brokers.Adapting
}

// newECS returns [ecs] as a broker.
func newECS(e ecs, _ *brokers.Env) (brokers.Broker, error) {
	return e.Rest.Planning(e.Adapt, e), nil
}

// Plan implements [brokers.Planner].
func (e ecs) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule, idle := p.NewSchedule(), newIdling(p, e.Idle, e.Rest)
	for task := range p.ByPriority(p.BottomLevels()) {
		var best *option
		for host := range p.Eligible(task) {
			x := idle.placing(task, host)
			for _, phases := range phaseChoices(x) {
				if next := idle.charge(newOption(x, schedule, phases)); best == nil || next.beats(*best) {
					best = new(next)
				}
			}
		}
		schedule.Book(best.slot)
		idle.book(*best)
	}
	plan, err := schedule.Plan()
	if err != nil {
		return nil, err
	}
	return dvfs.Reclaimer{Baselines: idle.baselines, Pushes: true, Choose: mostFrugal}.Slow(p, plan)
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
