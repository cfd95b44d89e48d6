package brokers

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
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

// A HostModel is all that a task with [Criteria] can tell of a host, but whether that is up and what it has free.
// Such a task has the same [Task.EstimateIfUp] on all hosts of one model, at any time.
type HostModel struct {
	site           int
	capacity       Amounts
	speed, resting float64
	load           *power.Series
	lists          string // its tags, users and countable resources
}

// Model reports false for a host whose pace may change by itself: a VM, one that carries those, and one whose P-state a broker can set.
func (h Host) Model() (model HostModel, isKnown bool) {
	if h.h.VM != nil || h.h.CarriesVMs || h.Scalable() {
		return model, false
	}
	model = HostModel{h.SiteIndex(), h.Capacity(), h.Speed(), h.RestingSpeed(), h.BackgroundLoad(), ""}
	if h.h.Tags != nil || h.h.Users != nil || h.h.Resources != nil {
		model.lists = fmt.Sprintf("%q %#v %v", h.h.Tags, h.h.Users, h.h.Resources)
	}
	return model, true
}

// search is the scan of earliest over the contenders alone, for a task that canSearch. It reports false in the rare
// case that another host could matter. Bookings only make a host later than the index has it.
//
// A core must beat the best so far by more than a rounding, so in a chain of near ties the winner depends on where the chain begins.
// But contenders span 2,048 roundings. If they have far fewer cores, one beats all before it by more than a rounding, and ends any chain.
func (s *Schedule) search(task, first int) (best Slot, isSure bool) {
	const mostCores = 1024
	p, r := s.problem, *s.readinessOf(task)
	finish := func(host int) float64 { return s.On(task, host).Finish }
	hosts := p.run.Contenders(s.launched(task, r.elsewhere), p.tasks[task].Spec().Work, finish)
	if at, isListed := slices.BinarySearch(hosts, int(r.home)); r.home != none && !isListed { // it may be ready sooner there
		hosts = slices.Insert(hosts, at, int(r.home))
	}
	best, cores := nowhere(task, first), 0
	for _, host := range hosts {
		s.improve(&best, host, p.Time(task, host))
		// A host stands for later ones like it, which may be quicker in the last bits, and so win where it has only just lost.
		hasJustLost := best.Host != host && sooner(finish(host)*(1-rounding/4), best.Finish)
		if cores += p.run.Host(host).Cores; hasJustLost || cores > mostCores {
			return best, false
		}
	}
	return best, true
}
