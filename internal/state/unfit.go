package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/units"
)

// A Lack is why no hosts can ever run a task.
type Lack struct {
	Of     string // such as "memory"; the same for all tasks that lack that
	Detail string // with the figures; it follows the task's name in a sentence
}

// WhyUnfit explains a task that does not [Run.Fits]. It narrows the hosts down by one of the
// task's terms after another, and blames the first that leaves none.
func (r *Run) WhyUnfit(t *Task) Lack {
	for _, named := range t.Named() {
		h := &r.hosts[named]
		if _, lack := r.narrow(t, []*Host{h}); lack != nil {
			return Lack{lack.Of, fmt.Sprintf("names host %q, and %s", h.Name, lack.Detail)}
		}
	}
	all := make([]*Host, len(r.hosts))
	for i := range all {
		all[i] = &r.hosts[i]
	}
	fitting, lack := r.narrow(t, all)
	if lack != nil {
		return *lack
	}
	if t.Distinct() {
		return Lack{"hosts", fmt.Sprintf("is one of %d that need distinct hosts, but there are %d", t.job.distinctHosts().tasks, len(fitting))}
	}
	hosts, cores := make([]int, len(r.platform.Sites())), make([]int, len(r.platform.Sites()))
	for _, h := range fitting {
		if site := r.platform.SiteOf(h.index); !slices.ContainsFunc(t.Named(), func(named int) bool { return r.platform.SiteOf(named) != site }) {
			hosts[site], cores[site] = hosts[site]+1, cores[site]+h.Cores
		}
	}
	switch {
	case slices.Max(hosts) == 0:
		return Lack{"hosts", "names hosts that are not at one site"}
	case t.Terms().Spread:
		return Lack{"cores", fmt.Sprintf("needs %d cores at one site, but the most on hosts that suit it is %d", t.spec.Cores, slices.Max(cores))}
	default:
		return Lack{"hosts", fmt.Sprintf("needs %d hosts at one site, but the most that suit it is %d", t.spec.Nodes, slices.Max(hosts))}
	}
}

// narrow returns those of some hosts that can join the task, or why there are none.
func (r *Run) narrow(t *Task, hosts []*Host) (fitting []*Host, lack *Lack) {
	terms, l, among := t.Terms(), t.ownLimits(), "a host"
	keep := func(of string, suits func(*Host) bool, explain func() string) {
		if lack != nil {
			return
		}
		kept := slices.DeleteFunc(slices.Clone(hosts), func(h *Host) bool { return !suits(h) })
		if len(kept) == 0 {
			lack = &Lack{of, explain()}
		} else if len(kept) < len(hosts) && of != "VMs" {
			among = "a host that suits it otherwise"
		}
		hosts = kept
	}
	say := func(format string, args ...any) func() string {
		return func() string { return fmt.Sprintf(format, args...) }
	}
	most := func(amount func(*Host) float64) (largest float64) {
		for _, h := range hosts {
			largest = max(largest, amount(h))
		}
		return largest
	}
	keep("VMs", func(h *Host) bool { return !h.CarriesVMs && !h.Gone() }, say("needs a VM that runs tasks, but none is left"))
	keep("hosts", func(h *Host) bool { return l.site == entities.AllSites || l.site == r.platform.SiteOf(h.index) }, say("needs a host at site %q", terms.Site))
	keep("hosts", func(h *Host) bool { return l.timed == nil || slices.Contains(l.timed, h.index) }, say("has times for no host that could run it"))
	keep("rights", func(h *Host) bool { return h.Users == nil || slices.Contains(h.Users, terms.User) }, say("needs a host that is open to user %q", terms.User))
	for _, tag := range terms.Needs {
		keep("tags", func(h *Host) bool { return slices.Contains(h.Tags, tag) }, func() string { return fmt.Sprintf("needs the tag %q, which is not on %s", tag, among) })
	}
	keep("cores", func(h *Host) bool { return h.Cores >= t.leastCores() }, func() string {
		return fmt.Sprintf("needs %d cores, but the most on %s is %v", t.leastCores(), among, int(most(func(h *Host) float64 { return float64(h.Cores) })))
	})
	keep("memory", func(h *Host) bool { return resource.Within(terms.Memory, h.Memory) }, func() string {
		needs, has := terms.Memory, most(func(h *Host) float64 { return h.Memory })
		if units.Bytes(needs).String() == units.Bytes(has).String() {
			return fmt.Sprintf("needs %.0f bytes, but the most on %s is %.0f", needs, among, has)
		}
		return fmt.Sprintf("needs %v, but the most on %s is %v", units.Bytes(needs), among, units.Bytes(has))
	})
	return hosts, lack
}
