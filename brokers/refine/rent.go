package refine

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// rent is [brokers.Problem.Rent] for a list that has just been timed, without making its plan.
// Needed is scratch by host, all zero between calls.
func (s *search) rent(l list, needed []brokers.Span) (rent float64) {
	hold := func(r *run, after float64) {
		span := &needed[r.host]
		if *span == (brokers.Span{}) {
			span.Start = r.start
		}
		span.Start, span.Finish = min(span.Start, r.start), max(span.Finish, r.finish+after, math.SmallestNonzeroFloat64)
	}
	for i := range l {
		r := &l[i]
		hold(r, s.StageOutTime(int(r.task), int(r.host)))
		for _, in := range s.inputs[r.task] {
			if from := s.sender(l, in.Parent, i); from != nil {
				hold(from, s.SendTime(in.Edge, int(from.host), s.storeOf(from), int(r.host)))
			}
		}
	}
	for i := range l {
		if host := l[i].host; needed[host] != (brokers.Span{}) {
			rent += s.Host(int(host)).Rent(needed[host])
			needed[host] = brokers.Span{}
		}
	}
	return rent
}

// transferCost is likewise [brokers.Problem.TransferCost].
func (s *search) transferCost(l list) (cost float64) {
	for i := range l {
		task, host := int(l[i].task), int(l[i].host)
		cost += s.Task(task).StagingCost(s.Host(host))
		for _, in := range s.inputs[task] {
			if from := s.sender(l, in.Parent, i); from != nil {
				cost += s.EdgeCost(in.Edge, int(from.host), host)
			}
		}
	}
	return cost
}

// sender returns the run of a task that sends its outputs to the run at a position, or nil if they are on that one's host.
func (s *search) sender(l list, task, reader int) (first *run) {
	for i := s.latest[task]; i != none; i = s.earlier[i] {
		switch r := &l[i]; {
		case int(i) > reader:
		case r.host == l[reader].host && s.NumStores() == 0:
			return nil
		case first == nil || r.finish <= first.finish:
			first = r
		}
	}
	return first
}

// onOneHost returns a start for objectives that weigh rent: all tasks that can go there on one host, and the others where
// they finish first. Neither a greedy choice nor a single move begins a lease that pays only once it is well used.
func onOneHost(host int) brokers.Planner {
	return brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
		schedule := p.NewSchedule()
		for task := range p.ByPriority(p.BottomLevels()) {
			slot := schedule.On(task, host)
			if math.IsInf(slot.Finish, 1) {
				slot = schedule.Earliest(task)
			}
			schedule.Book(slot)
		}
		return schedule.Plan()
	})
}

// rentingStarts returns [onOneHost] for the first host of each rented type that the problem can use.
func rentingStarts(p *brokers.Problem) (starts []brokers.Planner) {
	seen := map[string]bool{}
	for host := range p.NumHosts() {
		terms, rented := p.Host(host).Rental()
		for task := 0; rented && !seen[terms.Type] && task < p.NumTasks(); task++ {
			if p.CanRun(task, host) {
				seen[terms.Type], starts = true, append(starts, onOneHost(host))
			}
		}
	}
	return starts
}
