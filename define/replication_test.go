package define_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
)

const replicated = `
replication: mine
platform: {bandwidth: 1, hosts: [{name: se}, {name: w, cache: 4}]}
workload:
  files: [{name: a, bytes: 1, at: [se]}, {name: b, bytes: 3, at: [se]}, {name: c, bytes: 2, at: [se]}]
  tasks:
    - {id: t0, work: 1, host: w, reads: [a]}
    - {id: t1, work: 1, host: w, reads: [b], submit: 10}
    - {id: t2, work: 1, host: w, reads: [c], submit: 20}
    - {id: t3, work: 1, host: w, reads: [a], submit: 30}`

func replicating(policy replication.Func) define.Definition {
	return define.Replication("mine", "", func(none, sim.Key) (replication.Policy, error) { return policy, nil })
}

// For c, LRU would evict a and then b. Evicting the largest first spares a, so each file moves once.
func TestAReplicationPolicyChoosesTheVictims(t *testing.T) {
	result, _ := run(t, replicated, replicating(func(grid replication.Grid, read replication.Read) {
		grid.Copy(read.File, read.Cache)
		grid.SetWorth(read.File, read.Cache, -grid.Files()[read.File].Bytes)
	}))
	if result.BytesMoved != 1+3+2 {
		t.Errorf("%v bytes have moved, not 6", result.BytesMoved)
	}
}

func TestAReplicationPolicysFaultsNameTheirCause(t *testing.T) {
	for want, policy := range map[string]replication.Func{
		`on a read of file "a": oh`: func(replication.Grid, replication.Read) { panic("oh") },
		"there is no file 3":        func(grid replication.Grid, read replication.Read) { grid.Copy(3, read.Cache) },
		"there is no cache 0":       func(grid replication.Grid, read replication.Read) { grid.Copy(read.File, 0) },
	} {
		_, err := experiment.Run(t.Context(), experiment.Scenario{Text: replicated}, experiment.Options{Definitions: []define.Definition{replicating(policy)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
