package verify_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// sending returns a transfer's row of that number, from 0.
func (tr *trace) sending(name string, number int) *traces.Transfer {
	for i := range tr.Transfers {
		if tr.Transfers[i].Transfer == name {
			if number--; number < 0 {
				return &tr.Transfers[i]
			}
		}
	}
	return nil
}

func (tr *trace) cancel(name string, number int, finish, bytes float64) {
	row := tr.sending(name, number)
	row.Finish, row.Bytes, row.Status = finish, bytes, new(traces.TransferCancelled)
}

func setFate(fate entities.DataFate) func(*trace) {
	return func(tr *trace) { tr.setup.Disruptions.Recovery.Data = fate }
}

// The output of p sets out at 10, and after 1 s of latency has moved 4 of its 10 bytes when a fails.
// It starts over at 35 and arrives at 46.
const cutOff = `
platform: {bandwidth: 1, links: [{between: [a, b], latency: 1}, {between: [b, idle]}], hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: idle, speed: 1}]}
workload: {tasks: [{id: p, work: 10, host: a}, {id: c, work: 10, host: b, after: {p: 10}}]}
failures: [{host: a, at: 15, repair: 20}, {host: idle, at: 13, repair: 1}]
`

func TestForgedCancellations(t *testing.T) {
	for model, tooFew := range map[string]verify.Rule{"fair": verify.FairShare, "ideal": verify.TransferTime, "exclusive": ""} {
		forgeries := []forgery{
			{verify.TransferTime, "takes 5 s, but 5 bytes", func(tr *trace) { tr.cancel("p->c", 0, 15, 5) }},
			{verify.Transfer, "moves 11 bytes, but the datum has 10", func(tr *trace) { tr.cancel("p->c", 0, 15, 11) }},
			{verify.Transfer, "moves 4 bytes, but the datum has 10", func(tr *trace) { tr.sending("p->c", 0).Status = nil }},
			{verify.Accounting, `unknown status "lost"`, func(tr *trace) { tr.sending("p->c", 0).Status = new("lost") }},
			{verify.DataArrival, "never reaches", func(tr *trace) { tr.cancel("p->c", 1, 46, 10) }},
			{verify.Figures, "bytes_moved is 10, but the detail tables make it 14", func(tr *trace) { tr.BytesMoved = 10 }},
			{verify.Figures, "transfer_time is 11, but the detail tables make it 16", func(tr *trace) { tr.TransferTime = 11 }},
			{verify.Cutoff, `from 10 to 16, but host "a" is down`, func(tr *trace) { tr.cancel("p->c", 0, 16, 5) }},
			{verify.Cutoff, `from 34 to 46, but host "a" is down`, func(tr *trace) { tr.sending("p->c", 1).Start = 34 }},
			{verify.Wanted, "cancelled at 12, but neither end fails", func(tr *trace) { tr.cancel("p->c", 0, 12, 1) }},
			{verify.Wanted, "cancelled at 13, but neither end fails", func(tr *trace) { tr.cancel("p->c", 0, 13, 2) }}, // another host does
			{verify.Wanted, "cancelled at 15, but neither end fails", setFate(entities.DataKept)},
			{verify.Transfer, `starts at 35, when host "a" does not have the datum`, setFate(entities.DataLost)},
		}
		if tooFew != "" { // under exclusive it may have waited for its turn
			forgeries = append(forgeries, forgery{tooFew, "3 bytes", func(tr *trace) { tr.cancel("p->c", 0, 15, 3) }})
		}
		t.Run(model, func(t *testing.T) { catchAll(t, simulated(t, cutOff+"network: "+model), forgeries) })
	}
}

func TestDataThatIsKeptMovesThroughAFailure(t *testing.T) {
	catchAll(t, simulated(t, cutOff+"recovery: {data: kept}"), []forgery{
		{verify.Cutoff, `from 10 to 21, but host "a" is down`, setFate(entities.DataUnreachable)},
	})
}

