package engine

import (
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/data"
)

// A task is what only the engine knows of a task in flight.
type task struct {
	*state.Task
	attempts *attempt // linked by next, latest first
	factor   float64  // its true run time over that which is described
	serial   int      // of an attempt that it has lost, or 0
	awaited  int32    // dependencies whose parent is not done, and a submit time to come
	failures int32    // attempts that count against its retries

	first attempt // most tasks have no other
}

// A taskTable has the tasks by slot.
type taskTable struct{ slots pool.Table[task] }

func (l *taskTable) of(t *state.Task) *task { return l.slots.At(t.Slot()) }

// add takes over the slot of a new task.
func (l *taskTable) add(t *state.Task, factor float64) *task {
	own := l.slots.Grow(t.Slot())
	*own = task{Task: t, factor: factor, awaited: int32(len(t.Inputs())), first: own.first.recycled()}
	return own
}

// copyOn returns the task's first attempt that the host leads, or nil.
func (l *taskTable) copyOn(t *state.Task, host int) (found data.Copy) {
	for a := l.of(t).attempts; a != nil; a = a.next {
		if a.Lead() == host {
			found = a
		}
	}
	return found
}

func (t *task) hasAttemptToCome() bool {
	for a := t.attempts; a != nil; a = a.next {
		if !a.Ended() {
			return true
		}
	}
	return false
}

func (t *task) hasAttemptToStart() bool {
	for a := t.attempts; a != nil; a = a.next {
		if !a.Ended() && !a.isRunning() {
			return true
		}
	}
	return false
}

// endsWith reports whether the end of an attempt is the end of its task: it is the
// first copy to finish, or the last to be killed.
func (t *task) endsWith(a *attempt) bool {
	if t.State().Ended() {
		return false
	}
	for other := t.attempts; other != nil && a.killed; other = other.next {
		if !other.killed {
			return false
		}
	}
	return true
}

func (t *task) unlink(a *attempt) {
	link := &t.attempts
	for *link != nil && *link != a {
		link = &(*link).next
	}
	if *link == a {
		*link = a.next
	}
}
