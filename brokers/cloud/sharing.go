package cloud

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// A sharer is a task in hand that could use time for which a lease is paid anyway.
type sharer struct {
	brokers.Task
	ready, latest float64
}

// creditSharers weighs the leases among some places against the platform's own host that a path would take.
// Each is credited with what the other tasks in hand would save in its spare time.
func (a *assignment) creditSharers(path []int, places []place, own place) {
	for i := range places {
		at := &places[i]
		if _, rented := a.Host(at.core.Host).Rental(); rented && at.late <= own.late && at.cost > own.cost && at.index == len(a.queues[at.core]) {
			at.cost = brokers.Rounded(max(0, at.cost-a.savings(path, at, a.Host(own.core.Host))))
		}
	}
}

func (a *assignment) savings(path []int, at *place, own brokers.Host) (saved float64) {
	const mostMisses = 64 // in a row
	host, misses := a.Host(at.core.Host), 0
	free := make([]float64, host.Cores())
	for index := range free {
		core := brokers.Core{Host: at.core.Host, Index: index}
		free[index] = max(at.start, a.FreeAt(core))
		if core == at.core {
			free[index] = at.finish
		} else if queue := a.queues[core]; len(queue) > 0 {
			free[index] = max(free[index], a.finish[queue[len(queue)-1]])
		}
	}
	until := a.paidUntil(host, at)
	for s := range a.sharers(path) {
		core := slices.Index(free, slices.Min(free))
		if misses++; misses > mostMisses || free[core] >= until || saved >= at.cost {
			break
		}
		finish := max(free[core], s.ready, s.Submit()) + s.Estimate(host)
		gain := costOn(s.Task, own) - costOn(s.Task, host)
		if overBy(finish, min(until, s.latest)) == 0 && gain > 0 && !math.IsInf(gain, 1) && s.CanRun(host) {
			free[core], saved, misses = finish, saved+gain, 0
		}
	}
	return saved
}

// costOn leaves out rent.
func costOn(task brokers.Task, host brokers.Host) float64 {
	if !task.CanRun(host) {
		return math.Inf(1)
	}
	return task.Estimate(host)*host.Price()/3600 + task.StagingCost(host)
}

// paidUntil returns the end of the billing period in which a path would end.
func (a *assignment) paidUntil(host brokers.Host, at *place) float64 {
	terms, _ := host.Rental()
	off, _ := host.Rest(power.Off)
	span, used := a.span(host.Index())
	start := widen(span, used, at.start, at.finish).Start - off.Leave.Seconds
	if lease, leased := host.Lease(); leased {
		start = lease.Start
	} else if isTaken(host) {
		start = a.Now()
	}
	return start + terms.Paid(at.finish-start)
}

// sharers yields the job's tasks that have no core and are off the path, and then those of later jobs.
func (a *assignment) sharers(path []int) iter.Seq[sharer] {
	return func(yield func(sharer) bool) {
		for _, task := range a.Order() {
			if !a.assigned(task) && !slices.Contains(path, task) && !yield(sharer{a.Task(task), a.finish[task] - a.length[task], a.latest[task]}) {
				return
			}
		}
		for _, s := range a.others {
			if s.NeedsPlace() && s.OfJob() != a.Task(0).OfJob() && !yield(s) {
				return
			}
		}
	}
}

// inHand returns the tasks that wait for the broker, if it has both rented hosts and others.
func (c icpcp) inHand(view *brokers.View) (tasks []sharer) {
	anyOwn, anyRented := false, false
	for host := range view.Hosts() {
		_, rented := host.Rental()
		anyOwn, anyRented = anyOwn || !rented, anyRented || rented
	}
	if !anyOwn || !anyRented {
		return nil
	}
	for task := range view.Unplaced() {
		s := sharer{task, view.Now(), task.Deadline()}
		if c.Deadline != nil {
			s.latest = min(s.latest, task.Submit()+float64(*c.Deadline))
		} else if math.IsInf(s.latest, 1) { // its job's critical path is no shorter than it is
			for host := range view.Eligible(task) {
				s.latest = min(s.latest, view.Now()+c.DeadlineFactor*task.Estimate(host))
			}
		}
		tasks = append(tasks, s)
	}
	return tasks
}
