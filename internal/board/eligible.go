package board

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// An Obstacle is why a host can never run a task; it follows the host's name in a
// sentence. It is empty if there is none.
type Obstacle string

// JoinObstacle says why the host cannot be one of the task's hosts.
func (b *Board) JoinObstacle(t *Task, host int) Obstacle {
	if t.TakesAnyCore() {
		return ""
	}
	l, h, terms := t.limits, b.Hosts[host].Host, t.Spec.TermsOrNone()
	switch {
	case h.CarriesVMs:
		return "carries VMs, and runs no tasks"
	case b.Hosts[host].Gone():
		return "is a VM that has ended"
	case h.Cores < t.leastCores():
		return "has too few cores"
	case h.Memory > 0 && h.Memory < terms.Memory:
		return "has too little memory"
	case l.site != entities.AllSites && l.site != b.Platform.SiteOf(host):
		return "is not at the site that the task names"
	case h.Users != nil && !slices.Contains(h.Users, terms.User):
		return "is closed to the task's user"
	case l.desk != nil && !l.desk.has(host):
		return "is not among those to which the task was handed"
	}
	for _, need := range terms.Needs {
		if !slices.Contains(h.Tags, need) {
			return "lacks a tag that the task needs"
		}
	}
	if l.timed != nil {
		if _, found := slices.BinarySearch(l.timed, host); !found {
			return "is not in the task's times"
		}
	}
	return ""
}

// LeadObstacle says why the host cannot be the task's first or only host.
func (b *Board) LeadObstacle(t *Task, host int) Obstacle {
	switch l := t.limits; {
	case t.TakesAnyCore():
		return ""
	case l.named != nil && l.named[0] != host:
		return "is not the host that the task names"
	case l.sites != nil && !l.sites[b.Platform.SiteOf(host)]:
		return "is at a site with too few fitting hosts"
	}
	return b.JoinObstacle(t, host)
}

// AllUp reports whether no host is down.
func (b *Board) AllUp() bool { return b.down == 0 }

// CanLead reports whether a broker is offered the host as the task's first or only one.
// Hosts that are down are left out, unless the task cannot do without them.
func (b *Board) CanLead(t *Task, host int) bool {
	if !t.TakesAnyCore() && (b.LeadObstacle(t, host) != "" || t.Taken(host)) {
		return false
	}
	return b.down == 0 || !b.FitsUp(t) || b.upToLead(t, host)
}

func (b *Board) upToLead(t *Task, host int) bool {
	return !b.Hosts[host].Down() && (!t.Wide() || t.limits.sitesWhole[b.Platform.SiteOf(host)])
}

// Offer returns the most cores that a broker is offered for the task on the host.
func (b *Board) Offer(t *Task, host int) int {
	return b.offer(t, host, b.Hosts[host].Down() && b.FitsUp(t))
}

// OfferEver is Offer as if all hosts were up.
func (b *Board) OfferEver(t *Task, host int) int { return b.offer(t, host, false) }

func (b *Board) offer(t *Task, host int, mustBeUp bool) int {
	switch {
	case mustBeUp && b.Hosts[host].Down() || b.JoinObstacle(t, host) != "":
		return 0
	case t.Spec.TermsOrNone().Spread:
		return b.Hosts[host].Cores
	default:
		return t.Spec.Cores
	}
}

func (b *Board) sitesWithRoom(t *Task, reuse []bool, mustBeUp bool) []bool {
	if reuse == nil {
		reuse = make([]bool, len(b.Platform.Sites()))
	}
	for i, site := range b.Platform.Sites() {
		missing := t.Spec.Cores * t.Spec.Nodes
		for at := 0; at < len(site.Hosts) && missing > 0; at++ {
			missing -= b.offer(t, site.Hosts[at], mustBeUp)
		}
		reuse[i] = missing <= 0 && !slices.ContainsFunc(t.Named(), func(host int) bool {
			return b.Platform.SiteOf(host) != i || b.offer(t, host, mustBeUp) == 0
		})
	}
	return reuse
}

// Candidates returns the range of hosts outside which none can lead the task.
func (b *Board) Candidates(t *Task) (first, end int) {
	switch l := t.limits; {
	case l == nil:
	case l.named != nil:
		return l.named[0], l.named[0] + 1
	case l.desk != nil:
		return l.desk.Hosts[0], l.desk.Hosts[len(l.desk.Hosts)-1] + 1
	}
	return 0, len(b.Hosts)
}

// Fits reports whether any host can lead the task, if all are up.
func (b *Board) Fits(t *Task) bool {
	missing := 1
	if t.Distinct() {
		if missing = t.Job.distinctHosts().tasks; !b.guarded && t.limits.desk == nil { // it has no terms that tell hosts apart
			return missing <= len(b.Hosts)
		}
	}
	for host, end := b.Candidates(t); host < end && missing > 0; host++ {
		if b.LeadObstacle(t, host) == "" {
			missing--
		}
	}
	return missing == 0
}

// FitsUp reports whether the hosts that are up could run a task that Fits.
func (b *Board) FitsUp(t *Task) bool {
	l := t.limits
	if b.down == 0 || t.TakesAnyCore() {
		return b.down < len(b.Hosts)
	}
	if t.Distinct() { // which of them must wait for a repair is the broker's choice
		return false
	}
	if l.whileDown != b.outages {
		if l.whileDown, l.fitsUp = b.outages, false; t.Wide() {
			l.sitesWhole = b.sitesWithRoom(t, l.sitesWhole, true)
		}
		for host, end := b.Candidates(t); host < end && !l.fitsUp; host++ {
			l.fitsUp = b.LeadObstacle(t, host) == "" && b.upToLead(t, host)
		}
	}
	return l.fitsUp
}

// Needs reports true only if a task cannot run without one of some hosts, at whatever desk.
func (b *Board) Needs(t *Task, hosts map[int]bool) bool {
	trial := t.at(b, b.Top())
	if slices.ContainsFunc(t.Named(), func(host int) bool { return hosts[host] }) {
		return true
	}
	return !slices.ContainsFunc(b.Platform.Sites(), func(site entities.Site) bool {
		missing := t.Spec.Cores * t.Spec.Nodes
		for _, host := range site.Hosts {
			if !hosts[host] {
				missing -= b.OfferEver(trial, host)
			}
		}
		return missing <= 0
	})
}

// FitsAt reports whether a task could run at another desk: if all its hosts are up, and as they are.
func (b *Board) FitsAt(t *Task, d *Desk) (ever, now bool) {
	trial := t.at(b, d)
	ever = b.Fits(trial)
	return ever, ever && b.FitsUp(trial)
}

// at returns a copy of the task that is kept to another desk.
func (t *Task) at(b *Board, d *Desk) *Task {
	trial := *t
	if t.limits != nil {
		trial.limits = new(*t.limits)
		trial.limits.sites, trial.limits.sitesWhole = nil, nil
	}
	b.confine(&trial, d)
	return &trial
}

// Picky reports whether anything but cores, sites, desks and failures may keep a host from joining a task,
// or it has a time for each.
func (b *Board) Picky(t *Task) bool {
	terms := t.Spec.TermsOrNone()
	return b.guarded || t.Pinned() || t.Distinct() || t.Timed() || len(terms.Needs) > 0 || terms.Memory > 0 && b.tightestHost >= 0
}
