// Package steps has things wait for one another. Attempts, transfers and barriers are all steps, whether
// a broker has assigned a task or followed a plan.
package steps

import "slices"

// An Action is what a step does once nothing blocks it. It must end the step, then or later.
type Action interface{ Begin() }

// A Step begins when nothing blocks it any more, and when it ends it unblocks the steps that wait for it.
type Step struct {
	action     Action // nil for a barrier
	waiters    List
	generation uint32
	round      uint32 // of its waiting; what it waited for in an earlier one counts no more
	blockers   int32
	ended      bool
}

// Action returns what the step does, or nil for a barrier.
func (s *Step) Action() Action { return s.action }

// Ended reports whether the step is over.
func (s *Step) Ended() bool { return s.ended }

// Blocked reports whether the step waits for anything.
func (s *Step) Blocked() bool { return s.blockers > 0 }

// Recycled returns a new step to put in the place of this one, which has ended.
func (s *Step) Recycled() Step { return Step{generation: s.generation + 1} }

// A Ref is a step that may have ended since, and even have been recycled. The zero value has ended.
type Ref struct {
	step       *Step
	generation uint32
}

// Ref returns a reference that is safe to keep.
func (s *Step) Ref() Ref { return Ref{s, s.generation} }

// Open returns the step, or nil if it has ended.
func (r Ref) Open() *Step {
	if r.step == nil || r.step.generation != r.generation || r.step.ended {
		return nil
	}
	return r.step
}

// Refs are steps in the order they were added. Those that have ended are dropped now and then.
type Refs []Ref

// Add appends a step, in amortised constant time.
func (l *Refs) Add(s *Step) {
	if len(*l) == cap(*l) {
		l.prune()
		*l = slices.Grow(*l, len(*l))
	}
	*l = append(*l, s.Ref())
}

func (l *Refs) prune() { *l = slices.DeleteFunc(*l, func(r Ref) bool { return r.Open() == nil }) }

// Open returns those that have not ended.
func (l *Refs) Open() []*Step {
	l.prune()
	open := make([]*Step, len(*l))
	for i, r := range *l {
		open[i] = r.step
	}
	return open
}

// A List is steps that wait for one thing, in the order they came.
type List struct {
	last *waiter // of a ring
}

type waiter struct {
	step              *Step
	generation, round uint32
	next              *waiter
}

// A Graph begins steps from a queue, not from inside whatever unblocked them. So a chain of any length
// needs no stack, and each step sees a finished change.
type Graph struct {
	unblocked []Ref
	open      int
	spare     *waiter // linked by next
}

// Open returns how many steps have not ended.
func (g *Graph) Open() int { return g.open }

// Add registers a step, blocked once so that its maker can finish it first.
func (g *Graph) Add(s *Step, action Action) {
	s.action = action
	s.blockers++
	g.open++
}

// NewBarrier returns a step that does nothing, blocked once.
func (g *Graph) NewBarrier() *Step {
	s := new(Step)
	g.Add(s, nil)
	return s
}

// StartOver has a step that is blocked forget all that it waits for, and be blocked once.
func (g *Graph) StartOver(s *Step) { s.round, s.blockers = s.round+1, 1 }

// BeginAgain has a step that has begun, and not ended, begin once more.
func (g *Graph) BeginAgain(s *Step) { g.unblocked = append(g.unblocked, s.Ref()) }

// Expect makes room for so many steps that are about to be unblocked.
func (g *Graph) Expect(steps int) { g.unblocked = slices.Grow(g.unblocked, steps) }

// Block has a step wait for one more call of Unblock.
func (g *Graph) Block(s *Step) { s.blockers++ }

// Unblock takes one block away.
func (g *Graph) Unblock(s *Step) {
	if s.blockers--; s.blockers == 0 {
		g.unblocked = append(g.unblocked, s.Ref())
	}
}

// Wait makes s wait for another step, which may be nil or over.
func (g *Graph) Wait(s, other *Step) {
	if other != nil && !other.ended {
		g.Join(s, &other.waiters)
	}
}

// Join blocks a step until the list is released.
func (g *Graph) Join(s *Step, list *List) {
	if g.spare == nil {
		fresh := make([]waiter, min(16+g.open, 256))
		for i := range fresh {
			fresh[i].next, g.spare = g.spare, &fresh[i]
		}
	}
	w := g.spare
	g.spare = w.next
	*w = waiter{s, s.generation, s.round, w}
	if list.last != nil {
		w.next, list.last.next = list.last.next, w
	}
	list.last = w
	s.blockers++
}

// Release unblocks the steps of a list, and empties it.
func (g *Graph) Release(list *List) {
	if list.last == nil {
		return
	}
	first := list.last.next
	for w := first; w.step != nil; w = w.next {
		if s := (Ref{w.step, w.generation}).Open(); s != nil && s.round == w.round {
			g.Unblock(s)
		}
		w.step = nil
	}
	list.last.next, g.spare, list.last = g.spare, first, nil
}

// End ends a step, whether or not it has begun.
func (g *Graph) End(s *Step) {
	s.ended = true
	g.open--
	g.Release(&s.waiters)
}

// Advance begins every unblocked step. The run calls it after each event.
func (g *Graph) Advance() {
	for i := 0; i < len(g.unblocked); i++ { // one step unblocks the next
		s := g.unblocked[i].Open()
		switch g.unblocked[i] = (Ref{}); {
		case s == nil || s.blockers > 0: // it has been blocked again since
		case s.action != nil:
			s.action.Begin()
		default:
			g.End(s)
		}
	}
	g.unblocked = g.unblocked[:0]
}
