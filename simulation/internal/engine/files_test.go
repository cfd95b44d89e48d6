package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

const twoFiles = `
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: w, cache: 20GB}, {name: bare}]}
workload:
  files: [{name: small, bytes: 2GB, at: [se]}, {name: large, bytes: 8GB, at: [se]}]
  tasks: [{id: t, work: 1Gf, reads: [small, large]}]`

// The broker asks for the large file at 0, looks again at 3 and at 8, and places the task at 8.
func TestABrokerSeesACopyThatItAskedForComeNearer(t *testing.T) {
	var costs []float64
	var holders []string
	outcome := runtest.Run(t, twoFiles, brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			w, large := view.Host(1), slices.Collect(task.Reads())[1]
			switch costs = append(costs, task.AccessCost(w)); view.Now() {
			case 0:
				view.Replicate(large, w)
				view.Replicate(large, view.Host(2)) // which has no place for it
				view.WakeAt(3)
			case 3:
				view.WakeAt(8)
			default:
				for host := range large.Hosts() {
					holders = append(holders, host.Name())
				}
				view.Assign(task, w)
			}
		}
		return nil
	}))
	if !slices.Equal(costs, []float64{2 + 8, 2 + 5, 2}) || !slices.Equal(holders, []string{"se", "w"}) {
		t.Errorf("the access costs are %v, and the holders %v", costs, holders)
	}
	if outcome.Makespan != 11 || outcome.BytesMoved != 10e9 || *outcome.HitRatio != 0.5 {
		t.Errorf("the makespan is %v, with %v bytes and a hit ratio of %v", outcome.Makespan, outcome.BytesMoved, *outcome.HitRatio)
	}
}

// The small file has come by 5, to a host that cannot keep it. Put back there, the task needs only the rest of the large one.
// Put elsewhere it begins anew, after the 5 GB that have moved.
func TestATaskKeepsItsFilesOnlyOnTheSameHost(t *testing.T) {
	for host, want := range map[int][2]float64{2: {11, 10e9}, 1: {16, 15e9}} {
		var placed brokers.Task
		outcome := runtest.Run(t, twoFiles, brokers.Func(func(view *brokers.View) error {
			if view.Now() == 0 {
				placed = slices.Collect(view.Ready())[0]
				view.Assign(placed, view.Host(2))
				view.WakeAt(5)
			} else if view.Now() == 5 && placed != (brokers.Task{}) {
				view.Unassign(placed)
				view.Assign(placed, view.Host(host))
				placed = brokers.Task{}
			}
			return nil
		}))
		if got := [2]float64{outcome.Makespan, outcome.BytesMoved}; got != want {
			t.Errorf("on host %d the makespan and the bytes are %v, want %v", host, got, want)
		}
	}
}

func TestJobsThatWaitForEachOthersFilesAreNamed(t *testing.T) {
	const text = `
platform: {hosts: [{name: h}]}
workload:
  files: [{name: f, count: 2, bytes: 1, at: [h]}]
  tasks: [{id: a, work: 1, reads: [f1], writes: [f2]}, {id: b, work: 1, reads: [f2], writes: [f1]}]`
	_, err := runtest.Try(t, text, brokers.Func(func(*brokers.View) error { return nil }))
	if want := `job "a" waits for file "f1" to be written`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// The cache holds one file. The copy that is asked for at 10 must not evict that of the task which is placed then.
func TestACopyThatIsAskedForSparesTheFilesOfTheSameTurn(t *testing.T) {
	const text = `
platform: {bandwidth: 1GBps, hosts: [{name: se}, {name: w, cache: 1GB}]}
workload:
  files: [{name: f, count: 2, bytes: 1GB, at: [se]}]
  tasks: [{id: t, work: 1Gf, reads: [f1]}, {id: u, submit: 10, work: 1Gf, reads: [f1]}]`
	outcome := runtest.Run(t, text, brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			view.Replicate(slices.Collect(view.Files())[1], view.Host(1))
			view.Assign(task, view.Host(1))
		}
		return nil
	}))
	if outcome.Makespan != 11 || outcome.BytesMoved != 1e9 {
		t.Errorf("the makespan is %v, with %v bytes", outcome.Makespan, outcome.BytesMoved)
	}
}
