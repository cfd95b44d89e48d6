package board

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// A walltime acts as a request for a least speed: brokers are not offered a host on which the task,
// as it is described, would be killed, while there are hosts on which it would not. They learn no
// more than that of its run time, and on equal hosts nothing.

// speeds bound the flop per second of all hosts that run tasks, at all times.
type speeds struct {
	least, most float64
	drift       bool // some change with time alone
	changes     int  // how often a broker or a VM's place has changed one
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

// SetResting sets the P-state that estimates assume for a host.
func (b *Board) SetResting(host, state int) {
	b.Hosts[host].Resting, b.speeds.changes = state, b.speeds.changes+1
}

// A tightness is what is known of a task whose walltime may be too short on some hosts.
type tightness struct {
	shortest float64 // its time on the best of all hosts

	asOf  moment
	sites []bool // which can run it in time; nil if none can
}

// A moment is all that decides which hosts can run a task in time.
type moment struct {
	desk             *Desk
	outages, changes int
	now, saved       float64
}

func (b *Board) tightnessOf(t *Task) *tightness {
	terms := t.Spec.TermsOrNone()
	if terms.Walltime == 0 || terms.Distinct || terms.Divisible != nil {
		return nil
	}
	shortest, longest := t.Spec.Work/b.speeds.most, t.Spec.Work/b.speeds.least
	if t.Timed() {
		shortest, longest = slices.Min(t.limits.seconds), math.Inf(1)
	}
	if longest == shortest || !t.exceeds(longest) {
		return nil
	}
	return &tightness{shortest: shortest}
}

// Tight reports false only if the task's walltime tells no hosts apart.
func (t *Task) Tight() bool { return t.limits != nil && t.limits.tight != nil }

// exceeds reports whether what is left of so long a run is over the walltime by more than rounding.
func (t *Task) exceeds(seconds float64) bool {
	return seconds*(1-t.Saved()) > t.Spec.Terms.Walltime*(1+1e-15)
}

// TooSlow reports whether the task would be killed on a host that can join it, but not on the best
// of all hosts. Phases may be nil.
func (b *Board) TooSlow(t *Task, host int, phases []entities.Phase) bool {
	return t.Tight() && !t.exceeds(t.limits.tight.shortest) && t.exceeds(b.Nominal(t, host)*b.Hosts[host].StretchIn(phases, b.Now))
}

// Shuns reports whether a host that can join the task is not offered for it, because of its walltime.
func (b *Board) Shuns(t *Task, host int) bool { return t.Tight() && b.shuns(t, host) }

func (b *Board) shuns(t *Task, host int) bool {
	slow := b.TooSlow(t, host, nil)
	if !slow && !t.Wide() || b.DeskOf(t).Blind || t.exceeds(t.limits.tight.shortest) {
		return false
	}
	sites := b.sitesInTime(t)
	return sites != nil && (slow || !sites[b.Platform.SiteOf(host)])
}

func (b *Board) sitesInTime(t *Task) []bool {
	known, present := t.limits.tight, moment{b.DeskOf(t), b.outages, b.speeds.changes, 0, t.Saved()}
	if b.speeds.drift {
		present.now = b.Now
	}
	if known.asOf == present {
		return known.sites
	}
	known.asOf, known.sites = present, nil
	offered := func(host int) bool { return b.Offer(t, host) > 0 && !b.TooSlow(t, host, nil) }
	for i, site := range b.Platform.Sites() {
		if b.enough(t, site.Hosts, offered) {
			if known.sites == nil {
				known.sites = make([]bool, len(b.Platform.Sites()))
			}
			known.sites[i] = true
		}
	}
	return known.sites
}

// InTimeAt reports false only if a task would be killed on the usable hosts of a desk that is one site's.
// They count in their first P-states, as the desk's broker may have slowed them while they are idle.
func (b *Board) InTimeAt(t *Task, d *Desk, usable func(host int) bool) bool {
	if !t.Tight() {
		return true
	}
	trial := t.at(b, d)
	return b.enough(trial, d.Hosts, func(host int) bool {
		first := [...]entities.Phase{{PState: b.Hosts[host].FirstPState(), Share: 1}}
		return usable(host) && b.OfferEver(trial, host) > 0 && !b.TooSlow(t, host, first[:])
	})
}

// enough reports whether those of a site's hosts, in rising order, that suit a task can run all of it.
func (b *Board) enough(t *Task, hosts []int, suits func(host int) bool) bool {
	for _, named := range t.Named() {
		if _, there := slices.BinarySearch(hosts, named); !there || !suits(named) {
			return false
		}
	}
	missing := t.Spec.Cores * t.Spec.Nodes
	for i := 0; i < len(hosts) && missing > 0; i++ {
		if suits(hosts[i]) {
			missing -= b.OfferEver(t, hosts[i])
		}
	}
	return missing <= 0
}

// Eligible is [Board.CanLead], without the hosts that the task shuns.
func (b *Board) Eligible(t *Task, host int) bool { return b.CanLead(t, host) && !b.Shuns(t, host) }

// Joins is whether the task has an [Board.Offer] of the host, and does not shun it.
func (b *Board) Joins(t *Task, host int) bool { return b.Offer(t, host) > 0 && !b.Shuns(t, host) }
