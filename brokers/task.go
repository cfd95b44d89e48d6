package brokers

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
)

// A Task is a task as a broker sees it. It can be kept, compared and used as a
// map key, and always shows the present.
type Task struct {
	t     *board.Task
	board *board.Board
}

// Name returns the task's name, which is unique in its job.
func (t Task) Name() string { return t.t.Spec.Name }

// Job returns the name of the task's job.
func (t Task) Job() string { return t.t.Job.Spec.Name() }

// State returns how far the task has come.
func (t Task) State() entities.State { return t.t.State }

// Submit returns the time before which the task cannot start.
func (t Task) Submit() float64 { return t.t.Spec.Submit }

// Cores returns how many cores the task takes on each host, or in all if it is
// spread.
func (t Task) Cores() int { return t.t.Spec.Cores }

// Nodes returns how many hosts the task takes, unless it is spread.
func (t Task) Nodes() int { return t.t.Spec.Nodes }

// Spread reports whether the task takes its cores from any hosts of one site.
func (t Task) Spread() bool { return t.t.Spec.TermsOrNone().Spread }

// Memory returns the bytes that the task takes on each of its hosts.
func (t Task) Memory() float64 { return t.t.Spec.TermsOrNone().Memory }

// Walltime returns how long the task may run; +Inf if it has no limit.
func (t Task) Walltime() float64 { return orUnlimited(t.t.Spec.TermsOrNone().Walltime) }

// Deadline returns the time by which the task should be done; +Inf if none.
func (t Task) Deadline() float64 { return orUnlimited(t.t.Spec.TermsOrNone().Deadline) }

// User returns who submitted the task; it may be empty.
func (t Task) User() string { return t.t.Spec.TermsOrNone().User }

// Needs returns the tags that the task's hosts must have. The slice must not be changed.
func (t Task) Needs() []string { return t.t.Spec.TermsOrNone().Needs }

// Budget returns the task's part of what its job should cost at most; +Inf if it has none.
func (t Task) Budget() float64 { return orUnlimited(t.t.Spec.TermsOrNone().Budget) }

// NamedHosts yields the hosts that must be among the task's. The first must be its lead.
func (t Task) NamedHosts() iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for _, i := range t.t.Named() {
			if !yield(Host{&t.board.Hosts[i], t.board}) {
				return
			}
		}
	}
}

// Distinct reports whether the task needs a host that no other such task of its job has.
// Eligibility counts those that are placed, and a [Schedule] those that it has booked.
func (t Task) Distinct() bool { return t.t.Distinct() }

// Siblings yields all the tasks of the task's job, itself included.
func (t Task) Siblings() iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for i := range t.t.Job.Tasks {
			if !yield(Task{&t.t.Job.Tasks[i], t.board}) {
				return
			}
		}
	}
}

// Finish returns when the task ended, or once it is placed, when it is expected to: by its
// plan, or by its estimate from when it was placed or started.
func (t Task) Finish() float64 { return t.t.Finish }

// NeedsPlace reports whether the task waits for a broker: it has no place, and has not ended.
func (t Task) NeedsPlace() bool { return t.t.NeedsPlace() }

// StagingCost returns what it costs to stage the task's files in to a host, and out from it.
func (t Task) StagingCost(host Host) float64 { return t.board.StagingCost(t.t, host.Index()) }

// StagingTimes estimates how long that takes.
func (t Task) StagingTimes(host Host) (in, out float64) {
	return t.board.StagingTimes(t.t, host.Index())
}

// StagesOut reports whether the task sends files home when it is done.
func (t Task) StagesOut() bool {
	_, homes := t.t.Homes()
	return len(homes) > 0
}

// RestrictsHosts reports whether anything but its cores, its site and failures keeps some hosts from
// being among the task's: times, tags, memory, rights or named hosts.
func (t Task) RestrictsHosts() bool { return t.board.Picky(t.t) }

func orUnlimited(limit float64) float64 {
	if limit == 0 {
		return math.Inf(1)
	}
	return limit
}

