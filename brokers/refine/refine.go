package refine

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/units"
)

// parameters are the parameters of [newRefiner].
type parameters struct {
	Starts      []string `default:"heft cpop peft min-min hets hdbs" doc:"the planners whose plans it starts from"`
	Evaluations int      `default:"5000" min:"0" doc:"candidates judged by estimate, for each plan"`
	Copies      bool     `default:"true" doc:"it may copy tasks"`

	Objective      string  `default:"makespan" choices:"makespan,energy,cost,mix" doc:"what it minimises"`
	MakespanWeight float64 `default:"1" min:"0" doc:"in the mix, of the makespan over that of the first start"`
	EnergyWeight   float64 `default:"1" min:"0" doc:"in the mix, of the energy"`
	CostWeight     float64 `default:"1" min:"0" doc:"in the mix, of the cost"`

	Bound       units.Seconds `doc:"the longest that a plan may take, from when it is made"`
	BoundFactor float64       `min:"1" doc:"the bound, as a multiple of the shortest of its starts"`
	dvfs.Resting
	brokers.Adapting

	Simulate    bool `doc:"go on to judge candidates by simulating them on the scenario's network"`
	Simulations int  `default:"200" min:"0" doc:"candidates simulated, for each plan"`
}

const refineDetails = `Our own method. It takes the best plan of its starts and anneals it: it moves, swaps, reorders
and copies tasks, mostly on the critical path. By its own measure it is never worse than its starts. A task of several
cores is only reordered.

Where transfers compete, it searches for the makespan a second time with links booked, simulates the plans, and follows
the best. Stores, wide tasks, scarce memory or reservations rule the second search out. On a stream, makespan stands
for the mean response time, plus a charge for what a plan takes from later jobs.

The other objectives judge each plan alone, and as on the ideal network unless simulate is set. Cost counts cores, rent
and transfers. For energy it also chooses P-states and stores, and fills slack as mmf-dvfs does. Its estimate leaves
out tariffs, staging, and hosts that go to rest by themselves. If it cannot meet the bound, it warns and keeps the
shortest plan.`

// newRefiner returns the planner. A plan is a list of runs, and a step moves a run to another core, swaps the cores of
// two, shifts one in the list, copies a parent to its reader's host, drops a copy, or empties one core onto another.
// Where energy counts, a step may also change a P-state or a store.
//
// An evaluation takes time linear in the runs and edges after the first change, and much longer with wide tasks, scarce
// memory or reservations. A bag's makespan has a search of its own, with up to 1,024 steps of constant time for each
// evaluation.
func newRefiner(params parameters, env *brokers.Env) (brokers.Broker, error) {
	r := &refiner{parameters: params, random: env.Rand("search")}
	if len(params.Starts) == 0 {
		return nil, errors.New("starts names no planner")
	}
	if params.Objective == "mix" && params.MakespanWeight+params.EnergyWeight+params.CostWeight == 0 {
		return nil, errors.New("the mix needs a weight above 0")
	}
	if err := checkFigures(params, env.Platform()); err != nil {
		return nil, err
	}
	specs := slices.Clone(params.Starts)
	if params.Simulate { // under contention this is often the one to beat
		specs = append(specs, "heft:book_links=true")
	}
	var err error
	if r.starts, err = planners(env, specs...); err != nil {
		return nil, err
	}
	if params.Objective != "energy" && (params.Objective != "mix" || params.EnergyWeight == 0) {
		r.Rest = dvfs.RestNever
		return params.Adapt.Planning(r), nil
	}
	ecs := "ecs:rest=" + string(cmp.Or(params.Rest, dvfs.RestNever))
	if r.frugalStarts, err = planners(env, "max-min", "heft-mecp", "cpop-mecp", ecs, ecs+",idle=true"); err != nil {
		return nil, err
	}
	return params.Rest.Planning(params.Adapt, r), nil
}

func planners(env *brokers.Env, specs ...string) (built []brokers.Planner, _ error) {
	for _, spec := range specs {
		planner, err := env.Planner(spec)
		if err != nil {
			return nil, err
		}
		built = append(built, planner)
	}
	return built, nil
}

type refiner struct {
	parameters
	starts, frugalStarts []brokers.Planner
	random               *rand.Rand
	arrivals             arrivals
	incumbents           incumbents
}

func (r *refiner) Plan(p *brokers.Problem) (brokers.Plan, error) {
	plan, err := r.refine(p)
	if err == nil && r.Adapt == brokers.AdaptReplan {
		r.incumbents.note(p, plan)
	}
	return plan, err
}

func (r *refiner) refine(p *brokers.Problem) (brokers.Plan, error) {
	job := refinement{parameters: &r.parameters, search: newSearch(p, r.random, r.Copies && p.NumStores() == 0)}
	if err := job.addStarts(r.starts); err != nil {
		return nil, err
	}
	if len(r.incumbents.ofJob) > 0 {
		_ = job.addStarts([]brokers.Planner{&r.incumbents}) // the others will do
	}
	goal := newObjective(p, r.parameters, job.plans[0])
	if goal.weighsWork {
		_ = job.addStarts([]brokers.Planner{brokers.PlannerFunc(goal.greedyPlan)}) // the others will do
	}
	if goal.perRent > 0 {
		_ = job.addStarts(rentingStarts(p)) // likewise
	}
	if goal.weighsEnergy {
		_ = job.addStarts(r.frugalStarts) // likewise
		job.chooseManners()
	}
	if goal.isMakespan() {
		goal.stream = r.arrivals.streamOf(p, job.plans)
	}
	starts := job.plans
	best, err := job.pass(measure{objective: goal}, starts, r.Evaluations)
	if err == nil && goal.isMakespan() && mayContend(p, best) {
		best = job.passUnderContention(goal)
	}
	if err != nil || !r.Simulate {
		return best, err
	}
	return job.pass(measure{objective: goal, simulate: true}, starts, r.Simulations)
}

func runsOf(plan brokers.Plan) (runs []brokers.Run) {
	for _, step := range plan {
		if step.Run != nil {
			runs = append(runs, *step.Run)
		}
	}
	return runs
}
