package brokers

import (
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// isSparse reports whether the problem has so few tasks that a look at every host would outweigh them.
func (p *Problem) isSparse() bool {
	const leastHosts, hostsPerTask = 64, 8
	return p.NumHosts() >= max(leastHosts, hostsPerTask*len(p.tasks))
}

// canSearch reports whether the run's index of hosts bounds a task's finish, and closely enough to be worth asking.
func (s *Schedule) canSearch(task, hosts int) bool {
	p, t := s.problem, s.problem.tasks[task]
	return s.touched != nil && s.links == nil && 8*hosts > p.NumHosts() &&
		!t.Timed() && !t.IsBatch() && !t.Wide() && t.FromScratch() && !t.StagesIn() && p.run.FitsUp(t) &&
		(s.readinessOf(task).exact || len(t.Inputs()) == 0)
}

// Contenders yields, in order, eligible hosts among which is the first on which the task finishes soonest, whether finishes
// are compared exactly or [Rounded]. For a few plain tasks on many hosts it yields a few, in O(log m) time.
func (s *Schedule) Contenders(task int) iter.Seq[int] {
	p := s.problem
	if p.isIndexed(task) && s.links == nil {
		finish := func(host int) float64 { return s.On(task, host).Finish }
		if hosts := p.run.Contenders(s.launched(task, p.Release(task, 0)), p.tasks[task].Spec().Work, finish); hosts != nil {
			return slices.Values(hosts)
		}
	}
	return p.Eligible(task)
}

// Quickest is [Schedule.Contenders] for the host on which the task takes least time, however busy that is.
func (p *Problem) Quickest(task int) iter.Seq[int] {
	if p.isIndexed(task) {
		if hosts := p.run.Quickest(p.tasks[task].Spec().Work, func(host int) float64 { return p.Time(task, host) }); hosts != nil {
			return slices.Values(hosts)
		}
	}
	return p.Eligible(task)
}

// isIndexed reports whether the index of hosts is worth asking about a task, and knows all that tells hosts apart for it.
func (p *Problem) isIndexed(task int) bool {
	t := p.tasks[task]
	return p.isSparse() && p.site == entities.AllSites && t.Plain() && len(t.Inputs()) == 0 && p.run.FitsUp(t)
}

// A hostSearch implements [state.HostSearch]. Bookings only make a host later than the index has it.
type hostSearch struct {
	schedule *Schedule
	best     Slot
}

// search is earliest for a task that canSearch.
func (s *Schedule) search(task, first int) Slot {
	search, r := &hostSearch{s, nowhere(task, first)}, *s.readinessOf(task)
	if r.home != none { // the one host on which it may be ready sooner
		search.Try(int(r.home))
	}
	s.problem.run.SearchHosts(s.launched(task, r.elsewhere), s.problem.tasks[task].Spec().Work, search)
	return search.best
}

func (h *hostSearch) Promising(finish float64, first int) bool {
	return sooner(finish, h.best.Finish) || first < h.best.Host && !sooner(h.best.Finish, finish)
}

func (h *hostSearch) Try(host int) {
	slot := nowhere(h.best.Task, host)
	h.schedule.improve(&slot, host, h.schedule.problem.Time(slot.Task, host))
	if h.Promising(slot.Finish, host) {
		h.best = slot
	}
}
