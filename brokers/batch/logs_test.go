package batch_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
)

func replay(t testing.TB, scenario experiment.Scenario) experiment.Result {
	t.Helper()
	result, err := experiment.Run(t.Context(), scenario, experiment.Options{Warn: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The waits were worked out apart from this simulator, for 100 processors.
func TestKTHHasTheKnownWaits(t *testing.T) {
	log := publicdata.Path(t, "swf/KTH-SP2.swf.gz")
	for broker, want := range map[string]float64{"fcfs": 354002.3164, "easy": 6887.653243} {
		result := replay(t, experiment.Scenario{Text: "platform: {hosts: [{name: node, count: 100}]}", Workload: log, Broker: broker})
		if got := *result.MeanWait; math.Abs(got-want) > 1e-9*want {
			t.Errorf("the mean wait under %s is %v, want %v", broker, got, want)
		}
	}
}

// The mean bounded slowdowns of ten windows of a log. Those with hold are what RLScheduler's simulator gives, with the true wait
// for wfp3. The rest are from separate plain simulators: those without hold, unicep's, and three with backfilling that differ from
// RLScheduler's by up to 0.12%, as that takes the events of an instant one by one.
func TestOrdersHaveTheKnownSlowdowns(t *testing.T) {
	log := publicdata.Path(t, "swf/lublin_256.swf.gz")
	const asTheirs = ",hold=true,backfill=true,backfill_rule=rlscheduler"
	for order, want := range map[string][3]float64{
		"priority": {7273.77, 7273.77, 235.55}, "shortest": {47.16, 277.35, 73.31}, "wfp3": {118.74, 337.34, 126.44}, "unicep": {40.47, 370.56, 98.73},
		"f1": {34.53, 258.37, 75.08}, "f2": {32.25, 268.47, 58.24}, "f3": {35.16, 341.77, 58.49}, "f4": {20.68, 289.57, 53.64},
	} {
		for i, options := range []string{"", ",hold=true", asTheirs} {
			broker, mean := "priority:order="+order+options, 0.0
			for _, first := range []int{1981, 2756, 4299, 8850, 3316, 2714, 5228, 7762, 4022, 7085} {
				text := fmt.Sprintf("workload: {use: %q, skip: %d, count: 1024}", log, first)
				mean += *replay(t, experiment.Scenario{Text: text, Broker: broker}).MeanBoundedSlowdown / 10
			}
			if math.Abs(mean-want[i]) > 0.005 {
				t.Errorf("%s has %.2f, want %.2f", broker, mean, want[i])
			}
		}
	}
}

// The targets for MetaCentrum are 2 s under easy, and 10 s under conservative.
func BenchmarkLogs(b *testing.B) {
	const metaCentrum = "METACENTRUM-2009-2.swf.gz"
	for _, c := range []struct{ name, log, machines, text string }{
		{"metacentrum-2009", metaCentrum, "metacentrum-2009.machines", ""},
		{"metacentrum-flat", metaCentrum, "", "platform: {hosts: [{name: node, count: 806}]}"},
		{"metacentrum-2013", metaCentrum, "", "platform: metacentrum"},
		{"kth", "KTH-SP2.swf.gz", "", ""},
		{"thunder", "LLNL-Thunder-2007-1.1-cln.swf.gz", "", ""},
		{"wagap", "wagap-2013.swf.gz", "wagap-2013.swf.machines", ""},
	} {
		for _, broker := range []string{"easy", "conservative"} {
			b.Run(c.name+"/"+broker, func(b *testing.B) {
				scenario := experiment.Scenario{Text: c.text, Workload: publicdata.Path(b, "swf/"+c.log), Broker: broker}
				if c.machines != "" {
					scenario.Platform = publicdata.Path(b, "machines/"+c.machines)
				}
				for b.Loop() {
					replay(b, scenario)
				}
			})
		}
	}
}
