package batsim

import (
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// Hosts returns the machine that nb_res implies.
func (t *Trace) Hosts() []entities.Host {
	hosts := make([]entities.Host, t.resources)
	for i := range hosts {
		hosts[i] = entities.Host{Name: "node" + strconv.Itoa(i+1), Cores: 1, Speed: t.options.ReferenceSpeed}
	}
	return hosts
}

// Resources changes hosts into what Batsim sees in them, and says how. Only the last ones
// can be dropped, so that the rest keep their places in a network. Where the sites are only
// the zones of a SimGrid file, they are no limit to a job.
func (t *Trace) Resources(hosts []entities.Host, sitesAreZones bool) (_ []entities.Host, notes []string) {
	for len(hosts) > 1 && !takesJobs(&hosts[len(hosts)-1]) {
		hosts = hosts[:len(hosts)-1]
	}
	first := hosts[0]
	if sitesAreZones && t.widest > 1 && slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.Site != first.Site }) {
		notes = append(notes, "the platform's zones taken as one site, as a job may span them")
		for i := range hosts {
			hosts[i].Site = ""
		}
	}
	// A task takes the same number of cores on each of its hosts.
	if slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.Cores != first.Cores }) {
		notes = append(notes, "hosts that differ in cores counted as one core each, as a job takes them whole")
		for i := range hosts {
			h := &hosts[i]
			if h.Price != nil {
				h.Price = new(*h.Price * float64(h.Cores))
			}
			h.Cores = 1
		}
	}
	return hosts, notes
}

func takesJobs(h *entities.Host) bool { return !h.CarriesVMs && (h.Users == nil || len(h.Users) > 0) }

// workingState returns the P-state in which the host works, unless a broker sets another. A
// governor that follows the load begins in the slowest, but does not stay there.
func workingState(h *entities.Host) int {
	if h.Scaling.Governor == power.Powersave {
		return h.FirstPState()
	}
	return min(h.FirstPState(), h.Scaling.Initial)
}
