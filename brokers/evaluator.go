package brokers

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// An evaluator works out the times of a plan as it grows, by the rules of a [Plan]. Transfers take
// as long as they would alone. This file times runs, and forecast.go moves and the waits between steps.
type evaluator struct {
	*Problem

	runs       []timedRun
	latest     []int32 // by task: its last run so far, or none
	sources    []source
	copied     []bool                 // by task: the whole plan has several runs of it
	served     map[placedDatum]source // the outputs of those, where they have been read
	taken      map[jobHost]bool
	dispatcher *dispatchBook // or nil
	coreFree   map[int][]float64
	profiles   map[int]*hostProfile
	shares     []entities.Share // scratch: the hosts of a run

	plan      Plan      // the steps given to add
	ends      []float64 // by step
	arrivals  map[deliveredPart]float64
	busy      map[network.Resource]float64
	resources []network.Resource // scratch: those for which the last move asked about must queue
}

type timedRun struct {
	*Run
	Span
	earlier    int32 // its task's run before it, or none
	sourcesEnd int32 // its sources follow those of the run before it
}

func (r *timedRun) host() int { return r.Cores[0].Host }

type placedDatum struct{ producer, datum, host int32 }

// A source is the run that serves one dependency of another.
type source struct {
	run      int32
	datum    int32
	arrival  float64
	explicit bool // the plan must name it
}

func (p *Problem) newEvaluator(runs int) *evaluator {
	p.stamp()
	inside := *p
	inside.outside = nil // whose data a move may bring sooner than Release expects
	return &evaluator{
		Problem: &inside, runs: make([]timedRun, 0, runs), sources: make([]source, 0, 3*runs),
		latest: slices.Repeat([]int32{none}, len(p.tasks)), copied: make([]bool, len(p.tasks)),
		served: map[placedDatum]source{}, coreFree: map[int][]float64{}, profiles: map[int]*hostProfile{},
		arrivals: map[deliveredPart]float64{}, busy: map[network.Resource]float64{}, dispatcher: p.newDispatchBook(),
	}
}

// addRun times a run that starts no sooner than a time, and notes the times in it.
func (e *evaluator) addRun(run *Run, start float64) error {
	ready, err := e.inputs(run)
	if err != nil {
		return err
	}
	span, err := e.occupy(run, max(start, ready, e.launch(run.Task)))
	if err != nil {
		return err
	}
	i := len(e.runs)
	e.runs = append(e.runs, timedRun{run, span, e.latest[run.Task], int32(len(e.sources))})
	e.latest[run.Task], run.Planned = int32(i), &e.runs[i].Span
	return nil
}

// launch books a run's dispatch, and returns when that is over.
func (e *evaluator) launch(task int) float64 {
	if e.lag == 0 {
		return 0
	}
	ready := e.readyToDispatch(task, func(parent int) float64 { return e.runs[e.firstCopy(parent)].Finish })
	if e.dispatcher == nil {
		return ready + e.lag
	}
	start := e.dispatcher.launch(ready)
	e.dispatcher.book(ready)
	return start
}

// inputs picks a run's sources, and returns when the last has served it.
func (e *evaluator) inputs(run *Run) (ready float64, _ error) {
	t, host := e.tasks[run.Task], run.Cores[0].Host
	ready = e.Release(run.Task, host)
	for _, d := range t.Inputs() {
		parent := t.Job().Task(d.Parent)
		if e.lacks(parent) {
			return 0, fmt.Errorf("task %q needs task %q, which no earlier step runs", t.Spec().Name, parent.Spec().Name)
		}
		s := e.sourceOf(parent, d.Datum, host)
		if s.run != none {
			e.sources = append(e.sources, s)
			if math.IsInf(s.arrival, 1) {
				if err := e.explain(t, e.runs[s.run].Run, host); err != nil {
					return 0, err
				}
			}
		} else if math.IsInf(s.arrival, 1) && !e.has(parent) {
			if err := e.missingRoute(t, parent.Host(), e.newOutsideInput(parent, d.Datum, 0).store, host); err != nil {
				return 0, err
			}
		}
		ready = max(ready, s.arrival)
	}
	return ready, nil
}

// lacks reports whether a task is one of the problem's, and has no run yet.
func (e *evaluator) lacks(t *state.Task) bool { return e.has(t) && e.latest[t.Mark()] == none }

