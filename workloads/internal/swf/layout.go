package swf

import (
	"math"

	"github.com/gridloom/gridloom/entities"
)

// A layout is how a job takes its processors. A log gives memory for each processor, but a
// task holds one amount on each of its hosts, however many cores it has there. So where memory
// can run out, the task must have the same number of cores on each.
type layout struct {
	nodes, cores int
	spread       bool
	memory       float64
}

// A machine is a platform, as far as a log's jobs depend on it.
type machine struct {
	sites       [][]hostClass
	mostCores   int     // of a host
	leastMemory float64 // for each core, of the hosts that have several and a limit
}

type hostClass struct {
	cores, count int
	memory       float64
}

func newMachine(hosts []entities.Host) *machine {
	type key struct {
		site, cores int
		memory      float64
	}
	m := &machine{leastMemory: math.Inf(1)}
	sites, classes := map[string]int{}, map[key]int{}
	for i := range hosts {
		h := &hosts[i]
		if h.CarriesVMs || h.Users != nil && len(h.Users) == 0 {
			continue
		}
		m.mostCores = max(m.mostCores, h.Cores)
		memory := h.Memory
		switch {
		case memory == 0:
			memory = math.Inf(1)
		case h.Cores > 1 && h.Sharing == entities.TimeShared: // its cores never run out
			m.leastMemory = 0
		case h.Cores > 1:
			m.leastMemory = min(m.leastMemory, memory/float64(h.Cores))
		}
		site, known := sites[h.Site]
		if !known {
			site = len(m.sites)
			sites[h.Site], m.sites = site, append(m.sites, nil)
		}
		class, known := classes[key{site, h.Cores, memory}]
		if !known {
			class = len(m.sites[site])
			classes[key{site, h.Cores, memory}], m.sites[site] = class, append(m.sites[site], hostClass{cores: h.Cores, memory: memory})
		}
		m.sites[site][class].count++
	}
	return m
}

// anyCores is the layout of a job whose memory cannot run out.
func anyCores(processors int, memory float64) layout {
	return layout{nodes: 1, cores: processors, spread: processors > 1, memory: memory}
}

// divide returns the equal shares of which the empty machine could run most jobs at once, on
// a tie those on fewest hosts. If none fit, the job is given too much rather than too little:
// the memory of a full host on each, or else the fewest cores more that do divide.
func (m *machine) divide(processors int, memory float64) layout {
	most := min(processors, m.mostCores)
	best, bestCopies := layout{}, 0
	for cores := most; cores >= 1; cores-- {
		if processors%cores != 0 {
			continue
		}
		l := layout{nodes: processors / cores, cores: cores, memory: float64(cores) * memory}
		if copies := m.copies(l); copies > bestCopies {
			best, bestCopies = l, copies
		}
	}
	if bestCopies > 0 {
		return best
	}
	best = anyCores(processors, float64(most)*memory)
	if m.hasCores(best) {
		return best
	}
	for cores := most; cores > 1; cores-- {
		l := layout{nodes: (processors + cores - 1) / cores, cores: cores, memory: float64(cores) * memory}
		if m.copies(l) > 0 && (best.spread || l.nodes*l.cores < best.nodes*best.cores) {
			best = l
		}
	}
	return best
}

// copies returns about how many such jobs fit at once, and 0 exactly if none does.
func (m *machine) copies(l layout) (copies int) {
	for _, classes := range m.sites {
		hosts, shares := 0, 0
		for _, c := range classes {
			if each := int(min(float64(c.cores/l.cores), c.memory/l.memory)); each > 0 {
				hosts, shares = hosts+c.count, shares+c.count*each
			}
		}
		if hosts >= l.nodes {
			copies += shares / l.nodes
		}
	}
	return copies
}

// hasCores reports whether some site can run a spread job.
func (m *machine) hasCores(l layout) bool {
	for _, classes := range m.sites {
		cores := 0
		for _, c := range classes {
			if c.memory >= l.memory {
				cores += c.count * c.cores
			}
		}
		if cores >= l.cores {
			return true
		}
	}
	return false
}
