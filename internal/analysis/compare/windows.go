package compare

import (
	"encoding/json"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// drawColumns returns the columns that tell draws apart. Windows of a log that share no job are draws, as repeats of a generator are,
// but only if each is run once: the repeats of one window are not independent of each other.
func drawColumns(layout *traces.Layout, manifest *traces.Manifest) []int {
	columns := []int{layout.Find("seed"), layout.Find("repeat")}
	if sweepsDisjointWindows(manifest) {
		columns = append(columns, layout.Find("workload_skip"))
	}
	return columns
}

func sweepsDisjointWindows(manifest *traces.Manifest) bool {
	var scenario struct {
		Repeats  int
		Workload struct{ Count int }
		Sweep    struct {
			Skips []int `json:"workload.skip"`
		}
	}
	spoils := func(axis traces.Axis) bool {
		return slices.Contains([]string{"seed", "set", "workload", "workload.count", "workload.from", "workload.ids"}, axis.Path)
	}
	if json.Unmarshal(manifest.Scenario, &scenario) != nil || scenario.Repeats > 1 || scenario.Workload.Count == 0 || slices.ContainsFunc(manifest.Axes, spoils) {
		return false
	}
	skips := slices.Sorted(slices.Values(scenario.Sweep.Skips))
	for i := 1; i < len(skips); i++ {
		if skips[i]-skips[i-1] < scenario.Workload.Count {
			return false
		}
	}
	return len(skips) > 1
}
