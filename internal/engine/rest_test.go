package engine_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/proptest"
	"github.com/gridloom/gridloom/internal/runtest"
)

// With tenths, a task is ready a few steps of the clock before or after it is expected.
func TestAHostThatRestsAtOnceDoesNotMissATaskByRounding(t *testing.T) {
	proptest.Check(t, 300, func(r *rapid.T) {
		tenths := func(name string, least int) float64 { return float64(rapid.IntRange(least, least+20).Draw(r, name)) / 10 }
		work, latency, bytes, leave := tenths("work", 40), tenths("latency", 1), tenths("bytes", 30), tenths("leave", 0)
		o := runtest.Run(t, fmt.Sprintf(`
platform:
  hosts:
    - {name: other, speed: 1, send_overhead: 0.1}
    - {name: h, speed: 1, receive_overhead: 0.7, power: {idle: 1, busy: 2}, sleep: {after: 0, enter_time: 1, leave_time: %v}}
  links: [{name: l, between: [other, h], bandwidth: 1, latency: %v}]
workload: {tasks: [{id: a, work: %v, host: other}, {id: b, work: 1, host: h, after: {a: %v}}]}`, leave, latency, work, bytes),
			runtest.BuiltIn(t, rapid.SampledFrom([]string{"heft", "olb"}).Draw(r, "broker")))
		if want := work + 0.8 + latency + bytes + 1; math.Abs(o.Makespan-want) > 1e-9 || *o.Shutdowns != 1 {
			r.Fatalf("the makespan is %v after %d shutdowns, want %v after 1", o.Makespan, *o.Shutdowns, want)
		}
	})
}
