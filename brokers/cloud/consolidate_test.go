package cloud_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/traces"
)

// drawDataCentre has sites, slow boots, failures, and VMs that come late, have tasks or have no cap.
func drawDataCentre(t *rapid.T) string {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }
	number := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "") }
	var text strings.Builder
	fmt.Fprintf(&text, "platform:\n  bandwidth: %s\n  overcommit_memory: %s\n  hosts:\n", pick("1GBps", "100MBps", "inf"), pick("false", "true"))
	for i := range number(2, 5) {
		fmt.Fprintf(&text, "  - {name: h%d_, count: 2, cores: %d, speed: %dGf, memory: %dGB, site: %s, power: {idle: 10, busy: %d}, %s: {leave_time: %s}}\n",
			i, number(2, 3), number(1, 3), number(3, 8), pick("a", "a", "b"), number(10, 30), pick("off", "sleep"), pick("0", "25"))
	}
	text.WriteString("workload:\n  tasks: [{id: t, count: 9, work: 50Gf}, {id: u, count: 5, work: 20Gf, submit: 900}]\n  vms:\n  - {name: worker, count: 2, cores: 2, memory: 1GB}\n")
	for i := range number(3, 12) {
		fmt.Fprintf(&text, "  - {name: v%d, cores: %d, speed: %dGf, memory: %dGB, submit: %s, boot: %s, demand: {", i, number(1, 2), number(1, 2), number(0, 3), pick("0", "0", "95"), pick("0", "15"))
		for time := 0; time <= 400; time += 40 {
			fmt.Fprintf(&text, "%d: %s, ", time, pick("0", "0.1", "0.25", "0.5", "1"))
		}
		text.WriteString("}}\n")
	}
	fmt.Fprintf(&text, "failures: [{host: h0_1, at: %d, repair: 50}]\n", number(1, 200))
	fmt.Fprintf(&text, "broker: {period: 10, overload: %s, select: %s, place: %s, across_sites: %s, overcommit_cpu: %s, base: %s, use: consolidate}\n",
		pick("thr", "iqr", "mad", "lr"), pick("mmt", "random", "correlation"), pick("power", "added-power", "first-fit", "best-fit", "worst-fit"),
		pick("false", "true"), pick("true", "false"), pick("round-robin", "olb", "heft"))
	return text.String()
}

func TestConsolidateMatchesPlainTwin(t *testing.T) {
	plain := brokers.Define("consolidate", "", func(params cloud.ConsolidateParams, env *brokers.Env) (brokers.Broker, error) {
		broker, err := cloud.Consolidate(params, cloud.Rules{}, env)
		return cloud.Plainly(broker), err
	})
	moved := 0
	proptest.Check(t, 60, func(rt *rapid.T) {
		scenario := experiment.Scenario{Text: drawDataCentre(rt)}
		var details [2]traces.Detail
		for i, own := range [][]brokers.Definition{{plain}, nil} {
			result, err := experiment.Run(t.Context(), scenario, experiment.Options{Brokers: own, Detail: &details[i], Warn: func(string) {}})
			if err != nil || result.TasksDone != result.Tasks {
				rt.Fatalf("%d of %d tasks are done: %v\n%s", result.TasksDone, result.Tasks, err, scenario.Text)
			}
			moved += len(details[i].Transfers)
		}
		if diff := cmp.Diff(details[0].VMs, details[1].VMs); diff != "" {
			rt.Fatalf("stays differ (-plain +fast):\n%s\n%s", diff, scenario.Text)
		}
	})
	if moved == 0 {
		t.Error("no VM ever migrated")
	}
}

func BenchmarkConsolidateADay(b *testing.B) {
	for _, rules := range []string{"overload=thr", "overload=mad", "overload=lr", "select=correlation"} {
		b.Run(rules, func(b *testing.B) {
			scenario := experiment.Scenario{Platform: "planetlab-hosts:overcommit_memory=true", Workload: "planetlab-like", Broker: "consolidate:" + rules}
			for b.Loop() {
				if _, err := experiment.Run(b.Context(), scenario, experiment.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
