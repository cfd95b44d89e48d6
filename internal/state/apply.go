package state

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/power"
)

// Effects are what the engine must do for the legal decisions of one turn.
type Effects struct {
	Stopped  []*Placement // taken back, before all else
	Assigned []*Placement // here and in the plans, some may have been released since
	Plans    [][]Step
	Copies   []Copy
	Sales    []events.Sale
	Wakes    []float64
	Switched []int // hosts that are wanted in another mode
	Scaled   []int // hosts with another resting P-state

	Any     bool  // something has been decided
	Acted   bool  // something has been placed, declined or submitted
	Illegal error // the first illegal decision; the run ends with it

	keepsNews bool // nobody has seen the turn, so the top queue's news outlasts it
}

// LateEffects are those that make news, and so must wait until the turn is over.
type LateEffects struct {
	VMs       []*VM   // placed, migrated or suspended
	TakenBack []*Task // some have been placed again
	Declined  []*Task
	Recalled  []Recall
	Submitted []Submission
}

// A Recall takes the tasks without a place from one queue back to another.
type Recall struct{ From, To *Queue }

// A Submission is a job that a broker adds to the run.
type Submission struct {
	Job      entities.Job
	Replaces *Task // a job of its own, or nil
}

// Apply checks a decision of the queue's broker, and if it is legal has it show at once. It reports whether it was. After
// an illegal one it ignores all others.
func (q *Queue) Apply(d *decisions.Decision) bool {
	r := q.run
	if r.effects.Illegal != nil {
		return false
	}
	if err := q.apply(d); err != nil {
		q.Refuse(err)
		return false
	}
	r.effects.Any = r.effects.Any || d.Kind != decisions.HeedArrivals && d.Kind != decisions.KeepNews
	if r.watcher != nil && !q.reserved {
		d.Queue = int(q.number)
		q.attachNote(d)
		r.watcher(*d)
	}
	return true
}

// Refuse ends the run for an illegal decision, unless an earlier one has.
func (q *Queue) Refuse(cause error) {
	if e := &q.run.effects; e.Illegal == nil {
		e.Illegal, e.Any = cause, true
	}
}

func (q *Queue) apply(d *decisions.Decision) error {
	switch r := q.run; d.Kind {
	case decisions.Assign, decisions.Decline, decisions.Split, decisions.Hand, decisions.Sell:
		t, err := q.owed(d.Task)
		if err != nil {
			return err
		}
		return q.applyToTask(t, d)
	case decisions.Unassign, decisions.Preempt, decisions.MoveTask:
		t, err := r.find(d.Task)
		if err != nil {
			return err
		}
		return q.takeBack(t, d)
	case decisions.Follow:
		return q.follow(d.Plan)
	case decisions.Submit:
		return r.submitNew(d.Text, d.NewTasks)
	case decisions.Switch, decisions.Scale, decisions.Withhold:
		if err := r.checkHost(d.Host); err != nil {
			return err
		}
		return q.applyToHost(&r.hosts[d.Host], d)
	case decisions.PlaceVM, decisions.Migrate, decisions.Suspend:
		return r.applyToVM(d)
	case decisions.Replicate:
		return r.replicate(d.File, d.Host)
	case decisions.Delegate:
		return q.delegate(d.Site)
	case decisions.Replace:
		l, err := q.local(d.Local)
		if err == nil {
			l.replace()
		}
		return err
	case decisions.Wake:
		return q.wakeAt(d.Time)
	case decisions.Warn:
		const mostWarnings = 5
		if len(r.warnings) < mostWarnings && !slices.Contains(r.warnings, d.Text) {
			r.warnings = append(r.warnings, d.Text)
		}
	case decisions.KeepNews:
		r.effects.keepsNews = !d.Undo
		if d.Undo {
			r.forgetNews()
		}
	case decisions.HeedArrivals:
		q.arrivalsOnly = true
	case decisions.OfferSlowHosts:
		q.blind = true
	default:
		return fmt.Errorf("it made a decision of the unknown kind %q", d.Kind)
	}
	return nil
}

func (q *Queue) applyToTask(t *Task, d *decisions.Decision) error {
	switch r := q.run; d.Kind {
	case decisions.Assign:
		return r.assign(t, d)
	case decisions.Split:
		return r.split(t, d.Parts)
	case decisions.Sell:
		return q.sell(t.job, d.Site, d.Price)
	case decisions.Hand:
		l, err := q.local(d.Local)
		if err != nil {
			return err
		}
		return l.hand(t.job)
	default:
		if d.Lack != "" {
			t.ownLimits().declined = &Lack{d.Lack, d.Text}
		}
		r.decline(t)
		return nil
	}
}

