package batch_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/units"
)

var queues = []string{"fcfs", "fcfs:strict=false", "sjf", "sjf:strict=false", "ljf", "ljf:strict=false", "easy", "conservative", "fair-share"}

func build(t testing.TB, spec string, halfLife float64) (broker brokers.Broker) {
	t.Helper()
	name, _, loose := strings.Cut(spec, ":")
	order, env := batch.Order{Strict: !loose}, runtest.Env()
	var err error
	switch name {
	case "fcfs":
		broker, err = batch.NewFCFS(order, env)
	case "sjf":
		broker, err = batch.NewSJF(order, env)
	case "ljf":
		broker, err = batch.NewLJF(order, env)
	case "easy":
		broker, err = batch.NewEASY(struct{}{}, env)
	case "conservative":
		broker, err = batch.NewConservative(struct{}{}, env)
	case "fair-share":
		broker, err = batch.NewFairShare(batch.FairShare{HalfLife: units.Seconds(halfLife)}, env)
	case "priority", "srpt", "las", "tiresias", "edf", "drf", "work-stealing", "delay-scheduling":
		broker = runtest.BuiltIn(t, spec)
	case "pso-hc":
		broker, err = batch.NewPSOHC(batch.PSOHC{Evaluations: 300, Patience: 3, Initial: "random", Horizon: 100}, env)
	default:
		broker, err = batch.NewPSOHC(batch.PSOHC{Evaluations: 300, Patience: 3, Initial: "earliest", Horizon: 3}, env)
	}
	if err != nil {
		t.Fatal(err)
	}
	return broker
}

// A drawer writes scenarios. Each feature is in only some, so that pools of several hosts last.
type drawer struct {
	*rand.Rand
	features map[string]bool
}

func newDrawer(seed uint64, without ...string) drawer {
	d := drawer{rand.New(rand.NewPCG(seed, 0)), map[string]bool{}}
	for _, feature := range without {
		d.features[feature] = false
	}
	return d
}

// maybe returns one of the texts, or none.
func (d drawer) maybe(feature string, chance float64, texts ...string) string {
	if _, decided := d.features[feature]; !decided {
		d.features[feature] = d.IntN(5) < 2
	}
	if d.features[feature] && d.Float64() < chance {
		return texts[d.IntN(len(texts))]
	}
	return ""
}

// mishaps are the features that make estimates wrong.
var mishaps = []string{"noise", "failures", "boot", "data", "load", "distinct"}

func (d drawer) scenario() string {
	var hosts []string
	text := "platform:\n  bandwidth: 1\n  hosts:\n"
	for _, group := range []string{"a", "b", "c"}[:1+d.IntN(3)] {
		count := 2 + d.IntN(2)
		for i := range count {
			hosts = append(hosts, fmt.Sprint(group, i+1))
		}
		text += fmt.Sprintf("  - {name: %s, count: %d, cores: %d, speed: %s%s}\n", group, count, 1+d.IntN(3), cmp.Or(d.maybe("speeds", 0.6, "2", "4"), "1"),
			d.maybe("sites", 0.5, ", site: east")+d.maybe("memory", 0.8, ", memory: 4")+d.maybe("tags", 0.5, ", tags: [gpu]")+
				d.maybe("rights", 0.3, ", users: [u1]")+d.maybe("sharing", 0.5, ", sharing: time")+
				d.maybe("load", 0.5, ", background_load: {0: 0, 3: 0.5, every: 9}")+
				d.maybe("boot", 0.7, ", power: {idle: 1, busy: 2}, off: {after: 1, leave_time: 2}"))
	}
	host := func() string { return hosts[d.IntN(len(hosts))] }
	text += d.maybe("noise", 1, "noise: 0.5\n") +
		d.maybe("failures", 1, "failures: [{mtbf: 40, repair: 5}]\n", "failures: [{host: "+host()+", at: 4, repair: 9}]\nrecovery: {checkpoint: 1}\n") +
		d.maybe("reservations", 1, fmt.Sprintf("reservations: [{id: r, hosts: [%s], start: %d, duration: 4}, {id: s, nodes: 2, start: 25, duration: 3}]\n", host(), d.IntN(12)))
	text += "workload:\n  tasks:\n"
	for i, submit := 0, 0; i < 20; i++ {
		submit += max(0, d.IntN(6)-3)
		text += fmt.Sprintf("  - {id: j%d, submit: %d, user: u%d, %s}\n", i, submit, d.IntN(2), d.task(i, hosts, host))
	}
	return text + d.maybe("distinct", 1, "  - {id: x, work: 1}\n  - {id: y, work: 2, count: 2, distinct: true, after: [x]}\n")
}

func (d drawer) task(index int, hosts []string, host func() string) string {
	var times []string
	for _, name := range hosts {
		times = append(times, fmt.Sprint(name, ": ", 1+d.IntN(6)))
	}
	text := cmp.Or(d.maybe("times", 0.2, "times: {"+strings.Join(times, ", ")+"}"), fmt.Sprint("work: ", 1+d.IntN(8)))
	if shape := d.maybe("nodes", 0.4, ", nodes: 2", ", nodes: 3", ", nodes: 2, cores: 2", ", cores: 2"); shape != "" {
		text += shape
	} else if d.IntN(3) > 0 {
		text += fmt.Sprint(", spread: true, cores: ", 1+d.IntN(5))
	}
	if index > 0 {
		parent := fmt.Sprint("j", d.IntN(index))
		text += cmp.Or(d.maybe("data", 0.2, ", after: {"+parent+": 3}"), d.maybe("workflows", 0.2, ", after: ["+parent+"]"))
	}
	return text + d.maybe("walltimes", 0.8, ", walltime: 3", ", walltime: 8", ", walltime: 12") + d.maybe("names", 0.1, ", host: "+host()) +
		d.maybe("memory", 0.3, ", memory: 1", ", memory: 3") + d.maybe("tags", 0.2, ", needs: [gpu]")
}
