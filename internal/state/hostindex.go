package state

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A hostIndex is a binary tree over the hosts that run tasks, fastest first. Each node bounds how soon any host below
// it could finish a task, so a search for the soonest passes over most. It is made on first use, and brought up to date at each.
type hostIndex struct {
	nodes   []hostBound // the root is 1, and the children of i are 2i and 2i+1
	leaves  []int32     // by host; 0 for one that carries VMs
	changed []int32     // hosts
	isStale []bool      // by host
}

// A hostBound has the least of each figure over some hosts. None falls as time passes.
type hostBound struct {
	free  float64 // when a core will have served the plans so far; +Inf if the host is down
	wake  float64 // how long the host takes to come on
	pace  float64 // seconds for a flop, without the owner's load
	first int     // the host's number
}

var noHost = hostBound{math.Inf(1), math.Inf(1), math.Inf(1), math.MaxInt}

// note is told of a host whose bound may have changed.
func (x *hostIndex) note(host int) {
	if x.nodes != nil && !x.isStale[host] {
		x.isStale[host], x.changed = true, append(x.changed, int32(host))
	}
}

func (x *hostIndex) build(hosts []Host) {
	var order []int
	for i := range hosts {
		if !hosts[i].CarriesVMs {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(hosts[b].Speed, hosts[a].Speed) })
	width := 1 << bits.Len(uint(max(1, len(order)-1)))
	x.nodes, x.leaves, x.isStale = slices.Repeat([]hostBound{noHost}, 2*width), make([]int32, len(hosts)), make([]bool, len(hosts))
	for rank, host := range order {
		x.leaves[host] = int32(width + rank)
		x.note(host)
	}
}

func (x *hostIndex) update(hosts []Host, now float64) {
	for _, host := range x.changed {
		x.isStale[host] = false
		bound := hosts[host].bound(now)
		for at := x.leaves[host]; at > 0 && x.nodes[at] != bound; at /= 2 {
			x.nodes[at] = bound
			other := &x.nodes[at^1]
			bound = hostBound{min(bound.free, other.free), min(bound.wake, other.wake), min(bound.pace, other.pace), min(bound.first, other.first)}
		}
	}
	x.changed = x.changed[:0]
}

// restingStretch is [Host.StretchIn] without phases, and without the owner's load.
func (h *Host) restingStretch() float64 { return cmp.Or(h.carried, h.Stretch(h.resting)) }

func (h *Host) bound(now float64) hostBound {
	if h.Down() {
		return noHost
	}
	b := hostBound{pace: h.restingStretch() / h.Speed, first: h.index}
	if h.VM == nil && (h.mode == power.Off || h.mode == power.Asleep) {
		b.wake = h.Rest(h.mode).Leave.Seconds
	}
	if h.cores != nil {
		b.free = math.Inf(1)
		for i := range h.cores {
			b.free = min(b.free, h.cores[i].freeAt(now))
		}
	}
	return b
}

func (r *Run) currentIndex() *hostIndex {
	if r.index.nodes == nil {
		r.index.build(r.hosts)
	}
	r.index.update(r.hosts, r.Now())
	return &r.index
}
