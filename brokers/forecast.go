package brokers

import (
	"errors"
	"fmt"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// Forecast fills in when each run and move of a plan that was written step by step is
// expected, by the rules of a [Plan]. Transfers take as long as they would alone.
//
// The plan may have no copies, and on a platform with stores no moves.
func (p *Problem) Forecast(plan Plan) error {
	w := p.newStopwatch()
	for i, step := range plan {
		if err := w.add(step); err != nil {
			return fmt.Errorf("step %d of its plan: %w", i, err)
		}
	}
	return nil
}

// A stopwatch times a plan as it grows.
type stopwatch struct {
	cores replay
	*Problem
	plan      Plan
	ends      []float64 // by step
	runs      []*Run    // by task
	arrivals  map[deliveredPart]float64
	busy      map[network.Resource]float64
	resources []network.Resource // scratch: those for which the last move asked about must queue
}

// A deliveredPart is a segment of a datum on a host, or with no segments the whole.
type deliveredPart struct {
	delivered
	segment, segments int
}

func (p *Problem) newStopwatch() *stopwatch {
	p.stamp()
	inside := *p
	inside.outside = nil // whose data a move may bring sooner than Release expects
	return &stopwatch{
		cores: replay{Problem: p, coreFree: map[int][]float64{}, memory: map[int]*heldMemory{}}, Problem: &inside,
		runs: make([]*Run, len(p.tasks)), arrivals: map[deliveredPart]float64{}, busy: map[network.Resource]float64{},
	}
}

func (w *stopwatch) add(step Step) (err error) {
	end := w.Now()
	for _, earlier := range step.After {
		if earlier < 0 || earlier >= len(w.plan) {
			return fmt.Errorf("it waits for step %d, which is not an earlier one", earlier)
		}
		end = max(end, w.ends[earlier])
	}
	if step.Run != nil {
		end, err = w.addRun(step.Run, end)
	} else if step.Move != nil {
		end, err = w.addMove(step.Move, end)
	}
	w.plan, w.ends = append(w.plan, step), append(w.ends, end)
	return err
}

func (w *stopwatch) addRun(run *Run, start float64) (finish float64, _ error) {
	t, host := w.tasks[run.Task], run.Cores[0].Host
	if w.runs[run.Task] != nil {
		return 0, fmt.Errorf("it copies task %q; time such a plan with Sequence", t.Spec().Name)
	}
	start = max(start, w.Release(run.Task, host))
	for _, d := range t.Inputs() {
		datum := Datum{taskOf(t.Job().Task(d.Parent)), d.Datum}
		if err := w.checkProducer(datum); err != nil {
			return 0, err
		}
		start = max(start, w.arrival(datum, host))
	}
	span, err := w.cores.occupy(*run, start)
	w.runs[run.Task], run.Planned = run, &span
	return span.Finish, err
}

func (w *stopwatch) checkProducer(d Datum) error {
	if t := d.producer.live(); w.has(t) && w.runs[t.Mark()] == nil {
		return fmt.Errorf("it needs task %q, which no earlier step runs", t.Spec().Name)
	}
	return nil
}

// arrival returns when a datum is on a host: by the plan's moves, or else by an implied one.
func (w *stopwatch) arrival(d Datum, host int) float64 {
	if at, moved := w.arrivals[deliveredPart{delivered: d.on(host)}]; moved {
		return at
	}
	producer, bytes := d.producer.live(), float64(noData)
	if d.index != entities.NoDatum {
		bytes = d.Bytes()
	}
	if !w.has(producer) {
		return w.outsideArrival(w.newOutsideInput(producer, bytes), host)
	}
	run := w.runs[producer.Mark()]
	return run.Planned.Finish + w.EdgeTimeThrough(Edge{Parent: run.Task, largest: bytes}, run.Cores[0].Host, run.Store, host)
}

// origin returns where and when a task's outputs are written, once it has a place.
func (w *stopwatch) origin(producer *state.Task) (host int, time float64) {
	if !w.has(producer) {
		return producer.Host(), max(w.Now(), producer.Finish())
	}
	run := w.runs[producer.Mark()]
	return run.Cores[0].Host, run.Planned.Finish
}

// available returns when a move's source has what it is to send.
func (w *stopwatch) available(m *Move) float64 {
	if host, written := w.origin(m.Datum.producer.live()); host == m.From {
		return written
	} else if at, moved := w.arrivals[deliveredPart{m.Datum.on(m.From), m.Segment, m.Segments}]; moved {
		return at
	}
	return w.arrival(m.Datum, m.From)
}

// routeFree returns when the earlier moves that a move queues behind have ended.
func (w *stopwatch) routeFree(m *Move) (free float64) {
	if w.resources = w.resources[:0]; !m.Alone && w.Network() != network.Exclusive {
		return w.Now()
	}
	all := w.run.AppendResources(w.resources, m.From, m.To)
	w.resources = all[:0]
	for _, r := range all {
		if m.Alone || r.IsPort() {
			free, w.resources = max(free, w.run.ResourceFree(r), w.busy[r]), append(w.resources, r)
		}
	}
	return free
}

func (w *stopwatch) addMove(m *Move, start float64) (finish float64, _ error) {
	if w.run.HasStores() {
		return 0, errors.New("it moves data on a platform with stores, where only implied moves can be timed")
	} else if err := w.checkProducer(m.Datum); err != nil {
		return 0, err
	}
	start = max(start, w.available(m), w.routeFree(m))
	if finish = start + w.MoveTime(m.Datum.Bytes()/float64(max(1, m.Segments)), m.From, m.To); math.IsInf(finish, 1) {
		return 0, fmt.Errorf("the output of task %q would never get from host %q to host %q", m.Datum.producer.Name(), w.Host(m.From).Name(), w.Host(m.To).Name())
	}
	for _, r := range w.resources {
		w.busy[r] = finish
	}
	whole := deliveredPart{delivered: m.Datum.on(m.To)}
	if w.arrivals[whole] = max(w.arrivals[whole], finish); m.Segments > 1 {
		w.arrivals[deliveredPart{whole.delivered, m.Segment, m.Segments}] = finish
	}
	m.Planned = &Span{start, finish}
	return finish, nil
}
