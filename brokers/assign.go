package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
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
	if v.checkTask(task) && v.checkHost(task, host) {
		v.board().Shares = appendShares(v.board().Shares[:0], v.board(), task.t, host.Index())
		v.assign(task, manner)
	}
}

// A Share is the part of one host that a task takes.
type Share struct {
	Host  Host
	Cores int
}

// AssignShares is [View.Assign] with a choice of all the task's hosts. The first
// is its lead.
func (v *View) AssignShares(task Task, shares []Share) {
	if !v.checkTask(task) {
		return
	}
	v.board().Shares = v.board().Shares[:0]
	for _, share := range shares {
		if !v.checkHost(task, share.Host) {
			return
		}
		v.board().Shares = append(v.board().Shares, entities.Share{Host: share.Host.Index(), Cores: share.Cores})
	}
	v.assign(task, Manner{})
}

// SharesFrom returns a way to run the task from an eligible lead: on it, on the hosts
// that it names, and on as many as are needed of the fitting hosts that follow the lead
// round its site.
func (v *View) SharesFrom(task Task, lead Host) []Share {
	var shares []Share
	for _, share := range appendShares(nil, v.board(), task.t, lead.Index()) {
		shares = append(shares, Share{v.Host(share.Host), share.Cores})
	}
	return shares
}

func appendShares(shares []entities.Share, b *board.Board, t *board.Task, lead int) []entities.Share {
	if !t.Wide() || b.LeadObstacle(t, lead) != "" {
		return append(shares, entities.Share{Host: lead, Cores: t.Spec.Cores})
	}
	missing, patient := t.Spec.Cores*t.Spec.Nodes, !b.Eligible(t, lead)
	take := func(host int) {
		if !patient && !b.Joins(t, host) { // else the broker has chosen to wait for repairs, or a slow host
			return
		}
		if cores := min(missing, b.OfferEver(t, host)); cores > 0 {
			shares, missing = append(shares, entities.Share{Host: host, Cores: cores}), missing-cores
		}
	}
	for _, host := range t.Named() {
		take(host)
	}
	site := siteHosts(b, lead)
	for i, _ := slices.BinarySearch(site, lead); missing > 0; i = (i + 1) % len(site) {
		if !slices.Contains(t.Named(), site[i]) {
			take(site[i])
		}
	}
	return shares
}

func (v *View) assign(task Task, manner Manner) {
	placement, err := place(v.board(), task.t, v.board().Shares, nil, manner)
	if err != nil {
		v.fault(err)
		return
	}
	v.board().Decisions.Assigned = append(v.board().Decisions.Assigned, placement)
}

// Decline gives a task up, as an economic broker does with one that it cannot afford.
// The task ends rejected, and all that depend on it fail.
func (v *View) Decline(task Task) {
	if !v.checkTask(task) {
		return
	}
	v.board().Decisions.Declined = append(v.board().Decisions.Declined, task.t)
	for queue := []*board.Task{task.t}; len(queue) > 0; queue = queue[1:] {
		if t := queue[0]; !t.Declined {
			v.board().Withdraw(t)
			t.Declined = true
			for _, d := range t.Job.Spec.Outputs(int(t.Index)) {
				queue = append(queue, &t.Job.Tasks[d.Child])
			}
		}
	}
}
