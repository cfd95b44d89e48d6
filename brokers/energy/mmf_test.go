package energy_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

// hostEnergy leaves the stores out. They may be busy for longer once writes are later.
func hostEnergy(o runtest.Outcome) (joules float64) {
	for _, host := range o.Detail.Hosts {
		joules += *host.Energy
	}
	return joules
}

func TestMMFMovesNoStartAndWastesNoEnergy(t *testing.T) {
	booked := runtest.Planner(t, "heft:book_links=true")
	saved := 0
	proptest.Check(t, 120, func(r *rapid.T) {
		text := runtest.Powered{Stores: true, Latency: true, SharedFrequency: true, Awkward: true}.Draw(r)
		base := rapid.SampledFrom([]brokers.Planner{runtest.Planner(t, "max-min"), runtest.Planner(t, "heft"), runtest.Planner(t, "hdbs"), booked}).Draw(r, "base")
		if base == booked {
			text = strings.Replace(text, "ideal", "fair", 1)
		}
		rest := rapid.SampledFrom([]dvfs.Rest{dvfs.RestFree, dvfs.RestNever}).Draw(r, "rest")
		before := runtest.Run(t, text, rest.Planning(brokers.AdaptAuto, base))
		after := runtest.Run(t, text, rest.Planning(brokers.AdaptAuto, dvfs.Filling{Base: base, Adjacent: rapid.Bool().Draw(r, "adjacent"), Rest: rest}))
		plain := runtest.Plan(t, text, base.Plan)
		if !near(after.Makespan, plain.Makespan) || after.TasksDone != plain.TasksDone || hostEnergy(after) > hostEnergy(before)+1e-6 {
			r.Fatalf("%v s and %v J became %v s and %v J\n%s", plain.Makespan, hostEnergy(before), after.Makespan, hostEnergy(after), text)
		}
		if plain.DeadlinesMissed != nil && *after.DeadlinesMissed != *plain.DeadlinesMissed {
			r.Fatalf("%d deadlines were missed, and now %d\n%s", *plain.DeadlinesMissed, *after.DeadlinesMissed, text)
		}
		for _, row := range after.Detail.Tasks {
			if *row.Start > *row.PlannedStart+1e-9 {
				r.Fatalf("%s was planned for %v, and starts at %v\n%s", row.Task, *row.PlannedStart, *row.Start, text)
			}
		}
		if hostEnergy(after) < hostEnergy(before)-1e-6 {
			saved++
		}
	})
	if saved < thorough.Cases(120)/10 {
		t.Errorf("slowing saved energy only %d times", saved)
	}
}

func runsOf(plan brokers.Plan) (runs []brokers.Run) {
	for _, step := range plan {
		runs = append(runs, *step.Run)
	}
	return runs
}

// surplus is what a run's phases draw beyond the idle watts of the fastest state.
func surplus(p *brokers.Problem, run brokers.Run) (joules float64) {
	host := p.Host(run.Cores[0].Host)
	if run.Phases == nil {
		run.Phases = brokers.InPState(0)
	}
	for _, phase := range run.Phases {
		joules += (host.PState(phase.PState).Power.Busy() - host.PState(0).Power.Idle) * phase.Share * p.TimeIn(run.Task, host.Index(), brokers.InPState(phase.PState))
	}
	return joules
}

// The plain twin finds each task's slack by trial: the greatest share of its work that can be
// slow without any start, or the end, moving.
func TestMMFMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		runtest.Plan(t, runtest.Powered{Stores: true}.Draw(r), func(p *brokers.Problem) (brokers.Plan, error) {
			base, _ := runtest.Planner(t, "heft").Plan(p)
			plan, err := dvfs.Filling{Base: runtest.Planner(t, "heft")}.Plan(p)
			for i, fast := range runsOf(base) {
				runs, slowest := runsOf(base), p.Host(fast.Cores[0].Host).NumPStates()-1
				try := func(share float64) (tried brokers.Plan, fits bool) {
					runs[i].Phases = []brokers.Phase{{PState: 0, Share: 1 - share}, {PState: slowest, Share: share}}
					tried, _ = p.Sequence(runs)
					inTime := func(a, b brokers.Step) bool { return a.Run.Planned.Start <= b.Run.Planned.Start+1e-12 }
					return tried, tried.Finish() <= base.Finish()+1e-12 && slices.EqualFunc(tried, base, inTime)
				}
				share := 0.0
				for step := 0.5; step > 1e-12; step /= 2 {
					if _, fits := try(share + step); fits {
						share += step
					}
				}
				want := fast.Planned.Finish
				if whole, _ := try(1); surplus(p, *whole[i].Run) < surplus(p, fast)-1e-9 {
					tried, _ := try(share)
					want = tried[i].Run.Planned.Finish
				}
				if got := plan[i].Run.Planned.Finish; !near(got, want) {
					t.Errorf("task %d ends at %v, want %v", fast.Task, got, want)
				}
			}
			return plan, err
		})
	})
}

func TestMMFNeedsTheTimesOfItsBase(t *testing.T) {
	timeless := brokers.PlannerFunc(func(*brokers.Problem) (brokers.Plan, error) {
		return brokers.Plan{{Run: &brokers.Run{Cores: []brokers.Core{{}}}}}, nil
	})
	_, err := runtest.Try(t, "workload: {tasks: [{id: t, work: 1}]}", brokers.Planning(dvfs.Filling{Base: timeless}))
	if err == nil || !strings.Contains(err.Error(), "gives no times") {
		t.Errorf("got %v", err)
	}
}
