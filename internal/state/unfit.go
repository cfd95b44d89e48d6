package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/units"
)

// A Lack is why a task or a VM is rejected.
type Lack struct {
	Of     string // such as "memory"; the same for all tasks that lack that
	Detail string // with the figures; it follows its name in a sentence
}

// WhyUnfit explains a task that does not [Run.Fits].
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
	} else if lack = r.whyNoLead(t, fitting); lack != nil {
		return *lack
	}
	if t.Distinct() {
		fitting = slices.DeleteFunc(fitting, func(h *Host) bool { return !t.Reaches(h.index) })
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
	terms, l, s := t.Terms(), t.ownLimits(), hostFilter{hosts: hosts}
	s.keep("VMs", func(h *Host) bool { return !h.CarriesVMs && !h.isGone() }, say("needs a VM that runs tasks, but none is left"))
	s.narrowed = false
	s.keep("hosts", func(h *Host) bool { return l.site == entities.AllSites || l.site == r.platform.SiteOf(h.index) }, say("needs a host at site %q", terms.Site))
	s.keep("hosts", func(h *Host) bool { return l.timed == nil || slices.Contains(l.timed, h.index) }, say("has times for no host that could run it"))
	s.keep("rights", func(h *Host) bool { return h.Users == nil || slices.Contains(h.Users, terms.User) }, say("needs a host that is open to user %q", terms.User))
	s.keepTags(terms.Needs)
	s.keepCores(t.leastCores(), "", func(h *Host) int { return h.Cores })
	s.keepMemory(terms.Memory, "", func(*Host) float64 { return 0 })
	r.keepResources(&s, terms.Resources, "", func(h *Host) resource.Counts { return h.Resources })
	return s.hosts, s.lack
}

// WhyUnplaced explains a VM that has no host: by what no host has, or else by what none has free now.
func (r *Run) WhyUnplaced(vm *VM) Lack {
	spec, s, memory := vm.spec, hostFilter{}, vm.spec.Memory
	for _, host := range r.cloud.carriers {
		s.hosts = append(s.hosts, &r.hosts[host])
	}
	if r.platform.Hosting().OvercommitMemory {
		memory = 0
	}
	s.keep("hosts", func(h *Host) bool { return spec.Site == "" || spec.Site == h.Site }, say("needs a host at site %q", spec.Site))
	s.keep("hosts", func(h *Host) bool { return spec.Host == "" || vm.ran || spec.Host == h.Name }, say("names host %q, which cannot carry it", spec.Host))
	s.keep("routes", func(h *Host) bool { return vm.reachesFrom(h.index) }, say("needs a host with routes for the files and data of its tasks"))
	s.keepTags(spec.Needs)
	s.keepCores(spec.Cores, "", func(h *Host) int { return h.Cores })
	s.keepMemory(memory, "", func(*Host) float64 { return 0 })
	r.keepResources(&s, spec.Resources, "", func(h *Host) resource.Counts { return h.Resources })
	s.keep("hosts", func(h *Host) bool { return !h.Down() }, say("suits %s, all down", text.Count(len(s.hosts), "host")))
	s.keepMemory(memory, " free", func(h *Host) float64 { return h.placed.Memory })
	r.keepResources(&s, spec.Resources, " free", func(h *Host) resource.Counts { return h.Resources.Plus(h.PlacedResources(), -1) })
	s.keepCores(spec.Cores, " free", func(h *Host) int { return max(0, h.Cores-h.placed.Cores) })
	if s.lack != nil {
		return *s.lack
	}
	return Lack{"a host that the broker would use", fmt.Sprintf("has cores and memory free on %s", text.Count(len(s.hosts), "host"))}
}

// Declined returns why the broker has given the task up. It is empty if that did not say.
func (t *Task) Declined() Lack {
	if t.limits == nil || t.limits.declined == nil {
		return Lack{}
	}
	return *t.limits.declined
}

// A hostFilter narrows hosts down by one need after another, and blames the first that leaves none.
type hostFilter struct {
	hosts    []*Host
	narrowed bool
	lack     *Lack
}

func say(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

func (s *hostFilter) keep(of string, suits func(*Host) bool, explain func() string) {
	if s.lack != nil {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(s.hosts), func(h *Host) bool { return !suits(h) })
	if len(kept) == 0 {
		s.lack = &Lack{of, explain()}
	}
	s.hosts, s.narrowed = kept, s.narrowed || len(kept) < len(s.hosts)
}

func (s *hostFilter) among() string {
	if s.narrowed {
		return "a host that suits it otherwise"
	}
	return "a host"
}

func (s *hostFilter) keepTags(needs []string) {
	for _, tag := range needs {
		s.keep("tags", func(h *Host) bool { return tags.Meet(h.Tags, tag) }, say("needs the tag %q, which is not on %s", tag, s.among()))
	}
}

func (s *hostFilter) keepCores(needs int, free string, has func(*Host) int) {
	s.keep("cores", func(h *Host) bool { return has(h) >= needs }, func() string {
		most := 0
		for _, h := range s.hosts {
			most = max(most, has(h))
		}
		return fmt.Sprintf("needs %s, but the most%s on %s is %d", text.Count(needs, "core"), free, s.among(), most)
	})
}

func (s *hostFilter) keepMemory(needs float64, free string, taken func(*Host) float64) {
	s.keep("memory", func(h *Host) bool { return resource.Within(needs+taken(h), h.Memory) }, func() string {
		most := 0.0
		for _, h := range s.hosts {
			most = max(most, h.Memory-taken(h))
		}
		if units.Bytes(needs).String() == units.Bytes(most).String() {
			return fmt.Sprintf("needs %.0f bytes, but the most%s on %s is %.0f", needs, free, s.among(), most)
		}
		return fmt.Sprintf("needs %v, but the most%s on %s is %v", units.Bytes(needs), free, s.among(), units.Bytes(most))
	})
}

func (r *Run) keepResources(s *hostFilter, needs resource.Counts, free string, has func(*Host) resource.Counts) {
	for _, need := range needs {
		s.keep(need.Name, func(h *Host) bool { return has(h).Of(need.Name) >= need.Amount }, func() string {
			var known []string
			for _, total := range r.platform.Resources() {
				known = append(known, total.Name)
			}
			if known == nil {
				return fmt.Sprintf("needs %v %s, but no host has any resources", need.Amount, need.Name)
			} else if !slices.Contains(known, need.Name) {
				return fmt.Sprintf("needs %v %s, which no host has: %v", need.Amount, need.Name, input.Unknown("resource", need.Name, known))
			}
			most := 0.0
			for _, h := range s.hosts {
				most = max(most, has(h).Of(need.Name))
			}
			return fmt.Sprintf("needs %v %s, but the most%s on %s is %v", need.Amount, need.Name, free, s.among(), most)
		})
	}
}
