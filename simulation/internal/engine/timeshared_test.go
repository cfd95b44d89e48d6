package engine_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// A failure, even one that the run does not live to see, gives all work an execution that can be aborted.
func TestBareWorkOnTimeSharedHostsMatchesExecutions(t *testing.T) {
	proptest.Check(t, 150, func(rt *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(rt, "number") }
		text := "platform: {sharing: time, hosts: [{name: h, count: 2, cores: 2, speed: 1, memory: 5, power: {idle: 1, busy: 3}}]}\nworkload:\n  tasks:\n"
		for task := range between(1, 14) {
			text += fmt.Sprintf("  - {id: t%d, work: %d, submit: %d, cores: %d, nodes: %d, memory: %d, walltime: %s}\n",
				task, between(0, 6), between(0, 4), between(1, 2), 1+between(0, 4)/4, between(0, 3), []string{"inf", "inf", "7"}[between(0, 2)])
		}
		plain := runtest.Run(t, text+"failures: [{host: h1, at: 1e6}]", runtest.BuiltIn(t, "round-robin"))
		if diff := cmp.Diff(plain.Detail, runtest.Run(t, text, runtest.BuiltIn(t, "round-robin")).Detail); diff != "" {
			rt.Fatalf("the traces differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}
