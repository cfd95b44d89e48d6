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

// An Activity is a row of tasks, transfers, outages or vms.
type Activity struct {
	Start, Finish float64
	Ready         float64 // of an attempt; no earlier than its submit

	submit    float64
	blocks    []block // of the lead host first
	move      *move   // of a transfer
	job, name Name
	user      Name // of an attempt
	note      Name // why an attempt failed, or how a stay ended
	attempt   int32
	kind      Kind
	critical  bool
}

type move struct {
	*route
	bytes    float64
	producer Name
	isShared bool // it brings a shared file from a copy, and its job is only the first that asked
}

// A route is shared by the transfers that take it.
type route struct {
	ends
	links []string
}

type ends struct {
	src, dst  Name
	migration bool
}

func (a *Activity) isWithin(begin, end float64) bool { return a.Finish >= begin && a.Start <= end }

// IsLease reports whether a stay is that of a rented host.
func (a *Activity) IsLease() bool { return a.name == HostName(a.Lead()) }

// A TaskKey tells a task from all others of its log.
type TaskKey struct{ Job, Task Name }

func (a *Activity) key() TaskKey { return TaskKey{a.job, a.name} }
