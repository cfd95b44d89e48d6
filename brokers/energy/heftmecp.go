package energy

import "github.com/gridloom/gridloom/brokers"

const heftMECPDetails = `A store costs its busy watts times the time of the write and of each child's read. It ignores
that a slow store makes all else idle longer, so it can use more energy than heft. If no store has watts, it is heft.

Source: Xiao, Hu and Qu, "Energy-aware scheduling policy for data-intensive workflow". Their step 7 maximises the
finish time, which we take for an erratum. We place data with their producer, and give a read its mean time over the
hosts.`

// heftMECP gives ties to the store that is quicker, and then to that with fewer bytes so far. If no store is safe to
// name, the default applies.
//
// The paper takes the store with the greatest rank over MECP, the energy of the cheapest path of data up to this one.
// Only the last term of that depends on the store, so the choice is the same. It also has tasks and data in one list by
// rank, but their ranks have different units, and are no topological order. The choice charges each transfer the
// store's busy watts, as the paper and energy_transfers do; the meter charges a store once, however many are under way.
//
// With k stores it takes O((n + e)·(m + k)) time, plus the gaps tried.
type heftMECP struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (h heftMECP) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule, stores := p.NewScheduleWith(h.ScheduleOptions), newStoreChooser(p)
	for task := range p.ByPriority(p.BottomLevels()) {
		schedule.Book(stores.choose(schedule.Earliest(task), none))
	}
	return schedule.Plan()
}
