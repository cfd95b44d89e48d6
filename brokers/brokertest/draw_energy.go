package brokertest

import "fmt"

// ample is a capacity that no sample fills.
const ample = "1MB"

func (d drawer) tariffs(settings *[]setting, share float64) {
	d.maybe(settings, "energy/prices", share, "electricity_price", "2", "{0: 1, 3: 4, 5: -1, every: 7}")
	d.maybe(settings, "energy/carbon", share, "carbon_intensity", "300", "{0: 100, 4: 500}")
}

// processor gives a host P-states, and reports whether it did.
func (d drawer) processor(h *item) bool {
	if !d.uses("energy/P-states", 0.7) {
		return false
	}
	switch d.IntN(4) {
	case 0:
		h.set("pstates", "[{speed: 2Gf}, {speed: 1Gf}]")
		h.set("power", "{idle: 16, busy: 48, alpha: 2, static: 8}")
	case 1:
		h.set("pstates", "[{speed: 3Gf, watts: [10, 30, 28, 40]}, {speed: 1Gf, watts: [8, 4, 12]}]")
	default:
		h.set("pstates", "[{speed: 2Gf, idle: 10, busy: 40}, {speed: 1Gf, idle: 8, busy: 16}, {speed: 500Mf, idle: 6, busy: 9}]")
	}
	d.maybe(&h.settings, "energy/packages", 0.6, "frequency", "package")
	d.maybe(&h.settings, "energy/switches", 0.6, "switch_latency", "1", "0.25")
	if !d.uses("energy/ondemand", 0.4) {
		d.maybe(&h.settings, "energy/governors", 0.7, "governor", "performance", "powersave", "userspace")
		return true
	}
	if d.oneOf("ondemand", "conservative") == "conservative" {
		h.set("governor", "conservative")
		d.maybe(&h.settings, "energy", 0.8, "conservative", "{period: 1}", "{period: 2, up_threshold: 0.5, down_threshold: 0.25, step: 0.25}", "{period: 0.3}")
		return true
	}
	h.set("governor", "ondemand")
	d.maybe(&h.settings, "energy", 0.8, "ondemand", "{period: 1}", "{period: 2, threshold: 0.5}", "{period: 0.3}", "{period: 1, down: step}")
	return true
}

// rests gives a host that has power ways to save it.
func (d drawer) rests(h *item) {
	after := d.oneOf("", ", after: 0", ", after: 1", ", after: 3", ", initially: true", ", initially: true, after: 1")
	for _, state := range []string{"sleep", "off"} {
		if d.uses("energy/rests", 0.5) {
			h.set(state, "{"+d.oneOf("watts: 1", "leave_time: 2", "enter_time: 1", "watts: 2, enter_time: 2, leave_time: 1, leave_energy: 50")+after+"}")
			after = ""
		}
	}
}

func (d drawer) store(number int, hosts []item) item {
	s := item{name: fmt.Sprint("d", number)}
	if d.uses("stores/small", 0.8) {
		s.set("capacity", d.oneOf("6", "8", "12"))
	} else {
		d.maybe(&s.settings, "stores", 0.3, "capacity", ample)
	}
	d.maybe(&s.settings, "stores/disks", 0.7, "bandwidth", "1", "2")
	d.maybe(&s.settings, "stores/power", 0.8, "power", "{idle: 6, busy: 10}", "{idle: 0, busy: 3}")
	d.tariffs(&s.settings, 0.3)
	if d.uses("stores/inside", 0.5) {
		s.set("host", d.nameOf(hosts))
	} else if d.uses("stores/linked", 0.7) {
		var links []reference
		for _, h := range hosts {
			links = append(links, reference{h.name, d.oneOf("1", "2", "6")})
		}
		s.set("bandwidth_to", "{"+references("%s: %s", links)+"}")
	}
	return s
}

// polling has ranks of some jobs poll, which they cannot on VMs or their hosts.
func (d drawer) polling(s *sample) {
	for i := 0; len(s.vms) == 0 && len(s.hosts) > 0 && i < len(s.tasks); i++ {
		d.maybe(&s.tasks[i].settings, "energy/polling", 0.2, "polling", d.someOf(s.hosts, 1+d.IntN(min(3, len(s.hosts)))))
	}
}
