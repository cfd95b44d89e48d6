package brokertest_test

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A scribble is a plan being written at random, with copies, moves and barriers.
type scribble struct {
	*erratic
	view    *brokers.View
	problem *brokers.Problem
	plan    brokers.Plan
	holders map[brokers.Datum][]int // the hosts that earlier steps put it on
	stores  map[brokers.Datum]int   // and the endpoint that they write it to
}

func (e *erratic) plan(view *brokers.View, p *brokers.Problem) brokers.Plan {
	s := scribble{e, view, p, nil, map[brokers.Datum][]int{}, map[brokers.Datum]int{}}
	priorities := make([]float64, p.NumTasks())
	for task := range priorities {
		priorities[task] = e.Float64()
	}
	for task := range p.ByPriority(priorities) {
		store := e.store(view)
		leads := slices.Collect(view.Eligible(p.Task(task)))
		e.Shuffle(len(leads), func(i, j int) { leads[i], leads[j] = leads[j], leads[i] })
		leads = leads[:min(len(leads), pick(e, []int{1, 1, 2, 3}))]
		for _, lead := range leads {
			s.run(task, lead, store)
		}
		if store != (brokers.Store{}) && len(leads) == 1 {
			s.write(task, leads[0], store)
		}
		if e.oneIn(8) {
			s.add(brokers.Step{})
		}
	}
	return s.plan
}

func (s *scribble) add(step brokers.Step) {
	for len(s.plan) > 0 && s.oneIn(5) {
		step.After = append(step.After, s.IntN(len(s.plan)))
	}
	s.plan = append(s.plan, step)
}

func (s *scribble) move(datum brokers.Datum, from, to int) {
	s.add(brokers.Step{Move: &brokers.Move{Datum: datum, From: from, To: to, Alone: s.oneIn(2)}})
}

func (s *scribble) run(task int, lead brokers.Host, store brokers.Store) {
	for datum := range s.problem.Task(task).Inputs() {
		if s.oneIn(4) {
			if host := s.IntN(s.problem.NumHosts()); s.problem.Task(task).Reaches(s.problem.Host(host)) {
				s.bring(datum, host)
			}
		}
		if s.oneIn(2) {
			s.bring(datum, lead.Index())
		}
	}
	run := &brokers.Run{Task: task, Manner: brokers.Manner{Phases: s.phases(lead), Store: store}}
	for _, share := range s.view.SharesFrom(s.problem.Task(task), lead) {
		for _, core := range s.Perm(share.Host.Cores())[:share.Cores] {
			run.Cores = append(run.Cores, brokers.Core{Host: share.Host.Index(), Index: core})
		}
	}
	s.add(brokers.Step{Run: run})
	for datum := range s.problem.Task(task).Inputs() {
		if s.holders[datum] != nil || s.problem.NumStores() > 0 {
			s.holders[datum] = append(s.holders[datum], lead.Index())
		}
	}
	for datum := range s.problem.Task(task).Outputs() {
		if s.problem.NumStores() == 0 {
			s.holders[datum] = append(s.holders[datum], lead.Index())
		}
	}
}

func (s *scribble) write(task int, lead brokers.Host, store brokers.Store) {
	for datum := range s.problem.Task(task).Outputs() {
		if s.oneIn(2) {
			s.stores[datum] = s.problem.Endpoint(store)
			s.move(datum, lead.Index(), s.stores[datum])
		}
	}
}

func (s *scribble) bring(datum brokers.Datum, host int) {
	from, isKnown := s.stores[datum]
	if s.problem.NumStores() == 0 && s.holders[datum] != nil {
		from, isKnown = pick(s.erratic, s.holders[datum]), true
	}
	if isKnown && !slices.Contains(s.holders[datum], host) {
		s.move(datum, from, host)
		s.holders[datum] = append(s.holders[datum], host)
	}
}
