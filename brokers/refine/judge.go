package refine

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// A judge scores a list whose runs before a position are as last timed. It may return
// +Inf for one that it finds to be above the limit.
type judge struct {
	score func(l list, from int, limit float64) float64
	heat  float64 // at the start, as a share of the score
}

// heat is the typical worsening that the search accepts at first, as a share of the
// score. It falls in a straight line to 0.
const heat = 0.002

// A measure scores plans. One that ends after the bound scores +Inf.
type measure struct {
	objective
	bound    float64
	simulate bool // a plan ends when its rehearsal does, not when it expects to
}

func (m measure) finish(plan brokers.Plan) (float64, error) {
	if m.simulate {
		finish, err := m.problem.Rehearse(plan)
		return max(finish, m.problem.Finish(plan)), err // only the plan knows how long its moves wait for earlier ones
	}
	return m.problem.Finish(plan), nil
}

// latest is the bound, and what rounding may add to it.
func (m measure) latest() float64 { return math.Nextafter(m.bound*(1+1e-12), math.Inf(1)) }

func (m measure) score(plan brokers.Plan) (float64, error) {
	finish, err := m.finish(plan)
	if err != nil || finish >= m.latest() {
		return math.Inf(1), err
	}
	return m.of(plan, finish), nil
}

// bestOf returns the earliest plan of least score.
func (m measure) bestOf(plans []brokers.Plan) (brokers.Plan, error) {
	best, least := plans[0], math.Inf(1)
	for _, plan := range plans {
		value, err := m.score(plan)
		if err != nil {
			return nil, err
		}
		if value < least {
			best, least = plan, value
		}
	}
	return best, nil
}

// judgeBy returns the quick judge wherever that agrees with the measure.
func (s *search) judgeBy(m measure) judge {
	if !s.quick || m.simulate || len(m.waking) > 0 {
		return s.throughPlans(m)
	} else if m.stream != nil {
		return s.judgeOfStream(m.stream)
	}
	now, bound, active := s.Now(), m.latest(), newActivity(m.perActive)
	drained := make([]float64, s.NumTasks())
	var leased []brokers.Span
	if m.perRent > 0 {
		leased = make([]brokers.Span, s.hosts)
	}
	return judge{heat: heat, score: func(l list, from int, limit float64) float64 {
		latest := bound
		if m.perSecond > 0 && m.isMakespan() { // work in a slow state can draw less than idling
			latest = min(latest, now+limit/m.perSecond)
		}
		end := s.time(l, from, latest)
		if math.IsInf(end, 1) {
			return end
		}
		score := float64(m.perSecond * (end - now))
		for i := 0; m.weighsWork && i < len(l); i++ {
			state := int(l[i].state)
			if state == none {
				state = s.Host(int(l[i].host)).RestingPState()
			}
			score += float64(m.perBusy[l[i].host][state] * (l[i].finish - l[i].start))
		}
		if m.perRent > 0 && score <= limit {
			score += float64(m.perRent * s.rent(l, leased))
		}
		if m.perTransfer > 0 && score <= limit {
			score += float64(m.perTransfer * s.transferCost(l))
		}
		if m.weighsActivity && score <= limit {
			s.noteActivity(l, &active, drained)
			score += active.settle()
		}
		return score
	}}
}

// noteActivity adds when hosts and stores are busy, for a list that has just been timed.
// A task's outputs keep their store busy from its finish until the last has been read.
func (s *search) noteActivity(l list, active *activity, drained []float64) {
	clear(drained)
	for i := len(l) - 1; i >= 0; i-- {
		r := &l[i]
		active.add(int(r.host), r.start, r.finish)
		if s.NumStores() == 0 {
			continue
		}
		for k := range s.inputs[r.task] {
			in := &s.inputs[r.task][k]
			drained[in.Parent] = max(drained[in.Parent], s.edgeTime(in, &l[s.latest[in.Parent]], r.host))
		}
		if drained[r.task] > 0 {
			active.add(s.hosts+s.actualStore(r), r.finish, r.finish+drained[r.task])
		}
	}
}

// throughPlans judges a list as the plan that it makes. It still times the list, as a
// guide to the next step.
func (s *search) throughPlans(m measure) judge {
	return judge{score: func(l list, from int, _ float64) float64 {
		if math.IsInf(s.time(l, from, math.Inf(1)), 1) {
			return math.Inf(1)
		}
		plan, err := s.plan(l)
		if err != nil {
			return math.Inf(1)
		}
		value, _ := m.score(plan) // +Inf if it fails
		return value
	}}
}
