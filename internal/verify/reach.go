package verify

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// routeNeeds are the routes that a task's lead must have.
type routeNeeds struct {
	from, to      []string   // the homes of its files
	masters       [][]string // of each shared file that it reads, of which one will do
	reads, writes bool       // data, which go through a store if there is one
	anywhere      bool       // a VM must have them on every host, and not just on some
}

func (a *audit) routeNeedsOf(t *task) (n routeNeeds) {
	terms := t.TermsOrNone()
	for _, file := range terms.StageIn {
		n.from = append(n.from, file.Home)
	}
	for _, file := range a.stagedOut(t) {
		n.to = append(n.to, file.Home)
	}
	for _, f := range a.filesNamed(terms.Reads) {
		n.masters = append(n.masters, f.At)
	}
	carries := func(d entities.Dependency) bool { return d.Datum != entities.NoDatum }
	n.reads, n.writes = slices.ContainsFunc(t.job.Inputs(t.index), carries), slices.ContainsFunc(t.job.Outputs(t.index), carries)
	return n
}

func (n routeNeeds) String() string {
	return fmt.Sprintf("%q %q %q %t %t", n.from, n.to, n.masters, n.reads, n.writes)
}

// hasRoutes reports whether a host has all the routes that a lead needs.
func (a *audit) hasRoutes(h *host, n routeNeeds) bool {
	if n.anywhere && h.VM != nil {
		return !slices.ContainsFunc(a.anyPlaceOf(&h.device), func(carrier int) bool { return !a.hasRoutes(&a.hosts[carrier], n) })
	}
	reads, writes := !n.reads || len(a.stores) == 0, !n.writes || len(a.stores) == 0
	for i := range a.stores {
		store := &a.stores[i].device
		reads, writes = reads || a.mayHaveRoute(store, &h.device), writes || a.mayHaveRoute(&h.device, store)
	}
	reaches := func(home string) bool { return a.mayHaveRoute(a.deviceNamed[home], &h.device) }
	return reads && writes &&
		!slices.ContainsFunc(n.from, func(home string) bool { return !reaches(home) }) &&
		!slices.ContainsFunc(n.masters, func(homes []string) bool { return !slices.ContainsFunc(homes, reaches) }) &&
		!slices.ContainsFunc(n.to, func(home string) bool { return !a.mayHaveRoute(&h.device, a.deviceNamed[home]) })
}

// mayHaveRoute reports whether there is a route, with each end that is a VM on any host that carries VMs.
func (a *audit) mayHaveRoute(src, dst *device) bool {
	for _, from := range a.anyPlaceOf(src) {
		for _, to := range a.anyPlaceOf(dst) {
			if _, exists := a.setup.Platform.Topology().AppendRoute(nil, from, to); exists || from == to {
				return true
			}
		}
	}
	return false
}

func (a *audit) anyPlaceOf(d *device) (endpoints []int) {
	switch {
	case d == nil: // a run refuses a home that the platform lacks
	case d.isStore || a.hosts[d.index].VM == nil:
		return []int{d.index}
	default:
		for i := range a.hosts {
			if a.hosts[i].CarriesVMs {
				endpoints = append(endpoints, i)
			}
		}
	}
	return endpoints
}

// hasAllRoutes reports whether every host is known to reach every other, and every store.
func (a *audit) hasAllRoutes() bool {
	topology := a.setup.Platform.Topology()
	for i := range a.stores {
		if !topology.JoinsAll(a.stores[i].index) {
			return false
		}
	}
	return topology.JoinsAll(0)
}
