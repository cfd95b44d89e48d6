package timeline

// A Kind is what a stretch of time was spent on.
type Kind uint8

// The kinds. The last three occur only in a critical path.
const (
	Task   Kind = iota
	Copy        // of a task that was done before, or elsewhere no later; the rows do not tell a remake from that
	Failed      // an attempt that was cut short by a mishap, or killed at its walltime
	Preempted
	Transfer
	Outage
	Stay    // of a VM on a host, or a lease
	Wait    // for nothing that the tables show: the broker, a boot, a reservation
	Repair  // a wait that ended with an outage of the task's host
	Arrival // the time before the first of the chain was submitted
)

func (k Kind) String() string {
	return [...]string{"task", "copy or remake", "failed attempt", "preempted attempt", "transfer", "outage", "VM", "wait", "wait for a repair", "not yet submitted"}[k]
}

// leavesWork reports whether an attempt of this kind ends with its task not done.
func (k Kind) leavesWork() bool { return k == Failed || k == Preempted }

// An activity is a row of tasks, transfers, outages or vms.
type activity struct {
	start, finish float64
	submit, ready float64
	job, name     string
	user          string // of an attempt
	note          string // why an attempt failed, or how a stay ended
	holds         []hold // of the lead host first
	move          *move  // of a transfer
	attempt       int32
	kind          Kind
	critical      bool
}

// A hold is some cores of a host. It has a first only if the host is space-shared.
type hold struct{ host, first, cores int32 }

const shared = -1

type move struct {
	*route
	producer string
	bytes    float64
	isShared bool // it brings a shared file from a copy, and its job is only the first that asked
}

// A route is shared by the transfers that take it.
type route struct {
	ends
	links  []string
	tracks []int // the numbers of its links in the Gantt chart, once that has them
}

type ends struct {
	src, dst  string
	migration bool
}

func (a *activity) isWithin(begin, end float64) bool { return a.finish >= begin && a.start <= end }

type taskKey struct{ job, name string }

func (a *activity) key() taskKey { return taskKey{a.job, a.name} }
