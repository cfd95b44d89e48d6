package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// takenBack counts how often each task has been taken back in one instant.
type takenBack struct {
	at    float64
	times map[Ref]int
}

// mostTakeBacks tells a broker that changes its mind from one that will never let time pass.
const mostTakeBacks = 1000

func (b *takenBack) count(t *Task, now float64) error {
	if b.times == nil || b.at != now {
		b.at, b.times = now, map[Ref]int{}
	}
	if b.times[t.Ref()]++; b.times[t.Ref()] > mostTakeBacks {
		return fmt.Errorf("it has taken task %q back %d times at time %v, and so lets no time pass", t.Name(), mostTakeBacks, now)
	}
	return nil
}

// AnyTakenBack reports whether a broker has taken a decision back.
func (r *Run) AnyTakenBack() bool { return r.takenBack.times != nil }

// takeBack unassigns, preempts or moves a task, with all its copies.
func (q *Queue) takeBack(t *Task, d *decisions.Decision) error {
	r := q.run
	if err := q.checkTakeBack(t, d.Kind); err != nil {
		return err
	} else if err := r.takenBack.count(t, r.Now()); err != nil {
		return err
	}
	savedBefore := t.Saved()
	stopped := r.stopPlacements(t)
	memory, all := q.requeue(t, stopped)
	if d.Kind == decisions.MoveTask {
		if err := r.move(t, d, memory, all); err != nil {
			return err
		}
	}
	if !stopped.wasRunning() {
		return nil
	}
	return t.countPreemption(savedBefore)
}

// A stoppedWork is how far the running copies of a task had come when they were stopped.
type stoppedWork struct {
	furthest           []entities.Share // the hosts of the copy that had done most; nil if none was running
	done, checkpointed float64          // shares of the work
	start              float64          // of the first
}

func (s stoppedWork) wasRunning() bool { return s.furthest != nil }

// stopPlacements releases all placements of a task, and has the engine end their attempts.
func (r *Run) stopPlacements(t *Task) stoppedWork {
	s := stoppedWork{done: t.Saved(), checkpointed: t.Saved(), start: r.Now()}
	for p := &t.first; p != nil; p = p.next() {
		if p.released {
			continue
		}
		if p.started {
			done, checkpointed, start := r.config.Progress(p)
			if !s.wasRunning() || done > s.done {
				s.furthest = p.Shares()
			}
			s.done, s.checkpointed, s.start = max(s.done, done), max(s.checkpointed, checkpointed), min(s.start, start)
		}
		r.release(p)
		r.effects.Stopped = append(r.effects.Stopped, p)
	}
	return s
}

// requeue has a stopped task need a place again. It returns the memory that a move would take along, or nil, and the progress in that.
func (q *Queue) requeue(t *Task, stopped stoppedWork) (memory *taskMove, all progress) {
	r := q.run
	memory, all = r.memoryOf(t), t.progressSoFar()
	t.unplace()
	if stopped.wasRunning() {
		memory, all = &taskMove{from: stopped.furthest, outages: r.outages}, r.preempt(t, stopped)
	}
	r.list(t, q)
	r.late.TakenBack, r.effects.Acted = append(r.late.TakenBack, t), true
	return memory, all
}

// A taskMove is the memory of a task that has been stopped to be moved. It stays on the old hosts until the task resumes.
type taskMove struct {
	from    []entities.Share
	outages int      // of the run, at that time
	without progress // what the task has if the memory is lost
}

// memoryOf returns nil unless the task has been moved and has not resumed, and its old hosts have stayed up.
func (r *Run) memoryOf(t *Task) *taskMove {
	if t.limits == nil || t.limits.move == nil {
		return nil
	}
	m := t.limits.move
	if t.Terms().Memory > 0 && slices.ContainsFunc(m.from, func(s entities.Share) bool { return r.hosts[s.Host].lastOutage > m.outages }) {
		return nil
	}
	return m
}

func (t *Task) progressSoFar() progress {
	if t.limits == nil {
		return progress{}
	}
	return t.limits.progress
}

// move places a task again. A task that takes its memory along keeps all its progress.
func (r *Run) move(t *Task, d *decisions.Decision, memory *taskMove, all progress) error {
	l := t.limits
	if memory != nil {
		memory.without, l.progress, l.move = l.progress, all, memory
	}
	if err := r.assign(t, d); err != nil || memory == nil {
		return err
	}
	p := r.effects.Assigned[len(r.effects.Assigned)-1]
	p.ownExtras().from = memory.from
	return nil
}

// mostStopsWithoutProgress tells a task that is unlucky from one whose turns are too short for it ever to end.
const mostStopsWithoutProgress = 100_000

func (t *Task) countPreemption(savedBefore float64) error {
	l := t.limits
	l.stopsWithoutProgress++
	if l.saved > savedBefore {
		l.stopsWithoutProgress = 0
	}
	if l.stopsWithoutProgress > mostStopsWithoutProgress {
		return fmt.Errorf("it has preempted task %q %d times in a row before that had kept any more of its work; see the scenario's preemption", t.Name(), mostStopsWithoutProgress)
	}
	return nil
}

func (q *Queue) checkTakeBack(t *Task, kind decisions.Kind) error {
	verb := map[decisions.Kind]string{decisions.Unassign: "unassigned", decisions.Preempt: "preempted", decisions.MoveTask: "moved"}[kind]
	var why string
	switch {
	case t.state.Ended():
		why = "it is " + t.state.String()
	case t.queue != q.number:
		why = "it is another broker's"
	case t.declined:
		why = "a task that it depends on was declined"
	case kind == decisions.Preempt && t.state != entities.Running:
		why = "it is not running; only a task of View.Running can be, and one of View.Assigned can be unassigned"
	case !t.placed:
		why = "it has no place; choose from View.Assigned"
	case kind == decisions.Unassign && t.state == entities.Running:
		why = "it has started; preempt it"
	default:
		return nil
	}
	return fmt.Errorf("task %q cannot be %s: %s", t.Name(), verb, why)
}

// preempt records the progress that a task keeps of its attempt. It returns the progress that the task would have if it lost
// nothing.
func (r *Run) preempt(t *Task, stopped stoppedWork) (all progress) {
	l, rules := t.ownLimits(), r.config.Preemption
	all = progress{saved: min(1, stopped.done), used: l.used + (r.Now() - stopped.start), resumeCost: rules.Cost}
	l.progress = all
	if rules.LosesProgress {
		l.progress = progress{saved: stopped.checkpointed, resumeCost: rules.Cost}
	}
	return all
}

// unplace records that a task has lost all its placements.
func (t *Task) unplace() {
	if t.placed {
		t.take(int(t.host), false)
	}
	t.placed = false
	if t.first.extras != nil {
		t.first.extras.next = nil
	}
	if t.limits != nil {
		t.limits.store = NoStore
	}
	if t.state == entities.Running {
		t.state = entities.Ready
	}
	if l := t.limits; l != nil && l.move != nil {
		l.progress, l.move = l.move.without, nil
	}
}
