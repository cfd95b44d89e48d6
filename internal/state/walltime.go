package state

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// A walltime acts as a request for a least speed: brokers are not offered a host on which the task,
// as it is described, would be killed, while there are hosts on which it would not, or such
// hosts are to come. They learn no more than that of its run time, and on equal hosts nothing.

// speeds bound the flop per second of all hosts that run tasks, at all times.
type speeds struct {
	least, most float64
	drift       bool // some change with time alone
	changes     int  // how often a broker or a VM's place has changed one, or a host has gone for good
}

func speedsOf(hosts []entities.Host) speeds {
	s := speeds{least: math.Inf(1)}
	for i := range hosts {
		h := &hosts[i]
		if h.CarriesVMs {
			continue
		}
		s.least, s.most = min(s.least, h.PState(h.NumPStates()-1).Speed), max(s.most, h.Speed)
		if s.drift = s.drift || h.BackgroundLoad != nil; s.drift || h.VM != nil {
			s.least = 0
		}
	}
	return s
}

// A walltimeFit caches where a task can finish within its walltime. Only a task that may not do so on every host has one.
type walltimeFit struct {
	shortest float64 // its time on the best of all hosts

	asOf  fitInputs
	sites []bool // which can run it in time; nil if none can
	waits bool   // the hosts that are up can run it, but not in time, and others are to come
}

// fitInputs are all that a [walltimeFit] depends on. It is stale once they change.
type fitInputs struct {
	queue            *Queue
	outages, changes int
	now              float64
	progress
}

func (r *Run) walltimeFitOf(t *Task) *walltimeFit {
	terms := t.Terms()
	if terms.TimeLimit() == 0 || terms.Distinct || terms.Divisible != nil {
		return nil
	}
	shortest, longest := t.spec.Work/r.speeds.most, t.spec.Work/r.speeds.least
	if t.Timed() {
		shortest, longest = slices.Min(t.limits.seconds), math.Inf(1)
	}
	if longest == shortest {
		return nil
	}
	if recovery := r.config.Recovery; recovery.CheckpointTime > 0 {
		longest *= 1 + recovery.CheckpointTime/recovery.Checkpoint
	}
	if longest <= terms.Walltime && r.config.Preemption.Cost == 0 {
		return nil
	}
	return &walltimeFit{shortest: shortest}
}

// Tight reports false only if the task's walltime tells no hosts apart.
func (t *Task) Tight() bool { return t.limits != nil && t.limits.tight != nil }

// exceeds reports whether what is left of so long a run, with its checkpoints and stretched, is over the
// walltime by more than rounding.
func (r *Run) exceeds(t *Task, seconds, stretch float64) bool {
	return (t.ResumeCost()+r.config.Recovery.Duration(seconds*(1-t.Saved())))*stretch > float64(t.Walltime()*(1+1e-15))+float64(1e-12*t.Ran())
}

// doomed reports whether a tight task would be killed even on the best of all hosts.
func (r *Run) doomed(t *Task) bool { return r.exceeds(t, t.limits.tight.shortest, 1) }

// TooSlow reports whether the task would be killed on a host that can join it, but not on the best
// of all hosts. Phases may be nil.
func (r *Run) TooSlow(t *Task, host int, phases []entities.Phase) bool {
	return t.Tight() && !r.doomed(t) && r.exceeds(t, r.Nominal(t, host), r.hosts[host].StretchIn(phases, r.Now()))
}

// Shuns reports whether a host that can join the task is not offered for it, because of its walltime.
func (r *Run) Shuns(t *Task, host int) bool { return t.Tight() && r.shuns(t, host) }

func (r *Run) shuns(t *Task, host int) bool {
	slow := r.TooSlow(t, host, nil)
	if !slow && !t.Wide() || t.Queue().blind || r.doomed(t) {
		return false
	}
	sites := r.inTime(t).sites
	return sites != nil && (slow || !sites[r.platform.SiteOf(host)])
}

