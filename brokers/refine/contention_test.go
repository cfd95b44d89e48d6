package refine_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/refine"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestBookedTimesMatchAFreshTimerAndTheEngine(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		network := rapid.SampledFrom([]string{"fair", "exclusive"}).Draw(r, "network")
		links := rapid.SampledFrom([]string{"complete", "star", "star\n  duplex: false\n  latency: 1", "ring\n  loopback: 2"}).Draw(r, "links")
		text := strings.NewReplacer("ideal", network, "complete", links).Replace(runtest.DrawProblem(r).Scenario())
		o := runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
			return refine.CheckTraffic(r, p, runtest.Planner(t, "hdbs"))
		})
		if math.Abs(*o.PlannedMakespan-o.Makespan) > 1e-9 {
			r.Fatalf("planned %v, simulated %v\n%s", *o.PlannedMakespan, o.Makespan, text)
		}
	})
}

const eightHosts = "platform: {hosts: [{name: p, count: 8}], bandwidth: 1Gbps}\n"

func TestBeatsBookedHEFTOnTheDefaultNetwork(t *testing.T) {
	var ours, theirs float64
	for seed := range int64(3) {
		s := experiment.Scenario{Text: eightHosts + "workload: random-dag", Seed: &seed}
		ours, theirs = ours+makespan(t, s, "refine"), theirs+makespan(t, s, "heft:book_links=true")
	}
	if ours > 0.92*theirs {
		t.Errorf("refine takes %.0f s, which is not 8%% below %.0f s", ours, theirs)
	}
}

// Two parents of 1 s each send 1 byte to a child on another host. Their routes share a backbone of 2 B/s, and have
// links of 1 B/s. Together the transfers take 1 s, and with the backbone booked for each they would take 2 s.
func TestBooksNoLinkThatCanCarryAllAtOnce(t *testing.T) {
	s := experiment.Scenario{Text: `
platform:
  bandwidth: 1
  hosts: [{name: h, count: 4, speed: 1}]
  links:
    - {between: [h1, left]}
    - {between: [h2, left]}
    - {between: [left, right], bandwidth: 2}
    - {between: [right, h3]}
    - {between: [right, h4]}
workload:
  tasks:
    - {id: a, work: 1, host: h1}
    - {id: b, work: 1, host: h2}
    - {id: c, work: 1, host: h3, after: {a: 1}}
    - {id: d, work: 1, host: h4, after: {b: 1}}`}
	if ours, booked := makespan(t, s, "refine:evaluations=50"), makespan(t, s, "heft:book_links=true"); ours != 3 || booked != 4 {
		t.Errorf("refine ends at %v and heft with links booked at %v; want 3 and 4", ours, booked)
	}
}

func TestAnswersABusyStreamSoonerThanHEFT(t *testing.T) {
	for _, network := range []string{"fair", "ideal"} {
		s := experiment.Scenario{Text: eightHosts + "workload: {use: random-dag, tasks: 30, jobs: 20, interval: 800}", Network: network}
		ours := *result(t, s, "refine:evaluations=500").MeanResponseTime
		for _, other := range []string{"heft", "heft:book_links=true"} {
			if theirs := *result(t, s, other).MeanResponseTime; ours > theirs {
				t.Errorf("on %s refine answers in %.0f s, and %s in %.0f s", network, ours, other, theirs)
			}
		}
	}
}

// Planning again must not scatter the tasks whose parents have run, as if their inputs had the links to themselves.
func TestPlansAgainWithoutFloodingTheLinks(t *testing.T) {
	s := experiment.Scenario{Text: eightHosts + "workload: {use: random-dag, tasks: 30, jobs: 10, interval: 400}"}
	once, again := result(t, s, "refine:evaluations=300"), result(t, s, "refine:evaluations=300,adapt=replan")
	if *again.MeanResponseTime > 1.25**once.MeanResponseTime {
		t.Errorf("with replan it answers in %.0f s, and without in %.0f s", *again.MeanResponseTime, *once.MeanResponseTime)
	}
}
