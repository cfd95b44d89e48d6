package verify_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/verify"
)

// stopped runs a scenario under round robin, and stops the task that runs at time 4.
func stopped(t *testing.T, text string, stop func(*brokers.View, brokers.Task)) func() *trace {
	stopper := brokers.Define("stopper", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		tasks, isDone := runtest.BuiltIn(t, "round-robin"), false
		return brokers.Func(func(view *brokers.View) error {
			if view.Now() < 4 {
				view.WakeAt(4)
			} else if !isDone {
				isDone = true
				stop(view, slices.Collect(view.Running())[0])
			}
			return tasks.Decide(view)
		}), nil
	})
	return func() *trace { return simulate(t, text+"\nbroker: stopper", stopper) }
}

func moveToSecondHost(view *brokers.View, task brokers.Task) { view.Move(task, view.Host(1)) }

const oneHost = "platform: {hosts: [{name: h, speed: 1, price: 3600, power: {idle: 1, busy: 3}}]}\n"

// a keeps 4 s of its 10, pays 1 s to resume, and ends at 11.
func TestForgedPreemptions(t *testing.T) {
	catchAll(t, stopped(t, oneHost+"workload: {tasks: [{id: a, work: 10}]}\npreemption: {cost: 1}", (*brokers.View).Preempt), []forgery{
		{verify.Preemption, "starts with 0.5 of its work saved, but its preemption at 4 had left", func(tr *trace) { tr.attempt("a", 2).Saved = 0.5 }},
		{verify.Preemption, "starts with 0 of", func(tr *trace) { tr.attempt("a", 2).Saved = 0 }},
		{verify.Preemption, "no row says what became of it", func(tr *trace) { tr.Tasks = tr.Tasks[:1] }},
		{verify.Duration, "needs 7 s at full speed, but gets 6 s", func(tr *trace) { tr.attempt("a", 2).Finish = new(10.0) }},
		{verify.Duration, "is cut short at 11, but needs only 10 s", func(tr *trace) { tr.attempt("a", 1).Finish = new(11.0) }},
		{verify.Status, `is preempted, which cannot have the cause "failure"`, func(tr *trace) { tr.attempt("a", 1).Cause = new("failure") }},
		{verify.Figures, "preemptions is 0, but the detail tables make it 1", func(tr *trace) { tr.Preemptions = new(int64(0)) }},
		{verify.Figures, "preemptions is null", func(tr *trace) { tr.Preemptions = nil }},
		{verify.Figures, "attempts_failed is 1", func(tr *trace) { tr.AttemptsFailed = 1 }},
		{verify.Hosts, "has cost 7, but its tasks and transfers make it 11", func(tr *trace) { tr.Hosts[0].Cost = new(7.0) }},
		{verify.Energy, "21", func(tr *trace) { tr.Hosts[0].Energy = new(21.0) }},
	})
}

// Of three copies the slow one starts first, at 4, and pays. It ends at 21, after those that run from 4 to 12 and from 12 to 20.
func TestTheCopyThatPaysToResumeMayEndLast(t *testing.T) {
	tr := stopped(t, `
platform: {hosts: [{name: slow, speed: 0.5}, {name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 10}]}
preemption: {cost: 1}`, func(view *brokers.View, task brokers.Task) {
		on := func(host int) *brokers.Run { return &brokers.Run{Cores: []brokers.Core{{Host: host}}} }
		view.Preempt(task)
		view.Follow(view.Problem(), brokers.Plan{{Run: on(0)}, {Run: on(1)}, {Run: on(2), After: []int{1}}})
	})()
	expectNone(t, tr.audit())
	if *tr.attempt("a", 2).Finish != 12 || *tr.attempt("a", 4).Finish != 21 {
		t.Errorf("the rows are %+v", tr.Tasks)
	}
}

// a has 5 s of its walltime left, and is killed at 9. If it loses its progress it has all 9 s, until 13.
func TestForgedWalltimesAfterAPreemption(t *testing.T) {
	const text = oneHost + "workload: {tasks: [{id: a, work: 10, walltime: 9}]}\n"
	catchAll(t, stopped(t, text, (*brokers.View).Preempt), []forgery{
		{verify.Walltime, "is done after 6 s, but its walltime leaves it 5", func(tr *trace) {
			row := tr.attempt("a", 2)
			row.Status, row.Cause, row.Finish = "done", nil, new(10.0)
		}},
	})
	catchAll(t, stopped(t, text+"preemption: {progress: lost}", (*brokers.View).Preempt), []forgery{
		{verify.Walltime, "is killed after 5 s, but its walltime leaves it 9 s", func(tr *trace) { tr.attempt("a", 2).Finish = new(9.0) }},
	})
}

