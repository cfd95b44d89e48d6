package dvfs

import (
	"errors"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// rounding is the relative error up to which a run fits its window.
const rounding = 1e-12

// A Reclaimer slows the runs of a plan down, where that does not make it end later. It
// takes time linear in the steps and edges.
type Reclaimer struct {
	Baselines []float64 // by host; see Placing
	// Pushes lets a run delay others, as far as they have slack. Otherwise all keep their start.
	Pushes bool
	// Choose returns phases slower than the present state whose span fits the window, or nil.
	Choose func(x Placing, present int, window float64) []brokers.Phase
}

// A timetable is a copy of a plan whose runs all have times.
type timetable struct {
	p     *brokers.Problem
	steps brokers.Plan
	only  []*brokers.Run // by task: its run, or nil if it has several
}

func newTimetable(p *brokers.Problem, plan brokers.Plan) (timetable, error) {
	t := timetable{p, slices.Clone(plan), make([]*brokers.Run, p.NumTasks())}
	seen := make([]bool, p.NumTasks())
	for i, step := range plan {
		if step.Run == nil {
			continue
		} else if step.Run.Planned == nil {
			return t, errors.New("its base gives no times, so there is no slack to be seen; have it return the plan of Problem.Sequence")
		}
		run := new(*step.Run)
		run.Planned, t.steps[i].Run = new(*run.Planned), run
		t.only[run.Task] = run
		if seen[run.Task] {
			t.only[run.Task] = nil
		}
		seen[run.Task] = true
	}
	return t, nil
}

// Slow returns a copy of the plan, with slower runs.
func (r Reclaimer) Slow(p *brokers.Problem, plan brokers.Plan) (brokers.Plan, error) {
	t, err := newTimetable(p, plan)
	if err != nil {
		return nil, err
	}
	latest, free := t.latestFinishes(r.Pushes), map[brokers.Core]float64{}
	for i, step := range t.steps {
		run := step.Run
		if run == nil {
			continue
		}
		span := run.Planned
		if r.Pushes {
			start := t.earliestStart(run, free)
			span.Start, span.Finish = start, max(start, min(latest[i], span.Finish+(start-span.Start)))
		}
		x := Placing{p, run.Task, run.Cores[0].Host, r.Baselines[run.Cores[0].Host]}
		if host := p.Host(x.Host); len(run.Phases) < 2 && span.Finish < latest[i]*(1-rounding) && Tunable(p.Task(x.Task), host) {
			present := host.RestingPState()
			if len(run.Phases) == 1 {
				present = run.Phases[0].PState
			}
			if phases := r.Choose(x, present, latest[i]-span.Start); phases != nil && x.Saves(phases, run.Phases) {
				run.Phases, span.Finish = phases, min(latest[i], span.Start+x.span(phases))
			}
		}
		for _, core := range run.Cores {
			free[core] = span.Finish
		}
	}
	return t.steps, nil
}

func (t timetable) edgeTime(e brokers.Edge, reader *brokers.Run) float64 {
	parent := t.only[e.Parent]
	return t.p.EdgeTimeThrough(e, parent.Cores[0].Host, parent.Store, reader.Cores[0].Host)
}

// earliestStart returns when a run starts, now that earlier ones may end later.
func (t timetable) earliestStart(run *brokers.Run, free map[brokers.Core]float64) float64 {
	start := run.Planned.Start
	for _, core := range run.Cores {
		start = max(start, free[core])
	}
	for _, e := range t.p.Parents(run.Task) {
		if parent := t.only[e.Parent]; parent != nil {
			start = max(start, parent.Planned.Finish+t.edgeTime(e, run))
		}
	}
	return start
}

// latestFinishes returns, by step, when a run must end for the later steps to be in time.
func (t timetable) latestFinishes(pushes bool) []float64 {
	latest, awaited := make([]float64, len(t.steps)), make([]bool, len(t.steps))
	end, coreWanted, outputWanted := t.p.Finish(t.steps), dueTimes[brokers.Core]{}, dueTimes[brokers.Task]{}
	for i, step := range slices.Backward(t.steps) {
		for _, earlier := range step.After {
			awaited[earlier] = true
		}
		if move := step.Move; move != nil && move.Planned != nil {
			outputWanted.lower(move.Datum.Producer(), move.Planned.Start)
		} else if move != nil {
			outputWanted.lower(move.Datum.Producer(), 0)
		}
		run := step.Run
		if run == nil {
			continue
		}
		latest[i] = run.Planned.Finish
		if !awaited[i] && t.movable(run) {
			due := outputWanted.or(t.p.Task(run.Task), t.ownLimit(run, end))
			for _, core := range run.Cores {
				due = coreWanted.or(core, due)
			}
			latest[i] = max(latest[i], due)
		}
		start := run.Planned.Start
		if pushes {
			start += latest[i] - run.Planned.Finish
		}
		for _, core := range run.Cores {
			coreWanted.lower(core, start)
		}
		for _, e := range t.p.Parents(run.Task) {
			if t.only[e.Parent] != nil {
				outputWanted.lower(t.p.Task(e.Parent), start-t.edgeTime(e, run))
			}
		}
	}
	return latest
}

// movable reports whether only its readers and its cores can notice that a run ends later.
// A copy could stop being the one that is read, and memory or resources may be waited for.
func (t timetable) movable(run *brokers.Run) bool {
	needs := t.p.Task(run.Task).Amounts(1)
	limited := func(core brokers.Core) bool { return !needs.Capped(t.p.Host(core.Host).Capacity()).OnlyCores() }
	scarce := len(t.p.Task(run.Task).Resources()) > 0 || !t.p.TakesOneCore(run.Task) && slices.ContainsFunc(run.Cores, limited)
	return t.only[run.Task] != nil && !scarce
}

// ownLimit returns when a run must end to stage its files out by the plan's end, to meet
// its deadline, and to stay on its side of each reservation.
func (t timetable) ownLimit(run *brokers.Run, end float64) float64 {
	task := t.p.Task(run.Task)
	_, stageOut := task.StagingTimes(t.p.Host(run.Cores[0].Host))
	const margin = 1 - 1e-9 // a rounding error here would count as a miss
	limit := min(end, task.Deadline()*margin) - stageOut
	for _, core := range run.Cores {
		for window := range t.p.Host(core.Host).Reservations() {
			if window.Start > run.Planned.Start {
				limit = min(limit, window.Start*margin)
				break
			} else if window.Finish > run.Planned.Start {
				limit = min(limit, window.Finish*margin)
			}
		}
	}
	return limit
}

// dueTimes keeps the least time given for each key.
type dueTimes[K comparable] map[K]float64

func (d dueTimes[K]) lower(key K, time float64) { d[key] = d.or(key, time) }

// or returns the key's time, if it has one that is sooner.
func (d dueTimes[K]) or(key K, time float64) float64 {
	if due, has := d[key]; has {
		return min(due, time)
	}
	return time
}
