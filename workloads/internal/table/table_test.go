package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/proptest"
)

// With tabs between its cells, each row is made into a map and decoded from that.
func TestPlainCellsMatchTheirMaps(t *testing.T) {
	lists := [][]string{
		{"id", "work", "submit", "cores", "walltime", "deadline", "budget", "memory", "user", "needs"},
		{"name", "speed", "cores", "memory", "price", "switch_latency", "send_overhead", "sharing", "power.idle", "power.busy"},
		{"vm", "speed", "lifetime", "memory", "submit"},
		{"id", "src", "dst", "bytes", "start"},
	}
	cells := strings.Split("1|2|3|4|5|6|7|8 |1|2|3|4|5|6|||||0|inf|-1|2Gf|time|1.5", "|")
	proptest.Check(t, 2000, func(t *rapid.T) {
		columns := rapid.SampledFrom(lists).Draw(t, "list")
		columns = columns[:rapid.IntRange(2, len(columns)).Draw(t, "columns")]
		text := strings.Join(columns, ",")
		for row := range rapid.IntRange(1, 3).Draw(t, "rows") {
			text += fmt.Sprint("\nrow", row)
			for range columns[1:] {
				text += "," + rapid.SampledFrom(cells).Draw(t, "cell")
			}
		}
		read := func(text string) (all []any) {
			list, err := Read(&input.File{Path: "list.csv", Text: []byte(text + "\n")}, nil, new(input.Notes))
			if err != nil {
				return []any{err.Error()}
			} else if list.Workload == nil {
				return []any{list.Hosts, list.VMs}
			}
			for job, err := range list.Workload.Jobs {
				all = append(all, job.Tasks(), err)
			}
			return append(all, list.Workload.Transfers)
		}
		if diff := cmp.Diff(read(strings.ReplaceAll(text, ",", "\t")), read(text)); diff != "" {
			t.Fatalf("%s\nreads differently (-plain +fast):\n%s", text, diff)
		}
	})
}
