package brokers_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// The task needs two VMs of one site. The east has two until 2, and then one.
func TestARunningTaskIsNotOfferedASiteThatHasShrunk(t *testing.T) {
	var shares []brokers.Share
	runtest.Run(t, `
platform: {hosts: [{name: w, cores: 2, site: west}, {name: e, cores: 2, site: east}]}
workload:
  vms: [{name: w1, site: west}, {name: w2, site: west}, {name: e1, site: east, lifetime: 2}, {name: e2, site: east}]
  tasks: [{id: t, work: 10Gf, nodes: 2}]`, brokers.Func(func(view *brokers.View) error {
		for _, vm := range slices.Collect(view.PendingVMs()) {
			view.PlaceVM(vm, view.Host(map[byte]int{'w': 0, 'e': 1}[vm.Name()[0]]))
		}
		for task := range view.Ready() {
			view.Assign(task, slices.Collect(view.Eligible(task))[0])
			view.WakeAt(3)
		}
		for task := range view.Running() {
			for host := range view.Hosts() {
				if view.Now() == 3 && host.Name() == "e2" {
					shares = view.SharesFrom(task, host)
				}
			}
		}
		return nil
	}))
	if len(shares) != 1 {
		t.Errorf("it is offered %d shares of the one VM in the east", len(shares))
	}
}
