package brokers_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func names(tasks iter.Seq[brokers.Task]) (list []string) {
	for task := range tasks {
		list = append(list, task.Name())
	}
	return list
}

func TestTheViewShowsWhatChanged(t *testing.T) {
	var turns []string
	runtest.Run(t, `
platform: {hosts: [{name: h, cores: 2, speed: 1}]}
workload:
  tasks: [{id: a, work: 4}, {id: b, work: 1, after: [a]}, {id: huge, work: 1, cores: 9}, {id: c, work: 2, submit: 2}]`,
		brokers.Func(func(v *brokers.View) error {
			turn := fmt.Sprint(v.Now(), ": new ", names(v.Arrived()), " ready ", names(v.Ready()), " open ", names(v.Unplaced()), " ended ", names(v.Ended()))
			for task := range v.Ready() {
				v.Assign(task, v.Host(0))
			}
			turns = append(turns, fmt.Sprint(turn, " free ", v.Host(0).FreeCores(), " backlog ", v.Host(0).Backlog()))
			return nil
		}))
	want := []string{
		"0: new [a b] ready [a] open [a b] ended [huge] free 1 backlog 4",
		"2: new [c] ready [c] open [b c] ended [] free 0 backlog 6",
		"4: new [] ready [b] open [b] ended [a c] free 1 backlog 1",
		"5: new [] ready [] open [] ended [b] free 2 backlog 0",
	}
	if diff := cmp.Diff(want, turns); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A broker that looks every tenth of a second neither shifts a finish nor keeps
// the run going.
func TestWakingRoundsNoProgress(t *testing.T) {
	for _, sharing := range []string{"space", "time"} {
		ticks := 0.0
		o := runtest.Run(t, "platform: {sharing: "+sharing+", hosts: [{name: h, speed: 5MIPS}]}\nworkload: {tasks: [{id: t, work: 50MI}]}",
			brokers.Func(func(v *brokers.View) error {
				for task := range v.Ready() {
					v.Assign(task, v.Host(0))
				}
				ticks++
				v.WakeAt(ticks * 0.1)
				return nil
			}))
		if o.Makespan != 10 || ticks != 101 {
			t.Errorf("by %s: a makespan of %v after %v turns, want 10 after 101", sharing, o.Makespan, ticks)
		}
	}
}

func TestAPlanMayFollowAnAssignment(t *testing.T) {
	o := runtest.Run(t, fork, brokers.Func(func(v *brokers.View) error {
		for task := range v.Arrived() {
			v.Assign(task, v.Host(1))
			break
		}
		return brokers.Planning(runtest.Planner(t, "heft")).Decide(v)
	}))
	if o.Slots()["b"][0].Host != "h1" || o.Slots()["c"][0].Host != "h1" || o.Makespan != 6 {
		t.Errorf("the children should stay with their parent: %v", o.Slots())
	}
}

func TestIllegalDecisionsAndStuckRunsAreNamed(t *testing.T) {
	const text = `
platform: {hosts: [{name: x, cores: 2, site: one}, {name: y, cores: 2, site: one}, {name: z, cores: 2, site: two}, {name: small, site: one}]}
workload: {tasks: [{id: a, work: 1, cores: 2, nodes: 2}, {id: b, work: 1, after: {a: 1}}]}`
	shares := func(v *brokers.View, cores int, hosts ...int) (list []brokers.Share) {
		for _, host := range hosts {
			list = append(list, brokers.Share{Host: v.Host(host), Cores: cores})
		}
		return list
	}
	for want, decide := range map[string]func(*brokers.View, brokers.Task){
		`broker test: task "a" cannot run on host "small", which has too few cores`: func(v *brokers.View, a brokers.Task) { v.Assign(a, v.Host(3)) },

		"at a site with too few fitting hosts": func(v *brokers.View, a brokers.Task) { v.Assign(a, v.Host(2)) },
		`task "a" is placed already`:           func(v *brokers.View, a brokers.Task) { v.Assign(a, v.Host(0)); v.Assign(a, v.Host(0)) },
		"assigned to no host":                  func(v *brokers.View, a brokers.Task) { v.Assign(a, brokers.Host{}) },
		"not of this run":                      func(v *brokers.View, _ brokers.Task) { v.Assign(brokers.Task{}, v.Host(0)) },
		"not at one site":                      func(v *brokers.View, a brokers.Task) { v.AssignShares(a, shares(v, 2, 0, 2)) },
		`host "x" twice`:                       func(v *brokers.View, a brokers.Task) { v.AssignShares(a, shares(v, 2, 0, 0)) },
		"2 cores on each host":                 func(v *brokers.View, a brokers.Task) { v.AssignShares(a, shares(v, 1, 0, 1)) },
		"4 cores in all but was given 2":       func(v *brokers.View, a brokers.Task) { v.AssignShares(a, shares(v, 2, 0)) },
		"ask for a later, finite time":         func(v *brokers.View, _ brokers.Task) { v.WakeAt(v.Now()) },
		"it panicked at view_test.go":          func(*brokers.View, brokers.Task) { panic(errors.New("oops")) },
		"no progress at time 1e+06":            func(v *brokers.View, _ brokers.Task) { v.WakeAt(v.Now() + 1 + max(0, 1-v.Now())) },

		`task "a" is ready and waits for broker test to place it; task "b" waits for task "a"`: func(*brokers.View, brokers.Task) {},
	} {
		_, err := runtest.Try(t, text, brokers.Func(func(v *brokers.View) error {
			decide(v, slices.Collect(v.Ready())[0])
			return nil
		}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