// awaitsFaster reports whether the task would be killed on the hosts that are up, but not on some that are to come.
func (r *Run) awaitsFaster(t *Task) bool {
	return t.Tight() && r.down > 0 && !t.Queue().blind && !r.doomed(t) && r.inTime(t).waits
}

// inTime brings what is known of a tight task up to date.
func (r *Run) inTime(t *Task) *walltimeFit {
	known, present := t.limits.tight, fitInputs{t.Queue(), r.outages, r.speeds.changes, 0, t.limits.progress}
	if r.speeds.drift {
		present.now = r.Now()
	}
	if known.asOf == present {
		return known
	}
	fitsUp := r.fitsUp(t)
	known.asOf, known.waits = present, false
	known.sites = r.sitesInTime(t, func(h *Host) bool { return !fitsUp || !h.Down() })
	if known.sites == nil && fitsUp && r.down > 0 {
		known.sites = r.sitesInTime(t, func(h *Host) bool { return !h.Down() || h.isToCome() })
		known.waits = known.sites != nil
	}
	return known
}

// isToCome reports whether a host that is down comes up by no choice of a broker of tasks.
func (h *Host) isToCome() bool { return !h.lost && (h.mode == power.Failed || h.VM != nil) }

// sitesInTime returns which sites can run the task in time on their usable hosts, or nil if none can.
func (r *Run) sitesInTime(t *Task, usable func(*Host) bool) (sites []bool) {
	suits := func(host int) bool {
		return usable(&r.hosts[host]) && r.OfferEver(t, host) > 0 && !r.TooSlow(t, host, nil)
	}
	for i, site := range r.platform.Sites() {
		if r.enough(t, site.Hosts, suits) {
			if sites == nil {
				sites = make([]bool, len(r.platform.Sites()))
			}
			sites[i] = true
		}
	}
	return sites
}

// lose notes that a host will never be up again, so that no task waits for its speed.
func (r *Run) lose(host int) {
	h := &r.hosts[host]
	h.lost = true
	r.speeds.changes++
	if h.Down() {
		r.noteHostsChanged()
	}
}

// inTimeAt reports false only if a task would be killed on the usable hosts that one site's queue has left.
// They count in their first P-states, as the queue's broker may have slowed them while they are idle.
func (r *Run) inTimeAt(t *Task, q *Queue, usable func(host int) bool) bool {
	if !t.Tight() {
		return true
	}
	trial := t.at(r, q)
	return r.enough(trial, q.hosts, func(host int) bool {
		first := [...]entities.Phase{{PState: r.hosts[host].FirstPState(), Share: 1}}
		return usable(host) && !r.hosts[host].lost && r.OfferEver(trial, host) > 0 && !r.TooSlow(t, host, first[:])
	})
}

// enough reports whether those of a site's hosts, in rising order, that suit a task can run all of it.
func (r *Run) enough(t *Task, hosts []int, suits func(host int) bool) bool {
	for _, named := range t.Named() {
		if _, there := slices.BinarySearch(hosts, named); !there || !suits(named) {
			return false
		}
	}
	missing := t.spec.Cores * t.spec.Nodes
	for i := 0; i < len(hosts) && missing > 0; i++ {
		if suits(hosts[i]) {
			missing -= r.OfferEver(t, hosts[i])
		}
	}
	return missing <= 0 && (t.reachesAnywhere() || slices.ContainsFunc(hosts, func(host int) bool { return t.Reaches(host) && suits(host) }))
}

// Eligible is [Run.CanLead], without the hosts that the task shuns.
func (r *Run) Eligible(t *Task, host int) bool { return r.CanLead(t, host) && !r.Shuns(t, host) }

// Joins reports whether the host offers the task any cores, and the task does not shun it.
func (r *Run) Joins(t *Task, host int) bool { return r.mostOffered(t, host) > 0 && !r.Shuns(t, host) }
