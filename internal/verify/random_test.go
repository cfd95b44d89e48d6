package verify_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/verify"
)

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "choice") }

// drawPlatform draws small figures, so that ties and zeros occur.
func drawPlatform(t *rapid.T, hosts int) string {
	var text strings.Builder
	text.WriteString("platform:\n  hosts:\n")
	for i := range hosts {
		fmt.Fprintf(&text, "    - {name: h%d, cores: %d, speed: %v%s%s%s%s%s%s}\n", i, oneOf(t, 1, 2, 4), oneOf(t, 1, 2, 0.3),
			oneOf(t, "", ", sharing: time"), oneOf(t, "", ", memory: 4"), oneOf(t, "", "", ", site: far"), oneOf(t, "", ", tags: [gpu]"),
			oneOf(t, "", ", price: 7"), oneOf(t, "", ", power: {idle: 3, busy: 10}", ", power: {idle: 5, busy: 5, alpha: 2}, cpu: pentium-m, governor: ondemand, switch_latency: 0.1",
				", cpu: pentium-m, governor: conservative, conservative: {period: 0.25}, frequency: package"))
	}
	text.WriteString(oneOf(t, "", "", "  loopback: 6\n"))
	if oneOf(t, true, false) {
		fmt.Fprintf(&text, "  topology: %s\n  bandwidth: %s\n  latency: %v\n", oneOf(t, "star", "complete"), oneOf(t, "inf", "1", "3"), oneOf(t, 0, 0.1, 1))
		return text.String()
	}
	text.WriteString("  links:\n")
	for i := 1; i <= hosts; i++ { // a tree, whose last node is a switch
		fmt.Fprintf(&text, "    - {between: [h%d, h%d], bandwidth: %s, latency: %v%s}\n", rapid.IntRange(0, i-1).Draw(t, "neighbour"), i,
			oneOf(t, "1", "2", "7", "inf"), oneOf(t, 0, 0, 0.1), oneOf(t, "", ", duplex: false", ", shared: false"))
	}
	return text.String()
}

func drawWorkload(t *rapid.T, hosts int, plain bool) string {
	var text strings.Builder
	epoch := oneOf(t, 0, 0, 3e7) // where the clock is coarse
	host := func() int { return rapid.IntRange(0, hosts-1).Draw(t, "host") }
	text.WriteString("workload:\n  tasks:\n")
	for i := range rapid.IntRange(1, 12).Draw(t, "tasks") {
		fmt.Fprintf(&text, "    - {id: t%d, submit: %v, %s%s%s", i, epoch+oneOf(t, 0, 0, 0.1, 5),
			oneOf(t, "work: 1", "work: 4", "work: 12", "work: 0", "work: 1e-10"),
			oneOf(t, "", "", "", ", walltime: 4"), oneOf(t, "", fmt.Sprint(", deadline: ", epoch+8)))
		text.WriteString(oneOf(t, "", "", "", fmt.Sprintf(", polling: [h%d, h%d]", host(), host())))
		if !plain {
			text.WriteString(oneOf(t, "", "", ", cores: 2", ", nodes: 2", ", nodes: 2, cores: 2", ", cores: 3, spread: true"))
			text.WriteString(oneOf(t, "", "", ", memory: 2", ", memory: 3", ", memory: 5"))
			text.WriteString(oneOf(t, "", "", "", ", needs: [gpu]", fmt.Sprint(", host: h", host())))
		}
		if i > 0 {
			var parents []string
			for _, parent := range rapid.SliceOfNDistinct(rapid.IntRange(0, i-1), 0, min(i, 3), rapid.ID).Draw(t, "parents") {
				parents = append(parents, fmt.Sprintf("t%d: %v", parent, oneOf(t, 6, 1, 0, 1e-10)))
			}
			fmt.Fprintf(&text, ", after: {%s}", strings.Join(parents, ", "))
		}
		text.WriteString("}\n")
	}
	fmt.Fprintf(&text, "    - {id: timed, submit: %v, times: {h%d: 3}}\n  transfers: [", epoch, host())
	for i := range rapid.IntRange(0, 8).Draw(t, "transfers") {
		fmt.Fprintf(&text, "{id: x%d, src: h%d, dst: h%d, bytes: %v, start: %v}, ", i, host(), host(), oneOf(t, 10, 3, 0), epoch+oneOf(t, 0, 1, 2.5))
	}
	return text.String() + "]\n"
}

// copyEverywhere runs each task of one core on every host that can.
func copyEverywhere(p *brokers.Problem) (plan brokers.Plan, _ error) {
	for _, task := range p.Order() {
		for host := range p.NumHosts() {
			if p.CanRun(task, host) {
				plan = append(plan, brokers.Step{Run: &brokers.Run{Task: task, Cores: []brokers.Core{{Host: host}}}})
			}
		}
	}
	return plan, nil
}

func drawTrace(t *rapid.T) *trace {
	hosts, broker := rapid.IntRange(1, 5).Draw(t, "hosts"), oneOf(t, "round-robin", "heft", "cpop", "min-min", "copier")
	text := fmt.Sprintf("broker: %s\nnetwork: %s\nnoise: %v\n", broker, oneOf(t, "fair", "fair", "ideal", "exclusive"), oneOf(t, 0, 0, 0.5)) +
		drawPlatform(t, hosts) + drawWorkload(t, hosts, broker == "copier")
	t.Log(text)
	return simulate(t, text, brokers.DefinePlanner("copier", "", brokers.PlannerFunc(copyEverywhere)))
}

func TestHonestTracesPass(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		tr := drawTrace(t)
		expectNone(t, tr.audit())
		found, _, err := verify.RunWithEffort(oneOf(t, 0, 100), tr.setup, tr.Run, &tr.Detail)
		must(t, err)
		expectNone(t, found)
	})
}

func TestGeneratedWorkflowPasses(t *testing.T) {
	for _, broker := range []string{"round-robin", "heft"} {
		expectNone(t, simulate(t, "{workload: 'wien2k:n=40', platform: 'metacentrum:bandwidth=1Gbps', noise: 0.2, broker: "+broker+"}").audit())
	}
}

func TestAnyWildFigureIsCaught(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		tr := drawTrace(t)
		var figures []*float64
		for i := range tr.Tasks {
			if row := &tr.Tasks[i]; row.Start != nil {
				row.Ready, row.Start, row.Finish = new(*row.Ready), new(*row.Start), new(*row.Finish)
				figures = append(figures, &row.Submit, row.Ready, row.Start, row.Finish, &row.Saved)
			}
		}
		for i := range tr.Transfers {
			figures = append(figures, &tr.Transfers[i].Bytes, &tr.Transfers[i].Start, &tr.Transfers[i].Finish)
		}
		for i := range tr.Power {
			figures = append(figures, &tr.Power[i].Watts, &tr.Power[i].Start, &tr.Power[i].Finish, &tr.Power[i].WorkingWatts)
		}
		for i := range tr.PStates {
			figures = append(figures, &tr.PStates[i].Start, &tr.PStates[i].Ready, &tr.PStates[i].Finish, &tr.PStates[i].Speed)
		}
		for range oneOf(t, 1, 1, 5) {
			*oneOf(t, figures...) = oneOf(t, math.NaN(), math.Inf(1), -1, 1e300, math.MaxFloat64)
		}
		if len(tr.audit()) == 0 {
			t.Fatal("no violation")
		}
	})
}
