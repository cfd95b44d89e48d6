package simulation_test

import (
	"regexp"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got %v, want %s", err, pattern)
	}
}

// singles returns the study's platform with jobs of one task, which take 1 s on the slow host.
func singles(submits ...float64) simulation.Config {
	config, jobs := study(), make([]entities.Draft, len(submits))
	for i, submit := range submits {
		jobs[i].Name = string(rune('a' + i))
		jobs[i].Add(entities.Task{Name: jobs[i].Name, Work: 1e9, Submit: submit})
	}
	config.Workload = must(entities.WorkloadOf(jobs...))
	return config
}

func assignAll(view *brokers.View) error {
	for task := range view.Ready() {
		view.Assign(task, view.Host(0))
	}
	return nil
}

// The tasks come at 0 and 4 s, and are placed at pauses at 2.5 and 7 s.
func TestDecidingAtAPause(t *testing.T) {
	var log decisions.Log
	s := must(simulation.New(t.Context(), singles(0, 4)))
	s.Observe(simulation.Logging(&log))
	for _, time := range []float64{2.5, 7} {
		if !s.AdvanceTo(time) || s.Now() != time {
			t.Fatalf("the run is at %v, not %v", s.Now(), time)
		}
		_ = assignAll(s.View())
	}
	for _, result := range []simulation.Result{must(s.Finish()), must(simulation.Replay(t.Context(), singles(0, 4), log))} {
		if result.Makespan != 8 || *result.MeanWait != (2.5+3)/2 {
			t.Errorf("the makespan is %v, and the mean wait %v", result.Makespan, *result.MeanWait)
		}
	}
}

func TestNextUntilStopsAtWhatComesFirst(t *testing.T) {
	s := must(simulation.New(t.Context(), singles(4)))
	for _, step := range [][2]float64{{3, 3}, {9, 4}, {4.5, 4.5}, {9, 5}} {
		if !s.NextUntil(step[0]) || s.Now() != step[1] {
			t.Fatalf("until %v, the run goes to %v, not %v", step[0], s.Now(), step[1])
		}
		_ = assignAll(s.View())
	}
	if s.NextUntil(9) || s.Next() || must(s.Finish()).Makespan != 1 {
		t.Error("the run should be over, after 1 s")
	}
}

func TestMisuseOfASimulation(t *testing.T) {
	s := must(simulation.New(t.Context(), singles(0)))
	s.AdvanceTo(2)
	s.AdvanceTo(1)
	_, err := s.Finish()
	wantError(t, err, "at time 2, and cannot be advanced to 1")

	s = must(simulation.New(t.Context(), singles(0)))
	if err := s.Close(); err != nil || s.Next() {
		t.Errorf("a closed run goes on: %v", err)
	}
	_, err = s.Finish()
	wantError(t, err, "closed before it had finished")

	_, err = simulation.Run(t.Context(), singles(0))
	wantError(t, err, "no progress")
	_, err = simulation.Run(t.Context(), simulation.Config{})
	wantError(t, err, "needs a platform and a workload")
}

func TestALogOfAnotherRunIsRefused(t *testing.T) {
	var log decisions.Log
	config := singles(0, 4)
	config.Broker, config.Observers = brokers.Func(assignAll), []events.Observer{simulation.Logging(&log)}
	must(simulation.Run(t.Context(), config))
	for want, other := range map[string]simulation.Config{
		"entry 1 of the log is for turn 3 at time 4, which this run does not have": singles(0, 5),
		"entry 1 of the log is for turn 3":                                         singles(0),
		"after the last entry of the log: the run can make no progress":            singles(0, 4, 8),
	} {
		_, err := simulation.Replay(t.Context(), other, log)
		wantError(t, err, want)
	}
	log[1].Host = 7
	_, err := simulation.Replay(t.Context(), singles(0, 4), log)
	wantError(t, err, "entry 1 of the log: .*host 7")
}

// Task a ends at 1 s. Task b takes its slot at 4 s.
func TestATaskIsValidUntilItsJobsLastTurnIsOver(t *testing.T) {
	var first brokers.Task
	config := singles(0, 4)
	config.Broker = brokers.Func(func(view *brokers.View) error {
		for task := range view.Arrived() {
			if view.Now() == 0 {
				first = task
			}
		}
		if first.Valid() != (view.Now() <= 1) || first.OfJob().Ended() != (view.Now() >= 1) || first.Name() != "a" {
			t.Errorf("at %v, the first task is %s", view.Now(), first.Name())
		}
		return assignAll(view)
	})
	_, err := simulation.Run(t.Context(), config)
	wantError(t, err, `used a task whose job had ended before an earlier turn.*at simulation_test.go:\d+`)
}

func TestAPanicInAnObserverOrAMetricFailsTheRun(t *testing.T) {
	metric := func(measure func(*events.Observer, *entities.Platform) events.Figure) []events.Metric {
		return []events.Metric{{Name: "m", Measure: measure}}
	}
	for want, c := range map[string]simulation.Config{
		"an observer .*time 1: a": {Observers: []events.Observer{{TaskEnded: func(events.TaskEnded) { panic("a") }}}},
		"an observer .*time 0: b": {Observers: []events.Observer{{Decided: func(decisions.Entry) { panic("b") }}}},
		"an observer .*time 1: c": {Observers: []events.Observer{{HostClosed: func(events.HostUsage) { panic("c") }}}},
		"metric m .*time 0: d":    {Metrics: metric(func(*events.Observer, *entities.Platform) events.Figure { panic("d") })},
		"metric m .*time 1: e": {Metrics: metric(func(*events.Observer, *entities.Platform) events.Figure {
			return func(traces.Metrics) float64 { panic("e") }
		})},
	} {
		config := singles(0)
		config.BrokerName, config.Observers, config.Metrics = "round-robin", c.Observers, c.Metrics
		_, err := simulation.Run(t.Context(), config)
		wantError(t, err, "^"+want)
		wantError(t, err, `panicked at simulation_test.go:\d+`)
	}
}
