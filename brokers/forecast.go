package brokers

import (
	"errors"
	"fmt"
	"math"

	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// Forecast fills in when each run and move of a plan that was written step by step is
// expected, by the rules of a [Plan]. Transfers take as long as they would alone.
//
// The plan may have no copies, and on a platform with stores no moves.
func (p *Problem) Forecast(plan Plan) error {
	e := p.newEvaluator(len(p.tasks))
	for i, step := range plan {
		if err := e.add(step); err != nil {
			return fmt.Errorf("step %d of its plan: %w", i, err)
		}
	}
	return nil
}

// A deliveredPart is a segment of a datum on a host, or with no segments the whole.
type deliveredPart struct {
	delivered
	segment, segments int
}

// add times the next step of a plan without copies.
func (e *evaluator) add(step Step) error {
	end := e.Now()
	for _, earlier := range step.After {
		if earlier < 0 || earlier >= len(e.plan) {
			return fmt.Errorf("it waits for step %d, which is not an earlier one", earlier)
		}
		end = max(end, e.ends[earlier])
	}
	if run := step.Run; run != nil {
		if e.latest[run.Task] != none {
			return fmt.Errorf("it copies task %q; time such a plan with Sequence", e.Task(run.Task).Name())
		} else if err := e.addRun(run, end); err != nil {
			return err
		}
		end = run.Planned.Finish
	} else if step.Move != nil {
		if err := e.addMove(step.Move, end); err != nil {
			return err
		}
		end = step.Move.Planned.Finish
	}
	e.plan, e.ends = append(e.plan, step), append(e.ends, end)
	return nil
}

// origin returns where a task's outputs are written, once it has a place.
func (e *evaluator) origin(producer *state.Task) (host int) {
	if !e.has(producer) {
		return producer.Host()
	}
	return e.runs[e.latest[producer.Mark()]].host()
}

// finishOn returns when a task's outputs are written on a host, if it runs there.
func (e *evaluator) finishOn(producer *state.Task, host int) (time float64, ran bool) {
	if !e.has(producer) {
		return max(e.Now(), producer.Finish()), producer.Host() == host
	}
	for i := e.latest[producer.Mark()]; i != none; i = e.runs[i].earlier {
		if e.runs[i].host() == host {
			return e.runs[i].Finish, true
		}
	}
	return 0, false
}

// available returns when a move's source has what it is to send.
func (e *evaluator) available(m *Move) float64 {
	if written, ran := e.finishOn(m.Datum.producer.live(), m.From); ran {
		return written
	} else if at, moved := e.arrivals[deliveredPart{m.Datum.on(m.From), m.Segment, m.Segments}]; moved {
		return at
	}
	return e.sourceOf(m.Datum.producer.live(), m.Datum.index, m.From).arrival
}

// routeFree returns when the earlier moves that a move queues behind have ended.
func (e *evaluator) routeFree(m *Move) (free float64) {
	e.resources = e.resources[:0]
	if !m.Alone && e.Network() != network.Exclusive {
		return e.Now()
	}
	all := e.run.AppendResources(e.resources, m.From, m.To)
	e.resources = all[:0]
	for _, r := range all {
		if m.Alone || r.IsPort() {
			free, e.resources = max(free, e.run.ResourceFree(r), e.busy[r]), append(e.resources, r)
		}
	}
	return free
}

func (e *evaluator) addMove(m *Move, start float64) error {
	if e.run.HasStores() {
		return errors.New("it moves data on a platform with stores, where only implied moves can be timed")
	} else if e.lacks(m.Datum.producer.live()) {
		return fmt.Errorf("it needs task %q, which no earlier step runs", m.Datum.producer.Name())
	}
	start = max(start, e.available(m), e.routeFree(m))
	finish := start + e.MoveTime(m.Datum.Bytes()/float64(max(1, m.Segments)), m.From, m.To)
	if math.IsInf(finish, 1) {
		return fmt.Errorf("the output of task %q would never get from host %q to host %q", m.Datum.producer.Name(), e.Host(m.From).Name(), e.Host(m.To).Name())
	}
	for _, r := range e.resources {
		e.busy[r] = finish
	}
	whole := deliveredPart{delivered: m.Datum.on(m.To)}
	e.arrivals[whole] = max(e.arrivals[whole], finish)
	if m.Segments > 1 {
		e.arrivals[deliveredPart{whole.delivered, m.Segment, m.Segments}] = finish
	}
	m.Planned = &Span{start, finish}
	return nil
}
