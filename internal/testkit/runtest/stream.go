package runtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// DrawStream writes tasks of one host that arrive over time, some with needs, on hosts of which
// the first can run them all.
func DrawStream(t *rapid.T) string {
	var text strings.Builder
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	tags := func() string { return []string{"", "x", "y", "x, y"}[between(0, 3)] }
	text.WriteString("platform:\n  hosts:\n  - {name: all, cores: 2, speed: 1, tags: [x, y]}\n")
	for host := range between(1, 6) {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, speed: %d, tags: [%s]}\n", host, between(1, 3), between(1, 2), tags())
	}
	text.WriteString("workload:\n  tasks:\n")
	for task := range between(1, 40) {
		fmt.Fprintf(&text, "  - {id: t%d, work: %d, submit: %d, cores: %d, needs: [%s]}\n", task, between(0, 9), between(0, 12), between(1, 2), tags())
	}
	return text.String()
}
