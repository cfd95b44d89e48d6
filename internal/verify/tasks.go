package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// The statuses of the tasks table.
const (
	done      = "done"
	killed    = "killed"
	rejected  = "rejected"
	failed    = "failed"
	preempted = traces.StatusPreempted
)

type job struct {
	entities.Job
	tasks       []task
	submit      float64               // when it arrived, or the divisible task that it replaces
	heldUntil   float64               // the files that it reads are written, or never will be
	replaced    *entities.Job         // that of the divisible task, if this is its split
	distinct    int                   // how many of its tasks are, once asked
	reservation *entities.Reservation // that its tasks name
}

// arrival returns when its broker first sees the job, which is +Inf if it never does.
func (j *job) arrival() float64 { return max(j.submit, j.heldUntil) }

// A task is a task of the workload, and what the rows say became of it.
type task struct {
	*entities.Task
	job   *job
	index int

	rows      int
	attempts  []*attempt
	settled   *attempt     // the first that is done, or else the last
	unstarted *traces.Task // the row, if any, by which it ended without a start
	endedBy   *float64     // once asked
	ready     float64      // submitted, and its parents done
}

type taskName struct{ job, task string }

func (t *task) String() string {
	if t.job.Name() == t.Name {
		return fmt.Sprintf("task %q", t.Name)
	}
	return fmt.Sprintf("task %q of job %q", t.Name, t.job.Name())
}

func (t *task) isDone() bool { return t.settled != nil && t.settled.row.Status == done }

// allCores returns the cores that the task takes on all its hosts.
func (t *task) allCores() int64 { return int64(t.Cores) * int64(t.Nodes) }

// An attempt is a row of a task that ran, with sound times and known hosts.
type attempt struct {
	task          *task
	row           *traces.Task
	index         int // among those of its task
	start, finish float64
	shares        []share  // the lead first
	resumes       progress // what the earlier attempts had left it
	movedFrom     *attempt // if it has progress that only a move from there can have kept
}

type share struct {
	host  *host
	cores int
	held  []coreRange // only on a host with several P-states
}

func (at *attempt) cause() string { return orEmpty(at.row.Cause) }

// isCutShort reports whether something other than its own work or walltime ended the attempt.
func (at *attempt) isCutShort() bool {
	return at.row.Status == failed || at.row.Status == preempted || at.row.Status == unfinished
}

func (at *attempt) lead() *host { return at.shares[0].host }

func (at *attempt) String() string {
	if at.task.rows > 1 {
		return fmt.Sprintf("attempt %d of %v", at.row.Attempt, at.task)
	}
	return at.task.String()
}

func (a *audit) readWorkload() error {
	for j, err := range a.setup.Workload.Jobs {
		if err != nil {
			return err
		} else if a.anyLater = a.isTooLate(j.Submit()); a.anyLater {
			break
		}
		a.jobsGiven++
		a.jobs = append(a.jobs, &job{Job: j, submit: j.Submit()})
		a.taskCount += len(j.Tasks())
	}
	return nil
}

func (a *audit) readTasks(rows []traces.Task) {
	a.taskNamed = make(map[taskName]*task, a.taskCount)
	for _, j := range a.jobs {
		j.tasks = make([]task, len(j.Tasks()))
		for i := range j.tasks {
			j.tasks[i] = task{Task: &j.Tasks()[i], job: j, index: i}
			a.taskNamed[taskName{j.Name(), j.tasks[i].Name}] = &j.tasks[i]
		}
	}
	for i := range rows {
		row := &rows[i]
		if t := a.taskNamed[taskName{row.Job, row.Task}]; t != nil {
			a.readTask(t, row)
		} else {
			a.report(Accounting, "task %q of job %q has a row, but is not in the workload", row.Task, row.Job)
		}
	}
}

