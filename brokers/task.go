package brokers

import (
	"iter"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// A Task is a task as a broker sees it. It can be kept, compared and used as a map key, and always shows the present.
//
// It is valid up to and including the call of Decide after its job has ended. From then on it needs no place, is equal to no
// other task, and any other use of it ends the run with an error.
type Task struct{ ref state.Ref }

func taskOf(t *state.Task) Task { return Task{t.Ref()} }

func (t Task) live() *state.Task  { return t.ref.Task() }
func (t Task) run() *state.Run    { return t.ref.Task().Run() }
func (t Task) id() decisions.Task { return t.ref.Task().ID() }

// Valid reports whether the task may still be used.
func (t Task) Valid() bool { return t.ref.Valid() }

// Name returns the task's name, which is unique in its job.
func (t Task) Name() string { return t.live().Spec().Name }

// Job returns the name of the task's job.
func (t Task) Job() string { return t.live().Job().Spec().Name() }

// OfJob returns the job itself.
func (t Task) OfJob() Job { return Job{taskOf(t.live().Job().Task(0))} }

// State returns how far the task has come.
func (t Task) State() entities.State { return t.live().State() }

// Submit returns the time before which the task cannot start.
func (t Task) Submit() float64 { return t.live().Spec().Submit }

// Cores returns how many cores the task takes on each host, or in all if it is
// spread.
func (t Task) Cores() int { return t.live().Spec().Cores }

// Nodes returns how many hosts the task takes, unless it is spread.
func (t Task) Nodes() int { return t.live().Spec().Nodes }

// Spread reports whether the task takes its cores from any hosts of one site.
func (t Task) Spread() bool { return t.live().Terms().Spread }

// MultiHost reports whether the task may take several hosts: it asks for several nodes, or is spread.
func (t Task) MultiHost() bool { return t.Nodes() > 1 || t.Spread() }

// Memory returns the bytes that the task takes on each of its hosts.
func (t Task) Memory() float64 { return t.live().Terms().Memory }

// Resources returns the countable resources that the task takes on each of its hosts. The slice must not be changed.
func (t Task) Resources() entities.Resources { return t.live().Terms().Resources }

// Priority returns how urgent the task is: higher goes first, and the default is 0.
func (t Task) Priority() float64 { return t.live().Terms().Priority }

// Amounts returns the cores and memory that the task takes on a host where it has the given number of cores.
func (t Task) Amounts(cores int) Amounts { return t.live().Needs(cores) }

// Walltime returns the time that the task has asked for, less what it ran before a preemption that kept its progress; +Inf if none.
// It is killed then, unless it may overuse.
func (t Task) Walltime() float64 { return orUnlimited(t.live().Walltime()) }

// Deadline returns the time by which the task should be done; +Inf if none.
func (t Task) Deadline() float64 { return orUnlimited(t.live().Terms().Deadline) }

// User returns who submitted the task; it may be empty.
func (t Task) User() string { return t.live().Terms().User }

// Needs returns the tags that the task's hosts must have. The slice must not be changed.
func (t Task) Needs() []string { return t.live().Terms().Needs }

// Budget returns the task's part of what its job should cost at most; +Inf if it has none.
func (t Task) Budget() float64 { return orUnlimited(t.live().Terms().Budget) }

// NamedHosts yields the hosts that must be among the task's. The first must be its lead.
func (t Task) NamedHosts() iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for _, i := range t.live().Named() {
			if !yield(hostOf(t.run(), i)) {
				return
			}
		}
	}
}

// Distinct reports whether the task needs a host that no other such task of its job has.
// Eligibility counts those that are placed, and a [Schedule] those that it has booked.
func (t Task) Distinct() bool { return t.live().Distinct() }

// Siblings yields all the tasks of the task's job, itself included.
func (t Task) Siblings() iter.Seq[Task] { return t.OfJob().Tasks() }

// Finish returns when the task ended, or once it is placed, when it is expected to: by its
// plan, or by its estimate from when it was placed or started.
func (t Task) Finish() float64 { return t.live().Finish() }

// NeedsPlace reports whether the task waits for a broker: it has no place, and has not ended.
func (t Task) NeedsPlace() bool { return t.Valid() && t.live().NeedsPlace() }

// StagingCost returns what it costs to stage the task's files in to a host, and out from it.
func (t Task) StagingCost(host Host) float64 { return t.run().StagingCost(t.live(), host.Index()) }

