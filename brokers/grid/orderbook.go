package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// An order is a job in the book of a continuous double auction. It bids its budget.
type order struct {
	job      brokers.Job
	member   brokers.Task
	priority float64 // its budget for each core-second
	isNew    bool
}

// enter puts a task's job in the book.
func (b *auction) enter(task brokers.Task) {
	job := task.OfJob()
	if b.inBook[job] {
		return
	}
	offers, _ := b.offersFor(task)
	o, work := order{job: job, member: task, priority: job.Budget(), isNew: true}, math.Inf(1)
	for _, offer := range offers {
		work = min(work, offer.work)
	}
	if !math.IsInf(o.priority, 1) {
		o.priority = brokers.Rounded(o.priority / work)
	}
	b.orders, b.inBook[job] = append(b.orders, o), true
}

// match offers the orders to the sites, by price and then by time. Those that rest are tried again when a task has ended, or hosts have changed.
func (b *auction) match(view *brokers.View) {
	if len(b.orders) == 0 {
		return
	}
	asksChanged := view.HostsChanged()
	for range view.Ended() {
		asksChanged = true
	}
	slices.SortStableFunc(b.orders, func(x, y order) int { return cmp.Compare(y.priority, x.priority) })
	resting := b.orders[:0]
	for _, o := range b.orders {
		view.StopIfCancelled()
		if (o.isNew || asksChanged) && !b.try(view, o) {
			delete(b.inBook, o.job)
			continue
		}
		o.isNew = false
		resting = append(resting, o)
	}
	b.orders = resting
}

func (b *auction) try(view *brokers.View, o order) (rests bool) {
	if o.job.Ended() {
		return false
	}
	for task := range b.sites[0].Job(o.member) { // the first that still waits
		return b.sell(view, task)
	}
	return false
}

// mayFallTo reports whether a busy site, if it were idle now, would be in time and ask no more than a price.
func (b *auction) mayFallTo(price float64, quotes []quote, now float64) bool {
	return slices.ContainsFunc(quotes, func(q quote) bool {
		if q.site.tasks == 0 {
			return false
		}
		q.layOut(q.site.idleCalendar(), now)
		q.tender.Load, q.tender.Bidders = 0, max(1, q.tender.Bidders)
		return q.late == 0 && isWithin(b.askAt(q.site, q.tender), price)
	})
}
