package brokers_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Task 0 feeds tasks 1 and 2. A transfer takes 10 s, and h1 runs at half speed.
const fork = `
network: ideal
platform:
  hosts: [{name: h0, speed: 2}, {name: h1, speed: 1}, {name: h2, speed: 2}]
  topology: complete
  bandwidth: 1
workload:
  tasks: [{id: a, work: 2}, {id: b, work: 2, after: {a: 10}}, {id: c, work: 2, after: {a: 10}}]
`

func run(task, host int, after ...int) brokers.Step {
	return brokers.Step{Run: &brokers.Run{Task: task, Cores: []brokers.Core{{Host: host}}}, After: after}
}

// move moves the input of a task.
func move(p *brokers.Problem, reader, from, to int, after ...int) brokers.Step {
	return brokers.Step{Move: &brokers.Move{Datum: slices.Collect(p.Task(reader).Inputs())[0], From: from, To: to}, After: after}
}

type slots = map[string][]runtest.Slot

func slot(host string, start, finish float64) runtest.Slot {
	return runtest.Slot{Host: host, Start: start, Finish: finish}
}

func TestPlansAreCarriedOut(t *testing.T) {
	for name, c := range map[string]struct {
		plan func(*brokers.Problem) brokers.Plan
		want slots
	}{
		"a core serves its steps in list order": {
			func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(0, 0), run(2, 2), run(0, 2), run(1, 0)} },
			slots{"a": {slot("h0", 0, 1), slot("h2", 12, 13)}, "b": {slot("h0", 1, 2)}, "c": {slot("h2", 11, 12)}},
		},
		"a local copy serves, and else the first to finish": {
			func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(0, 1), run(0, 0), run(1, 1), run(2, 2)} },
			slots{"a": {slot("h0", 0, 1), slot("h1", 0, 2)}, "b": {slot("h1", 2, 4)}, "c": {slot("h2", 11, 12)}},
		},
		"a move names its copy": {
			func(p *brokers.Problem) brokers.Plan {
				return brokers.Plan{run(0, 1), run(0, 0), move(p, 2, 1, 2), run(1, 0), run(2, 2)}
			},
			slots{"a": {slot("h0", 0, 1), slot("h1", 0, 2)}, "b": {slot("h0", 1, 2)}, "c": {slot("h2", 12, 13)}},
		},
		"a host passes data on": {
			func(p *brokers.Problem) brokers.Plan {
				return brokers.Plan{run(0, 0), move(p, 2, 0, 1), move(p, 2, 1, 2), run(1, 0), run(2, 2)}
			},
			slots{"a": {slot("h0", 0, 1)}, "b": {slot("h0", 1, 2)}, "c": {slot("h2", 21, 22)}},
		},
		"a barrier holds a move back": {
			func(p *brokers.Problem) brokers.Plan {
				return brokers.Plan{run(0, 0), run(1, 1), {After: []int{0, 1}}, move(p, 2, 0, 2, 2), run(2, 2)}
			},
			slots{"a": {slot("h0", 0, 1)}, "b": {slot("h1", 11, 13)}, "c": {slot("h2", 23, 24)}},
		},
	} {
		o := runtest.Plan(t, fork, func(p *brokers.Problem) (brokers.Plan, error) { return c.plan(p), nil })
		if diff := cmp.Diff(c.want, o.Slots()); diff != "" || o.PlannedMakespan != nil || o.TasksDone != 3 {
			t.Errorf("%s: %d done, planned %v (-want +got):\n%s", name, o.TasksDone, o.PlannedMakespan, diff)
		}
	}
}

