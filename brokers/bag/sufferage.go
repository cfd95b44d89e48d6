package bag

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const sufferageDetails = `A task with only one machine goes first. Source: a summary of Maheswaran et al., "Dynamic
Mapping of a Class of Independent Tasks onto Heterogeneous Computing Systems", JPDC 59(2), 1999. This variant places
one task at a time, not one on each machine.`

// sufferage puts each task after the last on its best machine. Ties go to the earlier task, then the earlier host. For
// n tasks on m cores it takes O(n²m) time at worst.
type sufferage struct{}

// Plan implements [brokers.Planner].
func (sufferage) Plan(p *brokers.Problem) (brokers.Plan, error) {
	s := sufferers{newGreedyMachines(p), make([]bestTwo, p.NumTasks()), make([]shortlist, p.NumTasks())}
	for _, round := range p.Levels() {
		s.bookAll(round)
	}
	return s.plan()
}

type sufferers struct {
	*machines
	bestTwos   []bestTwo   // by task
	shortlists []shortlist // likewise
}

// A bestTwo is a task's two best machines.
type bestTwo struct {
	best, second option
	isKnown      bool
}

func (p *bestTwo) loss() float64 { return p.second.finish - p.best.finish }

func (s *sufferers) bookAll(waiting []int) {
	plain, _ := lineUpPlain(s.p, waiting, shortestFirst)
	for len(waiting) > 0 {
		if len(plain) > 0 {
			s.rank(plain[0])
			s.rank(plain[len(plain)-1])
			s.rankBetween(plain)
		}
		winner := s.worstOff(waiting)
		task := waiting[winner]
		machine, _ := s.earliest(task)
		s.book(task, machine)
		waiting, s.shortlists[task] = slices.Delete(waiting, winner, winner+1), shortlist{}
		if i := slices.Index(plain, task); i >= 0 {
			plain = slices.Delete(plain, i, i+1)
		}
		for _, task := range waiting {
			if p := &s.bestTwos[task]; s.delayed(task, p.best.machine) || s.delayed(task, p.second.machine) {
				p.isKnown = false
			}
		}
	}
}

// worstOff returns the index of the task that stands to lose most.
func (s *sufferers) worstOff(waiting []int) (index int) {
	toBeat := -1.0
	for i, task := range waiting {
		p := s.rank(task)
		if loss := p.loss(); loss-float64(rounding*p.best.finish) > toBeat {
			index, toBeat = i, loss+float64(rounding*p.second.finish)
		}
	}
	return index
}

func (s *sufferers) rank(task int) *bestTwo {
	p := &s.bestTwos[task]
	if !p.isKnown {
		p.best, p.second = s.shortlists[task].bestTwo(s.machines, task)
		p.isKnown = true
	}
	return p
}

// rankBetween ranks plain tasks in order of length, given the first and the last. On
// each core their finish is linear in their length, so the two cores that are best at
// both ends are best all the way.
func (s *sufferers) rankBetween(plain []int) {
	if len(plain) <= 2 || !s.isBag() {
		return
	}
	first, last := &s.bestTwos[plain[0]], &s.bestTwos[plain[len(plain)-1]]
	best, second := first.best.machine, first.second.machine
	if best != last.best.machine || second != last.second.machine || second == noMachine {
		middle := len(plain) / 2
		s.rank(plain[middle])
		s.rankBetween(plain[:middle+1])
		s.rankBetween(plain[middle:])
		return
	}
	for _, task := range plain {
		if p := &s.bestTwos[task]; !p.isKnown {
			*p = bestTwo{option{best, s.finish(task, best)}, option{second, s.finish(task, second)}, true}
		}
	}
}
