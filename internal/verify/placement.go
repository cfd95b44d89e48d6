package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
)

// readShares reports whether the row's hosts make sense, and if so books the
// attempt on them.
func (a *audit) readShares(at *attempt) bool {
	row := at.row
	if len(row.Hosts) == 0 || len(row.Hosts) != len(row.HostCores) || orEmpty(row.Host) != row.Hosts[0] {
		a.report(Placement, "%v has host %q, hosts %q and host_cores %v, which do not match", at, orEmpty(row.Host), row.Hosts, row.HostCores)
		return false
	}
	at.shares = make([]share, len(row.Hosts))
	for i, name := range row.Hosts {
		at.shares[i] = share{host: a.hostNamed(name), cores: int(row.HostCores[i])}
		if h := at.shares[i].host; h == nil {
			a.report(Placement, "%v runs on host %q, which is not in the platform", at, name)
			return false
		} else if cores := at.shares[i].cores; cores < 1 || cores > h.Cores {
			a.report(Placement, "%v takes %d cores of host %q, which has %d", at, cores, name, h.Cores)
			return false
		}
	}
	for _, s := range at.shares {
		if n := len(s.host.stays); n > 0 && s.host.stays[n-1].attempt == at {
			a.report(Placement, "%v lists host %q twice", at, s.host.Name)
		}
		s.host.stays = append(s.host.stays, stay{at, s.cores})
	}
	return true
}

func (a *audit) checkPlacement(at *attempt) {
	t, terms, lead := at.task, at.task.TermsOrNone(), at.lead()
	if pin := pinOf(terms); pin != "" && pin != lead.Name {
		a.report(Placement, "%v is pinned to host %q, but is led by %q", at, pin, lead.Name)
	}
	for _, name := range terms.Hosts {
		if !slices.Contains(at.row.Hosts, name) {
			a.report(Placement, "%v names host %q, but runs without it", at, name)
		}
	}
	var cores int64
	for _, s := range at.shares {
		cores += int64(s.cores)
		if lack := s.host.lacks(terms); lack != "" {
			a.report(Placement, "%v runs on host %q, which lacks %s", at, s.host.Name, lack)
		}
		if s.host.site != lead.site {
			a.report(Placement, "%v spans two sites: host %q is at %q, and %q at %q", at, lead.Name, lead.Site, s.host.Name, s.host.Site)
		}
		if !terms.Spread && s.cores != t.Cores {
			a.report(Placement, "%v takes %d cores of host %q, but needs %d on each host", at, s.cores, s.host.Name, t.Cores)
		}
	}
	if cores != t.allCores() {
		a.report(Placement, "%v takes %d cores on %d hosts, but needs %d", at, cores, len(at.shares), t.allCores())
	}
}

// pinOf returns the only host that may lead a task with these terms, or "".
func pinOf(terms *entities.Terms) string {
	if len(terms.Hosts) > 0 {
		return terms.Hosts[0]
	}
	return terms.Host
}

// lacks names what keeps the host from ever serving a task with these terms, or
// returns "".
func (h *host) lacks(terms *entities.Terms) string {
	switch {
	case h.CarriesVMs:
		return "a place for tasks, as it carries VMs"
	case h.Memory > 0 && terms.Memory > h.Memory:
		return "the memory"
	case len(terms.Times.Hosts) > 0 && !slices.Contains(terms.Times.Hosts, h.Name):
		return "an entry in its times"
	case terms.Site != "" && terms.Site != h.Site:
		return "a place at site " + terms.Site
	case h.Users != nil && !slices.Contains(h.Users, terms.User):
		return fmt.Sprintf("rights for user %q", terms.User)
	}
	for _, tag := range terms.Needs {
		if !tags.Meet(h.Tags, tag) {
			return "the tag " + tag
		}
	}
	return h.lacksOf(terms.Resources)
}

// A shape is all that decides whether a task fits a platform.
type shape struct {
	cores, nodes, least int // the last is of the hosts that must suit it
	spread              bool
	memory              float64
	pin, site, user     string
	hosts, needs, times string
	resources           string
}

func shapeOf(t *task) shape {
	terms := t.TermsOrNone()
	join := func(names []string) string { return strings.Join(names, "\x00") }
	return shape{t.Cores, t.Nodes, t.hostsNeeded(), terms.Spread, terms.Memory, terms.Host, terms.Site, terms.User, join(terms.Hosts), join(terms.Needs), join(terms.Times.Hosts), terms.Resources.String()}
}

// suits reports whether the host meets the task's terms. With lasting, a VM that came to an end does not.
func (h *host) suits(t *task, lasting bool) bool {
	return h.lacks(t.TermsOrNone()) == "" && (!lasting || h.vm == nil || !h.vm.hasEnded())
}

// whereFits describes a site that could run the task if it were idle, or returns "".
// With lasting, it leaves out the VMs that came to an end, or may have come to be where they lack its routes.
func (a *audit) whereFits(t *task, lasting bool) string {
	terms, routes := t.TermsOrNone(), a.routeNeedsOf(t)
	routes.anywhere = lasting
	if !a.hasHostsEnough(t, routes, lasting) {
		return ""
	}
	pin := pinOf(terms)
	for _, site := range a.setup.Platform.Sites() {
		var cores int64
		var lead *host
		missing := slices.Clone(terms.Hosts)
		for _, i := range site.Hosts {
			h := &a.hosts[i]
			if !terms.Spread && h.Cores < t.Cores || !h.suits(t, lasting) {
				continue
			}
			if lead == nil && (pin == "" || pin == h.Name) && a.hasRoutes(h, routes) {
				lead = h
			}
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == h.Name })
			if cores += int64(min(h.Cores, t.Cores)); lead != nil && len(missing) == 0 && cores >= t.allCores() {
				return fmt.Sprintf("host %q could lead it", lead.Name)
			}
		}
	}
	return ""
}