func TestAnotherCopyStandsInForAKilledOne(t *testing.T) {
	text := strings.Replace(fork, "{id: a, work: 2}", "{id: a, work: 2, walltime: 1.5}", 1)
	o := runtest.Plan(t, text, func(*brokers.Problem) (brokers.Plan, error) {
		return brokers.Plan{run(0, 1), run(0, 0), run(1, 1), run(2, 0)}, nil
	})
	want := slots{"a": {slot("h0", 0, 1), slot("h1", 0, 1.5)}, "b": {slot("h1", 11.5, 13.5)}, "c": {slot("h0", 1, 2)}}
	if diff := cmp.Diff(want, o.Slots()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestIllegalPlansAreNamed(t *testing.T) {
	for want, plan := range map[string]func(*brokers.Problem) brokers.Plan{
		`step 0 of its plan: task "b" needs task "a"`: func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(1, 0), run(0, 0)} },
		`leaves out task "c"`:                         func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(0, 0), run(1, 0)} },
		"waits for step 0, which is not an earlier":   func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(0, 0, 0)} },
		"there is no task 7":                          func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(7, 0)} },
		"core 0 of host 9, which does not exist":      func(*brokers.Problem) brokers.Plan { return brokers.Plan{run(0, 9)} },
		`takes 1 cores in all but was given 0`:        func(*brokers.Problem) brokers.Plan { return brokers.Plan{{Run: &brokers.Run{}}} },
		`no earlier step puts the output of task "a" on host "h1"`: func(p *brokers.Problem) brokers.Plan {
			return brokers.Plan{run(0, 0), move(p, 1, 1, 2)}
		},
		`already takes the output of task "a" to host "h1"`: func(p *brokers.Problem) brokers.Plan {
			return brokers.Plan{run(0, 0), run(1, 1), move(p, 1, 0, 1)}
		},
	} {
		_, err := runtest.Try(t, fork, brokers.Planning(brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) { return plan(p), nil })))
		if err == nil || !strings.HasPrefix(err.Error(), "broker test: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Past a few copies a schedule keeps a summary, which must answer as they all would.
func TestArrivalAmongManyCopies(t *testing.T) {
	text := `
platform: {hosts: [{name: h, count: 14, speed: 1}], topology: complete, bandwidth: 1, loopback: 0.5}
workload: {tasks: [{id: a, times: {h1: 9, h2: 30, h3: 8, h4: 7, h5: 9, h6: 2, h7: 3, h8: 9, h9: 9, h10: 4, h11: 1, h12: 1}}, {id: b, work: 1, after: {a: 5}}]}`
	for _, loopback := range []string{"0.5", "inf"} {
		runtest.Plan(t, strings.Replace(text, "0.5", loopback, 1), func(p *brokers.Problem) (brokers.Plan, error) {
			s, e := p.NewSchedule(), p.Parents(1)[0]
			for copies := range 12 {
				s.Book(s.On(0, copies))
				for host := range p.NumHosts() {
					want := math.Inf(1)
					for from := range copies + 1 {
						want = min(want, p.Time(0, from)+p.EdgeTime(e, from, host))
					}
					if got, there := s.Arrival(e, host), s.Try(host).Has(0); got != want || there != (host <= copies) {
						t.Errorf("%d copies, host %d: at %v and there %v, want %v", copies+1, host, got, there, want)
					}
				}
			}
			s.Book(s.Earliest(1))
			return s.Plan()
		})
	}
}

func TestMisuseOfAScheduleIsNamed(t *testing.T) {
	for want, misuse := range map[string]func(*brokers.Schedule){
		`"b" was tried before its parent "a"`: func(s *brokers.Schedule) { s.Earliest(1) },
		`"a" was booked twice`:                func(s *brokers.Schedule) { s.Book(s.On(0, 0)); s.Book(s.On(0, 0)) },
		`"b" was never booked`:                func(s *brokers.Schedule) { s.Book(s.On(0, 0)) },
		`"c" was booked into a slot that another has taken`: func(s *brokers.Schedule) {
			s.Book(s.On(0, 0))
			b, c := s.On(1, 0), s.On(2, 0)
			s.Book(b)
			s.Book(c)
		},
	} {
		_, err := runtest.Try(t, fork, brokers.Planning(brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
			s := p.NewSchedule()
			misuse(s)
			return s.Plan()
		})))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
