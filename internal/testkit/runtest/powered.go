package runtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// Powered says what a scenario with P-states and watts may have besides.
type Powered struct {
	Stores, Latency, SharedFrequency bool
	Awkward                          bool // wide tasks, scarce memory, walltimes, deadlines and a reservation
}

// Draw writes a small workflow on the ideal network, whose tasks all arrive at 0. A
// slower state may well take more energy.
func (w Powered) Draw(t *rapid.T) string {
	var text strings.Builder
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	sometimes := func(allowed bool, format string, args ...any) {
		if allowed && between(0, 3) == 3 {
			fmt.Fprintf(&text, format, args...)
		}
	}
	text.WriteString("network: ideal\nplatform:\n  bandwidth: 2\n  hosts:\n")
	hosts := between(2, 4)
	for host := range hosts {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, pstates: [", host, max(between(1, 2), 2-host))
		for speed, busy := between(4, 6), between(30, 60); speed > 0; speed, busy = speed-between(1, 4), busy*between(3, 9)/10 {
			fmt.Fprintf(&text, "{speed: %d, idle: %d, busy: %d}, ", speed, busy*between(0, 5)/10, busy)
		}
		text.WriteString("]")
		sometimes(w.Latency, ", switch_latency: 0.125")
		sometimes(w.SharedFrequency, ", frequency: package")
		sometimes(w.Awkward, ", memory: 3")
		text.WriteString("}\n")
	}
	if w.Stores && between(0, 1) == 1 {
		text.WriteString("  stores:\n")
		for store := range between(1, 3) {
			fmt.Fprintf(&text, "  - {name: s%d, power: {idle: %d, busy: %d}, bandwidth_to: {", store, between(0, 5), between(5, 40))
			for host := range hosts {
				fmt.Fprintf(&text, "h%d: %d, ", host, between(1, 8))
			}
			text.WriteString("}}\n")
		}
	}
	sometimes(w.Awkward, "reservations: [{id: r, hosts: [h0], start: %d, duration: 2}]\n", between(1, 12))
	text.WriteString("workload:\n  tasks:\n")
	for task := range between(1, 10) {
		fmt.Fprintf(&text, "  - {id: t%d, job: j, work: %d, after: {", task, between(0, 24))
		for parent := range task {
			sometimes(true, "t%d: %d, ", parent, between(0, 8))
		}
		text.WriteString("}")
		sometimes(w.Awkward, "%s", []string{", cores: 2", ", nodes: 2", ", memory: 2", ", deadline: 9"}[between(0, 3)])
		sometimes(w.Awkward && task > 0, ", walltime: 7")
		text.WriteString("}\n")
	}
	return text.String()
}
