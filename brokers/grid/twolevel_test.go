package grid_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestAJobHeldForADeadHostNamesTheTaskThatNeedsIt(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {hosts: [{name: gpu, tags: [gpu]}, {name: plain}]}
workload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, needs: [gpu], after: [a]}]}
failures: [{host: gpu, at: 0}]`, runtest.BuiltIn(t, "two-level"))
	if err == nil || !strings.Contains(err.Error(), `task "b" waits for task "a", and needs hosts that are down`) {
		t.Errorf("got %v", err)
	}
}
