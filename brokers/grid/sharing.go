package grid

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// A batch is the tasks that dbc plans in one turn. It judges a lease over those that would share it.
// A task that is counted on is pledged to the host, or the others would be left with its part of the rent.
type batch struct {
	*brokers.Problem
	schedule *brokers.Schedule
	aims     []float64
	rest     []int             // the tasks after the one being planned, in order
	pledges  map[int]pledge    // by task
	free     map[int][]float64 // by rented host: when its cores are, in rising order
}

// A pledge is a task's place in a billing period, and what its job pays of that.
type pledge struct {
	task, host int
	work, rent float64 // the first in core-seconds
}

func (b *batch) freeOn(host int) []float64 {
	if b.free[host] == nil {
		for index := range b.Host(host).Cores() {
			b.free[host] = append(b.free[host], b.FreeAt(brokers.Core{Host: host, Index: index}))
		}
		slices.Sort(b.free[host])
	}
	return b.free[host]
}

// occupy takes the cores that are free first.
func occupy(free []float64, cores int, until float64) {
	for i := range free[:cores] {
		free[i] = max(free[i], until)
	}
	slices.Sort(free)
}

func (b *batch) book(slot brokers.Slot) {
	b.schedule.Book(slot)
	for host := range slot.Hosts() {
		if _, rented := b.Host(host).Rental(); rented {
			occupy(b.freeOn(host), int(coresOn(b.Task(slot.Task), b.Host(host))), slot.Finish)
		}
	}
}

// A sharedRent is the rent of the paid time in which a slot ends.
type sharedRent struct {
	rent, until float64
	used, room  float64 // core-seconds: planned in it with the slot, and at most
	part        float64 // of the rent, what the slot's job pays if no task follows
}

// sharedRentOf reports false if a slot has no rent to share.
func (a *accounts) sharedRentOf(b *batch, o *option) (k sharedRent, found bool) {
	host, task := b.Host(o.Host), b.Task(o.Task)
	terms, _ := host.Rental()
	if terms.Price == 0 || math.IsInf(o.Finish, 1) {
		return k, false
	}
	off, _ := host.Rest(power.Off)
	start, t := o.Start-off.Leave.Seconds, a.byHost[o.Host]
	if t != nil {
		start = t.start
	} else if lease, leased := host.Lease(); leased {
		start = lease.Start
	}
	k.until = start + terms.Paid(o.Finish+b.StageOutTime(o.Task, o.Host)-start)
	if k.rent = b.schedule.Rent(o.Slot); k.rent > 0 {
		from := k.until - k.rent/terms.Price*3600
		k.part, k.used = k.rent, (o.Finish-max(o.Start, min(from, o.Finish)))*coresOn(task, host)
	} else if o.ofPaid > 0 && t.periods[t.periodAt(o.Start)] != nil {
		in := t.periods[t.periodAt(o.Start)]
		k.rent, k.part, k.used = in.seconds*terms.Price/3600, o.ofPaid, in.all+(o.Finish-o.Start)*coresOn(task, host)
	}
	k.room = k.used + (k.until-o.Start)*float64(host.Cores())
	return k, k.rent > 0 && k.used > 0
}

// relief returns how much less the slot's job pays once so many core-seconds in all share the rent.
func (k *sharedRent) relief(work float64) float64 { return k.part * (1 - k.used/work) }

// sharers returns the later tasks that would run in the paid time after a slot, and the core-seconds
// of all in it. Those for which the rent is too dear drop out, which makes it dearer for the others.
func (a *accounts) sharers(b *batch, o *option, k *sharedRent) (pledges []pledge, work float64) {
	const mostRounds = 8
	rate := k.rent / k.room
	for range mostRounds {
		pledges, work = a.fill(b, o, k.until, rate), k.used
		for _, p := range pledges {
			work += p.work
		}
		if brokers.Rounded(k.rent/work) <= brokers.Rounded(rate) {
			for i := range pledges {
				pledges[i].rent = pledges[i].work * k.rent / work
			}
			return pledges, work
		}
		rate = k.rent / work
	}
	return nil, k.used
}

// fill packs the later tasks that accept a rent for each core-second onto a slot's host.
func (a *accounts) fill(b *batch, o *option, until, rate float64) (pledges []pledge) {
	const mostMisses = 64 // in a row
	host, free, misses := b.Host(o.Host), slices.Clone(b.freeOn(o.Host)), 0
	occupy(free, int(coresOn(b.Task(o.Task), host)), o.Finish)
	ends, spent := map[int]float64{o.Task: o.Finish}, map[*balance]float64{}
	for _, i := range b.rest {
		if _, taken := b.pledges[i]; taken {
			continue
		} else if misses++; misses > mostMisses || free[0] >= until {
			break
		}
		task := b.Task(i)
		if task.Nodes() > 1 || task.Cores() > len(free) || !b.CanRun(i, o.Host) {
			continue
		}
		finish := max(o.Start, free[task.Cores()-1], b.readyOn(i, o.Host, ends)) + b.Time(i, o.Host)
		e, work := a.entries[task], b.Time(i, o.Host)*float64(task.Cores())
		cost := work*(rate+host.Price()/3600) + task.StagingCost(host)
		isPressed := b.aims[i] <= b.aims[o.Task] && !math.IsInf(b.aims[i], 1) && o.isLastResort // the cheaper hosts are too late for it too
		if above(finish+b.StageOutTime(i, o.Host), min(until, b.aims[i])) || above(spent[e.job]+cost, e.job.left) || above(cost, e.unrented) && !isPressed {
			continue
		}
		occupy(free, task.Cores(), finish)
		ends[i], spent[e.job], misses = finish, spent[e.job]+cost, 0
		pledges = append(pledges, pledge{task: i, host: o.Host, work: work})
	}
	return pledges
}

// readyOn is +Inf for a task with a parent that is neither booked nor expected to end on the host.
func (b *batch) readyOn(task, host int, ends map[int]float64) float64 {
	ready := b.Release(task, host)
	for _, e := range b.Parents(task) {
		if end, here := ends[e.Parent]; here {
			ready = max(ready, end+b.EdgeTime(e, host, host))
		} else if parent, booked := b.schedule.Booked(e.Parent); booked {
			ready = max(ready, parent.Finish+b.EdgeTime(e, parent.Host, host))
		} else {
			return math.Inf(1)
		}
	}
	return ready
}
