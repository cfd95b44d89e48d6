package brokertest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// cloudEvery is how many samples there are for each with VMs or rented hosts.
const cloudEvery = 6

// drawNth draws the sample of a number.
func drawNth(number int, random *rand.Rand, refused entities.Traits) sample {
	d := newDrawer(random, refused)
	if number%cloudEvery == cloudEvery-1 {
		d.chooseCloud(refused)
	}
	if d.on["vms"] {
		d.suitCarriers()
	}
	s := d.complete(sample{})
	d.changeLinks(&s)
	d.window(&s)
	d.shareFiles(&s)
	return s
}

func (d drawer) chooseCloud(refused entities.Traits) {
	d.on["vms"] = refused&entities.VMs == 0 && d.IntN(4) > 0
	d.on["rentals"] = !d.on["vms"] || d.IntN(4) == 0
}

// suitCarriers leaves out what hosts that carry VMs, and so run no tasks, cannot have.
func (d drawer) suitCarriers() {
	for _, feature := range []string{"energy/switches", "energy/ondemand", "grid/changing load", "grid/load", "reservations"} {
		d.on[feature] = false
	}
}

// cloud adds VMs and rented hosts, if the sample is to have them.
func (d drawer) cloud(s *sample) {
	if d.on["vms"] {
		d.maybe(&s.platform, "vms/overcommit", 0.3, "overcommit_memory", "true")
		d.maybe(&s.platform, "vms/migration", 0.5, "migration_overhead", "0", "0.5")
		d.maybe(&s.platform, "vms/migration", 0.5, "migration_downtime", "0", "1")
		d.maybe(&s.platform, "vms/migration", 0.5, "migration_rounds", "1", "2")
		d.maybe(&s.terms, "vms/rejection", 0.4, "when_full", "reject")
		for i := range d.count("many VMs", 6, 17) {
			s.vms = append(s.vms, d.vm(i+1, s.hosts))
		}
	}
	if d.on["rentals"] {
		for range 1 + d.IntN(3) {
			s.hosts = append(s.hosts, d.rental(len(s.hosts)+1))
		}
	}
}

func (d drawer) vm(number int, hosts []item) item {
	v := item{name: fmt.Sprint("v", number)}
	if number > 1 && d.uses("vms/curves", 0.6) {
		v.fixed = []setting{
			{"demand", d.oneOf("0", "0.5", "1", "{0: 0, 4: 1}", "{0: 1, 2: 0, 3: 0, 9: 0.7}", "{0: 0.1, 1: 0.9, 5: 0.3}")},
			{"speed", d.oneOf("500Mf", "1Gf", "3Gf")}, {"lifetime", d.oneOf("2", "6", "15")},
		}
	} else {
		d.maybe(&v.settings, "speeds", 0.6, "speed", "500Mf", "1Gf", "2Gf")
		d.maybe(&v.settings, "vms/lifetimes", 0.4, "lifetime", "2", "6", "15")
		d.maybe(&v.settings, "vms/idle", 0.6, "idle_timeout", "0", "0", "1", "5")
		d.maybe(&v.settings, "time-sharing", 0.6, "sharing", "time")
		d.maybe(&v.settings, "tags", 0.6, "tags", "[gpu]")
	}
	d.maybe(&v.settings, "cores", 0.3, "cores", "2", "2", "3")
	d.maybe(&v.settings, "vms", 0.7, "memory", "1", "2", "3", "4")
	d.maybe(&v.settings, "vms/arrivals", 0.5, "submit", "1", "2", "5", "40")
	d.maybe(&v.settings, "vms/boots", 0.5, "boot", "1", "2")
	d.maybe(&v.settings, "vms/dirty", 0.7, "dirty_rate", "0.25", "1", "4")
	d.maybe(&v.settings, "vms/pins", 0.3, "host", d.nameOf(hosts))
	d.maybe(&v.settings, "sites", 0.2, "site", "east")
	d.maybe(&v.settings, "tags", 0.15, "needs", "[gpu]")
	return v
}

func (d drawer) rental(number int) item {
	h := item{name: fmt.Sprint("h", number)}
	spot := ""
	if d.on["failures"] {
		spot = d.oneOf("", ", notice: 2, available: {0: 1, 6: 0, 8: 1, 40: 0, 45: 1}", ", notice: 0, available: {0: 0, 2: 1, 5: 0, 9: 1}")
	}
	h.fixed = []setting{{"rental", fmt.Sprintf("{price: %s, billing: %s, boot: %s%s}",
		d.oneOf("0", "1800", "3600", "{0: 3600, 3: 900, 4: 7200, every: 7}"), d.oneOf("0", "2", "5", "1h"), d.oneOf("0", "1", "3"), spot)}}
	d.maybe(&h.settings, "cores", 0.6, "cores", "2", "3")
	d.maybe(&h.settings, "speeds", 0.6, "speed", "2Gf", "3Gf")
	d.maybe(&h.settings, "sites", 0.5, "site", "east")
	d.maybe(&h.settings, "memory", 0.8, "memory", "4", "6")
	d.maybe(&h.settings, "time-sharing", 0.6, "sharing", "time")
	return h
}

// workers returns the hosts and VMs that can run tasks.
func (s *sample) workers() []item {
	if len(s.vms) == 0 {
		return s.hosts
	}
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(s.hosts), func(h item) bool { return !has(h.fixed, "rental") }),
		slices.DeleteFunc(slices.Clone(s.vms), func(v item) bool { return has(v.fixed, "demand") }))
}
