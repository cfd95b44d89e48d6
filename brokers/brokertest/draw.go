package brokertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// A drawer makes one sample. Each feature is switched on for some samples only, so
// that it is met both alone and among others. Figures are small whole numbers, so
// that ties and zeros are common.
type drawer struct {
	*rand.Rand
	on map[string]bool
}

// uses reports whether to use a feature here; the first call decides if the sample has it
// at all. One named "family/feature" is only in samples that have that family.
func (d drawer) uses(feature string, share float64) bool {
	if _, decided := d.on[feature]; !decided {
		if family, _, belongs := strings.Cut(feature, "/"); belongs {
			d.on[feature] = d.on[family] && d.Float64() < 0.6
		} else {
			d.on[feature] = d.Float64() < 0.45
		}
	}
	return d.on[feature] && d.Float64() < share
}

func (d drawer) maybe(settings *[]setting, feature string, share float64, key string, values ...string) {
	if d.uses(feature, share) {
		*settings = append(*settings, setting{key, d.oneOf(values...)})
	}
}

// count returns up to few, or in a sample that has been given the feature, from many to twice that.
func (d drawer) count(feature string, few, many int) int {
	if d.on[feature] {
		return many + d.IntN(many)
	}
	return 1 + d.IntN(few)
}

func (d drawer) oneOf(values ...string) string { return values[d.IntN(len(values))] }

func (d drawer) nameOf(items []item) string { return items[d.IntN(len(items))].name }

