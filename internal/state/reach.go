package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// A way is what a task's lead may need of the network: a route from or to an endpoint.
type way struct {
	endpoint int // or someStore, or someMaster
	inbound  bool
	file     int // if it is from someMaster
}

const someStore, someMaster = -1, -2

// A gap is a way that some hosts lack.
type gap struct {
	way
	lacks   []bool // by host
	settled []bool // by VM: it lacks the way for good, or keeps to the hosts that have it
}

// gaps has what is known of each way: nil if every host has it.
type gaps struct {
	known       map[way]*gap
	read, write *gap // those of someStore
}

func (r *Run) surveyStores() {
	if r.HasStores() {
		r.gaps.read, r.gaps.write = r.gapIn(way{endpoint: someStore, inbound: true}), r.gapIn(way{endpoint: someStore})
	}
}

// gapsOf returns the ways that a task's lead needs, and some hosts lack.
func (r *Run) gapsOf(t *Task) (found []*gap) {
	add := func(g *gap) {
		if g != nil && !slices.Contains(found, g) {
			found = append(found, g)
		}
	}
	in, out := t.Homes()
	for _, home := range in {
		add(r.gapIn(way{endpoint: home, inbound: true}))
	}
	for _, home := range out {
		add(r.gapIn(way{endpoint: home}))
	}
	for _, file := range t.Reads() {
		add(r.gapOfFile(int(file)))
	}
	hasDatum := func(d entities.Dependency) bool { return d.Datum != entities.NoDatum }
	if r.gaps.read != nil && slices.ContainsFunc(t.Inputs(), hasDatum) {
		add(r.gaps.read)
	}
	if r.gaps.write != nil && slices.ContainsFunc(t.Outputs(), hasDatum) {
		add(r.gaps.write)
	}
	return found
}

// gapOfFile returns nil if every host has a route from some master copy of a file.
func (r *Run) gapOfFile(file int) (g *gap) {
	for _, master := range r.Masters(file) {
		if g = r.gapIn(way{endpoint: master, inbound: true}); g == nil {
			return nil
		}
	}
	if len(r.Masters(file)) > 1 {
		return r.gapIn(way{someMaster, true, file})
	}
	return g
}

func (r *Run) gapIn(w way) *gap {
	g, known := r.gaps.known[w]
	if !known {
		if r.gaps.known == nil {
			r.gaps.known = map[way]*gap{}
		}
		g = r.survey(w)
		r.gaps.known[w] = g
	}
	return g
}

// survey finds the hosts that lack a way. A VM has it if some host that carries VMs does, until [Run.settleRoutes] knows better.
func (r *Run) survey(w way) *gap {
	topology, ends := r.platform.Topology(), []int{w.endpoint}
	switch {
	case w.endpoint == someStore:
		ends = make([]int, len(r.stores))
		for store := range ends {
			ends[store] = r.Endpoint(store)
		}
	case w.endpoint == someMaster:
		ends = r.Masters(w.file)
	case w.endpoint < len(r.hosts) && r.hosts[w.endpoint].VM != nil:
		ends = r.cloud.carriers
	}
	if slices.ContainsFunc(ends, topology.JoinsAll) {
		return nil
	}
	lacks, carrierHasIt := make([]bool, len(r.hosts)), false
	for host := range r.hosts { // VMs come last
		if r.hosts[host].VM != nil {
			lacks[host] = !carrierHasIt
			continue
		}
		lacks[host] = !slices.ContainsFunc(ends, func(end int) (found bool) {
			src, dst := host, end
			if w.inbound {
				src, dst = end, host
			}
			r.paths.route, found = topology.AppendRoute(r.paths.route[:0], src, dst)
			return found || src == dst
		})
		carrierHasIt = carrierHasIt || r.hosts[host].CarriesVMs && !lacks[host]
	}
	if !slices.Contains(lacks, true) {
		return nil
	}
	return &gap{way: w, lacks: lacks, settled: make([]bool, len(r.cloud.vms))}
}

// Reaches reports whether the host has routes for the files that the task stages, and to a store if its data go through one.
func (t *Task) Reaches(host int) bool {
	if t.limits != nil {
		for _, g := range t.limits.gaps {
			if g.lacks[host] {
				return false
			}
		}
	}
	return true
}

// reachesAnywhere reports whether every host [Task.Reaches].
func (t *Task) reachesAnywhere() bool { return t.limits == nil || t.limits.gaps == nil }

const outOfReach Obstacle = "has no route for the task's files or data"

// keepReaching narrows hosts down to those that have the routes to lead a task.
func (r *Run) keepReaching(s *hostFilter, t *Task) {
	for _, g := range t.ownLimits().gaps {
		s.keep("routes", func(h *Host) bool { return !g.lacks[h.index] }, func() string {
			needs, direction, end := "has data that go through a store", "to", "any store"
			if g.inbound {
				direction = "from"
			}
			switch {
			case g.endpoint == someMaster:
				needs, end = fmt.Sprintf("reads file %q", r.Files()[g.file].Name), "any of its master copies"
			case g.endpoint != someStore:
				needs, end = t.needOf(g.way), Describe(r.platform, g.endpoint)
			case len(r.stores) == 1:
				end = Describe(r.platform, r.Endpoint(0))
			}
			return fmt.Sprintf("%s, but no host that suits it otherwise has a route %s %s", needs, direction, end)
		})
	}
}

// needOf names the first file that the task stages or reads by a way.
func (t *Task) needOf(w way) string {
	in, out := t.Homes()
	if !w.inbound {
		return fmt.Sprintf("stages file %q", t.StagedOut()[slices.Index(out, w.endpoint)].Name)
	} else if i := slices.Index(in, w.endpoint); i >= 0 {
		return fmt.Sprintf("stages file %q", t.Terms().StageIn[i].Name)
	}
	i := slices.IndexFunc(t.Reads(), func(file int32) bool { return slices.Equal(t.Run().Masters(int(file)), []int{w.endpoint}) })
	return fmt.Sprintf("reads file %q", t.Terms().Reads[i])
}

// whyNoLead explains a task for which there are hosts enough, if none of them has the routes to lead it.
func (r *Run) whyNoLead(t *Task, fitting []*Host) *Lack {
	l := t.limits
	s := hostFilter{hosts: slices.DeleteFunc(slices.Clone(fitting), func(h *Host) bool {
		return l.named != nil && l.named[0] != h.index || l.sites != nil && !l.sites[r.platform.SiteOf(h.index)]
	})}
	if len(s.hosts) > 0 {
		r.keepReaching(&s, t)
	}
	return s.lack
}