// sourceOf returns when a datum is on a host, and from which run. That is none if one of the plan's
// moves brings it, or its producer is outside the problem.
func (e *evaluator) sourceOf(producer *state.Task, datum, host int) source {
	if len(e.arrivals) > 0 {
		if at, moved := e.arrivals[deliveredPart{delivered: delivered{producer, int32(datum), int32(host)}}]; moved {
			return source{run: none, arrival: at}
		}
	}
	bytes := float64(noData)
	if datum != entities.NoDatum {
		bytes = producer.Job().Spec().Data()[datum].Bytes
	}
	if !e.has(producer) {
		return source{run: none, arrival: e.outsideArrival(e.newOutsideInput(producer, datum, bytes), host)}
	}
	want := placedDatum{int32(producer.Mark()), int32(datum), int32(host)}
	if !e.copied[want.producer] {
		return e.soonestSource(want, bytes)
	}
	s, there := e.served[want]
	if there && datum != entities.NoDatum {
		return s
	}
	s = e.soonestSource(want, bytes)
	e.served[want] = s
	// By default the first copy to finish would serve, or a local one.
	s.explicit = datum == entities.NoDatum || e.runs[s.run].host() != host && !e.run.HasStores()
	return s
}

// soonestSource returns the copy that delivers a datum first. Ties go to a local one, and then to the earlier.
func (e *evaluator) soonestSource(want placedDatum, bytes float64) source {
	best, local := source{datum: want.datum, arrival: math.Inf(1)}, false
	if e.run.HasStores() { // the first copy to finish writes it
		best.run = e.firstCopy(int(want.producer))
		from := &e.runs[best.run]
		best.arrival = from.Finish + e.EdgeTimeThrough(Edge{Parent: from.Task, largest: bytes}, from.host(), from.Store, int(want.host))
		return best
	}
	for i := e.latest[want.producer]; i != none; i = e.runs[i].earlier {
		from := e.runs[i].host()
		if arrival := e.runs[i].Finish + e.moveTime(bytes, from, int(want.host)); arrival < best.arrival || arrival == best.arrival && !local {
			best.run, best.arrival, local = i, arrival, from == int(want.host)
		}
	}
	return best
}

// firstCopy returns the task's run that finishes first, or none.
func (e *evaluator) firstCopy(task int) int32 {
	first := e.latest[task]
	for i := first; i != none; i = e.runs[i].earlier {
		if e.runs[i].Finish <= e.runs[first].Finish {
			first = i
		}
	}
	return first
}

// occupy gives a run its cores, memory and resources, no sooner than start.
func (e *evaluator) occupy(run *Run, start float64) (Span, error) {
	t, lead := e.tasks[run.Task], run.Cores[0].Host
	if !take(&e.taken, t, lead) {
		return Span{}, fmt.Errorf("task %q needs a distinct host, but another has %q", t.Spec().Name, e.Host(lead).Name())
	}
	e.shares = e.shares[:0]
	for _, core := range run.Cores {
		if obstacle := e.run.JoinObstacle(t, core.Host); obstacle != "" {
			return Span{}, fmt.Errorf("task %q cannot run on host %q, which %s", t.Spec().Name, e.Host(core.Host).Name(), obstacle)
		}
		start, e.shares = max(start, *e.free(core)), append(e.shares, entities.Share{Host: core.Host})
	}
	length := e.run.EstimateOn(t, e.shares, run.Phases)
	profiles := e.profilesOf(run, length)
	for _, h := range profiles { // their use only falls, so a later start suits the earlier ones too
		start = h.fit(t, start, length, run.slots)
	}
	start = e.run.AvoidWindows(e.shares, start, length)
	if math.IsInf(start+length, 1) {
		return Span{}, fmt.Errorf("task %q would never end on host %q", t.Spec().Name, e.Host(lead).Name())
	}
	var slots decisions.Slots
	for _, h := range profiles {
		h.Advance(start) // as runs that use memory or resources begin in list order
		slots = h.book(t, start, start+length, run.slots, slots)
	}
	run.slots = slots
	for _, core := range run.Cores {
		*e.free(core) = start + length
	}
	return Span{start, start + length}, nil
}

// profilesOf returns the profiles in which a run must be booked, each once.
func (e *evaluator) profilesOf(run *Run, length float64) (profiles []*hostProfile) {
	for _, core := range run.Cores {
		if e.simple[run.Task] || !e.mayRunOut(run.Task, core.Host, length) {
			continue
		}
		h := e.profiles[core.Host]
		if h == nil {
			h = e.newHostProfile(core.Host)
			e.profiles[core.Host] = h
		}
		if !slices.Contains(profiles, h) {
			profiles = append(profiles, h)
		}
	}
	return profiles
}

func (e *evaluator) free(core Core) *float64 {
	free := e.coreFree[core.Host]
	if free == nil {
		free = make([]float64, e.Host(core.Host).Cores())
		for i := range free {
			free[i] = e.FreeAt(Core{core.Host, i})
		}
		e.coreFree[core.Host] = free
	}
	return &free[core.Index]
}
