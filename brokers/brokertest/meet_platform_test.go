package brokertest

import (
	"slices"
	"strconv"
	"strings"
)

// refinePlatform gives a sample that is otherwise complete the rarer keys of platforms, reservations and noise.
func (m *mixer) refinePlatform(s *sample) {
	m.dateTariffs(s)
	if m.uses("forecasts", 0.7) && (has(s.platform, "carbon_intensity") || has(s.platform, "electricity_price")) || has(s.top, "noise") && m.IntN(2) == 0 {
		s.top = append(without(s.top, "noise"), setting{"noise", m.oneOf("{forecast: 0.5}", "{forecast: 2, runtime: 0.3}", "{forecast: 0.1, size: 0.5}")})
	}
	m.maybe(&s.top, "seed", 0.3, "repeat", "1", "7")
	m.maybe(&s.platform, "prices", 0.2, "price", "900")
	for i := range s.stores {
		m.maybe(&s.stores[i].settings, "stores/columns", 0.3, "column", "true")
	}
	for i := range s.reservations {
		if r := &s.reservations[i]; m.IntN(4) == 0 {
			r.fixed = append(without(r.fixed, "hosts"), []setting{{"nodes", "1"}, {"site", "east"}}[m.IntN(2)])
		}
	}
	if s.platformUse.name == "" {
		m.refineHosts(s)
	}
	s.prune()
}

func (m *mixer) refineHosts(s *sample) {
	for i := range s.hosts {
		h := &s.hosts[i]
		if has(h.settings, "pstates") && m.IntN(8) == 0 {
			h.settings = append(without(h.settings, "pstates", "power"), setting{"cpu", m.oneOf("pentium-m", "turion-mt34")})
		}
		for k, set := range h.settings {
			if set.key == "pstates" && set.value == "[{speed: 2Gf}, {speed: 1Gf}]" && m.IntN(2) == 0 {
				h.settings[k].value = "[{speed: 2Gf, volts: 1.5}, {speed: 1Gf, volts: 1}]"
			} else if set.key == "off" && strings.Contains(set.value, "enter_time") {
				h.settings[k].value = strings.Replace(set.value, "{", "{enter_energy: 30, ", 1)
			}
		}
	}
	shape := valueOf(s.platform, "topology")
	if m.on["rentals"] && !s.chain && shape != "hypercube" && m.uses("spot pool", 0.9) {
		s.hosts = append(s.hosts, m.spotPool())
	} else if (shape == "mesh" || shape == "torus") && len(s.stores) == 0 && m.IntN(3) == 0 {
		s.platform = append(s.platform, setting{"dimensions", "[1, " + strconv.Itoa(len(s.hosts)) + "]"})
	}
}

// spotPool is a type of VM of which more or fewer can be had.
func (m *mixer) spotPool() item {
	terms := []string{
		"price: " + m.oneOf("600", "{0: 300, 2: 4000, 5: 600}"), "billing: " + m.oneOf("0", "0", "3"), "boot: " + m.oneOf("0", "1"), "notice: " + m.oneOf("0", "0.5", "1", "9"),
		"available: " + m.oneOf("{0: 2, 3: 1, 5: 0, 6: 2}", "{0: 0, 1: 2, 4: 0, 12: 1, 14: 2}", "{0: 1, 2: 0, 3: 1}", "{0: 2, 2: 0, 4: 1, 5: 2, 30: 0, 31: 2}"),
	}
	pool := item{name: "spot", fixed: []setting{{"count", "2"}, {"rental", "{" + strings.Join(terms, ", ") + "}"}}}
	m.maybe(&pool.settings, "cores", 0.5, "cores", "2", "3")
	m.maybe(&pool.settings, "resources", 0.8, "resources", "{gpu: 2}")
	m.maybe(&pool.settings, "files", 0.6, "cache", "4")
	return pool
}

// dateTariffs gives the platform's carbon intensity dates in place of times.
func (m *mixer) dateTariffs(s *sample) {
	i := slices.IndexFunc(s.platform, func(set setting) bool { return set.key == "carbon_intensity" })
	if i < 0 || m.IntN(3) > 0 {
		return
	}
	s.platform[i].value = `{"2023-12-31 23:59:56": 400, "2023-12-31 23:59:59": 0, "2024-01-01 00:00:01": 300, "2024-01-01 00:00:06": 100}`
	m.maybe(&s.platform, "energy", 0.5, "start", `"2023-12-31 23:59:58"`, "2024-01-01")
}
