// Package state is what brokers see of a run: the tasks in flight, what is placed on each host, and estimates.
//
// Its fields are private, and there are two ways in. A broker's decision goes through [Queue.Apply], which checks it.
// Facts go through the [Writers], which [New] gives to the engine alone; each kind of fact has one.
package state

import (
	"context"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// Config is what a run's state begins with, and the parts that it asks for facts that it does not keep.
type Config struct {
	Clock      *sim.Kernel
	Platform   *entities.Platform
	Network    network.Model
	VMs        []entities.VM // for which the platform was made
	Files      SharedFiles
	Recovery   entities.Recovery
	Preemption entities.Preemption
	Dispatch   entities.Dispatch
	Context    context.Context

	// StopIfCancelled unwinds a broker that is deciding, once the Context is done.
	StopIfCancelled func()

	// DispatcherFree estimates when the dispatcher will have served the tasks that wait for it.
	DispatcherFree func() float64
	// Replicas returns who knows where data are.
	Replicas func() Replicas
	// Catalog returns who knows where the shared files are.
	Catalog func() Catalog
	// Progress returns the shares of its task's work that a placement that runs has done, and has saved by checkpoints; and its start.
	Progress func(*Placement) (done, checkpointed, start float64)
	// Rehearse runs another workload on an idle copy of the platform, without noise,
	// and returns when it ended. Decide takes the place of a broker.
	Rehearse func(workload *entities.Workload, decide func(*Queue)) (float64, error)
}

// Replicas tells which data are on a host, or under way to it. The arrival of what is there is now.
type Replicas interface {
	// Has reports whether an output of a task is on a host.
	Has(producer *Task, datum, host int) bool
	// DatumArrival estimates when an output of a task will be on a host, if it is there or under way.
	DatumArrival(producer *Task, datum, host int) (at float64, sent bool)
	// FileArrival does the same for the i-th file that a task stages in.
	FileArrival(t *Task, i, host int) (at float64, sent bool)
}

// A Run is the state of one run.
type Run struct {
	config   Config
	clock    *sim.Kernel
	platform *entities.Platform

	hosts   []Host
	workers []int // the hosts that run tasks, if some carry VMs
	stores  []Store
	cloud   cloud
	paths   paths
	gaps    gaps
	jobs    jobs
	queues  []*Queue
	active  []*Queue // those that are not dormant, the top one first

	effects   Effects
	late      LateEffects
	turn      int
	watcher   func(decisions.Decision) // or nil
	warnings  []string
	takenBack takenBack
	shares    []entities.Share // scratch, for the decision that is being checked

	claims            map[*Placement][]claim // share by share, of those that hold resources
	loads             loadLog
	index             hostIndex
	upCores           []int // by site
	speeds            speeds
	bookedUntil       map[network.Resource]float64 // by moves that go alone
	submitted         map[string]bool              // the names of the broker's jobs
	allNames          *string                      // the first of a list that is known to name all hosts
	mostMemoryPerCore float64                      // of any task so far
	tightestHost      int                          // that with the least memory for each core, or -1
	down, outages     int                          // hosts that are down; how often that has changed

	noting          bool // the brokers' notes are kept
	guarded         bool // some host is closed to some users, or to all tasks
	anyReserved     bool
	anyRented       bool
	hostsChanged    bool // since the last turn
	placedWhileDown bool // some host may be down and have tasks
}

// Writers change a run's facts.
type Writers struct {
	Tasks TaskWriter
	Hosts HostWriter
	Data  DataWriter
}

// New returns the state of an idle platform.
func New(c Config) (*Run, Writers) {
	p := c.Platform
	r := &Run{
		config: c, clock: c.Clock, platform: p, hosts: make([]Host, len(p.Hosts())), stores: make([]Store, len(p.Stores())),
		paths: paths{platform: p, uniform: p.Topology().Uniform()}, upCores: make([]int, len(p.Sites())), speeds: speedsOf(p.Hosts()), tightestHost: -1,
	}
	r.newQueue(nil)
	least := math.Inf(1)
	for i := range r.hosts {
		h := r.addHost(i)
		if h.Memory > 0 && h.Memory/float64(h.Cores) < least {
			r.tightestHost, least = i, h.Memory/float64(h.Cores)
		}
	}
	for i := 0; i < len(r.hosts) && r.cloud.carriers != nil; i++ {
		if !r.hosts[i].CarriesVMs {
			r.workers = append(r.workers, i)
		}
	}
	r.addVMs(c.VMs)
	r.surveyStores()
	return r, Writers{TaskWriter{r}, HostWriter{r}, DataWriter{r}}
}

func (r *Run) addHost(index int) *Host {
	h := &r.hosts[index]
	h.description, h.index = &r.platform.Hosts()[index], index
	h.speed, h.loaded = h.Speed, h.BackgroundLoad != nil
	h.mode, h.wanted = h.FirstMode(), h.FirstMode()
	if h.Scaling.Governor != power.Sampling {
		h.resting = h.FirstPState()
	}
	if len(h.Resources) > 0 {
		h.counted = &counted{units: resource.NewUnits(h.Resources), booked: map[*Booking]*claim{}}
	}
	r.guarded, r.anyRented = r.guarded || h.Users != nil || h.CarriesVMs, r.anyRented || h.Rental != nil
	switch {
	case h.CarriesVMs:
		r.cloud.carriers = append(r.cloud.carriers, index)
	case h.VM != nil:
		h.withheld, r.down, r.outages = true, r.down+1, 1
	default:
		r.upCores[r.platform.SiteOf(index)] += h.Cores
	}
	return h
}

// Now returns the simulated time.
func (r *Run) Now() float64 { return r.clock.Now() }

// Turn returns how many turns are over.
func (r *Run) Turn() int { return r.turn }

// Context is done when the run is cancelled.
func (r *Run) Context() context.Context { return r.config.Context }

// StopIfCancelled does not return to a broker of a cancelled run.
func (r *Run) StopIfCancelled() { r.config.StopIfCancelled() }

// Platform returns the run's platform.
func (r *Run) Platform() *entities.Platform { return r.platform }

// Network returns the run's model of it.
func (r *Run) Network() network.Model { return r.config.Network }

// Preemption returns what becomes of a task that a broker stops.
func (r *Run) Preemption() entities.Preemption { return r.config.Preemption }

// NumHosts returns the number of hosts.
func (r *Run) NumHosts() int { return len(r.hosts) }

// Host returns the i-th host.
func (r *Run) Host(i int) *Host { return &r.hosts[i] }

// Workers returns the hosts that run tasks, if some carry VMs.
func (r *Run) Workers() []int { return r.workers }

// SiteHosts returns the hosts at the site of one.
func (r *Run) SiteHosts(host int) []int { return r.platform.Sites()[r.platform.SiteOf(host)].Hosts }

// AnyReserved reports whether some host has reservations.
func (r *Run) AnyReserved() bool { return r.anyReserved }

// AnyRented reports whether some host is for rent.
func (r *Run) AnyRented() bool { return r.anyRented }

// HostsChanged reports whether, since the last turn, a host has gone down, come up or been given notice, or a reservation has begun or ended.
func (r *Run) HostsChanged() bool { return r.hostsChanged }

// Warnings returns those of the broker.
func (r *Run) Warnings() []string { return r.warnings }

// HasDatum reports whether an output of a task is on a host.
func (r *Run) HasDatum(producer *Task, datum, host int) bool {
	return r.config.Replicas().Has(producer, datum, host)
}

// Rehearse is that of the [Config].
func (r *Run) Rehearse(workload *entities.Workload, decide func(*Queue)) (float64, error) {
	return r.config.Rehearse(workload, decide)
}
