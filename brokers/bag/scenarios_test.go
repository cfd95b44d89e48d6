package bag_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// features are what a drawn scenario may have beyond independent tasks at time 0.
type features struct{ arrivals, anything bool }

// drawScenario draws small whole numbers, so that ties and zeros occur. Some platforms
// have more cores than a shortlist holds.
func drawScenario(r *rapid.T, with features) string {
	var text strings.Builder
	number := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
	hosts, timed := 1+number(8), number(2)
	text.WriteString("network: ideal\nplatform:\n  bandwidth: 1\n  hosts:\n")
	for host := range hosts {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, speed: %d, memory: 4, tags: [%s]}\n", host, 1+number(3), 1<<number(2), []string{"qos", "other"}[min(host, number(1))])
	}
	text.WriteString("workload:\n  tasks:\n")
	for task := range 1 + number(24) {
		keys := []string{fmt.Sprint("id: t", task), fmt.Sprint("work: ", number(12))}
		if number(1) < timed {
			var times []string
			for host := range hosts {
				times = append(times, fmt.Sprintf("h%d: %d", host, number(9)))
			}
			keys[1] = "times: {" + strings.Join(times, ", ") + "}"
		}
		maybe := func(allowed bool, key string) {
			if allowed && number(7) == 3 {
				keys = append(keys, key)
			}
		}
		maybe(true, "needs: [qos]")
		maybe(with.arrivals, fmt.Sprint("submit: ", number(3)))
		maybe(with.anything, fmt.Sprint("memory: ", 1+number(3)))
		maybe(with.anything, []string{"cores: 2", "nodes: 2", "cores: 3, spread: true"}[number(2)])
		maybe(with.anything && task > 0, fmt.Sprintf("after: {t%d: %d}", number(max(0, task-1)), number(5)))
		fmt.Fprintf(&text, "  - {%s}\n", strings.Join(keys, ", "))
	}
	if with.anything && number(3) == 1 {
		fmt.Fprintf(&text, "reservations: [{id: r, hosts: [h0], start: %d, duration: 3}]\n", number(6))
	}
	return text.String()
}

func requireSameSlots(t *testing.T, r rapid.TB, scenario string, plain, fast brokers.Broker) {
	r.Helper()
	if diff := cmp.Diff(runtest.Run(t, scenario, plain).Slots(), runtest.Run(t, scenario, fast).Slots()); diff != "" {
		r.Fatalf("schedules differ (-plain +fast):\n%s\n%s", diff, scenario)
	}
}

// seeded builds a broker whose random numbers are the same each time.
func seeded[Params any](t *testing.T, build func(Params, *brokers.Env) (brokers.Broker, error), params Params) brokers.Broker {
	t.Helper()
	broker, err := build(params, runtest.Env())
	if err != nil {
		t.Fatal(err)
	}
	return broker
}

// coresOf returns the machines of a bag.
func coresOf(p *brokers.Problem) (cores []brokers.Core) {
	for host := range p.NumHosts() {
		for index := range p.Host(host).Cores() {
			cores = append(cores, brokers.Core{Host: host, Index: index})
		}
	}
	return cores
}
