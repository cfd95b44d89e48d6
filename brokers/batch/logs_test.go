package batch_test

import (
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
