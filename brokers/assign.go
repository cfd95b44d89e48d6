package brokers

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// Assign places a task, ready or not, on a host, busy or not. It starts when its
// data is there and the host has room; tasks that could start do so in the order
// they were assigned. A host that is off or asleep is woken. A task of several hosts
// gets those of [View.SharesFrom].
func (v *View) Assign(task Task, host Host) { v.AssignWith(task, host, Manner{}) }

// A Manner is how a task runs, beyond where. The zero value leaves it all to the platform.
type Manner struct {
	// Phases are the P-states that it asks for, in order, of those that its lead has. Their
	// shares add up to 1. They count only where [Host.Scalable].
	Phases []Phase
	// Store takes its outputs. If that is full, they wait.
	Store Store
}

// A Phase is a share of a task's work, done in one P-state.
type Phase = entities.Phase

// InPState returns the phases of a task that runs wholly in one P-state.
func InPState(pstate int) []Phase { return []Phase{{PState: pstate, Share: 1}} }

// AssignWith is [View.Assign] with a choice of P-states and of a store.
func (v *View) AssignWith(task Task, host Host, manner Manner) {
	if accepts(v, task) && v.acceptsHostFor(task, host) {
		v.decide(&decisions.Decision{Kind: decisions.Assign, Task: task.id(), Host: host.Index(), Manner: manner.value(v.run())})
	}
}

// A Share is the part of one host that a task takes.
type Share struct {
	Host  Host
	Cores int
}

// AssignShares is [View.Assign] with a choice of all the task's hosts. The first
// is its lead.
func (v *View) AssignShares(task Task, shares []Share) { v.AssignSlots(task, shares, nil) }

// AssignSlots is [View.AssignShares] for a broker that packs shares of a unit itself. The slots are by [Host.Index].
func (v *View) AssignSlots(task Task, shares []Share, slots decisions.Slots) {
	if !accepts(v, task) {
		return
	}
	d := decisions.Decision{Kind: decisions.Assign, Task: task.id(), Shares: make([]entities.Share, len(shares)), Slots: slots}
	for i, share := range shares {
		if !v.acceptsHostFor(task, share.Host) {
			return
		}
		d.Shares[i] = entities.Share{Host: share.Host.Index(), Cores: share.Cores}
	}
	v.decide(&d)
}

// SharesFrom returns a way to run the task from an eligible lead: on it, on the hosts
// that it names, and on as many as are needed of the fitting hosts that follow the lead
// round its site.
func (v *View) SharesFrom(task Task, lead Host) []Share {
	var shares []Share
	for _, share := range v.run().SharesFrom(nil, task.live(), lead.Index()) {
		shares = append(shares, Share{v.Host(share.Host), share.Cores})
	}
	return shares
}

// Decline gives a task up, as an economic broker does with one that it cannot afford.
// The task ends rejected, and all that depend on it fail.
func (v *View) Decline(task Task) { v.DeclineFor(task, "", "") }

// DeclineFor is [View.Decline] with a reason for the run's warnings. The lack is a word that such tasks share, as
// "budget". The detail gives the figures, and follows the task's name: "needs 0.1, but 0.01 is left".
func (v *View) DeclineFor(task Task, lack, detail string) {
	if accepts(v, task) {
		v.decide(&decisions.Decision{Kind: decisions.Decline, Task: task.id(), Lack: lack, Text: detail})
	}
}
