package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// An attempt is the step that runs a task, or one copy of it.
type attempt struct {
	steps.Step
	owner     *attempts
	task      *task
	job       *state.Job // its task's, which it pins
	placement *state.Placement
	next      *attempt           // of its task
	execution *compute.Execution // while it runs
	extras    *attemptExtras     // or nil
	serial    int                // attempts that could start do so in this order

	ticket  int32 // of its entries in the hosts' queues; older ones are void
	stuckOn int32 // the share that last had no room

	killed, cancelled bool
	ahead             bool // it was placed before its task was ready, or by a plan
	needsHosts        bool // it is queued or running
}

type attemptExtras struct {
	started *steps.Step // if it is planned and holds memory or resources: a step that ends when it starts

	held   [][]events.Holding // of countable resources, once it has started
	reads  *catalog.Reads     // of shared files, until it gives them up
	memory data.Memory        // if it has been moved

	dispatching bool  // the dispatcher blocks it
	launches    int32 // how often it has come to the dispatcher

	// If it takes checkpoints, or resumes earlier work. These are of its slowest host.
	partial         bool
	saved, cost     float64 // the share of the work that it starts from, and the seconds before it does
	ran             float64 // see [state.Task.Ran]
	whole, duration float64 // the time of all the work, and of this attempt
}

// recycled returns a blank attempt for the place of this one, to which no old reference applies.
func (a *attempt) recycled() attempt { return attempt{Step: a.Recycled(), ticket: a.ticket + 1} }

func (a *attempt) ownExtras() *attemptExtras {
	if a.extras == nil {
		a.extras = new(attemptExtras)
	}
	return a.extras
}

func (a *attempt) isRunning() bool { return a.execution != nil }
func (a *attempt) isPlanned() bool { return a.placement.InPlan() }
func (a *attempt) isPartial() bool { return a.extras != nil && a.extras.partial }

// needs returns what the attempt needs free for one of its shares. One that takes no time needs no memory.
func (a *attempt) needs(share entities.Share) resource.Amounts {
	if a.placement.Estimate() == 0 {
		return resource.Amounts{Cores: share.Cores}
	}
	return a.task.Needs(share.Cores)
}

// trueSeconds returns the true run time of all the task's work, at top speed on a host that it has to itself.
func (a *attempt) trueSeconds(host int) float64 {
	return float64(a.owner.run.Nominal(a.task.Task, host) * a.task.factor)
}

func (a *attempt) event(start float64) events.Attempt {
	e := events.Attempt{
		Task: a.task.Event(), Number: a.serial, Shares: a.placement.Shares(), Submit: a.task.Submit(), Ready: a.task.ReadyAt(), Start: start,
		Planned: a.placement.Planned(),
	}
	if a.extras != nil {
		e.Held = a.extras.held
	}
	if a.isPartial() {
		e.Saved, e.Ran = a.extras.saved, a.extras.ran
	}
	return e
}

// Begin implements [steps.Action].
func (a *attempt) Begin() { a.owner.begin(a) }

// Seconds implements [compute.Owner].
func (a *attempt) Seconds(host int) float64 {
	seconds := a.trueSeconds(host)
	switch {
	case !a.isPartial():
		return seconds
	case a.extras.whole == 0:
		return a.extras.duration
	default:
		return a.extras.duration * (seconds / a.extras.whole)
	}
}

// Finished implements [compute.Owner].
func (a *attempt) Finished(outcome compute.Outcome) { a.owner.finish(a, outcome) }

// Lead implements [data.Copy].
func (a *attempt) Lead() int { return a.placement.Lead() }

// End implements [data.Copy].
func (a *attempt) End() *steps.Step { return &a.Step }

// Delivers implements [data.Copy].
func (a *attempt) Delivers() bool { return !a.killed && !a.cancelled }

// An attemptRef is an attempt that may have ended since.
type attemptRef struct{ ref steps.Ref }

func refTo(a *attempt) attemptRef { return attemptRef{a.Ref()} }

// open returns the attempt, or nil if it has ended.
func (r attemptRef) open() *attempt { return attemptOf(r.ref.Open()) }

// StillToCome implements [cluster.Expected].
func (r attemptRef) StillToCome() bool {
	a := r.open()
	return a != nil && !a.cancelled && !a.needsHosts
}

// attemptOf returns the attempt that a step is, or nil.
func attemptOf(s *steps.Step) *attempt {
	if s == nil {
		return nil
	}
	a, _ := s.Action().(*attempt)
	return a
}
