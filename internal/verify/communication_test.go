package verify_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

func TestForgedDistinctHosts(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: h, count: 2, sharing: time}]}
workload: {tasks: [{id: a, job: fits, count: 2, work: 1, distinct: true}, {id: b, job: crowd, count: 3, work: 1, distinct: true}]}
`), []forgery{
		{verify.Placement, `needs a distinct host, but shares "h1"`, func(tr *trace) { tr.move("a2", "h1") }},
		{verify.Status, "is rejected, but host", func(tr *trace) { tr.unstart("a2", "rejected", "no-fit") }},
		{verify.Status, "should be rejected as no-fit", func(tr *trace) { tr.unstart("b1", "rejected", "broker") }},
	})
}

func (tr *trace) submitted(name string) *traces.Submitted {
	return &tr.Submitted[slices.IndexFunc(tr.Submitted, func(row traces.Submitted) bool { return row.Task == name })]
}

// h1 gets 7 rows of 200 flop and 80 bytes, and h2 gets 3.
func TestForgedSplits(t *testing.T) {
	honest := simulated(t, `
broker: adaptive-split:probe=2,fast_hosts=0.5
platform: {bandwidth: 100, hosts: [{name: h1, speed: 200}, {name: h2, speed: 100}]}
workload: {use: matmul, n: 10, workers: 2, start_work: 5, message_work: 1}
`)
	each := func(job string, change func(*traces.Submitted)) func(*trace) {
		return func(tr *trace) {
			for i := range tr.Submitted {
				if tr.Submitted[i].Job == job {
					change(&tr.Submitted[i])
				}
			}
		}
	}
	catchAll(t, honest, []forgery{
		{verify.Accounting, "tasks is 14, but the workload has 1", func(tr *trace) { tr.Submitted = nil }},
		{verify.Duration, "h2/probe", func(tr *trace) { tr.submitted("h2/probe").Work *= 2 }},
		{verify.Submitted, "needs a new name", each("broker/probe/matmul", func(row *traces.Submitted) { row.Job = "probe" })},
		{verify.Submitted, "no such divisible task", each("matmul", func(row *traces.Submitted) { row.Replaces = new("sum") })},
		{verify.Submitted, "is listed twice", func(tr *trace) { tr.submitted("h2/begin").Task = "ask" }},
		{verify.Submitted, "do not match", func(tr *trace) { tr.submitted("report").Data = nil }},
		{verify.Submitted, "has no such task", func(tr *trace) { tr.submitted("report").Parents[0] = "nobody" }},
		{verify.Submitted, "does 800 flop", func(tr *trace) { tr.submitted("h1/worker1").Work-- }},
		{verify.Submitted, "no even split", func(tr *trace) { tr.submitted("h1/worker1").Work, tr.submitted("h1/worker2").Work = 1001, 401 }},
		{verify.Submitted, "do 9 units, but the task has 10", func(tr *trace) { tr.submitted("h2/worker1").Work, tr.submitted("h2/leader").Bytes[1] = 201, 160 }},
		{verify.Submitted, `"h2/leader" reads [800 1] bytes`, func(tr *trace) { tr.submitted("h2/leader").Bytes[1] = 1 }},
		{verify.Submitted, `"gather" does 0 flop on "h2"`, func(tr *trace) { tr.submitted("gather").Host = new("h2") }},
		{verify.Submitted, "7 tasks are not", func(tr *trace) {
			tr.Submitted = tr.Submitted[:len(tr.Submitted)-1]
			gather := tr.submitted("gather")
			gather.Parents, gather.Data, gather.Bytes = nil, nil, nil
		}},
	})
	tr := honest()
	expectNone(t, verify.Run(tr.setup, tr.Run, nil))
}
