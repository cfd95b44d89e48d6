package cluster

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/meter"
	"github.com/gridloom/gridloom/traces"
)

// FailuresConfig is what [Failures] need.
type FailuresConfig struct {
	Run      *state.Run
	Writer   state.HostWriter
	Calendar *Calendar
	Power    *Power
	VMs      *VMs
	Tasks    Tasks
	Meter    *meter.Meter
	Observer *events.Observer

	Recovery entities.Recovery
}

// Failures takes hosts down and brings them back.
type Failures struct {
	c    FailuresConfig
	down map[int]outage // by host
	lost map[int]bool   // the hosts that will never be repaired
}

type outage struct {
	since  float64
	causes int // failures may overlap
}

// NewFailures enters the first outage of each failure in the calendar. Drawn ones count from the first submit.
func NewFailures(c FailuresConfig, failures []entities.Failure, firstSubmit float64) *Failures {
	f := &Failures{c, map[int]outage{}, map[int]bool{}}
	for i := range failures {
		f.schedule(&failures[i], new(failures[i].Outages(firstSubmit)))
	}
	return f
}

// Lost returns the hosts that are down for good.
func (f *Failures) Lost() map[int]bool { return f.lost }

func (f *Failures) schedule(failure *entities.Failure, outages *entities.Outages) {
	hosts := failure.Hosts
	if h := f.c.Run.Host(hosts[0]); h.Rental != nil && h.Rental.Notice > 0 && h.State != nil && h.State == failure.State {
		f.c.Calendar.Add(max(f.c.Run.Now(), outages.Down-h.Rental.Notice), hostsFail, func() { f.c.Writer.GiveNotice(hosts[0], outages.Down) })
	}
	f.c.Calendar.Add(outages.Down, hostsFail, func() {
		f.strike(hosts, math.IsInf(outages.Up, 1))
		f.c.Calendar.Add(outages.Up, hostsAreRepaired, func() {
			f.mend(hosts)
			outages.Next()
			f.schedule(failure, outages)
		})
	})
}

func (f *Failures) strike(hosts []int, forGood bool) {
	var fallen, disks []int
	anyInUse := false
	for _, host := range hosts {
		o, wasDown := f.down[host]
		if fate := f.c.Recovery.Data; fate == entities.DataLost && !wasDown || fate == entities.DataUnreachable && forGood && !f.lost[host] {
			disks = append(disks, host)
		}
		if forGood {
			f.lost[host] = true
			f.c.Writer.Lose(host)
		}
		if wasDown {
			f.down[host] = outage{o.since, o.causes + 1}
			continue
		}
		f.down[host], fallen = outage{f.c.Run.Now(), 1}, append(fallen, host)
		anyInUse = anyInUse || f.c.Run.Host(host).Placed().Cores > 0
		f.c.VMs.hostFails(host)
		f.c.Power.crash(host)
	}
	if anyInUse {
		f.c.Tasks.Evict(hosts, traces.CauseFailure)
	}
	for _, host := range fallen {
		f.c.Power.loseLease(host)
		f.c.Tasks.LoseMemory(host)
	}
	f.c.Tasks.Disconnect(fallen, f.c.VMs.withGuests(disks))
}

// mend ends one failure of some hosts. Those that another failure keeps down stay so, and if all do, nothing has changed.
func (f *Failures) mend(hosts []int) {
	anyUp := false
	for _, host := range hosts {
		o := f.down[host]
		if o.causes > 1 {
			f.down[host] = outage{o.since, o.causes - 1}
			continue
		}
		delete(f.down, host)
		f.tell(host, o)
		f.c.Power.repair(host)
		anyUp = true
	}
	if anyUp {
		f.c.Tasks.Reconnect()
		f.c.Tasks.Rescue(f.c.Recovery.ReplanOnRepair)
	}
}

func (f *Failures) tell(host int, o outage) {
	if observe := f.c.Observer.Outage; observe != nil {
		f.c.Meter.Within(o.since, f.c.Run.Now(), func(start, finish float64) { observe(events.Outage{Host: host, Start: start, Finish: finish}) })
	}
}

// Close tells of the outages that outlast the run.
func (f *Failures) Close() {
	for host := 0; host < f.c.Run.NumHosts() && len(f.down) > 0; host++ {
		if o, isDown := f.down[host]; isDown {
			f.tell(host, o)
		}
	}
}
