package brokers_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// The plain twin compares every host's load at every turn. The burst overruns the log.
func TestLoadWatchMissesNoChange(t *testing.T) {
	var watch brokers.LoadWatch
	loads, inner, unknown := make([]int, 5), runtest.BuiltIn(t, "olb"), 0
	runtest.Run(t, `
platform: {hosts: [{name: h, count: 5, cores: 250, speed: 1}]}
workload: {tasks: [{id: a, count: 300, work: 3}, {id: b, work: 1, submit: 1}, {id: burst, count: 1200, work: 1, submit: 5}]}`,
		brokers.Func(func(view *brokers.View) error {
			changed, known := watch.Changed(view)
			if !known {
				unknown++
			}
			for host := range view.Hosts() {
				if known && host.Load() != loads[host.Index()] && !slices.Contains(changed, host.Index()) {
					t.Errorf("at %v it missed %s", view.Now(), host.Name())
				}
				loads[host.Index()] = host.Load()
			}
			return inner.Decide(view)
		}))
	if unknown < 1 || unknown > 2 {
		t.Errorf("it did not know %d times; only the first turn and the burst give cause", unknown)
	}
}
