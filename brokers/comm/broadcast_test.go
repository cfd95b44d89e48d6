package comm_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func broadcasters() []string {
	return []string{"flat", "binomial", "pipeline:segments=3", "fnf", "fef", "ecef", "lookahead", "labs"}
}

func drawSwitched(t *rapid.T) (text string, hosts int) {
	hosts = rapid.IntRange(3, 20).Draw(t, "hosts")
	return fmt.Sprintf("seed: %d\nplatform: switched:count=%d,switches=6,extra_links=%d\n",
		rapid.IntRange(1, 1000).Draw(t, "seed"), hosts, rapid.IntRange(0, 3).Draw(t, "links")), hosts
}

func TestEveryHostGetsABroadcastOnce(t *testing.T) {
	proptest.Check(t, 40, func(t *rapid.T) {
		text, hosts := drawSwitched(t)
		root := fmt.Sprint("p", rapid.IntRange(0, hosts-1).Draw(t, "root"))
		text += fmt.Sprintf("network: %s\nworkload: broadcast:bytes=3000,root=%s", rapid.SampledFrom([]string{"ideal", "exclusive"}).Draw(t, "network"), root)
		for _, broker := range broadcasters() {
			type part struct {
				host    string
				segment int32
			}
			arrived, bytes, sending := map[part]float64{}, map[string]float64{}, map[string]float64{}
			for _, row := range runAsPlanned(t, text, broker).Transfers { // in order of finish
				segment := *cmp.Or(row.Segment, new(int32))
				_, again := arrived[part{row.Dst, segment}]
				since, has := arrived[part{row.Src, segment}]
				if again || row.Dst == root || row.Src != root && (!has || since > row.Start) || sending[row.Src] > row.Start {
					t.Fatalf("%s: %+v comes twice, too early, or from a busy host", broker, row)
				}
				arrived[part{row.Dst, segment}], bytes[row.Dst], sending[row.Src] = row.Finish, bytes[row.Dst]+row.Bytes, row.Finish
			}
			if got := slices.Collect(maps.Values(bytes)); !slices.Equal(got, slices.Repeat([]float64{3000}, hosts-1)) {
				t.Fatalf("%s delivers %v", broker, bytes)
			}
		}
	})
}

// plainEdges grows a tree by the edge of least score, and returns each host's sender.
func plainEdges(cost [][]float64, rule string) map[string]string {
	free, senders := map[int]float64{0: 0}, map[string]string{}
	reached := func(host int) bool { _, is := free[host]; return is }
	for len(free) < len(cost) {
		from, to, least := 0, 0, math.Inf(1)
		for i := range cost {
			for j, score := range cost[i] {
				if rule != "fef" {
					score += free[i]
				}
				onward := math.Inf(1)
				for k := range cost {
					if k != j && !reached(k) {
						onward = min(onward, cost[j][k])
					}
				}
				if rule == "lookahead" && len(free) < len(cost)-1 {
					score += onward
				}
				if reached(i) && !reached(j) && score < least {
					from, to, least = i, j, score
				}
			}
		}
		free[from] += cost[from][to]
		free[to], senders[fmt.Sprint("p", to)] = free[from], fmt.Sprint("p", from)
	}
	return senders
}

func (o outcome) senders() map[string]string {
	senders := map[string]string{}
	for _, row := range o.Transfers {
		senders[row.Dst] = row.Src
	}
	return senders
}

func TestEdgeRulesMatchPlainTwins(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		c := drawClusters(t, 7, 2)
		for _, broker := range []string{"fef", "ecef", "lookahead"} {
			got := runAsPlanned(t, fmt.Sprintf("network: exclusive\n%vworkload: broadcast:bytes=1", c), broker).senders()
			if want := plainEdges(c.byHost(), broker); !maps.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", broker, got, want)
			}
		}
	})
}

// The root reaches the quick host at 3, which reaches the others at 4 and 5.
func TestFNFReachesQuickSendersFirst(t *testing.T) {
	const text = "network: exclusive\nworkload: broadcast:bytes=0\nplatform: {send_overhead: 3, hosts: [{name: h, count: 3}, {name: quick, send_overhead: 1}]}"
	o := runAsPlanned(t, text, "fnf")
	if want := map[string]string{"quick": "h1", "h2": "quick", "h3": "quick"}; o.Makespan != 5 || !maps.Equal(o.senders(), want) {
		t.Errorf("got %v at %v, want %v at 5", o.senders(), o.Makespan, want)
	}
}

// The switch "hub" has no hosts, so its heavier branch y stands in for it, and outweighs x.
func TestLABSGoesToQuickHostsOfHeavySubtreesFirst(t *testing.T) {
	const text = `network: exclusive
workload: broadcast:bytes=0
platform:
  send_overhead: 2
  hosts: [{name: root}, {name: mate}, {name: x1}, {name: z1}, {name: y1}, {name: y2, send_overhead: 1}]
  links: [{between: [root, top]}, {between: [mate, top]}, {between: [top, x]}, {between: [top, hub]}, {between: [hub, z]}, {between: [hub, y]},
    {between: [x1, x]}, {between: [z1, z]}, {between: [y1, y]}, {between: [y2, y]}]`
	got := map[string]string{}
	for _, row := range runAsPlanned(t, text, "labs").Transfers {
		got[row.Dst] = fmt.Sprint(row.Src, " ", row.Finish)
	}
	if want := map[string]string{"y2": "root 2", "x1": "root 4", "mate": "root 6", "z1": "y2 3", "y1": "y2 4"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLABSNeverWaitsForALinkOfATree(t *testing.T) {
	proptest.Check(t, 50, func(t *rapid.T) {
		text, _ := drawSwitched(t)
		text, _, _ = strings.Cut(text, ",extra_links")
		text += "\nworkload: broadcast:bytes=3000\nnetwork: "
		if alone, shared := run(t, text+"ideal", "labs").Makespan, run(t, text+"exclusive", "labs").Makespan; !near(alone, shared) {
			t.Fatalf("it takes %v with links to itself, and %v without", alone, shared)
		}
	})
}

// At 1.5 s the failure voids the plan, when p4 has the message and two more are under way.
func TestABroadcastGoesOnAsATreeAfterAFailure(t *testing.T) {
	const text = "network: exclusive\nplatform: clusters:sizes=8,within=1\nworkload: broadcast:bytes=1\nfailures: [{host: p7, at: 1.5, repair: 1}]"
	for _, broker := range broadcasters() {
		o := run(t, text, broker)
		relays := slices.Compact(slices.Sorted(maps.Values(o.senders())))
		if !near(o.BytesMoved, 7) || o.TasksDone != 8 || slices.Contains(relays, "p7") || broker == "binomial" && len(relays) < 3 {
			t.Errorf("%s moves %v bytes from %v, and %d tasks are done", broker, o.BytesMoved, relays, o.TasksDone)
		}
	}
}