func (q *Queue) applyToHost(h *Host, d *decisions.Decision) error {
	switch r := q.run; d.Kind {
	case decisions.Switch:
		return r.switchHost(h, d.Mode)
	case decisions.Scale:
		if d.PState < 0 || d.PState >= h.NumPStates() {
			return fmt.Errorf("it set host %q to P-state %d, but that has only 0 to %d", h.Name, d.PState, h.NumPStates()-1)
		} else if h.Scalable() {
			h.resting, r.effects.Scaled = d.PState, append(r.effects.Scaled, h.index)
			r.index.note(h.index)
			r.speeds.changes++
		}
	default:
		if h.VM != nil || h.CarriesVMs {
			return fmt.Errorf("it withheld host %q, which is a VM of the workload or carries those", h.Name)
		}
		r.withhold(h.index, !d.Undo)
		q.withholds = q.withholds || !d.Undo
	}
	return nil
}

// Scalable reports whether a broker's P-states have any effect on the host.
func (h *Host) Scalable() bool { return h.NumPStates() > 1 && h.Scaling.Governor.HeedsBroker() }

func (r *Run) switchHost(h *Host, mode power.Mode) error {
	switch {
	case mode != power.On && h.Rest(mode) == nil:
		return fmt.Errorf("it switched host %q to %s, which is no state that the platform gives it; ask Host.Rest first", h.Name, mode)
	case mode != power.On && h.placed.Cores > 0:
		return fmt.Errorf("it switched host %q to %s, but that has tasks or VMs; wait until its Load is 0", h.Name, mode)
	case h.VM != nil:
		return fmt.Errorf("it switched host %q, which is a VM of the workload", h.Name)
	}
	h.kept = mode == power.On
	r.want(h.index, mode)
	return nil
}

func (r *Run) applyToVM(d *decisions.Decision) error {
	if d.VM < 0 || d.VM >= len(r.cloud.vms) {
		return fmt.Errorf("it used VM %d, of %d", d.VM, len(r.cloud.vms))
	} else if err := r.checkHost(d.Host); err != nil {
		return err
	}
	r.effects.Acted = true
	switch vm := &r.cloud.vms[d.VM]; d.Kind {
	case decisions.PlaceVM:
		return r.placeVM(vm, d.Host)
	case decisions.Migrate:
		return r.migrate(vm, d.Host)
	default:
		return r.suspend(vm, !d.Undo)
	}
}

func (q *Queue) wakeAt(time float64) error {
	r := q.run
	if !(time > r.Now()) || math.IsInf(time, 1) {
		return fmt.Errorf("it asked at time %v to be woken at %v; ask for a later, finite time", r.Now(), time)
	}
	r.effects.Wakes = append(r.effects.Wakes, time)
	if q != r.Top() {
		q.wakes.Push(pq.Item[struct{}]{Key: time})
	}
	return nil
}

func (r *Run) checkHost(host int) error {
	if host < 0 || host >= len(r.hosts) {
		return fmt.Errorf("it used host %d, of %d", host, len(r.hosts))
	}
	return nil
}

func (q *Queue) local(index int) (*Local, error) {
	if index < 0 || index >= len(q.locals) {
		return nil, fmt.Errorf("it used local broker %d, of %d", index, len(q.locals))
	}
	return q.locals[index], nil
}

// find returns the task in flight that a decision names.
func (r *Run) find(id decisions.Task) (*Task, error) {
	if id.JobSlot >= 0 && int(id.JobSlot) < r.jobs.slots {
		if j := r.JobAt(int(id.JobSlot)); !j.expired && id.Index >= 0 && int(id.Index) < len(j.tasks) {
			return &j.tasks[id.Index], nil
		}
	}
	return nil, errors.New("it used a task that is not in flight")
}

// owed is find for a task that must wait for the queue's broker.
func (q *Queue) owed(id decisions.Task) (*Task, error) {
	t, err := q.run.find(id)
	switch {
	case err != nil || q.Owes(t):
		return t, err
	case t.state.Ended():
		return nil, fmt.Errorf("task %q cannot be placed: it is %s", t.Name(), t.state)
	case t.declined:
		return nil, fmt.Errorf("task %q cannot be placed: it, or a task that it depends on, was declined", t.Name())
	case !t.placed:
		return nil, fmt.Errorf("task %q is another broker's to place; choose from Ready or Unplaced", t.Name())
	default:
		return nil, fmt.Errorf("task %q is placed already; choose from Ready or Unplaced", t.Name())
	}
}