// CanRun reports whether the host is eligible: whether it can be the task's only
// host, or the lead of its several.
func (t Task) CanRun(host Host) bool { return t.board.Eligible(t.t, host.Index()) }

// Estimate returns the task's expected run time on the host, or +Inf if the host
// cannot be one of its hosts, or is down or [Task.TooSlow] and not needed.
// A job of one task that has a walltime shows that.
func (t Task) Estimate(host Host) float64 {
	if !t.board.Joins(t.t, host.Index()) {
		return math.Inf(1)
	}
	return t.board.Estimate(t.t, host.Index())
}

// EstimateIfUp is [Task.Estimate] as if no host were down, or too slow.
func (t Task) EstimateIfUp(host Host) float64 {
	if t.board.OfferEver(t.t, host.Index()) == 0 {
		return math.Inf(1)
	}
	return t.board.Estimate(t.t, host.Index())
}

// RunsOnHostsUp reports whether the task can do without the hosts that are down.
func (t Task) RunsOnHostsUp() bool { return t.Distinct() || t.board.FitsUp(t.t) }

// Start returns when the task last started; −Inf if it never has.
func (t Task) Start() float64 { return t.t.Start }

// Host returns the task's only or lead host, if it has been placed.
func (t Task) Host() (host Host, placed bool) {
	if !t.t.Placed {
		return Host{}, false
	}
	return Host{&t.board.Hosts[t.t.Host], t.board}, true
}

// Parents yields the tasks that this one waits for, each once.
func (t Task) Parents() iter.Seq[Task] {
	return t.relatives(t.t.Job.Spec.Inputs(int(t.t.Index)), func(d entities.Dependency) int { return d.Parent })
}

// Children yields the tasks that wait for this one, each once.
func (t Task) Children() iter.Seq[Task] {
	return t.relatives(t.t.Job.Spec.Outputs(int(t.t.Index)), func(d entities.Dependency) int { return d.Child })
}

func (t Task) relatives(dependencies []entities.Dependency, end func(entities.Dependency) int) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		seen := map[int]bool{}
		for _, d := range dependencies {
			if i := end(d); !seen[i] {
				if seen[i] = true; !yield(Task{&t.t.Job.Tasks[i], t.board}) {
					return
				}
			}
		}
	}
}

// Inputs yields the data that the task reads.
func (t Task) Inputs() iter.Seq[Datum] {
	return func(yield func(Datum) bool) {
		for _, d := range t.t.Job.Spec.Inputs(int(t.t.Index)) {
			if d.Datum != entities.NoDatum && !yield(Datum{Task{&t.t.Job.Tasks[d.Parent], t.board}, d.Datum}) {
				return
			}
		}
	}
}

// Outputs yields the data that the task writes, each once.
func (t Task) Outputs() iter.Seq[Datum] {
	return func(yield func(Datum) bool) {
		seen := map[int]bool{entities.NoDatum: true}
		for _, d := range t.t.Job.Spec.Outputs(int(t.t.Index)) {
			if !seen[d.Datum] {
				if seen[d.Datum] = true; !yield(Datum{t, d.Datum}) {
					return
				}
			}
		}
	}
}

// A Datum is an output of one task. It can be compared and used as a map key.
type Datum struct {
	producer Task
	index    int
}

// Producer returns the task that writes the datum.
func (d Datum) Producer() Task { return d.producer }

// Readers yields the tasks that read the datum.
func (d Datum) Readers() iter.Seq[Task] {
	outputs := slices.DeleteFunc(slices.Clone(d.producer.t.Job.Spec.Outputs(int(d.producer.t.Index))), func(o entities.Dependency) bool { return o.Datum != d.index })
	return d.producer.relatives(outputs, func(o entities.Dependency) int { return o.Child })
}

// Bytes returns the datum's expected size.
func (d Datum) Bytes() float64 { return d.producer.t.Job.Spec.Data()[d.index].Bytes }
