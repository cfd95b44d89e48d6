package cloud

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// relatives are the tasks that must come after some task, or those that must come before it, by edges or
// by the order on cores. They are found on demand, by a search from the task in question towards that origin.
//
// No task ends before one that it waits for. So the search can turn back at any task that ends on the
// far side of the origin, and beside the ways that it finds it sees only tasks that could run along with that.
type relatives struct {
	*assignment
	side     side
	origin   int
	searches int
	answers  []answer // by task
}

// A side of a task, in time.
type side int

const (
	earlier side = iota
	later
)

type answer struct {
	search    int // for which it holds
	isRelated bool
}

func newRelatives(a *assignment, s side) relatives {
	return relatives{assignment: a, side: s, answers: make([]answer, a.NumTasks())}
}

// of begins anew. The answers hold until the assignment changes.
func (r *relatives) of(origin int) {
	r.origin, r.searches = origin, r.searches+1
	r.answers[origin] = answer{r.searches, true}
}

func (r *relatives) has(task int) bool {
	if task == none || r.side == later && r.finish[task] < r.finish[r.origin] || r.side == earlier && r.finish[task] > r.finish[r.origin] {
		return false
	}
	if r.answers[task].search != r.searches {
		r.answers[task] = answer{r.searches, r.hasNeighbour(task)}
	}
	return r.answers[task].isRelated
}

// hasNeighbour looks one step towards the origin.
func (r *relatives) hasNeighbour(task int) bool {
	if r.side == later {
		return slices.ContainsFunc(r.Parents(task), func(e brokers.Edge) bool { return r.has(e.Parent) }) || r.has(r.before[task])
	}
	return slices.ContainsFunc(r.Children(task), func(e brokers.Edge) bool { return r.has(e.Child) }) || r.has(r.after[task])
}
