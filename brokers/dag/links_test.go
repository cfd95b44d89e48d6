package dag_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// drawContested writes workflows whose transfers are dear and compete, with data that several
// tasks share and edges that only order.
func drawContested(t *rapid.T) string {
	var text strings.Builder
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	oneOf := func(options ...string) string { return options[between(0, len(options)-1)] }
	fmt.Fprintf(&text, "network: %s\nplatform:\n  bandwidth: %s\n  topology: %s\n%s%s  hosts:\n", oneOf("exclusive", "fair", "ideal"),
		oneOf("1", "3", "1", "inf"), oneOf("star", "complete", "ring", "mesh"), oneOf("", "  latency: 1\n"), oneOf("", "", "  loopback: 4\n"))
	for host := range between(3, 6) {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, speed: %d}\n", host, max(between(1, 2), 2-host), between(1, 3))
	}
	text.WriteString("workload:\n  tasks:\n")
	shared := make([]int, between(3, 16))
	for task := range shared {
		shared[task] = between(0, 30)
		var data, order []string
		for parent := range task {
			if between(0, 2) == 2 {
				data = append(data, fmt.Sprintf("t%d: %s", parent, oneOf(fmt.Sprint(between(0, 30)), fmt.Sprintf("{all%d: %d}", parent, shared[parent]))))
				order = append(order, fmt.Sprint("t", parent))
			}
		}
		byData := "{" + strings.Join(data, ", ") + "}"
		fmt.Fprintf(&text, "  - {id: t%d, work: %d%s, after: %s}\n", task, between(0, 9),
			oneOf("", "", "", "", "", ", cores: 2", ", host: h2"), oneOf(byData, byData, byData, "["+strings.Join(order, ", ")+"]"))
	}
	return text.String()
}

func TestCopiesRunAsPlannedWithLinksBooked(t *testing.T) {
	copies := 0
	proptest.Check(t, 400, func(r *rapid.T) {
		text, broker := drawContested(r), rapid.SampledFrom([]string{"hets", "ldbs", "hdbs"}).Draw(r, "broker")
		o := runtest.Plan(t, text, runtest.Planner(t, broker+":book_links=true").Plan)
		copies += len(o.Detail.Tasks) - int(o.Tasks)
		for _, row := range o.Detail.Tasks {
			if math.Abs(*row.Start-*row.PlannedStart) > 1e-9 {
				r.Fatalf("%s planned %s on %s for %v, but it starts at %v\n%s", broker, row.Task, *row.Host, *row.PlannedStart, *row.Start, text)
			}
		}
	})
	if copies < 20 {
		t.Errorf("only %d copies were made", copies)
	}
}
