package brokers

import (
	"iter"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// Assigned yields the broker's tasks that have a place and have not started, in order of arrival. It takes
// time in proportion to all tasks in flight.
func (v *View) Assigned() iter.Seq[Task] { return v.placed(false) }

// Running is [View.Assigned] for those that have started.
func (v *View) Running() iter.Seq[Task] { return v.placed(true) }

func (v *View) placed(running bool) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for t := range v.run().OpenTasks() {
			if v.queue().HasPlaced(t) && (t.State() == entities.Running) == running && !yield(taskOf(t)) {
				return
			}
		}
	}
}

// Unassign takes back the place of a task that has not started, and those of its copies. The task needs a place again at
// once. Unless it gets one in this call of Decide, it is [View.Interrupted] and arrives again in a further call.
// Transfers that only it wanted are cancelled.
func (v *View) Unassign(task Task) { v.takeBack(decisions.Unassign, task) }

// Preempt is [View.Unassign] for a task that runs. It frees all that it held, and is ready again. The
// scenario's preemption says whether it keeps its progress, and what resuming costs.
func (v *View) Preempt(task Task) { v.takeBack(decisions.Preempt, task) }

func (v *View) takeBack(kind decisions.Kind, task Task) {
	if accepts(v, task) {
		v.decide(&decisions.Decision{Kind: kind, Task: task.id()})
	}
}

// Move takes a task that has a place to another host, as [View.Assign] would place it. One that runs stops now. It
// keeps its progress, and resumes once its memory has crossed the network and the host has room.
func (v *View) Move(task Task, host Host) {
	if accepts(v, task) && v.acceptsHostFor(task, host) {
		v.decide(&decisions.Decision{Kind: decisions.MoveTask, Task: task.id(), Host: host.Index()})
	}
}

// Preemption returns what becomes of a task that is preempted.
func (v *View) Preemption() entities.Preemption { return v.run().Preemption() }

// Saved returns the share of the task's work that earlier attempts have left it, which its estimates leave out.
func (t Task) Saved() float64 { return t.live().Saved() }

// ResumeCost returns the seconds that a preempted task's next attempt takes before it works. Its estimates count them.
func (t Task) ResumeCost() float64 { return t.live().ResumeCost() }