// x and y share a link until b fails at 4, when each has moved 2 bytes. y ends at 12, and x goes from 20 to 30.
// late waits for b, and gone is given up.
func TestForgedListedTransfersUnderFailures(t *testing.T) {
	catchAll(t, simulated(t, `
platform:
  hosts: [{name: a}, {name: b}, {name: c}, {name: d}]
  links: [{between: [a, c], bandwidth: 1}, {between: [c, b], bandwidth: 1}, {between: [c, d], bandwidth: 1}]
workload:
  transfers:
    - {id: x, src: a, dst: b, bytes: 10}
    - {id: y, src: a, dst: c, bytes: 10}
    - {id: late, src: b, dst: c, bytes: 1, start: 5}
    - {id: gone, src: c, dst: d, bytes: 1, start: 5}
failures: [{host: b, at: 4, repair: 16}, {host: d, at: 1}]
`), []forgery{
		{verify.LinkCapacity, "carries more than", func(tr *trace) { tr.cancel("x", 0, 4, 3) }},
		{verify.Cutoff, "cancelled at 3, but neither end fails", func(tr *trace) { tr.cancel("x", 0, 3, 1.5) }},
		{verify.Cutoff, "given up at 4, but neither end is down for good", func(tr *trace) {
			tr.Transfers = slices.DeleteFunc(tr.Transfers, func(row traces.Transfer) bool { return row.Transfer == "x" && row.Start == 20 })
		}},
		{verify.Cutoff, `from 5 to 21, but host "b" is down`, func(tr *trace) { tr.transfer("late").Start = 5 }},
		{verify.Transfer, "moves 10 bytes at 1", func(tr *trace) { tr.transfer("y").Start = 1 }},
	})
}

// The file is on its way to b when that fails at 1, and t runs at its home instead.
func TestATransferWithoutAReaderIsCaught(t *testing.T) {
	runOn := func(tr *trace) { *tr.transfer("in") = ghostOf(tr.transfer("in"), 1000) }
	const text = `
platform: {bandwidth: 1, hosts: [{name: b, speed: 1}, {name: a, speed: 1}]}
workload: {tasks: [{id: t, work: 10, stage_in: [{file: in, bytes: 1000, home: a}]}]}
failures: [{host: b, at: 1}]
broker: round-robin
`
	catchAll(t, simulated(t, text), []forgery{{verify.Cutoff, `from 0 to 1000, but host "b" is down`, runOn}})
	catchAll(t, simulated(t, text+"recovery: {data: kept}"), []forgery{{verify.Wanted, "runs until 1000, but no reader starts there", runOn}})

	// c fails at 5 with its parent k.
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}
workload: {tasks: [{id: p, work: 0, host: a}, {id: k, work: 9, walltime: 5, host: b}, {id: c, work: 1, host: b, after: {p: 10, k: 1}}]}
broker: heft
`), []forgery{
		{verify.Wanted, "runs until 10, but all its readers have ended by 5", func(tr *trace) { *tr.transfer("p->c") = ghostOf(tr.transfer("p->c"), 10) }},
	})
}

// ghostOf returns a transfer that began at 0 as if it had run to its end, at 1 byte a second.
func ghostOf(row *traces.Transfer, bytes float64) traces.Transfer {
	ghost := *row
	ghost.Finish, ghost.Bytes, ghost.Status = bytes, bytes, new(traces.TransferDone)
	return ghost
}

// The input and the file reach b by 3. c is cut short at 5, and both come again, or are still there.
func TestALostCopyCannotBeRead(t *testing.T) {
	const text = `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}
workload: {tasks: [{id: p, work: 1, host: a}, {id: c, work: 10, host: b, after: {p: 1}, stage_in: [{file: in, bytes: 1, home: a}]}]}
failures: [{host: b, at: 5, repair: 1}]
`
	catchAll(t, simulated(t, text), []forgery{
		{verify.DataArrival, `has lost its input "p->c"`, setFate(entities.DataLost)},
		{verify.Staging, `has lost its file "in"`, setFate(entities.DataLost)},
	})
	catchAll(t, simulated(t, text+"recovery: {data: lost}"), []forgery{
		{verify.Transfer, "not the only one to bring that datum", setFate(entities.DataUnreachable)},
		{verify.Staging, "not the only one to bring that file", setFate(entities.DataUnreachable)},
	})
}

// The file leaves at 1, is cut off at 3, and goes again from 5 to 15.
func TestForgedStagingOutUnderFailures(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}
workload: {tasks: [{id: t, work: 1, host: a, stage_out: [{file: out, bytes: 10, home: b}]}]}
failures: [{host: a, at: 3, repair: 2}]
`), []forgery{
		{verify.Staging, "never leaves", func(tr *trace) { tr.Transfers = tr.Transfers[:1] }},
		{verify.Staging, "starts at 5, which is not", setFate(entities.DataLost)},
		{verify.Cutoff, "cancelled at 2, but neither end fails", func(tr *trace) { tr.cancel("out", 0, 2, 1) }},
	})
}