// someOf returns a list of so many distinct names.
func (d drawer) someOf(items []item, count int) string {
	var names []string
	for _, i := range d.Perm(len(items))[:count] {
		names = append(names, items[i].name)
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (it *item) set(key, value string) { it.settings = append(it.settings, setting{key, value}) }

// surprises are the features that estimates leave out.
var surprises = []string{
	"noise", "walltimes", "failures", "reservations/named", "reservations/recovery",
	"energy/switches", "energy/ondemand", "grid/changing load", "stores/small",
}

func newDrawer(random *rand.Rand, refused entities.Traits) drawer {
	d := drawer{random, map[string]bool{
		"edges":  refused&entities.Dependencies == 0 && random.IntN(5) > 0,
		"cores":  true,
		"speeds": random.IntN(4) > 0,
		"limits": random.IntN(4) > 0,
		"energy": random.IntN(2) == 0,
	}}
	for _, family := range []string{"stores", "failures", "reservations", "staging", "grid"} {
		d.on[family] = random.IntN(10) < 3
	}
	// Left to chance, few samples would be free of all that makes a plan's times wrong.
	if d.on["foreseeable"] = random.IntN(3) == 0; d.on["foreseeable"] {
		for _, surprise := range surprises {
			d.on[surprise] = false
		}
	}
	if refused&entities.MultiCore != 0 {
		d.on["multi-core"] = false
	}
	if refused&(entities.MultiCore|entities.MultiHost) != 0 {
		d.on["multi-host"] = false
	}
	return d
}

// complete draws all but the broker and the generators, which the sample may have already.
func (d drawer) complete(s sample) sample {
	if d.uses("foreseeable", 0.7) {
		s.top = []setting{{"network", "ideal"}}
	} else {
		d.maybe(&s.top, "network", 1, "network", "ideal", "exclusive")
	}
	d.maybe(&s.top, "noise", 0.5, "noise", "0.3", "2")
	d.maybe(&s.top, "seed", 1, "seed", strconv.Itoa(d.IntN(1000)))
	d.platform(&s)
	if s.workloadUse.name == "" {
		for i := range d.count("many tasks", 14, 70) {
			s.tasks = append(s.tasks, d.task(i+1, &s))
		}
	}
	if d.on["failures"] {
		for range 1 + d.IntN(3) {
			s.failures = append(s.failures, d.failure(s.hosts))
		}
	}
	if d.on["reservations"] {
		d.reserve(&s)
	}
	if d.on["failures"] || d.uses("reservations/recovery", 1) {
		s.top = append(s.top, d.recovery())
	}
	d.maybe(&s.top, "preemption", 0.6, "preemption", "{progress: lost}", "{cost: 0.5}", "{progress: lost, cost: 1}")
	if d.uses("unordered", 1) {
		d.Shuffle(len(s.tasks), func(i, j int) { s.tasks[i], s.tasks[j] = s.tasks[j], s.tasks[i] })
	}
	d.resources(&s)
	d.maybe(&s.top, "dispatch", 0.5, "dispatch", "{delay: 1}", "{startup: 2}", "{startup: 1, delay: 0.5}", "{interval: 0.5}", "{interval: 0.25, delay: 2}")
	d.polling(&s)
	s.prune() // no host may have come to be in the east
	return s
}

func (d drawer) platform(s *sample) {
	d.maybe(&s.platform, "limits", 1, "bandwidth", "1", "2", "3")
	d.maybe(&s.platform, "latency", 1, "latency", "1", "0.1")
	d.maybe(&s.platform, "half-duplex", 1, "duplex", "false")
	d.maybe(&s.platform, "loopback", 0.4, "loopback", "4")
	d.maybe(&s.platform, "energy", 0.8, "power", "{idle: 10, busy: 30}", "{watts: [10, 25, 30]}")
	d.tariffs(&s.platform, 0.7)
	if s.chain = d.uses("chain", 1); !s.chain {
		d.maybe(&s.platform, "complete", 1, "topology", "complete")
	}
	if s.platformUse.name == "" {
		for i := range d.count("many hosts", 5, 17) {
			s.hosts = append(s.hosts, d.host(i+1, has(s.platform, "power")))
		}
	}
	d.cloud(s)
	if d.on["stores"] {
		for i := range 1 + d.IntN(3) {
			s.stores = append(s.stores, d.store(i+1, s.hosts))
		}
	}
}

func (d drawer) host(number int, hasPower bool) item {
	h := item{name: fmt.Sprint("h", number)}
	d.maybe(&h.settings, "cores", 0.6, "cores", "2", "3", "4")
	if d.processor(&h) {
		hasPower = true
	} else {
		d.maybe(&h.settings, "speeds", 0.6, "speed", "2Gf", "3Gf")
	}
	if hasPower {
		d.rests(&h)
		d.tariffs(&h.settings, 0.2)
	}
	d.maybe(&h.settings, "sites", 0.5, "site", "east")
	d.maybe(&h.settings, "memory", 0.8, "memory", "4", "6")
	d.maybe(&h.settings, "tags", 0.6, "tags", "[gpu]")
	d.maybe(&h.settings, "time-sharing", 0.6, "sharing", "time")
	d.maybe(&h.settings, "prices", 0.8, "price", "1800", "3600")
	d.maybe(&h.settings, "grid/overheads", 0.4, d.oneOf("send_overhead", "receive_overhead"), "1", "0.5")
	d.maybe(&h.settings, "grid/transfer prices", 0.7, "transfer_price", "1e9", "5e8")
	d.maybe(&h.settings, "grid/rights", 0.4, "users", "["+welcome+"]", "["+welcome+", bo]")
	if d.uses("grid/changing load", 0.3) {
		h.set("background_load", d.oneOf("{0: 0, 2: 0.5}", "{0: 0.75, 1: 0, every: 3}"))
	} else {
		d.maybe(&h.settings, "grid/load", 0.5, "background_load", "0.5", "0.2")
	}
	return h
}

func (d drawer) plainTask(number int) item {
	return item{name: fmt.Sprint("t", number), work: []int{0, 1, 2, 2, 3, 6, 6, 12}[d.IntN(8)]}
}

// link gives a task parents among the earlier ones.
func (d drawer) link(t *item, earlier []item) {
	for _, parent := range earlier {
		if d.uses("edges", 1.3/float64(len(earlier)+1)) {
			t.after = append(t.after, reference{parent.name, d.oneOf("", "0", "1", "2", "6", "6", "{shared: 3}")})
		}
	}
}

func (d drawer) task(number int, s *sample) item {
	workers := s.workers()
	t, hosts := d.plainTask(number), len(workers)
	if d.uses("times", 0.6) {
		for _, host := range slices.Sorted(slices.Values(d.Perm(hosts)[:1+d.IntN(hosts)])) {
			t.times = append(t.times, reference{workers[host].name, strconv.Itoa(d.IntN(7))})
		}
	}
	if d.on["small jobs"] {
		d.link(&t, s.tasks[len(s.tasks)-len(s.tasks)%3:])
	} else {
		d.link(&t, s.tasks)
	}
	switch {
	case d.uses("multi-host", 0.2):
		t.set("cores", strconv.Itoa(2+d.IntN(4)))
		t.set("spread", "true")
	case d.uses("multi-host", 0.25):
		if t.set("nodes", strconv.Itoa(2+d.IntN(2))); d.uses("grid/named hosts", 0.5) {
			t.set("hosts", d.someOf(workers, min(hosts, 1+d.IntN(2))))
		}
		fallthrough
	default:
		d.maybe(&t.settings, "multi-core", 0.3, "cores", "2", "2", "3")
	}
	if !has(t.settings, "hosts") {
		d.maybe(&t.settings, "pins", 0.15, "host", d.nameOf(workers))
	}
	d.maybe(&t.settings, "memory", 0.7, "memory", "1", "2", "3", "4")
	d.maybe(&t.settings, "tags", 0.2, "needs", "[gpu]")
	d.maybe(&t.settings, "arrivals", 0.7, "submit", "1", "2", "2", "5", "30")
	d.maybe(&t.settings, "walltimes", 0.15, "walltime", "2", "3", "20")
	d.maybe(&t.settings, "deadlines", 0.3, "deadline", "4", "15")
	d.maybe(&t.settings, "grid/rights", 0.8, "user", welcome, welcome, "bo")
	d.maybe(&t.settings, "grid/sites", 0.2, "site", "east")
	d.maybe(&t.settings, "grid/budgets", 0.5, "budget", "1", "3", "10")
	d.stage(&t, s)
	return t
}
