package state

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/resource"
)

// An Obstacle is why a host can never run a task; it follows the host's name in a
// sentence. It is empty if there is none.
type Obstacle string

// JoinObstacle says why the host cannot be one of the task's hosts.
func (r *Run) JoinObstacle(t *Task, host int) Obstacle {
	if t.TakesAnyCore() {
		return ""
	}
	l, h, terms := t.limits, &r.hosts[host], t.Terms()
	switch {
	case h.CarriesVMs:
		return "carries VMs, and runs no tasks"
	case r.hosts[host].isGone():
		return "is a VM that has ended"
	case h.Cores < t.leastCores():
		return "has too few cores"
	case !resource.Within(terms.Memory, h.Memory):
		return "has too little memory"
	case !h.Resources.Covers(terms.Resources):
		return "has too few units of a resource that the task needs"
	case l.site != entities.AllSites && l.site != r.platform.SiteOf(host):
		return "is not at the site that the task names"
	case h.Users != nil && !slices.Contains(h.Users, terms.User):
		return "is closed to the task's user"
	case l.queue != nil && !l.queue.has(host):
		return "is not among those to which the task was handed"
	case !t.Reaches(host) && !t.Wide():
		return outOfReach
	}
	for _, need := range terms.Needs {
		if !tags.Meet(h.Tags, need) {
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
func (r *Run) LeadObstacle(t *Task, host int) Obstacle {
	switch l := t.limits; {
	case t.TakesAnyCore():
		return ""
	case l.named != nil && l.named[0] != host:
		return "is not the host that the task names"
	case l.sites != nil && !l.sites[r.platform.SiteOf(host)]:
		return "is at a site with too few fitting hosts"
	case t.Wide() && !t.Reaches(host):
		return outOfReach
	}
	return r.JoinObstacle(t, host)
}

// AllUp reports whether no host is down.
func (r *Run) AllUp() bool { return r.down == 0 }

// CanLead reports whether a broker is offered the host as the task's first or only one.
// Hosts that are down are left out, unless the task cannot do without them.
func (r *Run) CanLead(t *Task, host int) bool {
	if !t.TakesAnyCore() && (r.LeadObstacle(t, host) != "" || t.Taken(host)) {
		return false
	}
	return r.down == 0 || !r.FitsUp(t) || r.upToLead(t, host)
}

func (r *Run) upToLead(t *Task, host int) bool {
	return !r.hosts[host].Down() && (!t.Wide() || t.limits.sitesWhole[r.platform.SiteOf(host)])
}

// mostOffered returns the most cores that a broker is offered for the task on the host.
func (r *Run) mostOffered(t *Task, host int) int {
	return r.offer(t, host, r.hosts[host].Down() && r.FitsUp(t))
}

// OfferEver is Offer as if all hosts were up.
func (r *Run) OfferEver(t *Task, host int) int { return r.offer(t, host, false) }

func (r *Run) offer(t *Task, host int, mustBeUp bool) int {
	switch {
	case mustBeUp && r.hosts[host].Down() || r.JoinObstacle(t, host) != "":
		return 0
	case t.Terms().Spread:
		return r.hosts[host].Cores
	default:
		return t.spec.Cores
	}
}

func (r *Run) sitesWithRoom(t *Task, reuse []bool, mustBeUp bool) []bool {
	if reuse == nil {
		reuse = make([]bool, len(r.platform.Sites()))
	}
	for i, site := range r.platform.Sites() {
		missing := t.spec.Cores * t.spec.Nodes
		for at := 0; at < len(site.Hosts) && missing > 0; at++ {
			missing -= r.offer(t, site.Hosts[at], mustBeUp)
		}
		reuse[i] = missing <= 0 && !slices.ContainsFunc(t.Named(), func(host int) bool {
			return r.platform.SiteOf(host) != i || r.offer(t, host, mustBeUp) == 0
		})
	}
	return reuse
}

// Candidates returns the range of hosts outside which none can lead the task.
func (r *Run) Candidates(t *Task) (first, end int) {
	switch l := t.limits; {
	case l == nil:
	case l.named != nil:
		return l.named[0], l.named[0] + 1
	case l.queue != nil:
		return l.queue.hosts[0], l.queue.hosts[len(l.queue.hosts)-1] + 1
	}
	if len(r.workers) > 0 {
		return r.workers[0], len(r.hosts)
	}
	return 0, len(r.hosts)
}

// Fits reports whether any host can lead the task, if all are up.
func (r *Run) Fits(t *Task) bool {
	missing := 1
	if t.Distinct() {
		missing = t.job.distinctHosts().tasks
		if !r.guarded && t.limits.queue == nil && t.reachesAnywhere() { // it has no terms that tell hosts apart
			return missing <= len(r.hosts)
		}
	}
	for host, end := r.Candidates(t); host < end && missing > 0; host++ {
		if r.LeadObstacle(t, host) == "" {
			missing--
		}
	}
	return missing == 0
}

// FitsUp reports whether the hosts that are up could run a task that Fits, and it need not wait for faster ones.
func (r *Run) FitsUp(t *Task) bool { return r.fitsUp(t) && !r.awaitsFaster(t) }

func (r *Run) fitsUp(t *Task) bool {
	l := t.limits
	if r.down == 0 || t.TakesAnyCore() {
		return r.down < len(r.hosts)
	}
	if t.Distinct() { // which of them must wait for a repair is the broker's choice
		return false
	}
	if l.whileDown != r.outages {
		l.whileDown, l.fitsUp = r.outages, false
		if t.Wide() {
			l.sitesWhole = r.sitesWithRoom(t, l.sitesWhole, true)
		}
		for host, end := r.Candidates(t); host < end && !l.fitsUp; host++ {
			l.fitsUp = r.LeadObstacle(t, host) == "" && r.upToLead(t, host)
		}
	}
	return l.fitsUp
}

// NeedsOneOf reports true only if a task cannot run without one of some hosts, at whatever queue.
func (r *Run) NeedsOneOf(t *Task, hosts map[int]bool) bool {
	trial := t.at(r, r.Top())
	if slices.ContainsFunc(t.Named(), func(host int) bool { return hosts[host] }) {
		return true
	}
	return !slices.ContainsFunc(r.platform.Sites(), func(site entities.Site) bool {
		missing := t.spec.Cores * t.spec.Nodes
		for _, host := range site.Hosts {
			if !hosts[host] {
				missing -= r.OfferEver(trial, host)
			}
		}
		return missing <= 0
	})
}

// FitsAt reports whether a task could run at another queue: if all its hosts are up, and as they are.
func (r *Run) FitsAt(t *Task, q *Queue) (ever, now bool) {
	trial := t.at(r, q)
	ever = r.Fits(trial)
	return ever, ever && r.fitsUp(trial)
}

// at returns a copy of the task that is kept to another queue.
func (t *Task) at(r *Run, q *Queue) *Task {
	trial := *t
	trial.limits = new(unlimited)
	if t.limits != nil {
		*trial.limits = *t.limits
		trial.limits.sites, trial.limits.sitesWhole = nil, nil
	}
	r.confine(&trial, q)
	return &trial
}

// Picky reports whether anything but cores, sites, queues and failures may keep a host from joining or leading a task,
// or it has a time for each.
func (r *Run) Picky(t *Task) bool {
	if !t.reachesAnywhere() {
		return true
	}
	terms := t.Terms()
	return r.guarded || t.Pinned() || t.Distinct() || t.Timed() || len(terms.Needs)+len(terms.Resources) > 0 || terms.Memory > 0 && r.tightestHost >= 0
}

// Criteria are what tells hosts apart for a task, beside the amounts that it needs, its queue and failures.
type Criteria struct {
	needs, user, site string
	isBatch           bool
	speedChanges      int
}

// CriteriaOf reports false for a task that has a view of its own of each host.
func (r *Run) CriteriaOf(t *Task) (Criteria, bool) {
	if !t.reachesAnywhere() || t.Pinned() || t.Distinct() || t.Timed() || t.Tight() {
		return Criteria{}, false
	}
	terms := t.Terms()
	return Criteria{strings.Join(terms.Needs, "\x00"), terms.User, terms.Site, t.IsBatch(), r.speeds.changes}, true
}
