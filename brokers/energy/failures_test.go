package energy_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestAllTasksGetDoneThroughFailuresAndLaterArrivals(t *testing.T) {
	specs := strings.Fields(`heft-mecp cpop-mecp:book_links=true lad max-min-energy max-min-energy:idle=false,rest=always ecs:rest=always ecs:idle=true mmf-dvfs:mix=adjacent,rest=always
		mmf-dvfs:base=ecs pick-site:base=mmf-dvfs two-level:local=mmf-dvfs refine:objective=energy,evaluations=40,bound_factor=1.1
		refine:objective=mix,evaluations=20,simulate=true,simulations=3,bound=5`)
	proptest.Check(t, 50, func(r *rapid.T) {
		text := strings.ReplaceAll(runtest.Powered{Stores: true, Latency: true, SharedFrequency: true, Awkward: true}.Draw(r), ", walltime: 7", "")
		moment := func() int { return rapid.IntRange(1, 8).Draw(r, "moment") }
		text += fmt.Sprintf("  - {id: late, count: 3, work: 9, submit: %d}\nfailures: [{host: h1, at: %d, repair: %d}]\n", moment(), moment(), moment())
		s := experiment.Scenario{Text: text, Broker: rapid.SampledFrom(specs).Draw(r, "broker"), Network: rapid.SampledFrom([]string{"ideal", "fair"}).Draw(r, "network")}
		if run, err := experiment.Run(t.Context(), s, experiment.Options{}); err != nil || run.TasksDone != run.Tasks {
			r.Fatalf("%s on %s did %d of %d tasks: %v\n%s", s.Broker, s.Network, run.TasksDone, run.Tasks, err, text)
		}
	})
}
