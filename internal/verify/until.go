package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

const unfinished = traces.StatusUnfinished

// A cut is what is known of a run's time limit.
type cut struct {
	anyLater bool // a job of the workload comes too late
	stopped  bool // the run has lasted until then
}

// isTooLate reports whether what is due at a time never arrives.
func (a *audit) isTooLate(time float64) bool { return a.setup.Until > 0 && time >= a.setup.Until }

func (t *transfer) isUnfinished() bool { return orEmpty(t.Status) == unfinished }

// isLeft reports whether the run was stopped before the task had ended for the first time.
func (t *task) isLeft() bool { return !t.isDone() && t.lastStatus() == unfinished }

func (t *task) lastStatus() string {
	switch {
	case t.unstarted != nil:
		return t.unstarted.Status
	case len(t.attempts) > 0:
		return t.attempts[len(t.attempts)-1].row.Status
	default:
		return ""
	}
}

// findStop has the run last until its limit, if anything was left then. It follows findSpan and extendSpan.
func (a *audit) findStop(makespan float64, detail *traces.Detail) {
	until, w := a.setup.Until, a.setup.Workload
	anyLeft := a.checkUnfinished(detail)
	switch {
	case until == 0:
		return
	case a.isTooLate(a.begin) || a.anyLater && len(a.jobs)+len(w.Transfers)+len(w.VMs) == 0:
		a.begin, a.end = 0, 0
		return
	case a.end > until:
		a.report(Until, "the run goes on to %v, but until is %v", a.end, until)
	}
	a.stopped = anyLeft || a.anyLater ||
		slices.ContainsFunc(w.Transfers, func(t entities.Transfer) bool { return a.isTooLate(t.Start) }) ||
		slices.ContainsFunc(w.VMs, func(v entities.VM) bool { return a.isTooLate(v.Submit) }) ||
		makespan == until-a.begin && (a.copies || a.hasOwnBroker()) // a copy that has not started leaves no row
	if a.stopped {
		a.end = max(a.end, until)
	}
}

// checkUnfinished checks that rows are unfinished only at the limit, and reports whether any is.
func (a *audit) checkUnfinished(detail *traces.Detail) (anyIs bool) {
	check := func(kind, name, status string, finish *float64) {
		if status != unfinished {
			return
		}
		anyIs = true
		if a.setup.Until == 0 {
			a.report(Until, "%s %q is unfinished, but the scenario has no until", kind, name)
		} else if finish != nil && *finish != a.setup.Until {
			a.report(Until, "%s %q is unfinished at %v, but until is %v", kind, name, *finish, a.setup.Until)
		}
	}
	for i := range detail.Jobs {
		check("job", detail.Jobs[i].Job, detail.Jobs[i].Status, nil)
	}
	for i := range detail.Tasks {
		check("task", detail.Tasks[i].Task, detail.Tasks[i].Status, detail.Tasks[i].Finish)
	}
	for _, t := range a.transfers {
		check("transfer", t.Transfer.Transfer, orEmpty(t.Status), &t.Finish)
	}
	for _, row := range detail.VMs {
		check("VM", row.VM, row.Status, row.Finish)
		if a.isTooLate(row.Submit) && a.vmNamed[row.VM] != nil {
			a.report(Until, "VM %q has a row, but is not submitted before until", row.VM)
		}
	}
	return anyIs
}

// checkLeftWaiting checks that a task which had not started was not due to fail with a parent.
func (a *audit) checkLeftWaiting(t *task) {
	for _, d := range t.job.Inputs(t.index) {
		if parent := &t.job.tasks[d.Parent]; !parent.isDone() && !parent.isLeft() {
			a.report(Status, "%v is unfinished, but should have failed with its parent %q", t, parent.Name)
			return
		}
	}
}

// checkLeftReady checks the time since which a task that waits at the limit has been ready.
func (a *audit) checkLeftReady(t *task, claimed float64) {
	last, undone := t.lastParent()
	if undone != nil {
		a.report(Precedence, "%v is ready at %v, but its parent %q is not done", t, claimed, undone.Name)
	} else if ready, _ := a.readyAfter(t, last, &claimed); ready != claimed {
		a.report(Precedence, "%v has ready %v, but its submit time and parents make it %v", t, claimed, ready)
	}
}

// firstLeft returns from when something that had not started by the limit may have had a place, or +Inf.
func (a *audit) firstLeft() float64 {
	first := math.Inf(1)
	for t := range a.allTasks {
		if a.stopped && (t.unstarted != nil && t.unstarted.Status == unfinished || t.settled != nil && a.mayBeCopy(t.settled)) {
			first = min(first, t.job.submit)
		}
	}
	return first
}

// vmsArrived counts those that are submitted in time.
func (a *audit) vmsArrived() (count int64) {
	for i := range a.vms {
		if !a.isTooLate(a.vms[i].Submit) {
			count++
		}
	}
	return count
}
