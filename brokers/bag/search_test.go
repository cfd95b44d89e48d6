package bag_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/sim"
)

// queues are the tasks of a bag on each core, whose ends are added up anew each time.
type queues struct {
	*brokers.Problem
	cores []brokers.Core
	tasks [][]int
}

// improving returns the broker that reworks another's plans.
func improving(start brokers.Planner, improve func(queues) queues) brokers.Broker {
	return brokers.Planning(brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
		plan, err := start.Plan(p)
		if err != nil {
			return nil, err
		}
		q := queues{p, coresOf(p), make([][]int, len(coresOf(p)))}
		for _, step := range plan {
			core := slices.Index(q.cores, step.Run.Cores[0])
			q.tasks[core] = append(q.tasks[core], step.Run.Task)
		}
		var runs []brokers.Run
		for core, tasks := range improve(q).tasks {
			for _, task := range tasks {
				runs = append(runs, brokers.Run{Task: task, Cores: q.cores[core:][:1]})
			}
		}
		return p.Sequence(runs)
	}))
}

func (q queues) ends() (ends []float64) {
	for core, tasks := range q.tasks {
		end := q.FreeAt(q.cores[core])
		for _, task := range tasks {
			end += q.Time(task, q.cores[core].Host)
		}
		ends = append(ends, end)
		if len(tasks) == 0 {
			ends[core] = -1
		}
	}
	return ends
}

func (q queues) last() (core int, makespan float64) {
	ends := q.ends()
	return slices.Index(ends, slices.Max(ends)), slices.Max(ends)
}

func (q queues) moved(task, from, to int) queues {
	q.tasks = slices.Clone(q.tasks)
	q.tasks[from] = slices.DeleteFunc(slices.Clone(q.tasks[from]), func(other int) bool { return other == task })
	q.tasks[to] = append(slices.Clone(q.tasks[to]), task)
	return q
}

func plainMOR(q queues) queues {
	last, makespan := q.last()
	for _, task := range q.tasks[last] {
		for to := range q.cores {
			if ends := q.moved(task, last, to).ends(); max(ends[last], ends[to]) < makespan {
				return plainMOR(q.moved(task, last, to))
			}
		}
	}
	return q
}

func plainROR(q queues) queues {
	_, makespan := q.last()
	for visited := map[int]bool{}; ; {
		from := -1
		for core, tasks := range q.tasks {
			if len(tasks) > 0 && !visited[core] && (from < 0 || len(tasks) < len(q.tasks[from])) {
				from = core
			}
		}
		visited[from] = true
		if from < 0 {
			return q
		}
		for _, task := range q.tasks[from] {
			for to := range q.cores {
				if to != from && len(q.tasks[to]) > 0 && q.moved(task, from, to).ends()[to] <= makespan {
					q = q.moved(task, from, to)
					break
				}
			}
		}
	}
}

func plainClimb(q queues) queues {
	last, makespan := q.last()
	best, least := q, [2]float64{math.Inf(1)}
	consider := func(next queues, to int) {
		ends := next.ends()
		score := [2]float64{slices.Max(ends), max(ends[last], ends[to])}
		if score[1] < makespan && cmp.Or(cmp.Compare(score[0], least[0]), cmp.Compare(score[1], least[1])) < 0 {
			best, least = next, score
		}
	}
	for _, task := range slices.Sorted(slices.Values(q.tasks[last])) {
		for to := range q.cores {
			consider(q.moved(task, last, to), to)
		}
		for partner := range q.NumTasks() {
			to := slices.IndexFunc(q.tasks, func(tasks []int) bool { return slices.Contains(tasks, partner) })
			consider(q.moved(task, last, to).moved(partner, to, last), to)
		}
	}
	if math.IsInf(least[0], 1) {
		return q
	}
	return plainClimb(best)
}

// plainSwaps tries every swap, not only those of the core that ends last, whose tasks go first.
func plainSwaps(q queues) queues {
	last, makespan := q.last()
	coreOf := func(task int) int {
		return slices.IndexFunc(q.tasks, func(tasks []int) bool { return slices.Contains(tasks, task) })
	}
	best, least := q, makespan
	for _, task := range slices.Concat(slices.Sorted(slices.Values(q.tasks[last])), slices.Concat(q.tasks...)) {
		for partner := range q.NumTasks() {
			next := q.moved(task, coreOf(task), coreOf(partner)).moved(partner, coreOf(partner), coreOf(task))
			if _, end := next.last(); end < least {
				best, least = next, end
			}
		}
	}
	if least == makespan {
		return q
	}
	return plainSwaps(best)
}