// The write is cut off at 15 with 5 bytes moved, but has held room for all 10.
func TestForgedWritesUnderFailures(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}], stores: [{name: s}]}
workload: {tasks: [{id: p, work: 10, host: a}, {id: c, work: 10, host: b, after: {p: 10}}]}
failures: [{host: a, at: 15, repair: 20}]
`), []forgery{
		{verify.Storage, "has lost its outputs", setFate(entities.DataLost)},
		{verify.Storage, `store "s" does not have the datum`, func(tr *trace) { tr.cancel("p->c", 1, 45, 10) }},
		{verify.Stores, "bytes_written 10, but the platform and its transfers make it 15", func(tr *trace) { tr.Stores[0].BytesWritten = 10 }},
	})
}

// p is done on a at 10, which is lost at 15. It runs again on b until 25, and c until 35.
func TestForgedRemakes(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}
workload: {tasks: [{id: p, work: 10}, {id: c, work: 10, host: b, after: {p: 10}}]}
failures: [{host: a, at: 15, repair: 20}]
recovery: {data: lost}
broker: round-robin
`), []forgery{
		{verify.Remakes, "has not lost its outputs", setFate(entities.DataUnreachable)},
		{verify.Remakes, "starts at 14, but the task is done", func(tr *trace) { tr.attempt("p", 2).Start = new(14.0) }},
		{verify.Remakes, "has another copy or is not needed", func(tr *trace) { tr.retime("c", 12, 22) }},
		{verify.Remakes, "lost at 15 has another copy", func(tr *trace) {
			tr.transfer("p->c").Status, tr.transfer("p->c").Bytes, tr.transfer("p->c").Finish = nil, 10, 14
		}},
		{verify.Checkpoints, "starts with 0.5 of its work saved", func(tr *trace) { tr.attempt("p", 2).Saved = 0.5 }},
		{verify.Precedence, "has ready 25", func(tr *trace) { tr.task("c").Ready = new(25.0) }},
		{verify.Figures, "mean_turnaround is 30, but the detail tables make it 22.5", func(tr *trace) { tr.MeanTurnaround = new(30.0) }},
		{verify.Figures, "tasks_done is 3", func(tr *trace) { tr.TasksDone = 3 }},
	})
}

// p is lost at 15, before q is done at 20. So c is ready only when p is done again, at 26.
func TestARemakeCanDelayReadiness(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}
workload: {tasks: [{id: p, work: 10, host: a}, {id: q, work: 20, host: b}, {id: c, work: 1, host: b, after: {p: 10, q: 1}}]}
failures: [{host: a, at: 15, repair: 1}]
recovery: {data: lost}
broker: round-robin
`), []forgery{
		{verify.Precedence, "has ready 25", func(tr *trace) { tr.task("c").Ready = new(25.0) }},
		{verify.Precedence, "has ready 26", setFate(entities.DataUnreachable)},
	})
}

// p is lost at 9, after the last finish, and too late for the broker to take it again.
func TestARemakeThatIsDeclinedFailsItsReaders(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: p, work: 1}, {id: c, work: 1, after: {p: 6}, submit: 9}]}
failures: [{host: h, at: 9, repair: 0}]
recovery: {data: lost}
broker: dbc:deadline=1
`), []forgery{
		{verify.Accounting, "is done, but also rejected", setFate(entities.DataUnreachable)},
		{verify.Status, "has no parent that is not done", setFate(entities.DataUnreachable)},
	})
}

// A plan sends the output of p to a host where nobody reads it. That ends when its only reader fails, at 5.
func TestAPlannedMoveEndsWithItsLastReader(t *testing.T) {
	planner := brokers.Define("planner", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		return brokers.Func(func(view *brokers.View) error {
			if p := view.Problem(); p.NumTasks() > 0 {
				run := func(task int) brokers.Step {
					return brokers.Step{Run: &brokers.Run{Task: task, Cores: []brokers.Core{{}}}}
				}
				send := brokers.Step{Move: &brokers.Move{Datum: slices.Collect(p.Task(2).Inputs())[0], To: 1}}
				view.Follow(p, brokers.Plan{run(0), send, run(1), run(2)})
			}
			return nil
		}), nil
	})
	tr := simulate(t, `
platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: p, work: 0}, {id: k, work: 9, walltime: 5, after: [p]}, {id: c, work: 1, after: [{p: 10}, k]}]}
broker: planner`, planner)
	expectNone(t, tr.audit())
	if tr.Makespan != 5 || tr.BytesMoved != 5 {
		t.Errorf("the run moves %v bytes in %v s, want 5 in 5", tr.BytesMoved, tr.Makespan)
	}
}
