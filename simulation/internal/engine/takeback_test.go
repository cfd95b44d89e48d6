package engine_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// at returns a broker that puts every ready task on the first host, and at one time acts on those that run.
func at(when float64, act func(*brokers.View, brokers.Task)) brokers.Broker {
	acted := false
	return brokers.Func(func(view *brokers.View) error {
		if view.Now() < when {
			view.WakeAt(when)
		} else if !acted {
			acted = true
			for task := range view.Running() {
				act(view, task)
			}
		}
		for task := range view.Ready() {
			view.Assign(task, view.Host(0))
		}
		return nil
	})
}

// The task takes 10 s on a and 5 s on b, and is stopped after 4 s.
func TestWhatATaskKeepsWhenItIsStopped(t *testing.T) {
	const platform = "platform: {bandwidth: 2, hosts: [{name: a, speed: 1, price: 3600, power: {idle: 0, busy: 10}}, {name: b, speed: 2, price: 7200, power: {idle: 0, busy: 30}}]}\n"
	preempt, move := (*brokers.View).Preempt, func(view *brokers.View, task brokers.Task) { view.Move(task, view.Host(1)) }
	for name, c := range map[string]struct {
		keys, terms  string
		act          func(*brokers.View, brokers.Task)
		second       runtest.Slot
		cost, energy float64
		done         int64
	}{
		"kept":                  {"", "", preempt, runtest.Slot{Host: "a", Start: 4, Finish: 10}, 10, 100, 1},
		"at a cost":             {"preemption: {cost: 2}", "", preempt, runtest.Slot{Host: "a", Start: 4, Finish: 12}, 12, 120, 1},
		"lost":                  {"preemption: {progress: lost}", "", preempt, runtest.Slot{Host: "a", Start: 4, Finish: 14}, 14, 140, 1},
		"back to a checkpoint":  {"preemption: {progress: lost}\nrecovery: {checkpoint: 2.5}", "", preempt, runtest.Slot{Host: "a", Start: 4, Finish: 11.5}, 11.5, 115, 1},
		"within one walltime":   {"preemption: {cost: 2}", ", walltime: 11, host: a", preempt, runtest.Slot{Host: "a", Start: 4, Finish: 11}, 11, 110, 0},
		"moved":                 {"preemption: {progress: lost}", "", move, runtest.Slot{Host: "b", Start: 4, Finish: 7}, 4 + 3*2, 40 + 3*30, 1},
		"moved with its memory": {"", ", memory: 6", move, runtest.Slot{Host: "b", Start: 7, Finish: 10}, 4 + 3*2, 40 + 3*30, 1},
		"moved as its host fails": {
			"preemption: {progress: lost}\nfailures: [{host: a, at: 5, repair: 1}]", ", memory: 6, needs: []", move,
			runtest.Slot{Host: "a", Start: 6, Finish: 16}, 14, 140, 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			broker := at(4, c.act)
			o := runtest.Run(t, platform+"workload: {tasks: [{id: t, work: 10"+c.terms+"}]}\n"+c.keys, brokers.Func(func(view *brokers.View) error {
				if !view.Host(0).Up() {
					return nil
				}
				return broker.Decide(view)
			}))
			want := []runtest.Slot{{Host: "a", Start: 0, Finish: 4}, c.second}
			if got := o.Slots()["t"]; !reflect.DeepEqual(got, want) || *o.Cost != c.cost || *o.Energy != c.energy || o.TasksDone != c.done || *o.Preemptions != 1 {
				t.Errorf("it ran as %v for %v and %v J; %d done, %d preempted", got, *o.Cost, *o.Energy, o.TasksDone, *o.Preemptions)
			}
		})
	}
}

// The input takes 10 s to b, of which 3 s are over when the reader goes to where it was made.
func TestUnassigningCancelsWhatOnlyThatTaskWanted(t *testing.T) {
	const text = "platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}\n" +
		"workload: {tasks: [{id: p, work: 1}, {id: c, work: 1, after: [{p: 10}]}]}"
	for host, want := range []struct{ makespan, bytes float64 }{{5, 3}, {12, 10}} {
		o := runtest.Run(t, text, brokers.Func(func(view *brokers.View) error {
			for task := range view.Arrived() {
				view.Assign(task, view.Host(map[string]int{"c": 1}[task.Name()]))
				view.WakeAt(4)
			}
			for task := range view.Assigned() {
				if view.Now() == 4 {
					view.Unassign(task)
					view.Assign(task, view.Host(host))
				}
			}
			return nil
		}))
		if o.Makespan != want.makespan || o.BytesMoved != want.bytes || len(o.Detail.Transfers) != 1 {
			t.Errorf("on host %d the makespan is %v, with the transfers %+v", host, o.Makespan, o.Detail.Transfers)
		}
	}
}