// StagingTimes estimates how long that takes.
func (t Task) StagingTimes(host Host) (in, out float64) {
	return t.run().StagingTimes(t.live(), host.Index())
}

// StagesOut reports whether the task sends files home when it is done.
func (t Task) StagesOut() bool {
	_, homes := t.live().Homes()
	return len(homes) > 0
}

// RestrictsHosts reports whether anything but its cores, its site and failures keeps some hosts from
// being among the task's: times, tags, memory, rights, routes or named hosts.
func (t Task) RestrictsHosts() bool { return t.run().Picky(t.live()) }

// Criteria are what tells hosts apart for a task, beside the amounts that it needs, failures and background load. Tasks with
// equal ones can run on the same hosts, and their estimates rank those alike.
type Criteria struct{ criteria state.Criteria }

// Criteria reports false if the task names hosts, has times or lacks routes for some, is distinct, or would outlast its walltime on some.
func (t Task) Criteria() (Criteria, bool) {
	criteria, known := t.run().CriteriaOf(t.live())
	return Criteria{criteria}, known
}

// Reaches reports whether the host has routes for the files that the task stages, and to a store if its
// data go through one. Only the lead needs them.
func (t Task) Reaches(host Host) bool { return t.live().Reaches(host.Index()) }

func orUnlimited(limit float64) float64 {
	if limit == 0 {
		return math.Inf(1)
	}
	return limit
}

// CanRun reports whether the host is eligible: whether it can be the task's only
// host, or the lead of its several.
func (t Task) CanRun(host Host) bool { return t.run().Eligible(t.live(), host.Index()) }

// Estimate returns the task's expected run time on the host, or +Inf if the host
// cannot be one of its hosts, or is down or [Task.TooSlow] and not needed.
// A job of one task that has a walltime shows that.
func (t Task) Estimate(host Host) float64 {
	if !t.run().Joins(t.live(), host.Index()) {
		return math.Inf(1)
	}
	return t.run().Estimate(t.live(), host.Index())
}

// EstimateIfUp is [Task.Estimate] as if no host were down, or too slow.
func (t Task) EstimateIfUp(host Host) float64 {
	if t.run().OfferEver(t.live(), host.Index()) == 0 {
		return math.Inf(1)
	}
	return t.run().Estimate(t.live(), host.Index())
}

// RunsOnHostsUp reports whether the task can do without the hosts that are down.
func (t Task) RunsOnHostsUp() bool { return t.Distinct() || t.run().FitsUp(t.live()) }

// Start returns when the task last started; −Inf if it never has.
func (t Task) Start() float64 { return t.live().Start() }

// Host returns the task's only or lead host, if it has been placed.
func (t Task) Host() (host Host, placed bool) {
	if !t.live().Placed() {
		return Host{}, false
	}
	return hostOf(t.run(), t.live().Host()), true
}

// Parents yields the tasks that this one waits for, each once.
func (t Task) Parents() iter.Seq[Task] {
	return t.relatives(t.live().Inputs(), func(d entities.Dependency) int { return d.Parent })
}

// Children yields the tasks that wait for this one, each once.
func (t Task) Children() iter.Seq[Task] {
	return t.relatives(t.live().Outputs(), func(d entities.Dependency) int { return d.Child })
}

func (t Task) relatives(dependencies []entities.Dependency, end func(entities.Dependency) int) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		seen := map[int]bool{}
		for _, d := range dependencies {
			if i := end(d); !seen[i] {
				seen[i] = true
				if !yield(taskOf(t.live().Job().Task(i))) {
					return
				}
			}
		}
	}
}

// Inputs yields the data that the task reads.
func (t Task) Inputs() iter.Seq[Datum] {
	return func(yield func(Datum) bool) {
		for _, d := range t.live().Inputs() {
			if d.Datum != entities.NoDatum && !yield(Datum{taskOf(t.live().Job().Task(d.Parent)), d.Datum}) {
				return
			}
		}
	}
}

// Outputs yields the data that the task writes, each once.
func (t Task) Outputs() iter.Seq[Datum] {
	return func(yield func(Datum) bool) {
		seen := map[int]bool{entities.NoDatum: true}
		for _, d := range t.live().Outputs() {
			if !seen[d.Datum] {
				seen[d.Datum] = true
				if !yield(Datum{t, d.Datum}) {
					return
				}
			}
		}
	}
}
