package explain_test

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func drawScenario(t *rapid.T) string {
	number := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	maybe := func(text string) string { return []string{"", "", text}[number(0, 2)] }
	var tasks []string
	for i := range number(2, 12) {
		more := maybe(fmt.Sprint(", submit: ", number(0, 9))) + maybe(fmt.Sprint(", cores: ", number(2, 4))) + maybe(", nodes: 2") + maybe(", memory: 2GB")
		if i > 0 {
			more += maybe(fmt.Sprintf(", after: {t%d: %d}", number(0, i-1), number(0, 5)))
		}
		tasks = append(tasks, fmt.Sprintf("{id: t%d, work: %d%s}", i, number(0, 9), more))
	}
	text := fmt.Sprintf("platform: {bandwidth: 3, hosts: [{name: p, cores: 3, speed: 3, memory: 3GB}, {name: q, cores: 2, speed: 1}]%s}\n", maybe(", stores: [{name: disk}]"))
	return text + fmt.Sprintf("workload: {tasks: [%s]}\n", strings.Join(tasks, ", ")) +
		maybe(fmt.Sprintf("failures: [{host: p, at: %d, repair: 2}, {host: q, at: %d, repair: 3}]\n", number(1, 9), number(1, 9))) +
		maybe("dispatch: {interval: 0.1, delay: 1}\n") + maybe("noise: 0.3\n") + maybe("network: exclusive\n") + maybe(fmt.Sprintln("until:", number(5, 20)))
}

func TestCausesAddUp(t *testing.T) {
	proptest.Check(t, 25, func(rt *rapid.T) {
		text, dir := drawScenario(rt), t.TempDir()
		var runs [2]*explain.Run
		for i := range runs {
			broker := rapid.SampledFrom([]string{"round-robin", "heft", "heft:book_links=true", "mct", "olb", "fcfs", "easy", "srpt"}).Draw(rt, "broker")
			var err error
			if runs[i], err = try(filepath.Join(dir, fmt.Sprint(i)), text, broker, true); err != nil {
				rt.Fatal(text, err)
			}
			checkNotesChangeNothing(rt, text, broker, runs[i])
			checkWaits(rt, runs[i])
		}
		a, b := runs[0].Row(), runs[1].Row()
		checkSums(rt, runs, explain.Makespan, a.Makespan-b.Makespan)
		if a.MeanResponseTime != nil && b.MeanResponseTime != nil {
			checkSums(rt, runs, explain.ResponseTime, *a.MeanResponseTime-*b.MeanResponseTime)
		}
	})
}

func checkSums(t *rapid.T, runs [2]*explain.Run, metric string, gap float64) {
	c, err := explain.Compare(runs[0], runs[1], metric)
	if err != nil {
		t.Fatal(err)
	}
	var sum explain.Part
	for _, part := range c.Parts {
		sum.A, sum.B, sum.Gap = sum.A+part.A, sum.B+part.B, sum.Gap+part.Gap
		if min(part.A, part.B) < 0 && part.Cause != explain.OtherJobs {
			t.Errorf("%v is negative", part)
		}
	}
	if sum != c.Total || math.Abs(sum.Gap-gap) > 1e-12 {
		t.Errorf("the %s differs by %v, and the total is %v, but the parts add up to %v", metric, gap, c.Total, sum)
	}
}

func checkWaits(t *rapid.T, run *explain.Run) {
	fast, plain, err := run.SumWaits()
	if err != nil {
		t.Fatal(err)
	}
	for cause := range fast {
		if math.Abs(fast[cause]-plain[cause]) > 1e-9 {
			t.Errorf("the waits are %v, but span by span %v", fast, plain)
		}
	}
}

func checkNotesChangeNothing(t *rapid.T, text, broker string, noted *explain.Run) {
	plain, err := experiment.Run(context.Background(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{Warn: func(string) {}})
	want := noted.Row().Metrics
	if want.PlanSeconds, want.WallSeconds = plain.PlanSeconds, plain.WallSeconds; err != nil || !reflect.DeepEqual(want, plain.Metrics) {
		t.Errorf("with notes %+v, and without %+v (%v)", want, plain.Metrics, err)
	}
}
