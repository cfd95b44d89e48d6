package record

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// costs is what hosts charge for cores, transfers and rent, and who pays that: a job, or the site that has sold it.
type costs struct {
	run       *state.Run
	anyPriced bool
	market

	transfers, rents map[int]float64      // by host
	leases           map[int][]*rentSplit // by host, the present one last; the end of one may be told after the next has begun
	renters          map[int][]*rentUser  // by the number of an attempt, and its share

	accounts          pool.Table[*account] // by job slot; where no host has a price, only a job that is sold has one
	slots             int
	budgets, exceeded int64
}

// An account may outlast its job, as rent is shared out later.
type account struct {
	cost, budget float64 // the second may be 0, for none
	exceeded     bool
	holds        int                // its job's slot, which copies may still use, and its shares of rent that are open
	sales        []*sale            // the last is in force
	settle       func(cost float64) // or nil; is told once nothing holds it
}

func (a *account) release() {
	if a == nil {
		return
	}
	if a.holds--; a.holds > 0 {
		return
	}
	for _, s := range a.sales {
		s.settle()
	}
	if a.settle != nil {
		a.settle(a.cost)
	}
}

func newCosts(run *state.Run) costs {
	isPriced := func(h entities.Host) bool { return h.Price != nil || h.TransferPrice != nil || h.Rental != nil }
	return costs{
		run: run, market: newMarket(run.Platform()), anyPriced: slices.ContainsFunc(run.Platform().Hosts(), isPriced),
		transfers: map[int]float64{}, rents: map[int]float64{}, leases: map[int][]*rentSplit{}, renters: map[int][]*rentUser{},
	}
}

func (c *costs) observer() events.Observer {
	o := events.Observer{JobSold: c.jobSold}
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
	if budgetOf(e.Spec) > 0 {
		c.budgets++
	}
	if e.Replaces != nil && e.Replaces.TermsOrNone().Budget > 0 {
		c.budgets--
	}
	if e.Slot < c.slots {
		slot := c.accounts.Grow(e.Slot)
		(*slot).release()
		*slot = nil
	}
	if c.anyPriced {
		c.open(e.Job)
	}
	if e.Replaces == nil {
		return
	}
	if whole := c.accountAt(e.ReplacedSlot); whole != nil { // the parts are sold as the whole was
		c.open(e.Job).sales, whole.sales = whole.sales, nil
	}
}

// open returns a job's account, which it makes if there is none.
func (c *costs) open(j events.Job) *account {
	slot := c.accounts.Grow(j.Slot)
	if *slot == nil {
		*slot, c.slots = &account{budget: budgetOf(j.Spec), holds: 1}, max(c.slots, j.Slot+1)
	}
	return *slot
}

// accountAt returns nil for a job that has none.
func (c *costs) accountAt(slot int) *account {
	if slot >= c.slots {
		return nil
	}
	return *c.accounts.Grow(slot)
}

// charge bills the list price of an attempt or transfer to the site that had sold the job when that started, or else to the job.
func (c *costs) charge(a *account, start, amount float64) {
	for _, s := range slices.Backward(a.sales) {
		if s.Time <= start {
			s.ListCost += amount
			return
		}
	}
	c.pay(a, amount)
}

func (c *costs) pay(a *account, amount float64) {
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
	a, start := c.accountAt(e.Job.Slot), e.Start
	pay := func(amount float64) { c.charge(a, start, amount) }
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
	c.charge(c.accountAt(e.Job.Slot), e.Start, e.Cost)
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
				c.charge(c.accountAt(e.Task.Job.Slot), e.Start, price)
			}
		}
	}
}

func (c *costs) leaseStarted(e events.Lease) {
	terms := c.run.Host(e.Host).Rental
	c.leases[e.Host] = append(c.leases[e.Host], newRentSplit(e.Start, terms))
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
		addTo(&c.site(h.Site).RentalCost, c.rents[usage.Host])
	}
	if h.Price != nil {
		addTo(&cost, usage.BusyTime**h.Price/3600)
	}
	if h.TransferPrice != nil {
		addTo(&cost, c.transfers[usage.Host])
	}
	if cost != nil {
		addTo(&m.Cost, *cost)
		c.site(h.Site).listed += *cost
	}
	return cost
}

func (c *costs) close(m *traces.Metrics) {
	for slot := range c.slots {
		(*c.accounts.Grow(slot)).release()
	}
	c.closeSites(m)
	if c.budgets > 0 {
		m.BudgetsExceeded = new(c.exceeded)
	}
}
