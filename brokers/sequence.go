package brokers

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// Sequence returns the plan that does the runs in the given order, each as early as
// the ideal network allows, with those times as its expectations. Every run needs an
// earlier run of each of its parents. Each input comes from the copy that delivers it
// first, and copies that serve no task are left out.
//
// It serves planners that choose places and an order, such as searches.
func (p *Problem) Sequence(runs []Run) (Plan, error) {
	p.StopIfCancelled()
	p.stamp()
	for {
		r := replay{Problem: p, runs: runs}
		if err := r.all(); err != nil {
			return nil, err
		}
		if runs = r.useful(); len(runs) == len(r.runs) {
			r.runs = runs // a copy, so the caller's stay as they are
			return r.plan(), nil
		}
	}
}

// A replay works out the times of runs by the rules of a [Plan].
type replay struct {
	*Problem
	runs []Run

	spans           []Span
	latest, earlier []int32 // a task's last run so far; a run's copy before it
	copies          []int32 // by task: its runs in all
	taken           map[jobHost]bool
	coreFree        map[int][]float64
	memory          map[int]*heldMemory
	delivered       map[placedDatum]source

	shares     []entities.Share // scratch: the hosts of a run
	sources    []source         // of the runs in turn; those of run i end at sourcesEnd[i]
	sourcesEnd []int32
}

type placedDatum struct{ producer, datum, host int32 }

// A source is the run that serves one dependency of another.
type source struct {
	run     int32
	datum   int32
	arrival float64
	spelled bool // the plan must name it
}

func (r *replay) all() error {
	r.spans, r.earlier, r.sourcesEnd = make([]Span, len(r.runs)), make([]int32, len(r.runs)), make([]int32, len(r.runs))
	r.latest, r.copies = slices.Repeat([]int32{none}, len(r.tasks)), make([]int32, len(r.tasks))
	r.sources = make([]source, 0, 3*len(r.runs))
	r.coreFree, r.memory, r.delivered = map[int][]float64{}, map[int]*heldMemory{}, map[placedDatum]source{}
	for _, run := range r.runs {
		r.copies[run.Task]++
	}
	for i, run := range r.runs {
		start, err := r.inputs(run)
		if err != nil {
			return err
		}
		if r.spans[i], err = r.occupy(run, start); err != nil {
			return err
		}
		r.sourcesEnd[i] = int32(len(r.sources))
		r.earlier[i], r.latest[run.Task] = r.latest[run.Task], int32(i)
	}
	return nil
}

// occupy gives a run its cores and memory, no sooner than start.
func (r *replay) occupy(run Run, start float64) (Span, error) {
	t := r.tasks[run.Task]
	if !take(&r.taken, t, run.Cores[0].Host) {
		return Span{}, fmt.Errorf("task %q needs a distinct host, but another has %q", t.Spec().Name, r.Host(run.Cores[0].Host).Name())
	}
	r.shares = r.shares[:0]
	for _, core := range run.Cores {
		if obstacle := r.run.JoinObstacle(t, core.Host); obstacle != "" {
			return Span{}, fmt.Errorf("task %q cannot run on host %q, which %s", t.Spec().Name, r.Host(core.Host).Name(), obstacle)
		}
		start, r.shares = max(start, *r.free(core)), append(r.shares, entities.Share{Host: core.Host})
	}
	length := r.run.EstimateOn(t, r.shares, run.Phases)
	if r.simple[run.Task] {
		start = r.run.AvoidWindows(r.shares, start, length)
	} else {
		start = r.takeMemory(run, start, length)
	}
	if math.IsInf(start+length, 1) {
		return Span{}, fmt.Errorf("task %q would never end on host %q", t.Spec().Name, r.Host(run.Cores[0].Host).Name())
	}
	for _, core := range run.Cores {
		*r.free(core) = start + length
	}
	return Span{start, start + length}, nil
}

func (r *replay) free(core Core) *float64 {
	free := r.coreFree[core.Host]
	if free == nil {
		free = make([]float64, r.Host(core.Host).Cores())
		for i := range free {
			free[i] = r.FreeAt(Core{core.Host, i})
		}
		r.coreFree[core.Host] = free
	}
	return &free[core.Index]
}

