package engine

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/disruption"
	"github.com/gridloom/gridloom/traces"
)

// failures takes hosts down and brings them back. Only computing stops: a host's data
// can still be read, and transfers go on.
type failures struct {
	*world
	causes []int        // by host: outages that have it down
	since  []float64    // by host
	lost   map[int]bool // the hosts that will never be repaired
}

func (f *failures) init(w *world, firstSubmit float64) {
	if f.world = w; len(w.disruptions.Failures) > 0 {
		f.causes, f.since, f.lost = make([]int, len(w.board.Hosts)), make([]float64, len(w.board.Hosts)), map[int]bool{}
	}
	for i := range w.disruptions.Failures {
		failure := &w.disruptions.Failures[i]
		f.schedule(failure.Hosts, new(failure.Outages(firstSubmit)))
	}
}

func (f *failures) schedule(hosts []int, outages *disruption.Outages) {
	f.calendar.add(outages.Down, hostsFail, func() {
		f.strike(hosts)
		for i := 0; i < len(hosts) && math.IsInf(outages.Up, 1); i++ {
			f.lost[hosts[i]] = true
		}
		f.calendar.add(outages.Up, hostsAreRepaired, func() {
			f.mend(hosts)
			outages.Next()
			f.schedule(hosts, outages)
		})
	})
}

func (f *failures) strike(hosts []int) {
	struck := false
	var fallen []int
	for _, host := range hosts {
		if f.causes[host]++; f.causes[host] == 1 {
			f.since[host], struck = f.kernel.Now(), struck || f.board.Hosts[host].PlacedCores > 0
			f.vms.hostFails(host)
			f.switches.crash(host)
			fallen = append(fallen, host)
		}
	}
	if struck {
		f.recovery.evictFrom(hosts, traces.CauseFailure)
	}
	for _, host := range fallen {
		f.switches.lose(host)
	}
}

func (f *failures) mend(hosts []int) {
	for _, host := range hosts {
		if f.causes[host]--; f.causes[host] == 0 {
			f.record(host)
			f.switches.repair(host)
		}
	}
	f.rescue(f.disruptions.Recovery.ReplanOnRepair)
}

// rescue is for when a host has come up. A task that was placed on one that is down, for want
// of any other, need not stay there.
func (f *failures) rescue(replan bool) {
	f.board.Now = f.kernel.Now()
	if replan || f.board.AnyWaitsForRepair() {
		f.recovery.evict(traces.CauseFailure, func(r *run) bool {
			return !r.running && (replan && r.placement.Booking != nil || f.waitsForRepair(r) && f.board.FitsUp(r.task.Task))
		})
	}
}

func (f *failures) waitsForRepair(r *run) bool {
	return slices.ContainsFunc(r.placement.Shares, func(s entities.Share) bool { return f.board.Hosts[s.Host].Down() })
}

// anyDoomed reports whether a ready task needs a host that is down for good.
func (f *failures) anyDoomed() bool {
	return len(f.lost) > 0 && slices.ContainsFunc(f.lifecycle.jobs, func(j *job) bool {
		return j != nil && slices.ContainsFunc(j.tasks, func(t task) bool { return t.State == entities.Ready && f.board.Needs(t.Task, f.lost) })
	})
}

func (f *failures) record(host int) {
	if rows := f.recorder.rows; rows != nil {
		f.ledger.Within(f.since[host], f.kernel.Now(), func(start, finish float64) { rows.outage(host, start, finish) })
	}
}

// close records the outages that outlast the run.
func (f *failures) close() {
	for host, causes := range f.causes {
		if causes > 0 {
			f.record(host)
		}
	}
}