func TestLocalSearchesMatchPlainTwins(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		scenario := drawScenario(r, features{arrivals: true})
		requireSameSlots(t, r, scenario, improving(bag.QoSMinMin{}, plainMOR), brokers.Planning(bag.MOR{}))
		requireSameSlots(t, r, scenario, improving(bag.QoSMinMin{}, plainROR), brokers.Planning(bag.ROR{}))

		unmoved := seeded(t, bag.NewHillClimb, bag.Budget{Evaluations: new(0)})
		start, plans := unmoved.(brokers.Planner)
		if !plans {
			r.Fatal("hill-climb is no planner")
		}
		requireSameSlots(t, r, scenario, improving(start, plainClimb), seeded(t, bag.NewHillClimb, bag.Budget{}))

		start, _ = seeded(t, bag.NewSwapOnly, bag.Budget{Evaluations: new(0)}).(brokers.Planner)
		requireSameSlots(t, r, scenario, improving(start, plainSwaps), seeded(t, bag.NewSwapOnly, bag.Budget{}))
	})
}

func TestReworkNeverLosesWhatItStartedFrom(t *testing.T) {
	proptest.Check(t, 80, func(r *rapid.T) {
		scenario := drawScenario(r, features{anything: rapid.Bool().Draw(r, "anything")})
		run := func(planner brokers.Planner) runtest.Outcome { return runtest.Plan(t, scenario, planner.Plan) }
		start, mor, ror := run(bag.QoSMinMin{}), run(bag.MOR{}), run(bag.ROR{})
		if mor.Makespan > start.Makespan || ror.Makespan > start.Makespan || ror.HostsUsed > start.HostsUsed {
			r.Fatalf("from %v on %d hosts, mor makes %v, and ror %v on %d:\n%s", start.Makespan, start.HostsUsed, mor.Makespan, ror.Makespan, ror.HostsUsed, scenario)
		}
		bred := runtest.Run(t, scenario, seeded(t, bag.NewGA, bag.GAParams{Population: 5, Generations: 5, Patience: 5, Crossover: 1, Mutation: 1}))
		if seed := run(bag.MinMin{}); bred.Makespan > seed.Makespan {
			r.Fatalf("from %v, ga makes %v:\n%s", seed.Makespan, bred.Makespan, scenario)
		}
	})
}

// Both problems have 2⁸ mappings and 24 s of work for two hosts, which can be halved.
// Min-Min ends at 14 s.
func TestPopulationsFindASmallOptimum(t *testing.T) {
	const tasks = `
platform: {hosts: [{name: h, count: 2, speed: 1}]}
workload:
  tasks:
  - {id: small, count: 6, work: 2}
  - {id: four, work: 4}
  - {id: eight, work: 8}
`
	for _, scenario := range []string{tasks, tasks + "  - {id: last, work: 0, after: {eight: 0}}\n"} {
		for name, broker := range map[string]brokers.Broker{
			"pso": seeded(t, bag.NewPSO, usualSwarm(300)),
			"ga":  seeded(t, bag.NewGA, bag.GAParams{Population: 10, Generations: 100, Patience: 50, Crossover: 0.6, Mutation: 0.4}),
		} {
			if got := runtest.Run(t, scenario, broker).Makespan; got != 12 {
				t.Errorf("%s ends at %v, want 12:\n%s", name, got, scenario)
			}
		}
	}
}

func usualSwarm(iterations int) bag.PSOParams {
	return bag.PSOParams{Particles: 10, Iterations: iterations, Inertia: 0.9, Decay: 0.975, C1: 2, C2: 2}
}

func TestASwarmBeatsAsManyBlindDraws(t *testing.T) {
	const scenario = "workload: etc:tasks=60,hosts=8"
	blind := usualSwarm(0)
	blind.Particles = 10 * 301
	flown, drawn := runtest.Run(t, scenario, seeded(t, bag.NewPSO, usualSwarm(300))), runtest.Run(t, scenario, seeded(t, bag.NewPSO, blind))
	if flown.Makespan >= drawn.Makespan {
		t.Errorf("the swarm ends at %v, and the best of its number of random mappings at %v", flown.Makespan, drawn.Makespan)
	}
}

func TestSearchesJudgeAMappingAsItsPlanTurnsOut(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		scenario, random := drawScenario(r, features{arrivals: true, anything: rapid.Bool().Draw(r, "anything")}), sim.NewKey(1).Rand()
		runtest.Plan(t, scenario, func(p *brokers.Problem) (brokers.Plan, error) {
			plan, makespans, err := bag.JudgeVariant(p, random)
			if makespans != [2]float64{plan.Finish(), plan.Finish()} {
				t.Errorf("judged to end at %v, and ends at %v:\n%s", makespans, plan.Finish(), scenario)
			}
			return plan, err
		})
	})
}