// inputs picks a run's sources, and returns when the last has served it.
func (r *replay) inputs(run Run) (ready float64, _ error) {
	t, host := r.tasks[run.Task], run.Cores[0].Host
	ready = r.Release(run.Task, host)
	for _, d := range t.Inputs() {
		parent := t.Job().Task(d.Parent)
		if !r.has(parent) {
			continue
		} else if r.latest[parent.Mark()] == none {
			return 0, fmt.Errorf("task %q needs task %q, which no earlier run is of", t.Spec().Name, parent.Spec().Name)
		}
		key, copied := placedDatum{int32(parent.Mark()), int32(d.Datum), int32(host)}, r.copies[parent.Mark()] > 1
		best, there := source{}, false
		if copied && d.Datum != entities.NoDatum {
			best, there = r.delivered[key]
		}
		if best.spelled = false; !there {
			best = r.bestSource(*t.Job().Spec(), key)
			// By default the first copy to finish would serve, or a local one.
			best.spelled = copied && (d.Datum == entities.NoDatum || r.runs[best.run].Cores[0].Host != host && !r.run.HasStores())
			if copied {
				r.delivered[key] = best
			}
		}
		if math.IsInf(best.arrival, 1) {
			if err := r.explain(t, &r.runs[best.run], host); err != nil {
				return 0, err
			}
		}
		r.sources, ready = append(r.sources, best), max(ready, best.arrival)
	}
	return ready, nil
}

func (r *replay) bestSource(job entities.Job, want placedDatum) source {
	bytes := float64(noData)
	if want.datum != entities.NoDatum {
		bytes = job.Data()[want.datum].Bytes
	}
	best, local := source{datum: want.datum, arrival: math.Inf(1)}, false
	if r.run.HasStores() { // the first copy to finish writes it
		best.run = r.firstCopy(int(want.producer))
		from := &r.runs[best.run]
		best.arrival = r.spans[best.run].Finish + r.EdgeTimeThrough(Edge{Parent: from.Task, largest: bytes}, from.Cores[0].Host, from.Store, int(want.host))
		return best
	}
	for i := r.latest[want.producer]; i != none; i = r.earlier[i] {
		from := r.runs[i].Cores[0].Host
		if arrival := r.spans[i].Finish + r.moveTime(bytes, from, int(want.host)); arrival < best.arrival || arrival == best.arrival && !local {
			best.run, best.arrival, local = i, arrival, from == int(want.host)
		}
	}
	return best
}

func (r *replay) sourcesOf(run int) []source {
	if run == 0 {
		return r.sources[:r.sourcesEnd[0]]
	}
	return r.sources[r.sourcesEnd[run-1]:r.sourcesEnd[run]]
}

// firstCopy returns the task's run that finishes first, or none.
func (r *replay) firstCopy(task int) int32 {
	first := r.latest[task]
	for i := first; i != none; i = r.earlier[i] {
		if r.spans[i].Finish <= r.spans[first].Finish {
			first = i
		}
	}
	return first
}

// useful returns the runs that lead to the first copy of some task without children.
func (r *replay) useful() []Run {
	needed := make([]bool, len(r.runs))
	for task := range r.tasks {
		first := r.firstCopy(task)
		if len(r.children[task]) == 0 && first != none || r.copies[task] == 1 {
			needed[first] = true
		}
	}
	kept := make([]Run, 0, len(r.runs))
	for i, run := range slices.Backward(r.runs) {
		if needed[i] {
			kept = append(kept, run)
			for _, s := range r.sourcesOf(i) {
				needed[s.run] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

func (r *replay) plan() Plan {
	plan, stepOf := make(Plan, 0, len(r.runs)), make([]int, len(r.runs))
	for i := range r.runs {
		run := &r.runs[i]
		step := Step{Run: run}
		for _, s := range r.sourcesOf(i) {
			switch from := &r.runs[s.run]; {
			case !s.spelled:
			case s.datum == entities.NoDatum:
				step.After = append(step.After, stepOf[s.run])
			default:
				plan = append(plan, Step{Move: &Move{Datum: Datum{r.Task(from.Task), int(s.datum)}, From: from.Cores[0].Host, To: run.Cores[0].Host}})
			}
		}
		run.Planned, stepOf[i] = &r.spans[i], len(plan)
		plan = append(plan, step)
	}
	return plan
}
