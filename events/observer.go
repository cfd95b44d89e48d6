// Package events is what happens in a run, as an [Observer] is told it.
//
// The tables and figures of a result are made from these events alone, so an observer of your own can know
// all that they say. Unlike a broker it sees the truth, and it cannot change the run.
//
// Hosts, stores and VMs are numbered as in the run's platform and workload. An endpoint is a host, or
// a store counted on from the last host. The slices and pointers in an event are valid only during the call.
package events

import "github.com/gridloom/gridloom/decisions"

// An Observer has a function for each kind of event that it wants. The others are nil, and cost nothing.
//
// Events come in order of time, except for the spans of devices, VMs, leases and replicas, and lost files. Those come once
// it is known how much of them lies within the run.
type Observer struct {
	Decided func(decisions.Entry) // a broker's decision has been found legal

	JobArrived     func(JobArrived)
	JobSold        func(Sale)
	TaskPlaced     func(TaskPlaced)
	AttemptStarted func(Attempt)
	AttemptEnded   func(AttemptEnded)
	TaskEnded      func(TaskEnded)
	JobEnded       func(JobEnded)
	TransferEnded  func(Transfer)

	FileRead     func(FileRead)
	ReplicaEnded func(Replica)
	FileLost     func(FileLost)

	HostSwitched func(HostSwitched)
	PowerSpan    func(PowerSpan)
	PStateSpan   func(PStateSpan)
	Outage       func(Outage)
	LinkOutage   func(LinkOutage)

	VMPlaced     func(VMPlaced)
	VMRejected   func(VMRejected)
	VMUnfinished func(VMUnfinished)
	VMStay       func(VMStay)
	LeaseStarted func(Lease)
	LeaseEnded   func(LeaseEnded)

	// These come last, in this order.
	RunEnded    func(RunEnded)
	HostClosed  func(HostUsage)
	StoreClosed func(StoreUsage)
}

// Add has the observer pass each event to another, after its own function.
func (o *Observer) Add(other Observer) { o.add(&other, nil) }

// Recovering returns the observer with each of its panics handed to a function, which is called before the stack unwinds.
func (o Observer) Recovering(panicked func(cause any)) (safe Observer) {
	safe.add(&o, panicked)
	return safe
}

func (o *Observer) add(other *Observer, panicked func(any)) {
	chain(&o.Decided, other.Decided, panicked)
	chain(&o.JobArrived, other.JobArrived, panicked)
	chain(&o.JobSold, other.JobSold, panicked)
	chain(&o.TaskPlaced, other.TaskPlaced, panicked)
	chain(&o.AttemptStarted, other.AttemptStarted, panicked)
	chain(&o.AttemptEnded, other.AttemptEnded, panicked)
	chain(&o.TaskEnded, other.TaskEnded, panicked)
	chain(&o.JobEnded, other.JobEnded, panicked)
	chain(&o.TransferEnded, other.TransferEnded, panicked)
	chain(&o.FileRead, other.FileRead, panicked)
	chain(&o.ReplicaEnded, other.ReplicaEnded, panicked)
	chain(&o.FileLost, other.FileLost, panicked)
	chain(&o.HostSwitched, other.HostSwitched, panicked)
	chain(&o.PowerSpan, other.PowerSpan, panicked)
	chain(&o.PStateSpan, other.PStateSpan, panicked)
	chain(&o.Outage, other.Outage, panicked)
	chain(&o.LinkOutage, other.LinkOutage, panicked)
	chain(&o.VMPlaced, other.VMPlaced, panicked)
	chain(&o.VMRejected, other.VMRejected, panicked)
	chain(&o.VMUnfinished, other.VMUnfinished, panicked)
	chain(&o.VMStay, other.VMStay, panicked)
	chain(&o.LeaseStarted, other.LeaseStarted, panicked)
	chain(&o.LeaseEnded, other.LeaseEnded, panicked)
	chain(&o.RunEnded, other.RunEnded, panicked)
	chain(&o.HostClosed, other.HostClosed, panicked)
	chain(&o.StoreClosed, other.StoreClosed, panicked)
}

func chain[E any](own *func(E), next func(E), panicked func(any)) {
	if bare := next; bare != nil && panicked != nil {
		next = func(e E) {
			defer func() {
				if cause := recover(); cause != nil {
					panicked(cause)
				}
			}()
			bare(e)
		}
	}
	if first := *own; first == nil {
		*own = next
	} else if next != nil {
		*own = func(e E) {
			first(e)
			next(e)
		}
	}
}

// RunEnded gives the span of a run, from the first submit to the last finish.
type RunEnded struct {
	Start, Finish float64 // both 0 if nothing arrived
	Events        int64   // of the kernel

	// Stopped says that the run was cut off at its time limit. What was left has just been told, as unfinished.
	Stopped bool
	Stuck   error // why that would never have ended, if it is known
}