// By 4, a has worked for 2 s, saved that for 1 s, and worked for 1 s more.
func TestForgedCheckpointsAtAPreemption(t *testing.T) {
	const text = oneHost + "workload: {tasks: [{id: a, work: 10}]}\nrecovery: {checkpoint: 2, checkpoint_time: 1}\n"
	save := func(share float64) func(*trace) { return func(tr *trace) { tr.attempt("a", 2).Saved = share } }
	catchAll(t, stopped(t, text, (*brokers.View).Preempt), []forgery{
		{verify.Preemption, "starts with 0.4 of", save(0.4)},
		{verify.Preemption, "starts with 0.2 of", save(0.2)},
	})
	catchAll(t, stopped(t, text+"preemption: {progress: lost}", (*brokers.View).Preempt), []forgery{
		{verify.Preemption, "starts with 0 of its work saved, but its preemption at 4 had left 0.2", save(0)},
	})
}

// The slower host sets the pace, so at 4 a fifth of the work is done.
func TestForgedProgressOfAWideTask(t *testing.T) {
	catchAll(t, stopped(t, `
platform: {hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload: {tasks: [{id: a, work: 20, nodes: 2}]}`, (*brokers.View).Preempt), []forgery{
		{verify.Preemption, "starts with 0.4 of", func(tr *trace) { tr.attempt("a", 2).Saved = 0.4 }},
	})
}

// The memory of a moves from 4 to 7, and it ends at 13.
func TestForgedMoves(t *testing.T) {
	catchAll(t, stopped(t, `
platform: {bandwidth: 1, hosts: [{name: h, count: 3, speed: 1}]}
workload: {tasks: [{id: a, work: 10, memory: 3}]}
preemption: {progress: lost}`, moveToSecondHost), []forgery{
		{verify.Preemption, "moves 2 bytes, but the memory", func(tr *trace) { tr.transfer("a").Bytes = 2 }},
		{verify.Preemption, "starts at 3, but task \"a\" is not stopped there", func(tr *trace) { tr.transfer("a").Start = 3 }},
		{verify.Preemption, "is not stopped there", func(tr *trace) { tr.transfer("a").Src = "h3" }},
		{verify.Preemption, "starts at 6, but its memory moves until 7", func(tr *trace) { tr.attempt("a", 2).Start = new(6.0) }},
		{verify.Preemption, "its memory has not come", func(tr *trace) { tr.dropTransfer("a") }},
		{verify.Preemption, "progress that only a move keeps", func(tr *trace) { tr.cancel("a", 0, 5, 1) }},
		{verify.Accounting, "has no such task", func(tr *trace) { tr.transfer("a").Task = new("b") }},
	})
}

// The old host fails at 5, so a loses the progress that its memory had, even if the repair takes no time.
func TestAMoveThatIsCutOffKeepsOnlyWhatAPreemptionWould(t *testing.T) {
	catchAll(t, stopped(t, `
platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 10, memory: 3}]}
failures: [{host: h1, at: 5, repair: 0}]
preemption: {progress: lost}`, moveToSecondHost), []forgery{
		{verify.Preemption, "its memory has not come", func(tr *trace) { tr.attempt("a", 2).Saved = 0.4 }},
	})
}

// The memory of a moves from 4 to 7.
func TestForgedMemoryFromAHostThatIsDown(t *testing.T) {
	const text = "platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}\nrecovery: {data: kept}\n"
	failAt5 := func(failure int) func(*trace) {
		return func(tr *trace) { tr.setup.Disruptions.Failures[failure].At = 5 }
	}
	catchAll(t, stopped(t, text+`workload: {tasks: [{id: a, work: 10, memory: 3}]}
failures: [{host: h1, at: 100, repair: 0}, {host: h2, at: 100, repair: 1}]`, moveToSecondHost), []forgery{
		{verify.Cutoff, `"h1" has gone down since the task ran there`, failAt5(0)},
		{verify.Cutoff, `"h2" is down in that time, and has no memory`, failAt5(1)},
	})
	catchAll(t, stopped(t, text+`workload:
  vms: [{name: old, host: h1, memory: 3, lifetime: 8}, {name: new, host: h2, memory: 3}]
  tasks: [{id: a, work: 10, memory: 3}]`, func(view *brokers.View, task brokers.Task) { view.Move(task, view.Host(view.NumHosts()-1)) }), []forgery{
		{verify.Cutoff, `"old" has gone down since the task ran there`, func(tr *trace) {
			tr.setup.Workload.VMs[0].Lifetime, tr.VMs[0].Finish = 5, new(5.0)
		}},
	})
}

func TestResultsWithoutTheNewerColumnsVerify(t *testing.T) {
	tr := simulate(t, `
platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 1, host: h1}, {id: b, work: 1, host: h2, after: {a: 5}}]}`)
	tr.Preemptions, tr.transfer("a->b").Status = nil, nil
	expectNone(t, tr.audit())
}
