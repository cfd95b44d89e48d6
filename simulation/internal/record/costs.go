package record

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// costs is what hosts charge for cores, transfers and rent, and what that costs the jobs that have a budget or a row.
type costs struct {
	run       *state.Run
	anyPriced bool
	billsAll  bool // each job has an account

	transfers, rents map[int]float64      // by host
	leases           map[int][]*rentSplit // by host, the present one last; the end of one may be told after the next has begun
	renters          map[int][]*rentUser  // by the number of an attempt, and its share

	accounts          pool.Table[*account] // by job slot; nil for a job that needs none
	slots             int
	budgets, exceeded int64
}

// An account may outlast its job, as rent is shared out later.
type account struct {
	cost, budget float64 // the second may be 0, for none
	exceeded     bool
	holds        int                // its job's slot, which copies may still use, and its shares of rent that are open
	settle       func(cost float64) // or nil; is told once nothing holds it
}

func (a *account) release() {
	if a == nil {
		return
	}
	if a.holds--; a.holds == 0 && a.settle != nil {
		a.settle(a.cost)
	}
}

func newCosts(run *state.Run) costs {
	isPriced := func(h entities.Host) bool { return h.Price != nil || h.TransferPrice != nil || h.Rental != nil }
	return costs{
		run: run, anyPriced: slices.ContainsFunc(run.Platform().Hosts(), isPriced),
		transfers: map[int]float64{}, rents: map[int]float64{}, leases: map[int][]*rentSplit{}, renters: map[int][]*rentUser{},
	}
}

func (c *costs) observer() events.Observer {
	var o events.Observer
	if c.anyPriced {
		o.AttemptStarted, o.AttemptEnded, o.TransferEnded = c.attemptStarted, c.attemptEnded, c.transferEnded
		o.LeaseStarted, o.LeaseEnded = c.leaseStarted, c.leaseEnded
	}
	return o
}

func budgetOf(job *entities.Job) (budget float64) {
	for i := range job.Tasks() {
		if terms := job.Tasks()[i].Terms; terms != nil {
			budget += terms.Budget
		}
	}
	return budget
}

func (c *costs) jobArrived(e *events.JobArrived) {
	var own *account
	if budget := budgetOf(e.Spec); budget > 0 {
		own, c.budgets = &account{budget: budget, holds: 1}, c.budgets+1
	} else if c.billsAll {
		own = &account{holds: 1}
	}
	if e.Replaces != nil && e.Replaces.TermsOrNone().Budget > 0 {
		c.budgets--
	}
	if c.anyPriced {
		slot := c.accounts.Grow(e.Slot)
		(*slot).release()
		*slot, c.slots = own, max(c.slots, e.Slot+1)
	}
}

func (c *costs) accountOf(j events.Job) *account { return *c.accounts.At(j.Slot) }

func (c *costs) pay(a *account, amount float64) {
	if a == nil {
		return
	}
	a.cost += amount
	if !a.exceeded && a.budget > 0 && a.cost > a.budget*(1+1e-9) {
		a.exceeded = true
		c.exceeded++
	}
}

func (c *costs) leaseOf(host int) *rentSplit {
	if leases := c.leases[host]; len(leases) > 0 {
		return leases[len(leases)-1]
	}
	return nil
}

func (c *costs) attemptStarted(e events.Attempt) {
	if !c.run.AnyRented() {
		return
	}
	var pay func(float64)
	a := c.accountOf(e.Job)
	if a != nil {
		pay = func(amount float64) { c.pay(a, amount) }
	}
	users := make([]*rentUser, len(e.Shares))
	for i, share := range e.Shares {
		if lease := c.leaseOf(share.Host); lease != nil {
			users[i] = lease.join(e.Start, share.Cores, pay)
		}
		if users[i] != nil {
			a.holds++
			users[i].paid = a.release
		}
	}
	c.renters[e.Number] = users
}

func (c *costs) attemptEnded(e events.AttemptEnded) {
	c.pay(c.accountOf(e.Job), e.Cost)
	for i, user := range c.renters[e.Number] {
		if lease := c.leaseOf(e.Shares[i].Host); lease != nil {
			lease.leave(e.Finish, e.Shares[i].Cores, user)
		}
	}
	delete(c.renters, e.Number)
}

// transferEnded has both ends charge. Those of a VM are the hosts that carried it.
func (c *costs) transferEnded(e events.Transfer) {
	for _, end := range [...]int{e.From, e.To} {
		if price := c.run.TransferPrice(end, e.Bytes); price > 0 && e.From != e.To {
			c.transfers[end] += price
			if e.Task.Job.Spec != nil {
				c.pay(c.accountOf(e.Task.Job), price)
			}
		}
	}
}

func (c *costs) leaseStarted(e events.Lease) {
	terms := c.run.Host(e.Host).Rental
	c.leases[e.Host] = append(c.leases[e.Host], newRentSplit(e.Start, terms.Billing, terms.Price))
}

func (c *costs) leaseEnded(e events.LeaseEnded) {
	c.rents[e.Host] += e.Cost
	c.leases[e.Host][0].close(e.Finish, e.Cost)
	c.leases[e.Host] = c.leases[e.Host][1:]
}

// ofHost adds what a host has charged to the run's figures, and returns it; nil if the host has no price.
func (c *costs) ofHost(m *traces.Metrics, h *entities.Host, usage events.HostUsage) (cost *float64) {
	if h.Rental != nil {
		addTo(&cost, c.rents[usage.Host])
		addTo(&m.RentalCost, c.rents[usage.Host])
	}
	if h.Price != nil {
		addTo(&cost, usage.BusyTime**h.Price/3600)
	}
	if h.TransferPrice != nil {
		addTo(&cost, c.transfers[usage.Host])
	}
	if cost != nil {
		addTo(&m.Cost, *cost)
	}
	return cost
}

func (c *costs) close(m *traces.Metrics) {
	for slot := range c.slots {
		(*c.accounts.Grow(slot)).release()
	}
	if c.budgets > 0 {
		m.BudgetsExceeded = new(c.exceeded)
	}
}
