package energy

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

const maxMinEnergyDetails = `Finds the host and P-state with which each task adds least energy, and places the task for
which that is most. Source: one sentence of Xiao et al. (see heft-mecp). Their experiments count idle energy. Their
equation 6 does not, and with idle=false all tasks queue for the most frugal hosts.`

// maxMinEnergy puts each task after the last on its core. On a workflow it goes round by round. Equal energies go by
// finish, as in Max-Min, and then to the earlier task, host and state.
//
// A task adds what its cores draw, and the busy watts of a store for each of its reads and its write, as in the paper's
// equations 3 and 4. Outputs go to the default store. With Idle, its cores count for what they draw above idle, and it
// adds the idling of all hosts and stores while it lengthens the plan. A host without watts adds nothing.
//
// With s states a round of w tasks takes O(w²·m·s) time at worst.
type maxMinEnergy struct {
	Idle bool `default:"true" doc:"count idle energy too"`
	dvfs.Resting
	brokers.Adapting
}

// newMaxMinEnergy returns [maxMinEnergy] as a broker.
func newMaxMinEnergy(m maxMinEnergy, _ *brokers.Env) (brokers.Broker, error) {
	return m.Rest.Planning(m.Adapt, m), nil
}

// Plan implements [brokers.Planner].
func (m maxMinEnergy) Plan(p *brokers.Problem) (brokers.Plan, error) {
	b := newEnergyBook(p, m.Idle, m.Rest)
	for _, round := range p.Levels() {
		bids := make([]bid, len(round))
		for i, task := range round {
			bids[i] = b.newBid(task)
		}
		for len(bids) > 0 {
			i := b.dearest(bids)
			b.schedule.Book(bids[i].slot)
			b.idle.book(bids[i].option)
			bids = slices.Delete(bids, i, i+1)
		}
	}
	return b.schedule.Plan()
}

// An energyBook is a schedule that knows what a task would add to its energy.
type energyBook struct {
	p        *brokers.Problem
	schedule *brokers.Schedule
	idle     *idling
}

func newEnergyBook(p *brokers.Problem, countsIdle bool, rest dvfs.Rest) *energyBook {
	b := &energyBook{p, p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: true}), newIdling(p, countsIdle, rest)}
	for i := 0; countsIdle && i < p.NumStores(); i++ {
		watts, _ := p.Store(i).Power()
		b.idle.watts += watts
	}
	return b
}

// A bid is a task whose parents are booked, and the least of its options when it was last tried.
type bid struct {
	option
	task  int
	hosts []hostChoice
	first int // of those, the one to try first
}

type hostChoice struct {
	host   int
	phases [][]brokers.Phase
	data   float64 // joules
}

func (b *energyBook) newBid(task int) bid {
	offer := bid{task: task}
	for host := range b.p.Eligible(task) {
		offer.hosts = append(offer.hosts, hostChoice{host, phaseChoices(b.idle.placing(task, host)), b.dataEnergy(task, host)})
	}
	return offer
}

// dataEnergy returns the joules of a task's reads and of its write.
func (b *energyBook) dataEnergy(task, host int) (joules float64) {
	p := b.p
	if p.NumStores() == 0 {
		return 0
	}
	add := func(store brokers.Store, seconds float64) {
		if _, watts := store.Power(); watts > 0 {
			joules += float64(watts * seconds)
		}
	}
	for _, e := range p.Parents(task) {
		parent, _ := b.schedule.Booked(e.Parent)
		if e.Bytes > 0 {
			store := p.DefaultStore(e.Parent, parent.Host)
			add(store, p.ReadTime(e.Bytes, store, host))
		}
	}
	if bytes := outputBytes(p.Task(task)); bytes > 0 {
		store := p.DefaultStore(task, host)
		add(store, p.WriteTime(bytes, host, store))
	}
	return joules
}

// leastOn returns a task's option of least energy on a host.
func (b *energyBook) leastOn(task int, c *hostChoice) (least option) {
	for i, phases := range c.phases {
		next := b.idle.charge(newOption(b.idle.placing(task, c.host), b.schedule, phases))
		next.energy += c.data
		if math.IsInf(next.finish, 1) {
			next.energy = math.Inf(1)
		}
		if i == 0 || byEnergy(next, least) < 0 {
			least = next
		}
	}
	return least
}

func byEnergy(a, b option) int {
	return cmp.Or(cmp.Compare(brokers.Rounded(a.energy), brokers.Rounded(b.energy)), cmp.Compare(brokers.Rounded(a.finish), brokers.Rounded(b.finish)))
}

// dearest returns the bid whose least option is greatest, and leaves that option in it. Any option that
// is no greater than the leader's shows that a task is not next, and the one that did so last time mostly does again.
func (b *energyBook) dearest(bids []bid) (leader int) {
	b.p.StopIfCancelled()
	for i := range bids {
		offer, first, beaten := &bids[i], bids[i].first, false
		for k := 0; k < len(offer.hosts) && !beaten; k++ {
			at := (first + k) % len(offer.hosts)
			next := b.leastOn(offer.task, &offer.hosts[at])
			if k == 0 || cmp.Or(byEnergy(next, offer.option), at-offer.first) < 0 {
				offer.option, offer.first = next, at
			}
			beaten = i > 0 && cmp.Or(byEnergy(next, bids[leader].option), bids[leader].task-offer.task) < 0
		}
		if !beaten {
			leader = i
		}
	}
	return leader
}