func (a *audit) readTask(t *task, row *traces.Task) {
	if t.rows++; int(row.Attempt) != t.rows {
		a.report(Accounting, "row %d of %v is numbered attempt %d", t.rows, t, row.Attempt)
	}
	if row.Submit != t.Submit {
		a.report(Accounting, "%v has submit %v, but the workload says %v", t, row.Submit, t.Submit)
	}
	if t.allCores() <= math.MaxInt32 && int64(row.Cores) != t.allCores() {
		a.report(Accounting, "%v has %d cores, but the workload says %d", t, row.Cores, t.allCores())
	}
	if terms := t.TermsOrNone(); orEmpty(row.User) != terms.User || differsOrNull(row.Walltime, onlyIf(terms.Walltime > 0, terms.Walltime), 0) {
		a.report(Accounting, "%v has user %q and walltime %s, but the workload says %q and %v", t, orEmpty(row.User), figure(row.Walltime), terms.User, terms.Walltime)
	}
	if overuse := t.TermsOrNone().Overuse; row.Overuse != overuse {
		a.report(Accounting, "%v has overuse %t, but the workload says %t", t, row.Overuse, overuse)
	}
	if t.unstarted != nil {
		a.report(Accounting, "%v has a row after the one by which it is %s", t, t.unstarted.Status)
	}
	cause := orEmpty(row.Cause)
	if causes := causesOf(row.Status); causes == nil {
		a.report(Accounting, "%v has the unknown status %q", t, row.Status)
		return
	} else if !slices.Contains(causes, cause) {
		a.report(Status, "%v is %s, which cannot have the cause %q", t, row.Status, cause)
	}
	if row.Status == done || row.Status == killed || row.Status == preempted || cause == traces.CauseFailure || cause == traces.CauseReservation || cause == traces.CauseVM ||
		row.Status == unfinished && row.Start != nil {
		a.readAttempt(t, row)
		return
	}
	t.unstarted = row
	if row.Host != nil || row.CoreIDs != nil || len(row.Hosts)+len(row.HostCores) > 0 || row.Ready != nil && row.Status != unfinished || row.Start != nil || row.Finish != nil {
		a.report(Accounting, "%v is %s, so it never started, but it has a host or a time", t, row.Status)
	}
}

func causesOf(status string) []string {
	switch status {
	case done:
		return []string{""}
	case killed:
		return []string{traces.CauseWalltime}
	case preempted:
		return []string{traces.CauseBroker}
	case unfinished:
		return []string{traces.CauseUntil}
	case rejected:
		return []string{traces.CauseNoFit, traces.CauseBroker}
	case failed:
		return []string{traces.CauseParent, traces.CauseFailure, traces.CauseReservation, traces.CauseVM, traces.CauseFile}
	default:
		return nil
	}
}

func (a *audit) readAttempt(t *task, row *traces.Task) {
	if row.Start == nil || row.Finish == nil || !isSpan(*row.Start, *row.Finish) {
		a.report(Accounting, "%v is %s, but runs from %s to %s", t, row.Status, figure(row.Start), figure(row.Finish))
		return
	}
	at := &attempt{task: t, row: row, index: len(t.attempts), start: *row.Start, finish: *row.Finish}
	if !a.readShares(at) {
		return
	}
	a.checkPlacement(at)
	if n := len(t.attempts); n > 0 && at.finish < t.attempts[n-1].finish {
		a.report(Accounting, "%v ends at %v, before the attempt before it, at %v", at, at.finish, t.attempts[n-1].finish)
	}
	if row.Status == preempted {
		a.preemptions++
	}
	if !t.isDone() {
		t.settled = at
	}
	t.attempts, a.attempts = append(t.attempts, at), append(a.attempts, at)
}

// allTasks yields the workload's tasks in order.
func (a *audit) allTasks(yield func(*task) bool) {
	for _, j := range a.jobs {
		for i := range j.tasks {
			if !yield(&j.tasks[i]) {
				return
			}
		}
	}
}
