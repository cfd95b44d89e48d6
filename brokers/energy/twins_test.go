package energy_test

import (
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/energy"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainECS has relative superiority as a sum of two ratios, and times the whole plan
// anew for each state that it tries.
func plainECS(p *brokers.Problem) (brokers.Plan, error) {
	joules := func(task, host int, phases []brokers.Phase) float64 {
		h := p.Host(host)
		return h.PState(phases[0].PState).Power.Busy() / float64(h.Cores()) * p.TimeIn(task, host, phases)
	}
	superiority := func(a, b brokers.Slot) float64 {
		mine, theirs := joules(a.Task, a.Host, a.Manner().Phases), joules(b.Task, b.Host, b.Manner().Phases)
		return (theirs-mine)/mine + (b.Finish-a.Finish)/(a.Finish-min(a.Start, b.Start))
	}
	schedule := p.NewSchedule()
	for task := range p.ByPriority(p.BottomLevels()) {
		best := schedule.OnIn(task, 0, brokers.InPState(0))
		for host := range p.NumHosts() {
			for state := range p.Host(host).NumPStates() {
				next := schedule.OnIn(task, host, brokers.InPState(state))
				lead := superiority(next, best) - superiority(best, next) // NaN if the task takes no time
				if lead > 1e-10 || !(lead < -1e-10) && next.Finish < best.Finish-1e-10 {
					best = next
				}
			}
		}
		schedule.Book(best)
	}
	plan, err := schedule.Plan()
	if err != nil {
		return nil, err
	}
	runs := runsOf(plan)
	for i := range runs {
		run, host := &runs[i], runs[i].Cores[0].Host
		for state := run.Phases[0].PState + 1; state < p.Host(host).NumPStates(); state++ {
			kept := run.Phases
			run.Phases = brokers.InPState(state)
			if tried, _ := p.Sequence(runs); tried.Finish() > plan.Finish()+1e-10 || joules(run.Task, host, run.Phases) > joules(run.Task, host, kept)-1e-10 {
				run.Phases = kept
			}
		}
	}
	return p.Sequence(runs)
}

func TestECSMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 80, func(r *rapid.T) {
		text := runtest.Powered{Stores: true}.Draw(r)
		fast, plain := runtest.Plan(t, text, energy.ECS{}.Plan), runtest.Plan(t, text, plainECS).Slots()
		for task, slots := range fast.Slots() {
			if got, want := slots[0], plain[task][0]; got.Host != want.Host || !near(got.Start, want.Start) || !near(got.Finish, want.Finish) {
				r.Fatalf("%s runs %v, want %v\n%s", task, got, want, text)
			}
		}
	})
}

func TestECSKeepsItsPlan(t *testing.T) {
	proptest.Check(t, 80, func(r *rapid.T) {
		text := runtest.Powered{Stores: true, SharedFrequency: true, Awkward: true}.Draw(r)
		ecs := energy.ECS{Idle: rapid.Bool().Draw(r, "idle"), Resting: dvfs.Resting{Rest: dvfs.RestFree}}
		o := runtest.Run(t, text, ecs.Rest.Planning(brokers.AdaptAuto, ecs))
		if !near(o.Makespan, *o.PlannedMakespan) || o.TasksDone != o.Tasks {
			r.Fatalf("planned %v, took %v, and did %d of %d tasks\n%s", *o.PlannedMakespan, o.Makespan, o.TasksDone, o.Tasks, text)
		}
	})
}

// The plain twin works out the paper's MECP of each data node on each store, and its
// ranks divided by that.
func TestHEFTMECPTakesTheStoreOfGreatestRank(t *testing.T) {
	checked := 0
	proptest.Check(t, 120, func(r *rapid.T) {
		runtest.Plan(t, runtest.Powered{Stores: true}.Draw(r), func(p *brokers.Problem) (brokers.Plan, error) {
			plan, err := energy.HEFTMECP{}.Plan(p)
			top, bottom, mecp := p.TopLevels(), p.BottomLevels(), make([]float64, p.NumTasks())
			for _, run := range runsOf(plan) {
				before, bytes := math.Inf(1), 0.0
				for _, e := range p.Parents(run.Task) {
					before = min(before, mecp[e.Parent])
				}
				if len(p.Parents(run.Task)) == 0 {
					before = 0
				}
				for _, e := range p.Children(run.Task) {
					bytes += e.Bytes
				}
				mecp[run.Task] = before
				if bytes == 0 || p.NumStores() == 0 {
					continue
				}
				on := func(store brokers.Store) float64 {
					seconds := p.WriteTime(bytes, run.Cores[0].Host, store)
					for host := range p.NumHosts() {
						seconds += p.ReadTime(bytes, store, host) / float64(p.NumHosts())
					}
					_, watts := store.Power()
					return before + watts*seconds
				}
				mecp[run.Task], checked = on(run.Store), checked+1
				for i := range p.NumStores() {
					if rank := top[run.Task] + bottom[run.Task]; rank/on(p.Store(i)) > rank/mecp[run.Task]*(1+1e-9) {
						t.Errorf("task %d has store %s, but %s ranks higher", run.Task, run.Store.Name(), p.Store(i).Name())
					}
				}
			}
			return plan, err
		})
	})
	if checked < 20 {
		t.Errorf("only %d data nodes were checked", checked)
	}
}

func TestWithoutWattsTheyAreTheirOriginals(t *testing.T) {
	proptest.Check(t, 25, func(r *rapid.T) {
		text := runtest.DrawProblem(r).Scenario()
		for _, pair := range [][2]brokers.Planner{
			{energy.HEFTMECP{}, runtest.Planner(t, "heft")}, {energy.CPOPMECP{}, runtest.Planner(t, "cpop")}, {energy.ECS{}, runtest.Planner(t, "heft")}, {dvfs.Filling{Base: runtest.Planner(t, "hdbs")}, runtest.Planner(t, "hdbs")},
		} {
			if got, want := runtest.Plan(t, text, pair[0].Plan).Slots(), runtest.Plan(t, text, pair[1].Plan).Slots(); !reflect.DeepEqual(got, want) {
				r.Fatalf("%T gives %v, and %T %v", pair[0], got, pair[1], want)
			}
		}
	})
}
