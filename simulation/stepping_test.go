package simulation_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

func assignEligible(view *brokers.View) {
	for task := range view.Ready() {
		for host := range view.Eligible(task) {
			view.Assign(task, host)
			break
		}
	}
}

func figures(result simulation.Result) traces.Metrics {
	result.PlanSeconds, result.WallSeconds = 0, 0
	return result.Metrics
}

// However a caller stops, it hears once of each task's arrival and end, may keep the task until then, and can replay the run.
func TestAnyStopsKeepTheNewsAndReplay(t *testing.T) {
	proptest.Check(t, 500, func(rt *rapid.T) {
		var submits []float64
		for _, submit := range rapid.SliceOfN(rapid.IntRange(0, 12), 1, 6).Draw(rt, "submits") {
			submits = append(submits, float64(submit))
		}
		config := singles(submits...)
		if rapid.Bool().Draw(rt, "VMs") {
			config.Workload.VMs = []entities.VM{{Name: "v", Cores: 1, Speed: 1e9}}
		} else if rapid.Bool().Draw(rt, "reserved") {
			config.Reservations = []entities.Reservation{{Name: "r", Hosts: []int{0}, Start: 3, Finish: 9}}
		}
		if at := rapid.IntRange(0, 12).Draw(rt, "failure"); at > 0 {
			config.Failures = []entities.Failure{{Hosts: []int{0, 1}, At: float64(at), Repair: 3}}
		}
		var log decisions.Log
		s := must(simulation.New(t.Context(), config))
		defer s.Close() //nolint:errcheck // there is no broker
		s.Observe(simulation.Logging(&log))
		held, ended := map[brokers.Task]string{}, 0
		look := func() {
			for task := range s.View().Arrived() {
				held[task] = task.Name()
			}
			for task, name := range held {
				if task.Name() != name {
					rt.Fatalf("task %s has become %s", name, task.Name())
				}
			}
			for task := range s.View().Ended() {
				if _, known := held[task]; !known {
					rt.Fatalf("task %s ends without arriving, or twice", task.Name())
				}
				delete(held, task)
				ended++
			}
		}
		goesOn := true
		for range rapid.IntRange(0, 20).Draw(rt, "stops") {
			advance := rapid.SampledFrom([]func(float64) bool{s.AdvanceTo, s.AdvanceTo, s.NextUntil}).Draw(rt, "how")
			logged := len(log)
			goesOn = advance(s.Now() + float64(rapid.IntRange(0, 6).Draw(rt, "halves"))/2)
			passed := slices.ContainsFunc(log[logged:], func(e decisions.Entry) bool { return e.Kind == decisions.KeepNews && !e.Undo })
			look()
			if !goesOn {
				break
			} else if !passed || rapid.Bool().Draw(rt, "decides") {
				assignEligible(s.View())
			}
		}
		for goesOn && s.Next() {
			look()
			assignEligible(s.View())
		}
		result, err := s.Finish()
		if err != nil || ended != len(submits) {
			rt.Fatalf("%d tasks of %d have ended: %v", ended, len(submits), err)
		}
		if again, err := simulation.Replay(t.Context(), config, log); err != nil || !reflect.DeepEqual(figures(again), figures(result)) {
			rt.Fatalf("the replay has %+v, not %+v: %v", figures(again), figures(result), err)
		}
	})
}

// The three tasks take 13 s on the slow host, from 1 s.
func TestNextOffersTheTurnThatHasPassed(t *testing.T) {
	s := must(simulation.New(t.Context(), study()))
	for s.AdvanceTo(1); s.Next(); {
		_ = assignAll(s.View())
	}
	if result, err := s.Finish(); err != nil || result.Makespan != 14 {
		t.Errorf("the makespan is %v: %v", result.Makespan, err)
	}
}

func TestFirstFitPlacesVMsForACallerWhoSteps(t *testing.T) {
	config := singles(0)
	config.Workload.VMs = []entities.VM{{Name: "v", Cores: 1, Speed: 0.5e9}}
	s := must(simulation.New(t.Context(), config))
	for s.Next() {
		assignEligible(s.View())
	}
	if result, err := s.Finish(); err != nil || result.Makespan != 2 {
		t.Errorf("the makespan is %v: %v", result.Makespan, err)
	}
}

// The run is at a halt from 1 s, when the task comes, to the repair at 5.5 s.
func TestStopsLeaveTheEventsAsTheyAre(t *testing.T) {
	config := singles(1)
	config.Failures = []entities.Failure{{Hosts: []int{0, 1}, At: 0.5, Repair: 5}}
	plain, stopped := must(simulation.New(t.Context(), config)), must(simulation.New(t.Context(), config))
	for plain.Next() {
		assignEligible(plain.View())
	}
	for stopped.NextUntil(stopped.Now() + 2) {
		assignEligible(stopped.View())
	}
	if want, got := figures(must(plain.Finish())), figures(must(stopped.Finish())); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestALogThatIsAddedAfterNewReplays(t *testing.T) {
	var log decisions.Log
	config := singles(0, 4)
	config.BrokerName = "heft"
	s := must(simulation.New(t.Context(), config))
	s.Observe(simulation.Logging(&log))
	want := figures(must(s.Finish()))
	if got, err := simulation.Replay(t.Context(), config, log); err != nil || !reflect.DeepEqual(figures(got), want) {
		t.Errorf("got %+v, want %+v: %v", got, want, err)
	}
}

func TestACancelledRunNeverSucceeds(t *testing.T) {
	for _, byObserver := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		config := singles(0)
		config.BrokerName = "heft"
		s := must(simulation.New(ctx, config))
		if byObserver {
			s.Observe(events.Observer{TaskEnded: func(events.TaskEnded) { cancel() }})
		} else {
			cancel()
		}
		if _, err := s.Finish(); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled by an observer: %v; got %v", byObserver, err)
		}
		cancel()
	}
}
