package experiment_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

func TestASweepKeepsItsColumnsApart(t *testing.T) {
	s, out := experiment.Scenario{Text: "{platform: {hosts: [{name: h}]}, workload: bag, sweep: {workload.tasks: [1, 2]}}"}, t.TempDir()
	sweep := func(name string) error {
		metric := events.Metric{Name: name, Measure: func(*events.Observer, *entities.Platform) events.Figure {
			return func(m traces.Metrics) float64 { return float64(m.Tasks) }
		}}
		_, err := experiment.Sweep(t.Context(), s, experiment.SweepOptions{Out: out, Definitions: []define.Definition{define.Metric(metric)}})
		return err
	}
	if err := sweep("size"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"other": "metrics have changed", "energy": "built-in column", "workload_tasks": "taken by a metric"} {
		if err := sweep(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
