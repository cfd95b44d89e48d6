package cloud

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

const icpcpDetails = `Works back from the exit, and puts each partial critical path on one core, where it adds least to
the bill and ends in time. If no place is in time, it takes the least late, with a warning.

Source: Abrishami, Naghibzadeh and Epema, "Deadline-constrained workflow scheduling algorithms for Infrastructure as a
Service Clouds", FGCS 29(1), 2013; we could not check against their worked example. In our reading, boots, transfer
prices and the order on each VM count, and the platform's own hosts may be used at their price.`

// icpcp takes the partial critical path that ends in a task's last unassigned parent. The path may go anywhere in the
// order of a VM in use, or on a new one. Ties go to a VM in use, then the earlier finish, then the earlier host. For
// transfer prices, a task without a place is taken to be on another host. Against a host of the platform's own, a lease
// counts what it saves the other tasks in hand.
//
// A place is checked against all earliest and latest times before it is taken. So it meets a deadline whenever a new VM
// of the fastest type for each path would. If few fail that check, a path costs a look at each task that is neither its
// ancestor nor its descendant, and at each whose times it moves: O(n·(n + e)) in all at worst, for n tasks and e edges.
type icpcp struct {
	Deadline       *units.Seconds `doc:"after a job's arrival; the tasks' own deadlines count too"`
	DeadlineFactor float64        `default:"2" min:"1" doc:"without any deadline: so many times the job's critical path on the fastest hosts"`
}

// Decide implements [brokers.Broker].
func (c icpcp) Decide(view *brokers.View) error {
	others := c.inHand(view)
	for p := range view.ProblemsByJob() {
		for len(others) > 0 && !others[0].NeedsPlace() {
			others = others[1:]
		}
		a := newAssignment(p)
		a.others = others
		plan, err := c.complete(a)
		if err != nil {
			return err
		}
		view.Follow(p, plan)
	}
	return nil
}

// Plan implements [brokers.Planner], with one deadline for all the problem's tasks.
func (c icpcp) Plan(p *brokers.Problem) (brokers.Plan, error) { return c.complete(newAssignment(p)) }

func (c icpcp) complete(a *assignment) (brokers.Plan, error) {
	p := a.Problem
	c.setDeadlines(a)
	var exits []int
	for task := range p.NumTasks() {
		if len(p.Children(task)) == 0 {
			exits = append(exits, task)
		}
	}
	for {
		last := none
		for _, task := range exits {
			if !a.assigned(task) && (last == none || brokers.Rounded(a.finish[task]) > brokers.Rounded(a.finish[last])) {
				last = task
			}
		}
		if last == none {
			if a.lateness() > 0 {
				p.Warn("it found no plan that meets the deadline")
			}
			return p.Sequence(a.runs())
		}
		assignPathTo(a, last)
	}
}

func (c icpcp) setDeadlines(a *assignment) {
	common, arrival, anyOwn := math.Inf(1), math.Inf(1), false
	for task := range a.NumTasks() {
		arrival, anyOwn = min(arrival, a.Task(task).Submit()), anyOwn || !math.IsInf(a.Task(task).Deadline(), 1)
	}
	if c.Deadline != nil {
		common = arrival + float64(*c.Deadline)
	} else if !anyOwn {
		end := a.Now()
		for task, finish := range a.finish {
			end = max(end, finish+a.stageOut(task))
		}
		common = a.Now() + float64(c.DeadlineFactor*(end-a.Now()))
	}
	for task := range a.deadline {
		a.deadline[task] = min(common, a.Task(task).Deadline())
	}
	for task, deadline := range a.deadline {
		if a.StagesOut(task) || !slices.ContainsFunc(a.Children(task), func(e brokers.Edge) bool { return a.deadline[e.Child] <= deadline }) {
			a.watched = append(a.watched, task)
		}
	}
	a.retimeAll()
}

// assignPathTo assigns the partial critical path that ends in a task, and then all its ancestors.
func assignPathTo(a *assignment, last int) {
	var path []int
	for task := last; task != none; task = a.criticalParent(task) {
		path = append(path, task)
	}
	slices.Reverse(path)
	for rest := path; len(rest) > 0; {
		length := a.runnableTogether(rest)
		assignPath(a, rest[:length])
		rest = rest[length:]
	}
	for _, task := range path {
		for parent := a.criticalParent(task); parent != none; parent = a.criticalParent(task) {
			assignPathTo(a, parent)
		}
	}
}

// assignPath takes the first place, by preference, that makes nothing later than it was.
func assignPath(a *assignment, path []int) {
	places, before := a.placesFor(path), a.lateness()
	best := slices.MinFunc(places, byPreference)
	if _, rented := a.Host(best.core.Host).Rental(); !rented && best.cost > 0 {
		a.creditSharers(path, places, best)
		best = slices.MinFunc(places, byPreference)
	}
	a.put(path, best)
	least := a.lateness()
	if least <= before { // as a rule, so the rest need no sorting
		return
	}
	a.takeBack(path, best)
	slices.SortStableFunc(places, byPreference)
	for _, at := range places[1:] {
		if at.late > least {
			break
		}
		a.put(path, at)
		late := a.lateness()
		if late <= before {
			return
		}
		a.takeBack(path, at)
		if late < least {
			best, least = at, late
		}
	}
	a.put(path, best)
}

func byPreference(x, y place) int {
	return cmp.Or(cmp.Compare(x.late, y.late), cmp.Compare(x.cost, y.cost), cmp.Compare(x.fresh, y.fresh), cmp.Compare(x.finish, y.finish))
}
