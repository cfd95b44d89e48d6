package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Along a chain of tenths, the run drifts from its plan by a few steps of the clock.
func TestAHostThatRestsAtOnceDoesNotMissATaskByRounding(t *testing.T) {
	const hops = 300
	var tasks strings.Builder
	for i := 1; i <= hops; i++ {
		fmt.Fprintf(&tasks, "\n    - {id: t%d, work: 3.3, host: h%d, after: {t%d: 7}}", i, 1+i%2, i-1)
	}
	o := runtest.Run(t, `
platform:
  hosts: [{name: h, count: 2, speed: 1, power: {idle: 1, busy: 2}, sleep: {after: 0, enter_time: 1, leave_time: 0.3}}]
  links: [{name: l, between: [h1, h2], bandwidth: 10, latency: 0.1}]
workload:
  tasks:
    - {id: t0, work: 3.3, host: h1}`+tasks.String(), runtest.BuiltIn(t, "heft"))
	expect(t, "makespan", o.Makespan, 3.3+hops*(0.1+0.7+3.3))
}
