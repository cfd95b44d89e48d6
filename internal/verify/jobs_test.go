package verify_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// A runs from 0 to 10, B to 14 and C to 20. D runs from then, and has sent E's input for 3 s when the run stops. F comes too late.
const stream = `
broker: fcfs
warmup: 1
until: 25
platform:
  hosts: [{name: h, speed: 1, price: 3600}, {name: far, speed: 1}]
  bandwidth: 1
workload:
  tasks:
    - {id: A, work: 10, host: h, user: ann}
    - {id: B, work: 4, host: h, user: ann, submit: 2, deadline: 15}
    - {id: C, work: 6, host: h, user: bo, submit: 3, deadline: 15}
    - {id: D, work: 2, host: h, submit: 4}
    - {id: E, work: 2, host: far, submit: 4, after: {D: 100}}
    - {id: G, work: 9, host: h, submit: 21, deadline: 40}
    - {id: F, work: 1, host: h, submit: 25}
`

func (tr *trace) job(name string) *traces.Job {
	return &tr.Jobs[slices.IndexFunc(tr.Jobs, func(row traces.Job) bool { return row.Job == name })]
}

func TestForgedJobs(t *testing.T) {
	catchAll(t, simulated(t, stream), []forgery{
		{verify.Jobs, "has no row", func(tr *trace) { tr.Jobs = tr.Jobs[1:] }},
		{verify.Jobs, "a second row", func(tr *trace) { tr.Jobs = append(tr.Jobs, tr.Jobs[0]) }},
		{verify.Jobs, `"F" has a second row, or is none`, func(tr *trace) { tr.job("G").Job = "F" }},
		{verify.Jobs, `user "bo"`, func(tr *trace) { tr.job("A").User = new("bo") }},
		{verify.Jobs, "warmup false, but", func(tr *trace) { tr.job("A").Warmup = false }},
		{verify.Jobs, "start 9, but that should be 10", func(tr *trace) { *tr.job("B").Start-- }},
		{verify.Jobs, "finish 13, but its tasks and files make that 14", func(tr *trace) { *tr.job("B").Finish-- }},
		{verify.Jobs, "response_time 11, but that should be 12", func(tr *trace) { *tr.job("B").ResponseTime-- }},
		{verify.Jobs, "slowdown 2, but takes 12 s and needs 4 s", func(tr *trace) { *tr.job("B").Slowdown-- }},
		{verify.Jobs, "deadline_met true", func(tr *trace) { *tr.job("C").DeadlineMet = true }},
		{verify.Jobs, "should be null: true", func(tr *trace) { tr.job("G").DeadlineMet = new(false) }},
		{verify.Jobs, "cost 4, but", func(tr *trace) { *tr.job("G").Cost++ }},
		{verify.Jobs, "is done, but its tasks and files make it unfinished", func(tr *trace) { tr.job("D").Status = "done" }},
		{verify.Accounting, "jobs is 6, but the workload has 5", func(tr *trace) { *tr.Metrics.Jobs++ }},
		{verify.Jobs, "has recorded_wait 3", func(tr *trace) { tr.job("C").RecordedWait = new(3.0) }},
		{verify.Figures, "recorded_mean_wait is 3", func(tr *trace) { tr.RecordedMeanWait = new(3.0) }},
		{verify.Figures, "jobs_done is 4", func(tr *trace) { *tr.JobsDone++ }},
		{verify.Figures, "mean_response_time is 13, but the detail tables make it 14.5", func(tr *trace) { *tr.MeanResponseTime = 13 }},
		{verify.Figures, "mean_turnaround is 1,", func(tr *trace) { *tr.MeanTurnaround = 1 }},
		{verify.Figures, "p50_response_time is 12.001", func(tr *trace) { *tr.P50ResponseTime += 0.001 }},
		{verify.Figures, "mean_job_slowdown is 2,", func(tr *trace) { *tr.MeanJobSlowdown = 2 }},
		{verify.Figures, "job_deadlines_met is 1, but the detail tables make it 0.5", func(tr *trace) { *tr.JobDeadlinesMet = 1 }},
		{verify.Figures, "throughput is 1, but the detail tables make it 0.125", func(tr *trace) { *tr.Throughput = 1 }},
		{verify.Figures, "fairness is 1,", func(tr *trace) { *tr.Fairness = 1 }},
		{verify.Figures, "deadlines_missed is 2", func(tr *trace) { *tr.DeadlinesMissed++ }},
	})
}

func TestForgedStops(t *testing.T) {
	catchAll(t, simulated(t, stream), []forgery{
		{verify.Until, `task "G" is unfinished at 24`, func(tr *trace) { tr.retime("G", 22, 24) }},
		{verify.Until, "goes on to 26", func(tr *trace) { tr.retime("G", 22, 26) }},
		{verify.Until, `transfer "D->E" is unfinished at 24`, func(tr *trace) { tr.Transfers[0].Finish-- }},
		{verify.Until, "has no until", func(tr *trace) { tr.setup.Until = 0 }},
		{verify.Until, "no warning", func(tr *trace) { tr.Warnings = nil }},
		{verify.Duration, "is cut short at 25", func(tr *trace) { tr.retime("G", 16, 25) }},
		{verify.TransferTime, "D->E", func(tr *trace) { tr.Transfers[0].Bytes++ }},
		{verify.Status, "should have failed with its parent", func(tr *trace) { tr.unstart("D", "rejected", "broker") }},
		{verify.Precedence, "has ready 21, but its submit time and parents make it 22", func(tr *trace) { tr.task("E").Ready = new(21.0) }},
		{verify.Figures, "makespan is 22", func(tr *trace) { tr.Makespan = 22 }},
	})
}
