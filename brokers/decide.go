package brokers

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// A handle is a task, host or VM that a broker names in a decision.
type handle interface {
	// check returns an error unless it is of the run, and may be used.
	check(run *state.Run) error
}

// decide has a decision checked and applied, and reports whether it was legal.
func (v *View) decide(d *decisions.Decision) bool { return v.queue().Apply(d) }

// accepts reports whether a handle may be used. If not, that is an illegal decision.
func accepts[H handle](v *View, h H) bool {
	err := h.check(v.run())
	if err != nil {
		v.queue().Refuse(err)
	}
	return err == nil
}

// acceptsHostFor is accepts for a host that is given to a task.
func (v *View) acceptsHostFor(task Task, host Host) bool {
	if host.run != v.run() {
		v.queue().Refuse(fmt.Errorf("task %q was assigned to no host of this run; choose from Eligible(task)", task.Name()))
	}
	return host.run == v.run()
}

func (t Task) check(run *state.Run) error {
	if t.ref.Run() != run {
		return errors.New("it assigned a task that is not of this run; take tasks from the view")
	} else if !t.ref.Valid() {
		return state.ErrExpired
	}
	return nil
}

func (h Host) check(run *state.Run) error {
	if h.run != run {
		return errors.New("it used a host that is not of this run; take hosts from the view")
	}
	return nil
}

func (m VM) check(run *state.Run) error {
	if m.run != run {
		return errors.New("it used a VM that is not of this run; take VMs from the view")
	}
	return nil
}

// value returns the manner as a decision has it. A store of another run gets no number of this one.
func (m *Manner) value(run *state.Run) decisions.Manner {
	manner := decisions.Manner{Phases: m.Phases}
	if store, stores := m.Store, run.Platform().Stores(); store.s != nil {
		manner.Store = new(store.index)
		if store.index >= len(stores) || store.s != &stores[store.index] {
			*manner.Store = state.NoStore
		}
	}
	return manner
}
