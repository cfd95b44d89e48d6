package comm_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// Every built-in broker runs the workloads of this family to their end, with traces that verify, or refuses them by trait.
func TestTheWholeCatalogServesTheWorkloads(t *testing.T) {
	all, err := catalog()
	if err != nil {
		t.Fatal(err)
	}
	platforms := []string{
		"network: exclusive\nplatform: switched:count=5,switches=2",
		"platform: {bandwidth: 1GBps, stores: [{name: disk}], hosts: [{name: p, count: 4, cores: 2, power: {idle: 1, busy: 2}}]}",
		"platform: {use: clusters, sizes: [2, 3], between: 1e-6, local: 1e-7}\nfailures: [{host: p1, at: 1e-7, repair: 1}]",
	}
	for _, entry := range all.Brokers {
		t.Run(entry.Name, func(t *testing.T) {
			broker := entry.Name
			for _, key := range []string{"evaluations", "iterations", "generations"} {
				if entry.Params().Field(key) != nil {
					broker = fmt.Sprintf("%s:%s=20", entry.Name, key)
				}
			}
			for _, workload := range []string{"refinement", "redistribution", "broadcast", "matmul"} {
				for _, platform := range platforms {
					text := fmt.Sprintf("%s\nworkload: %s:jobs=2", platform, workload)
					o, err := try(t, text, broker)
					if refused := experiment.IsInputError(err) && strings.Contains(err.Error(), "cannot serve"); err != nil && !refused || o.TasksDone != o.Run.Tasks {
						t.Errorf("%d of %d tasks done: %v\n%s", o.TasksDone, o.Run.Tasks, err, text)
					}
				}
			}
		})
	}
}

// Failures void plans half way, with segments, steps and probes under way.
func TestEachFamilyServesItsWorkloadThroughFailures(t *testing.T) {
	families := map[string][]string{
		"refinement:k=3":             {"in-order", "node-replacement", "gr", "dcr", "hungarian"},
		"redistribution:elements=12": {"tpdr", "sdsh"},
		"broadcast:bytes=3":          broadcasters(),
		"matmul:n=3,element_bytes=0.1,start_work=1,message_work=0": {"equal-split", "adaptive-split:probe=1", "proportional-split"},
	}
	proptest.Check(t, 200, func(t *rapid.T) {
		workload := rapid.SampledFrom(slices.Sorted(maps.Keys(families))).Draw(t, "workload")
		hosts, failures := rapid.IntRange(1, 7).Draw(t, "hosts"), ""
		for range rapid.IntRange(0, 3).Draw(t, "failures") {
			failures += fmt.Sprintf("{host: h%d, at: %v, repair: 2}, ", rapid.IntRange(1, hosts).Draw(t, "host"), float64(rapid.IntRange(0, 40).Draw(t, "at"))/4)
		}
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
		run(t, fmt.Sprintf("network: %s\nnoise: %s\nfailures: [%s]\nplatform: {bandwidth: 1, %s, hosts: [{name: h, count: %d, speed: 5, cores: %s}]}\nworkload: %s,%s",
			pick("fair", "ideal", "exclusive"), pick("0", "0.3"), failures,
			pick("topology: star", "topology: tree", "loopback: 2", "send_overhead: 0.5", "stores: [{name: disk}]"), hosts, pick("1", "2"),
			workload, pick("jobs=1", "jobs=3", "jobs=3,interval=2")), pick(families[workload]...))
	})
}
