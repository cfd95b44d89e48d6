package grid

import (
	"iter"
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// A balance is what is left of a budget, and the least that the tasks still to be planned need of it.
type balance struct {
	left, needed float64
	tasks        int
}

// share returns what one of those tasks may take of it: as much as its part in what is
// needed. Where nothing is needed, all parts are equal.
func (p *balance) share(least float64) float64 {
	if p.needed <= 0 || math.IsInf(p.left, 1) {
		return p.left / float64(p.tasks)
	}
	return p.left * min(1, least/p.needed)
}

// accounts are the budgets of a run and of its jobs.
type accounts struct {
	run     balance
	entries map[brokers.Task]*entry
	leases
}

type entry struct {
	job             *balance
	least, unrented float64 // its least cost; that on the hosts that are not rented
	charged, time   float64 // by its last plan, without rent
	rent            float64 // that its job was charged for that
	plannedAt       float64
}

func (e *entry) started(task brokers.Task) bool { return task.Start() >= e.plannedAt }

func newAccounts(budget float64) *accounts {
	return &accounts{run: balance{left: budget}, entries: map[brokers.Task]*entry{}}
}

// settle bills the tasks that have left their hosts for the time that they took, in place of that planned.
func (a *accounts) settle(view *brokers.View) {
	a.run.left -= a.leases.settle(view.Now())
	for _, news := range [...]iter.Seq[brokers.Task]{view.Interrupted(), view.Ended()} {
		for task := range news {
			e := a.entries[task]
			if e == nil {
				continue
			}
			used := 0.0
			if e.time > 0 && e.started(task) {
				used = e.charged * (view.Now() - task.Start()) / e.time
			}
			a.run.left, e.job.left, e.charged = a.run.left+e.charged-used, e.job.left+e.charged-used, 0
			if !e.started(task) {
				e.job.left += e.rent
			}
			e.rent = 0
			if task.State().Ended() {
				delete(a.entries, task)
			}
		}
	}
}

// expect notes the least costs of the tasks that are about to be planned.
func (a *accounts) expect(p *brokers.Problem) {
	a.run.needed = 0
	for i := range p.NumTasks() {
		p.StopIfCancelled()
		task := p.Task(i)
		if a.entries[task] == nil {
			a.open(task)
		}
		e := a.entries[task]
		e.least, e.unrented = math.Inf(1), math.Inf(1)
		for host := range p.Eligible(i) {
			cores := float64(task.Cores() * task.Nodes())
			cost := p.Time(i, host)*cores*corePrice(p.Host(host))/3600 + task.StagingCost(p.Host(host))
			if _, rented := p.Host(host).Rental(); !rented {
				e.unrented = min(e.unrented, cost)
			}
			e.least = min(e.least, cost)
		}
		for _, balance := range [...]*balance{&a.run, e.job} {
			balance.needed, balance.tasks = balance.needed+e.least, balance.tasks+1
		}
	}
}

// corePrice returns the least that a busy core-hour costs: rent counts as if all the host's cores were busy.
func corePrice(host brokers.Host) float64 {
	terms, _ := host.Rental()
	return host.Price() + terms.Price/float64(host.Cores())
}

func (a *accounts) open(member brokers.Task) {
	job := new(balance)
	for task := range member.Siblings() {
		if !math.IsInf(task.Budget(), 1) {
			job.left += task.Budget()
		}
		if !task.State().Ended() {
			a.entries[task] = &entry{job: job}
		}
	}
	if job.left == 0 {
		job.left = math.Inf(1)
	}
}

// An allowance is the most that a task may cost, and its fair share, by each budget.
type allowance struct{ run, job struct{ most, share float64 } }

// allowance takes a task off those to be planned.
func (a *accounts) allowance(task brokers.Task) (allowed allowance) {
	e := a.entries[task]
	allowed.run.most, allowed.run.share = a.run.left, a.run.share(e.least)
	allowed.job.most, allowed.job.share = e.job.left, e.job.share(e.least)
	for _, balance := range [...]*balance{&a.run, e.job} {
		balance.needed, balance.tasks = balance.needed-e.least, balance.tasks-1
		if balance.tasks == 0 {
			balance.needed = 0 // not some residue of rounding
		}
	}
	return allowed
}

func (a *accounts) charge(p *brokers.Problem, o option, rent float64) {
	if math.IsInf(o.cost, 1) {
		return
	}
	e := a.entries[p.Task(o.Task)]
	e.charged, e.rent, e.time, e.plannedAt = o.cost-rent, rent+o.ofPaid, o.Finish-o.Start, p.Now()
	a.run.left, e.job.left = a.run.left-o.cost, e.job.left-(e.charged+e.rent)
	a.book(p, o.Slot, rent, e.job)
}

// shareOfPaid returns what a slot's job, if that has a budget, would pay of the rent that others were charged.
func (a *accounts) shareOfPaid(p *brokers.Problem, slot brokers.Slot) float64 {
	t := a.byHost[slot.Host]
	if t == nil {
		return 0
	}
	if job := a.entries[p.Task(slot.Task)].job; !math.IsInf(job.left, 1) {
		return t.shareOfPaid(p.Task(slot.Task), slot, job)
	}
	return 0
}
