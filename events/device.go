package events

import "github.com/gridloom/gridloom/power"

// HostSwitched tells that a host has entered a mode.
type HostSwitched struct {
	Host int
	Time float64
	Mode power.Mode
}

// A PowerSpan is a time in which a host or store with power draws the same.
type PowerSpan struct {
	Endpoint      int
	Start, Finish float64
	Mode          power.Mode
	Busy          bool
	Draw          power.Draw
}

// A PStateSpan is a time in which cores keep one P-state.
type PStateSpan struct {
	Host, PState         int
	Core                 int     // on the host, or negative for all
	Start, Ready, Finish float64 // they work from Ready on
}

// An Outage is a time for which a host has failed.
type Outage struct {
	Host          int
	Start, Finish float64
}

// A LinkOutage is a time for which a link has failed.
type LinkOutage struct {
	Link          int // as the hops of a route have it
	Start, Finish float64
}

// Usage is what a host or store has used in a run.
type Usage struct {
	BusyTime float64 // core-seconds, or for a store the time with a transfer under way
	OnTime   float64
	Energy   power.Energy
	// Money and Carbon are joules times the figures of its tariff.
	Money, Carbon float64
	Until         float64 // when its energy was read
}

// HostUsage sums up a host.
type HostUsage struct {
	Host int
	Usage
	Used      bool    // a task or a VM has run on it
	UnmetTime float64 // for which its VMs got less than they wanted
}

// StoreUsage sums up a store.
type StoreUsage struct {
	Store int
	Usage
	PeakBytes float64
}

// VMPlaced tells that a VM that waited has been given a host.
type VMPlaced struct {
	VM, Host int
	Time     float64
	Again    bool // it has run before
}

// VMRejected tells that a VM will have no host.
type VMRejected struct {
	VM     int
	Reason string // such as "fitting no host"
}

// VMUnfinished tells that a VM was waiting for a host, or booting, when the run was stopped.
type VMUnfinished struct{ VM int }

// A VMStay is the time that a VM has run on one host.
type VMStay struct {
	VM, Host      int
	Start, Finish float64
	Status        string // as in the vms table
	// The flop that it has wanted, got, and lost to migrating.
	Demanded, Served, Lost float64
}

// A Lease is the renting of a host.
type Lease struct {
	Host  int
	Start float64
}

// LeaseEnded tells what a lease has cost.
type LeaseEnded struct {
	Lease
	Finish float64
	Status string // as in the vms table
	Cost   float64
}
