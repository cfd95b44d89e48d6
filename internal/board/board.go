// Package board is what the engine and a broker both see of a run: the tasks in
// flight, what is placed on each host, estimates, and the decisions of the
// broker's present turn. The engine writes facts here and takes decisions away;
// package brokers shows the facts and checks the decisions.
package board

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
)

// A Board is one run's public state.
type Board struct {
	Now      float64
	Platform *entities.Platform
	Hosts    []Host
	Paths    Paths
	Loads    LoadLog
	Network  network.Model

	// Rehearse runs another workload on an idle copy of the platform, without noise,
	// and returns when it ended. Decide takes the place of a broker.
	Rehearse func(workload *entities.Workload, decide func(*Board) error) (float64, error)

	// OnPlace, if set, is told of the lead of each placement, so that memory can be fetched.
	OnPlace func(host int)

	Stores       []Store
	UpCores      []int // by site
	HostsChanged bool  // since the last turn, one has failed or been repaired, or a reservation has begun or ended
	AnyReserved  bool  // some host has windows
	AnyRented    bool

	// Unheeded is set if the broker heeds only arrivals, so that no desk lists the tasks that end.
	Unheeded bool

	Cloud   Cloud
	Workers []int // the hosts that run tasks, if some carry VMs

	Desks     []*Desk
	Decisions Decisions
	Warnings  []string         // of the broker
	Shares    []entities.Share // scratch, for the decision that is being checked

	speeds            speeds
	mostMemoryPerCore float64                      // of any task so far
	guarded           bool                         // some host is closed to some users, or to all tasks
	down, outages     int                          // hosts that have failed; how often that has changed
	submitted         map[string]bool              // the names of the broker's jobs
	placedWhileDown   bool                         // some host may be down and have tasks
	allNames          *string                      // the first of a list that is known to name all hosts
	tightestHost      int                          // that with the least memory for each core, or -1
	bookedUntil       map[network.Resource]float64 // by moves that go alone
}

// Decisions are what a broker asked for in one turn, all of it legal.
type Decisions struct {
	Assigned  []*Placement
	Plans     [][]Step
	Wakes     []float64
	Switched  []int // hosts that are Wanted in another mode
	Scaled    []int // hosts with another Resting state
	Declined  []*Task
	VMs       []*VM // placed, migrated or suspended
	Recalled  []Recall
	Submitted []Submission
	Fault     error // the first illegal decision; the run ends with it
}

// A Recall takes the tasks without a place from one desk back to another.
type Recall struct{ From, To *Desk }

// Acted reports whether anything was placed, declined or submitted.
func (d *Decisions) Acted() bool {
	return len(d.Assigned)+len(d.Plans)+len(d.Declined)+len(d.Submitted)+len(d.VMs) > 0
}

// A Step is one entry of a plan. With neither Run nor Move it is a barrier.
type Step struct {
	Run   *Placement
	Move  *Move
	After []int
}

// A Move takes a task's output from one endpoint to another.
type Move struct {
	Producer          *Task
	Datum             int
	From, To          int
	InTurn, Alone     bool
	Segment, Segments int
}

// New returns the board of an idle platform.
func New(platform *entities.Platform) *Board {
	b := &Board{Platform: platform, Hosts: make([]Host, len(platform.Hosts())), Paths: Paths{platform: platform, uniform: platform.Topology().Uniform()}}
	b.tightestHost, b.Stores = -1, make([]Store, len(platform.Stores()))
	b.UpCores = make([]int, len(platform.Sites()))
	b.speeds = speedsOf(platform.Hosts())
	b.NewDesk(nil)
	least := math.Inf(1)
	for i := range b.Hosts {
		h := &platform.Hosts()[i]
		if b.Hosts[i] = (Host{Host: h, Index: i}); h.Memory > 0 && h.Memory/float64(h.Cores) < least {
			b.tightestHost, least = i, h.Memory/float64(h.Cores)
		}
		b.admitHost(i)
		b.AnyRented = b.AnyRented || h.Rental != nil
		if b.guarded = b.guarded || h.Users != nil; h.Scaling.Governor != power.Sampling {
			b.Hosts[i].Resting = h.FirstPState()
		}
	}
	if b.Cloud.Carriers != nil {
		b.Paths.node = b.Node
		for i := range b.Hosts {
			if !b.Hosts[i].CarriesVMs {
				b.Workers = append(b.Workers, i)
			}
		}
	}
	return b
}

func (b *Board) admitHost(index int) {
	h := &b.Hosts[index]
	if h.Mode, h.Wanted = h.FirstMode(), h.FirstMode(); h.CarriesVMs {
		b.guarded, b.Cloud.Carriers = true, append(b.Cloud.Carriers, index)
	} else if h.withheld = h.VM != nil; h.withheld {
		b.down, b.outages = b.down+1, 1
	} else {
		b.UpCores[b.Platform.SiteOf(index)] += h.Cores
	}
}

// EndTurn forgets the news and the decisions of a turn.
func (b *Board) EndTurn() {
	d := &b.Decisions
	d.Assigned, d.Plans, d.Wakes = emptied(d.Assigned), emptied(d.Plans), d.Wakes[:0]
	d.Switched, d.Scaled, d.Declined, d.Recalled = d.Switched[:0], d.Scaled[:0], emptied(d.Declined), d.Recalled[:0]
	d.Submitted, b.HostsChanged = emptied(d.Submitted), false
	d.VMs, b.Cloud.Vacated, b.Cloud.Arrived = emptied(d.VMs), b.Cloud.Vacated[:0], false
	for _, desk := range b.Desks {
		desk.endTurn()
	}
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