// It runs from 0 to 90, stands aside until 95, and is done at 105.
func TestTimeThatAPreemptionKeepsIsNoWait(t *testing.T) {
	o := runtest.Run(t, "platform: {hosts: [{name: a, speed: 1}]}\nworkload: {tasks: [{id: t, work: 100}, {id: u, work: 5, submit: 90}]}", at(90, (*brokers.View).Preempt))
	if *o.MaxWait != 5 || *o.MeanWait != 2.5 || *o.MeanBoundedSlowdown != (1.05+1)/2 {
		t.Errorf("the waits are %v at most and %v on average, and the slowdown %v", *o.MaxWait, *o.MeanWait, *o.MeanBoundedSlowdown)
	}
}

// The memory sets out for b at 4, and for c at 5. It is there at 8, and 6 s of work are left.
func TestASecondMoveSendsTheMemoryAnew(t *testing.T) {
	first := at(4, func(view *brokers.View, task brokers.Task) { view.Move(task, view.Host(1)); view.WakeAt(5) })
	o := runtest.Run(t, "platform: {bandwidth: 2, hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: c, speed: 1}]}\n"+
		"workload: {tasks: [{id: t, work: 10, memory: 6}]}\npreemption: {progress: lost}", brokers.Func(func(view *brokers.View) error {
		for task := range view.Assigned() {
			view.Move(task, view.Host(2))
		}
		return first.Decide(view)
	}))
	if got, want := o.Slots()["t"][1], (runtest.Slot{Host: "c", Start: 8, Finish: 14}); got != want {
		t.Errorf("it resumes as %v, want %v", got, want)
	}
}

// The memory sets out at 4, and 2 of its 6 bytes have gone when the old host does. So all 10 s of work are done anew.
func TestMemoryDoesNotOutliveItsHost(t *testing.T) {
	const rest = "tasks: [{id: t, work: 10, memory: 6}]}\npreemption: {progress: lost}\n" +
		"platform: {bandwidth: 2, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}\n"
	const vms = "workload: {vms: [{name: old, host: a, memory: 6, lifetime: %d}, {name: new, host: b, memory: 6}], "
	const failure = "failures: [{host: a, at: 5}]\nrecovery: {data: kept}"
	for name, text := range map[string]string{
		"a host whose data are kept": "workload: {" + rest + failure,
		"a VM on such a host":        fmt.Sprintf(vms, 100) + rest + failure,
		"a VM that ends":             fmt.Sprintf(vms, 5) + rest,
	} {
		o := runtest.Run(t, text, brokers.Func(func(view *brokers.View) error {
			from, to := view.Host(view.NumHosts()-2), view.Host(view.NumHosts()-1)
			for task := range view.Running() {
				if view.Now() == 4 {
					view.Move(task, to)
				}
			}
			for task := range view.Ready() {
				if view.Now() == 0 {
					view.Assign(task, from)
					view.WakeAt(4)
				} else {
					view.Assign(task, to)
				}
			}
			return nil
		}))
		if again := o.Slots()["t"][1]; again.Start != 5 || again.Finish != 15 || o.BytesMoved != 2 {
			t.Errorf("from %s, %v bytes move, and the task resumes as %v", name, o.BytesMoved, again)
		}
	}
}

// The memory takes from 4 to 7, and 6 s of work are left.
func TestMemoryReachesAHostThatIsWithheld(t *testing.T) {
	o := runtest.Run(t, "platform: {bandwidth: 2, hosts: [{name: a, speed: 1}, {name: b, speed: 1}]}\nworkload: {tasks: [{id: t, work: 10, memory: 6}]}",
		at(4, func(view *brokers.View, task brokers.Task) {
			view.Move(task, view.Host(1))
			view.Withhold(view.Host(1), true)
		}))
	if got, want := o.Slots()["t"][1], (runtest.Slot{Host: "b", Start: 7, Finish: 13}); got != want {
		t.Errorf("it resumes as %v, want %v", got, want)
	}
}

func TestTurnsThatAreTooShortStopTheRun(t *testing.T) {
	next := 0.0
	_, err := runtest.Try(t, "platform: {hosts: [{name: a}]}\nworkload: {tasks: [{id: t, work: 1Tf}]}\npreemption: {cost: 2}", brokers.Func(func(view *brokers.View) error {
		if view.Now() == next {
			next++
			view.WakeAt(next)
			for task := range view.Running() {
				view.Preempt(task)
			}
		}
		for task := range view.Ready() {
			view.Assign(task, view.Host(0))
		}
		return nil
	}))
	if err == nil || !strings.Contains(err.Error(), `preempted task "t" 100000 times in a row`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeTakenBackIsNamed(t *testing.T) {
	const text = "platform: {hosts: [{name: a, speed: 1}]}\nworkload: {tasks: [{id: t, work: 10}]}"
	for want, broker := range map[string]brokers.Broker{
		`task "t" cannot be preempted: it is not running`: at(4, func(view *brokers.View, task brokers.Task) { view.Preempt(task); view.Preempt(task) }),
		`task "t" cannot be unassigned: it has started`:   at(4, (*brokers.View).Unassign),
		`taken task "t" back 1000 times at time 0`: brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				view.Assign(task, view.Host(0))
				view.Unassign(task)
				break
			}
			return nil
		}),
	} {
		if _, err := runtest.Try(t, text, broker); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
