package engine_test

import (
	"reflect"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Only host near reaches the store, at 2 bytes a second, and it has room for one VM. Each task takes 1 s.
func TestAVMKeepsToHostsWithTheRoutesOfItsTasks(t *testing.T) {
	const (
		platform = `
platform:
  hosts: [{name: far, speed: 1}, {name: near, speed: 1, memory: 1}]
  stores: [{name: s, bandwidth_to: {near: 2}}]
`
		file = "stage_in: [{file: f, bytes: 2, home: s}]"
	)
	for name, c := range map[string]struct {
		vms, tasks string
		hosts      map[string]string
		makespan   float64
		done       int64
	}{
		"data":                 {"{name: v}", "{id: p, work: 1}, {id: r, work: 1, after: {p: 2}}", map[string]string{"v": "near"}, 4, 2},
		"a file, before it is": {"{name: v, submit: 5}", "{id: t, work: 1, " + file + "}", map[string]string{"v": "near"}, 6, 1},
		"no need":              {"{name: v}", "{id: t, work: 1}", map[string]string{"v": "far"}, 1, 1},
		"another VM's need": {
			"{name: v, memory: 1}, {name: w, memory: 1}", "{id: t, work: 1, host: v}, {id: u, work: 1, host: w, " + file + "}",
			map[string]string{"v": "far", "w": "near"}, 2, 2,
		},
		"it names its host": {
			"{name: v, host: far}, {name: w}", "{id: t, work: 1, " + file + "}, {id: u, work: 1, host: v, " + file + "}",
			map[string]string{"v": "far", "w": "near"}, 2, 1,
		},
		"it is placed already": {
			"{name: v}, {name: w, host: near}", "{id: t, work: 1, submit: 3, " + file + "}", map[string]string{"v": "far", "w": "near"}, 5, 1,
		},
	} {
		o := runtest.Run(t, platform+"workload: {vms: ["+c.vms+"], tasks: ["+c.tasks+"]}", runtest.BuiltIn(t, "round-robin"))
		hosts := map[string]string{}
		for _, row := range o.Detail.VMs {
			hosts[row.VM] = *row.Host
		}
		if !reflect.DeepEqual(hosts, c.hosts) || o.Makespan != c.makespan || o.TasksDone != c.done {
			t.Errorf("%s: the VMs are on %v, and %d tasks are done by %v", name, hosts, o.TasksDone, o.Makespan)
		}
	}
}
