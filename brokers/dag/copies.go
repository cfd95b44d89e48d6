package dag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A copier tries a task on a host together with copies of its ancestors.
type copier struct {
	problem     *brokers.Problem
	schedule    *brokers.Schedule
	generations int    // of ancestors that may be copied
	copyable    []bool // by task; nil allows all

	soonest       []float64 // by task: no copy of it starts before this
	trial         *brokers.Trial
	host          int
	tries, budget int
	hosts         []int // scratch
}

// Bounds on the copies tried for one task. The recursion is exponential at worst, and
// walks a whole chain again for each of its tasks and each host.
const (
	mostTries      = 256 // on one host
	mostHostsTried = 16
	quickTries     = 4 // on each host, to choose those
)

func newCopier(p *brokers.Problem, options brokers.ScheduleOptions, generations int) copier {
	c := copier{problem: p, schedule: p.NewScheduleWith(options), generations: generations, budget: mostTries, soonest: make([]float64, p.NumTasks())}
	times := make([]float64, p.NumHosts())
	for _, task := range p.Order() {
		c.soonest[task] = max(c.soonest[task], p.Now(), p.Task(task).Submit())
		if len(p.Children(task)) == 0 {
			continue
		}
		p.Times(task, times)
		least := slices.Min(times)
		for _, e := range p.Children(task) {
			c.soonest[e.Child] = max(c.soonest[e.Child], c.soonest[task]+least)
		}
	}
	return c
}

// fit returns a simple task's slot in the trial, after adding copies of the parent
// that is last, one after another, for as long as that brings its start forward.
// Parents that tie for last count together. It gives up, with a slot that ends no
// sooner than the limit, once it is plain that the task cannot.
func (c *copier) fit(task, generations int, limit float64) brokers.Slot {
	t, kept := c.trial, len(c.trial.Slots())
	ready, last := t.Inputs(task)
	slot := t.Fit(task, ready)
	for generations > 0 && last >= 0 && c.tries < c.budget && c.mayCopy(last) {
		// Copies make no room on the host, so this is the best that they could do.
		if ideal := t.Fit(task, c.soonest[task]); ideal.Start >= slot.Start || ideal.Finish >= limit {
			break
		}
		c.tries++
		needed := min(ready, limit-c.problem.Time(task, c.host))
		copied := c.fit(last, generations-1, needed)
		if copied.Finish >= needed || c.problem.StagesOut(last) && c.delaysFiles(copied) {
			break
		}
		t.Add(copied)
		was := ready
		ready, last = t.Inputs(task)
		if sooner := t.Fit(task, ready); brokers.Rounded(sooner.Start) < brokers.Rounded(slot.Start) {
			slot, kept = sooner, len(t.Slots())
		} else if brokers.Rounded(ready) != brokers.Rounded(was) { // it is later if the copy's own inputs are in the way
			break
		}
	}
	t.Truncate(kept)
	return slot
}

// delaysFiles reports whether a copy would have its task's files home later. Any copy may be the one to send them.
func (c *copier) delaysFiles(copied brokers.Slot) bool {
	first, _ := c.schedule.Booked(copied.Task)
	return c.problem.Completion(copied) > c.problem.Completion(first)
}

func (c *copier) mayCopy(task int) bool {
	return (c.copyable == nil || c.copyable[task]) && !c.trial.Has(task) && c.problem.Copyable(task)
}

// on returns the slots that would complete the tasks, in order, soonest on the host. They
// are valid until the next call. Several tasks must all be simple. If they cannot end
// before the limit, the finish is +Inf.
func (c *copier) on(tasks []int, host int, limit float64) (slots []brokers.Slot, finish float64) {
	if !c.problem.Copyable(tasks[0]) {
		slot := c.schedule.On(tasks[0], host)
		return []brokers.Slot{slot}, brokers.Rounded(c.problem.Completion(slot))
	}
	c.trial, c.host, c.tries = c.schedule.Try(host), host, 0
	for _, task := range tasks {
		delay := c.problem.StageOutDelay(task, host)
		slot := c.fit(task, c.generations, limit-delay)
		if finish = max(finish, slot.Finish+delay); finish >= limit {
			return nil, math.Inf(1)
		}
		c.trial.Add(slot)
	}
	return c.trial.Slots(), brokers.Rounded(finish)
}

// shortlist returns the hosts that get a full trial, in order. Of many, those are the
// ones that do best with a few copies.
func (c *copier) shortlist(tasks []int) []int {
	c.hosts, c.budget = slices.AppendSeq(c.hosts[:0], c.problem.Eligible(tasks[0])), mostTries
	if len(c.hosts) <= mostHostsTried || c.generations == 0 || !c.problem.Copyable(tasks[0]) {
		return c.hosts
	}
	c.budget = quickTries
	var best pq.Queue[int] // the worst first
	for _, host := range c.hosts {
		limit := math.Inf(1)
		if best.Len() == mostHostsTried {
			limit = -best.First().Key
		}
		if _, finish := c.on(tasks, host, limit); finish < limit {
			best.Push(pq.Item[int]{Key: -finish, Tie: -host, Value: host})
			if best.Len() > mostHostsTried {
				best.Pop()
			}
		}
	}
	for c.hosts, c.budget = c.hosts[:0], mostTries; best.Len() > 0; {
		c.hosts = append(c.hosts, best.Pop().Value)
	}
	slices.Sort(c.hosts)
	return c.hosts
}

// place books the tasks together on the host that ends them first, or each by
// itself if there is none. Best is a buffer, which it returns for use again.
func (c *copier) place(tasks []int, best []brokers.Slot) []brokers.Slot {
	least := math.Inf(1)
	for _, host := range c.shortlist(tasks) {
		if slots, finish := c.on(tasks, host, least); finish < least {
			best, least = append(best[:0], slots...), finish
		}
	}
	switch {
	case math.IsInf(least, 1):
		for _, task := range tasks {
			c.schedule.Book(c.schedule.Earliest(task))
		}
	case len(best) == 1:
		c.schedule.Book(c.schedule.Fastest(best[0]))
	default:
		c.schedule.Book(best...)
	}
	return best
}
