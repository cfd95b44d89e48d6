package refine

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/sim"
)

// CheckTiming walks at random from a plan. At each step the incremental times must be
// those of timing the whole list, and its end that of the plan that the list makes. Without copies, so must all its times be.
func CheckTiming(t *rapid.T, p *brokers.Problem, base brokers.Planner) (brokers.Plan, error) {
	start, err := base.Plan(p)
	if err != nil {
		return nil, err
	}
	s := newSearch(p, sim.NewKey(1).Rand(), true)
	s.current = s.listOf(start)
	s.time(s.current, 0, math.Inf(1))
	for step := range 60 {
		s.traceCriticalPath()
		from, changed := s.propose()
		if !changed || math.IsInf(s.time(s.proposal, from, math.Inf(1)), 1) {
			continue
		}
		whole := slices.Clone(s.proposal)
		end := s.time(whole, 0, math.Inf(1))
		if !slices.Equal(whole, s.proposal) {
			t.Errorf("timed from %d: %v; whole: %v", from, s.proposal, whole)
		}
		s.current = slices.Clone(whole)
		if step%8 == 0 {
			s.current = s.tidy(s.current)
			if tidied := s.time(s.current, 0, math.Inf(1)); tidied > end {
				t.Errorf("tidying took the end from %v to %v", end, tidied)
			}
		}
		// A plan leaves out idle copies, which can only help.
		plan, err := s.plan(whole)
		isWhole := len(runsOf(plan)) == len(whole)
		if err != nil || p.Finish(plan) > end || isWhole && p.Finish(plan) != end {
			t.Errorf("the list ends at %v, and its plan at %v: %v", end, p.Finish(plan), err)
		}
		s.time(whole, 0, math.Inf(1))
		if len(whole) == p.NumTasks() {
			for i, run := range runsOf(plan) {
				if quick := (brokers.Span{Start: whole[i].start, Finish: whole[i].finish}); quick != *run.Planned {
					t.Errorf("run %d takes %v in the list, and %v in its plan", i, quick, *run.Planned)
				}
			}
			if quick := s.rent(whole, make([]brokers.Span, p.NumHosts())); math.Abs(quick-p.Rent(plan)) > 1e-9 {
				t.Errorf("the list's rent is %v, and its plan's %v", quick, p.Rent(plan))
			}
		}
	}
	return s.plan(s.current)
}

// CheckTraffic walks at random from a plan, with links booked. At each step the times must be those from a timer
// that starts afresh. It returns the last list's plan, which must score in a stream as the list does.
func CheckTraffic(t *rapid.T, p *brokers.Problem, base brokers.Planner) (brokers.Plan, error) {
	start, err := base.Plan(p)
	if err != nil {
		return nil, err
	}
	s := newSearch(p, sim.NewKey(1).Rand(), true)
	s.traffic, s.current = newTraffic(p), s.listOf(start)
	s.time(s.current, 0, math.Inf(1))
	for step := range 40 {
		s.traceCriticalPath()
		from, changed := s.propose()
		if !changed {
			continue
		}
		end := s.time(s.proposal, from, math.Inf(1))
		fresh, whole := timer{tables: s.tables, latest: make([]int32, p.NumTasks()), traffic: newTraffic(p)}, slices.Clone(s.proposal)
		if want := fresh.time(whole, 0, math.Inf(1)); end != want || !math.IsInf(end, 1) && !slices.Equal(whole, s.proposal) {
			t.Errorf("timed after another list: %v; afresh: %v", s.proposal, whole)
		}
		if !math.IsInf(end, 1) && step%3 > 0 {
			s.current = whole
		}
	}
	s.current = s.tidy(s.current)
	plan, err := s.plan(s.current)
	if err != nil {
		return nil, err
	}
	stream := (&arrivals{first: -2, last: -1, count: 2}).streamOf(p, []brokers.Plan{start})
	if quick, exact := s.judgeOfStream(stream).score(s.current, 0, math.Inf(1)), stream.of(plan, p.Finish(plan)); math.Abs(quick-exact) > 1e-9*exact {
		t.Errorf("in a stream the list scores %v, and its plan %v", quick, exact)
	}
	return plan, nil
}

// CheckScoring walks at random among P-states and stores too. At each step the quick
// judge's energy must be that of the list's plan. It returns the last plan, and that energy.
func CheckScoring(t *rapid.T, p *brokers.Problem, base brokers.Planner, rest dvfs.Rest) (plan brokers.Plan, joules float64, err error) {
	if plan, err = base.Plan(p); err != nil {
		return nil, 0, err
	}
	s, m := newSearch(p, sim.NewKey(1).Rand(), false), measure{objective: weigh(p, weights{energy: 1}, rest), bound: math.Inf(1)}
	s.chooseManners()
	s.current = s.listOf(plan)
	quick := s.judgeBy(m)
	joules = quick.score(s.current, 0, math.Inf(1))
	for range 40 {
		s.traceCriticalPath()
		from, changed := s.propose()
		if !changed {
			continue
		}
		proposed := quick.score(s.proposal, from, math.Inf(1))
		if math.IsInf(proposed, 1) {
			continue
		}
		s.current, s.proposal, joules = s.proposal, s.current, proposed
		if plan, err = s.plan(s.current); err != nil {
			return nil, 0, err
		} else if exact := m.of(plan, plan.Finish()); math.Abs(exact-joules) > 1e-9*exact {
			t.Errorf("the quick judge gives %v J, and the plan %v J", joules, exact)
		}
	}
	return plan, joules, nil
}

// BenchTiming times the search's proposals from a plan: by its timer, or as the plans that they make.
func BenchTiming(b *testing.B, p *brokers.Problem, start brokers.Plan, asPlans bool) {
	s := newSearch(p, sim.NewKey(1).Rand(), false)
	s.current = s.listOf(start)
	s.time(s.current, 0, math.Inf(1))
	s.traceCriticalPath()
	for b.Loop() {
		if from, changed := s.propose(); changed && asPlans {
			_, _ = s.plan(s.proposal) // one that puts a task before its parent fails
		} else if changed {
			s.time(s.proposal, from, math.Inf(1))
		}
	}
}
