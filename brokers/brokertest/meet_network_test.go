package brokertest

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// generatePlatform has the hosts and their network made by a generator.
func (m *mixer) generatePlatform(s *sample) {
	hosts, use := m.count("many hosts", 8, 17), &s.platformUse
	if use.name = m.oneOf("clusters", "switched"); use.name == "clusters" {
		use.fixed = []setting{{"total", strconv.Itoa(hosts)}, {"sizes", m.oneOf("[1]", "[3]", "[2, 4]")}}
		for _, key := range []string{"within", "between", "variance", "local"} {
			m.maybe(&use.settings, "speeds", 0.5, key, "0.5", "1", "2")
		}
	} else {
		use.fixed = []setting{{"count", strconv.Itoa(hosts)}, {"switches", m.oneOf("1", "3", "4")}}
		m.maybe(&use.settings, "limits", 1, "bandwidth", "1", "3")
		m.maybe(&use.settings, "latency", 1, "latency", "0", "1")
		m.maybe(&use.settings, "speeds", 0.3, "extra_links", "1")
		m.maybe(&use.settings, "speeds", 0.5, "fastest_send", "0", "0.5")
	}
	for i := range hosts {
		s.hosts = append(s.hosts, item{name: fmt.Sprint("p", i)})
	}
	m.on["chain"], m.on["rentals"] = false, false
}

// rewire gives a sample any topology, and traffic of its own.
func (m *mixer) rewire(s *sample) {
	isNode := func(store item) bool { return !has(store.settings, "host") && !has(store.settings, "bandwidth_to") }
	nodes := len(s.hosts)
	for i := range s.stores {
		switch store := &s.stores[i]; {
		case isNode(*store) && s.platformUse.name != "":
			store.set("host", m.nameOf(s.hosts))
		case isNode(*store):
			nodes++
		case has(store.settings, "bandwidth_to") && m.IntN(5) == 0:
			store.settings = append(without(store.settings, "bandwidth_to"), setting{"bandwidth_to", "{" + m.nameOf(s.hosts) + ": 2}"})
		}
	}
	switch {
	case s.platformUse.name != "":
		s.platform = without(s.platform, "bandwidth", "latency", "duplex", "topology")
		m.maybe(&s.platform, "time-sharing", 0.5, "sharing", "time")
	case !s.chain && m.IntN(4) > 0:
		shape := m.oneOf("mesh", "torus", "ring", "tree", "fat-tree")
		if bits.OnesCount(uint(nodes)) == 1 && m.IntN(3) == 0 {
			shape = "hypercube"
		}
		s.platform = append(without(s.platform, "topology"), setting{"topology", shape})
		if strings.HasSuffix(shape, "tree") {
			m.maybe(&s.platform, "arity", 1, "arity", "3", "4")
		}
		m.maybe(&s.platform, "unshared", 0.3, "shared", "false")
	}
	if s.workloadUse.name == "" && m.uses("traffic", 0.5) {
		var transfers []string
		for i := range m.count("many tasks", 4, 40) {
			transfers = append(transfers, fmt.Sprintf("{id: f%d, src: %s, dst: %s, bytes: %d, start: %d}", i, m.nameOf(s.hosts), m.nameOf(s.hosts), 3*m.IntN(4), m.IntN(6)))
		}
		s.workload = append(s.workload, setting{"transfers", "[" + strings.Join(transfers, ", ") + "]"})
	}
}

// cutLink has a link fail for good in some samples with shared files, which can often be read from elsewhere.
func (m *mixer) cutLink(s *sample) {
	if len(s.files) == 0 || s.platformUse.name != "" || m.IntN(4) > 0 {
		return
	}
	link := m.nameOf(s.hosts)
	if disk := slices.IndexFunc(s.stores, func(store item) bool { return has(store.settings, "bandwidth") }); disk >= 0 && m.IntN(2) == 0 {
		link = s.stores[disk].name + "/disk"
	} else if s.chain {
		link = s.hosts[0].name + "-s0"
	} else {
		s.platform = without(s.platform, "topology", "arity") // a star's links are named after its hosts
	}
	s.failures = append(s.failures, item{fixed: []setting{{"link", link}, {"at", m.oneOf("0", "1", "2", "4", "9", "20")}}})
}

// mayStrand reports whether a missing route can be the schedule's doing. A datum, but no staged
// file, may be put in a store that its reader does not reach.
func (s sample) mayStrand(err error) bool {
	return s.mayLackRoutes() && len(s.stores) > 1 && !strings.Contains(err.Error(), `file "`)
}

// mayLackRoutes reports whether some store is linked to one host of several.
func (s sample) mayLackRoutes() bool {
	return slices.ContainsFunc(s.stores, func(store item) bool {
		links := valueOf(store.settings, "bandwidth_to")
		return links != "" && strings.Count(links, ":") < len(s.hosts)
	})
}
