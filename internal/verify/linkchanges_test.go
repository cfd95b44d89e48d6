package verify_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/verify"
)

// Alone, f has 50 bytes by 5 and 60 by 7. It stands still until 27, and ends at 35. The message m waits for the repair.
const changingLink = `
platform:
  hosts: [{name: a}, {name: b}]
  links: [{name: wan, between: [a, b], bandwidth: {0: 10, 5: 5}}]
failures: [{link: wan, at: 7, repair: 12}, {link: wan, at: 19, repair: 8}]
workload:
  tasks: [{id: t, work: 100Gf}]
  transfers:
    - {id: f, src: a, dst: b, bytes: 100}
    - {id: m, src: b, dst: a, bytes: 0, start: 10}
`

func TestForgedChangingLink(t *testing.T) {
	for _, model := range []string{"fair", "ideal", "exclusive"} {
		catchAll(t, simulated(t, "network: "+model+changingLink), []forgery{
			{verify.LinkDown, `ends at 15, when link "wan" carries nothing`, func(tr *trace) { tr.transfer("f").Finish = 15 }},
			{verify.LinkDown, `"m"`, func(tr *trace) { tr.transfer("m").Finish = 10 }},
			{verify.TransferTime, "it moves 80 from 0 to 31", func(tr *trace) { tr.transfer("f").Finish = 31 }},
			{verify.Outages, `link "wan" is down from 7 to 27`, func(tr *trace) { tr.Outages = nil }},
			{verify.Outages, "from 7 to 28", func(tr *trace) { tr.Outages[0].Finish++ }},
		})
	}
	catchAll(t, simulated(t, "network: ideal"+changingLink), []forgery{
		{verify.TransferTime, "it moves 105", func(tr *trace) { tr.transfer("f").Finish++ }},
		{verify.TransferTime, `"m"`, func(tr *trace) { tr.transfer("m").Finish++ }},
	})
}

// Sharing the link, each has 30 bytes by the outage. Then g ends at 39, and f at 47. Taking turns, g ends at 47.
func TestForgedSharesOfAChangingLink(t *testing.T) {
	const second = "    - {id: g, src: a, dst: b, bytes: 60}\n"
	catchAll(t, simulated(t, changingLink+second), []forgery{
		{verify.FairShare, "move 50 from 0 to 35", func(tr *trace) { tr.transfer("g").Finish = 35 }},
	})
	// Without a replay: the link has carried 100 bytes by 35, and each would fit in that alone.
	tr := simulate(t, changingLink+second)
	found, _, err := verify.RunWithEffort(0, tr.setup, tr.Run, &tr.Detail)
	must(t, err)
	expectNone(t, found)
	tr.transfer("f").Finish, tr.transfer("g").Finish = 35, 35
	found, _, err = verify.RunWithEffort(0, tr.setup, tr.Run, &tr.Detail)
	must(t, err)
	expect(t, found, verify.LinkCapacity, "more than its bandwidth over time allows")
	catchAll(t, simulated(t, "network: exclusive"+changingLink+second), []forgery{
		{verify.Exclusive, `link "wan:up" is held`, func(tr *trace) { tr.transfer("g").Finish = 41 }},
	})
}

func TestALinkThatIsDownForGoodStopsTheRun(t *testing.T) {
	const base = `
platform: {hosts: [{name: a}, {name: b}], links: [{name: wan, between: [a, b], bandwidth: {0: 1, 1: 2, every: 2}}]}
workload: {tasks: [{id: p, work: 0, host: a}, {id: c, work: 1, host: b, after: {p: 100}}]}
failures:
  - {link: wan, at: 7}
  - {link: wan, mtbf: 5e4, repair: 1}
`
	for _, more := range []string{"", "  - {host: a, mtbf: 1e4, repair: 1, shape: inf}\n"} {
		_, err := experiment.Run(context.Background(), experiment.Scenario{Text: base + more}, experiment.Options{Warn: func(string) {}})
		if err == nil || !strings.Contains(err.Error(), `transfer "p->c" from host "a" to host "b" needs link "wan", which is down for good`) {
			t.Errorf("with %q: %v", more, err)
		}
	}
}

// A task is expected on b at 0, so b rests one step of the clock later.
func TestAHostRestsWhileItsDataStandStill(t *testing.T) {
	expectNone(t, simulate(t, `
broker: in-order
platform: {power: {idle: 10, busy: 30}, hosts: [{name: a}, {name: b, sleep: {watts: 1, after: 0}}]}
workload: {use: refinement, bytes: 6, jobs: 5}
failures: [{each: link, at: 0, repair: 5}]
`).audit())
}
