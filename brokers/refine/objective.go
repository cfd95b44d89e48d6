package refine

import (
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// An objective charges so much for each second until the plan ends, for each busy
// core-second, for each second in which a device has any work, and for rent and transfers. Makespan,
// energy, cost and any mix can be put so.
type objective struct {
	problem     *brokers.Problem
	perSecond   float64
	perRent     float64     // 0 if no host is rented at a price
	perTransfer float64     // likewise, if none has a transfer price
	perBusy     [][]float64 // by host and P-state
	perActive   []float64   // by host and then by store

	waking map[int]wakingCharge // by host, for those that rest unless they get a task

	stream *stream // if not nil, it stands in for the makespan

	weighsEnergy, weighsWork, weighsActivity bool
}

type wakingCharge struct{ once, perSecond float64 }

// weights are those of a second, a joule and a unit of money.
type weights struct{ makespan, energy, cost float64 }

// weigh charges energy as the meter does, if idle cores rest as given.
func weigh(p *brokers.Problem, w weights, rest dvfs.Rest) objective {
	o := objective{problem: p, perSecond: w.makespan, perBusy: make([][]float64, p.NumHosts()), perActive: make([]float64, p.NumHosts()+p.NumStores())}
	o.waking = map[int]wakingCharge{}
	for i, resting := range rest.States(p) {
		host := p.Host(i)
		o.perBusy[i] = slices.Repeat([]float64{w.cost * host.Price() / 3600}, host.NumPStates())
		if terms, rented := host.Rental(); rented && terms.Price > 0 && w.cost > 0 {
			o.perRent, o.weighsWork = w.cost, true
		}
		if host.TransferPrice() > 0 && w.cost > 0 {
			o.perTransfer, o.weighsWork = w.cost, true
		}
		if host.PState(0).Power != nil && w.energy > 0 {
			idle := host.PState(resting).Power.Idle
			if rest, dormant := dvfs.Dormant(host); dormant {
				o.perSecond += float64(w.energy * rest.Watts)
				o.waking[i] = wakingCharge{w.energy * (rest.Leave.Joules - idle*rest.Leave.Seconds), w.energy * (idle - rest.Watts)}
			} else {
				o.perSecond += float64(w.energy * idle)
			}
			if host.SharedFrequency() { // one task takes all cores out of their rest
				awake := host.PState(host.RestingPState()).Power.Idle
				o.perActive[i], idle = w.energy*(awake-idle), awake
			}
			for state := range o.perBusy[i] {
				o.perBusy[i][state] += w.energy * (host.PState(state).Power.Busy() - idle) / float64(host.Cores())
			}
			o.weighsEnergy = o.weighsEnergy || host.PState(0).Power.Busy() > 0
		}
		o.weighsWork = o.weighsWork || slices.ContainsFunc(o.perBusy[i], func(rate float64) bool { return rate != 0 })
	}
	for i := range p.NumStores() {
		idle, busy := p.Store(i).Power()
		o.perSecond += float64(w.energy * idle)
		o.perActive[p.NumHosts()+i] = w.energy * (busy - idle)
		o.weighsEnergy = o.weighsEnergy || w.energy*busy > 0
	}
	o.weighsActivity = slices.Max(o.perActive) > 0
	return o
}

// checkFigures refuses an objective by which all plans on the platform would be alike.
func checkFigures(params parameters, platform *entities.Platform) error {
	draws := func(curve *power.Curve) bool { return curve != nil && curve.Busy() > 0 }
	hasPower := slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool { return !h.CarriesVMs && draws(h.Power) }) ||
		slices.ContainsFunc(platform.Stores(), func(s entities.Store) bool { return draws(s.Power) })
	hasPrice := slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool {
		return h.Price != nil && *h.Price > 0 || h.Rental != nil && h.Rental.Price > 0 || h.TransferPrice != nil && *h.TransferPrice > 0
	})
	switch {
	case params.Objective == "energy" && !hasPower:
		return errors.New("the objective is energy, but no host has power, other than to carry VMs")
	case params.Objective == "cost" && !hasPrice:
		return errors.New("the objective is cost, but no host has a price")
	case params.Objective == "mix" && params.MakespanWeight == 0 && (params.EnergyWeight == 0 || !hasPower) && (params.CostWeight == 0 || !hasPrice):
		return errors.New("the mix weighs only energy or cost for which no host has figures")
	}
	return nil
}

// newObjective goes by the makespan in a problem that has none of the platform's figures, as one site may not.
func newObjective(p *brokers.Problem, params parameters, yardstick brokers.Plan) objective {
	alone := func(w weights) objective { return weigh(p, w, params.Rest) }
	switch params.Objective {
	case "energy":
		if o := alone(weights{energy: 1}); o.weighsEnergy {
			return o
		}
	case "cost":
		if o := alone(weights{cost: 1}); o.weighsWork {
			return o
		}
	case "mix":
		if given := alone(weights{params.MakespanWeight, params.EnergyWeight, params.CostWeight}); given.perSecond != 0 || !given.isMakespan() {
			return alone(weights{
				alone(weights{makespan: 1}).perUnit(params.MakespanWeight, yardstick),
				alone(weights{energy: 1}).perUnit(params.EnergyWeight, yardstick),
				alone(weights{cost: 1}).perUnit(params.CostWeight, yardstick),
			})
		}
	}
	return alone(weights{makespan: 1})
}

// perUnit returns a weight over the score of a plan. If that has used only free hosts,
// it takes the same work on the dearest.
func (o objective) perUnit(weight float64, plan brokers.Plan) float64 {
	unit := o.of(plan, o.problem.Finish(plan))
	if unit == 0 {
		dearest := slices.Max(slices.Concat(o.perBusy...))
		for _, run := range runsOf(plan) {
			unit += float64(dearest * float64(len(run.Cores)) * (run.Planned.Finish - run.Planned.Start))
		}
		for host, p := 0, o.problem; o.perRent > 0 && host < p.NumHosts(); host++ {
			unit = max(unit, o.perRent*p.Host(host).Rent(brokers.Span{Start: p.Now(), Finish: plan.Finish()}))
		}
		if o.perTransfer > 0 {
			unit += float64(o.perTransfer * dearestTransfers(o.problem))
		}
	}
	if unit > 0 {
		return weight / unit
	}
	return 0
}

// dearestTransfers returns the most that one host would charge if all data went in or out there.
func dearestTransfers(p *brokers.Problem) (most float64) {
	for host := range p.NumHosts() {
		cost := 0.0
		for task := range p.NumTasks() {
			cost += p.Task(task).StagingCost(p.Host(host))
			for _, e := range p.Parents(task) {
				cost += p.Host(host).TransferPrice() * e.Bytes / 1e9
			}
		}
		most = max(most, cost)
	}
	return most
}

// isMakespan reports whether only time counts.
func (o objective) isMakespan() bool { return !o.weighsWork && !o.weighsActivity && len(o.waking) == 0 }

// of scores a plan that ends at finish.
func (o objective) of(plan brokers.Plan, finish float64) float64 {
	p, score := o.problem, float64(o.perSecond*(finish-o.problem.Now()))
	if o.stream != nil {
		return o.stream.of(plan, finish)
	} else if o.isMakespan() {
		return score
	}
	runs, active := runsOf(plan), newActivity(o.perActive)
	runOf, woken := make([]*brokers.Run, p.NumTasks()), map[int]bool{}
	for i, run := range runs {
		for _, core := range run.Cores {
			score += float64(o.rate(run, core.Host) * (run.Planned.Finish - run.Planned.Start))
			if charge, rests := o.waking[core.Host]; rests && !woken[core.Host] {
				woken[core.Host], score = true, score+charge.once+float64(charge.perSecond*(finish-p.Now()))
			}
			active.add(core.Host, run.Planned.Start, run.Planned.Finish)
		}
		runOf[run.Task] = &runs[i]
		if p.NumStores() == 0 {
			continue
		}
		for _, e := range p.Parents(run.Task) {
			parent := runOf[e.Parent]
			from, store, written := parent.Cores[0].Host, parent.Store, parent.Planned.Finish
			if store == (brokers.Store{}) {
				store = p.DefaultStore(e.Parent, from)
			}
			active.add(p.NumHosts()+store.Index(), written, written+p.EdgeTimeThrough(e, from, store, run.Cores[0].Host))
		}
	}
	if o.perRent > 0 {
		score += float64(o.perRent * p.Rent(plan))
	}
	if o.perTransfer > 0 {
		score += float64(o.perTransfer * p.TransferCost(plan))
	}
	return score + active.settle()
}

// rate returns the mean charge for a second of a run on one core of a host.
func (o objective) rate(run brokers.Run, host int) float64 {
	h, rates := o.problem.Host(host), o.perBusy[host]
	if run.Phases == nil || !h.Scalable() {
		return rates[h.RestingPState()]
	}
	charge, time := 0.0, 0.0
	for _, phase := range run.Phases {
		state := min(phase.PState, len(rates)-1)
		part := phase.Share / h.PState(state).Speed
		charge, time = charge+float64(part*rates[state]), time+part
	}
	return charge / time
}

// greedyPlan is a start for objectives that weigh work, which the others ignore. It
// takes tasks as HEFT does, each where it adds least; ties go to the earlier finish.
func (o objective) greedyPlan(p *brokers.Problem) (brokers.Plan, error) {
	schedule, end := p.NewSchedule(), p.Now()
	for task := range p.ByPriority(p.BottomLevels()) {
		best, least := schedule.Earliest(task), math.Inf(1)
		for host := range p.Eligible(task) {
			slot, rate := schedule.On(task, host), o.perBusy[host][p.Host(host).RestingPState()]
			cores := float64(p.Task(task).Cores() * p.Task(task).Nodes())
			added := float64(o.perSecond*max(0, p.Completion(slot)-end)) + float64(rate*cores*p.Time(task, host))
			if o.perRent > 0 {
				added += float64(o.perRent * schedule.Rent(slot))
			}
			if o.perTransfer > 0 {
				added += float64(o.perTransfer * schedule.TransferCost(slot))
			}
			if added = brokers.Rounded(added); !math.IsInf(slot.Finish, 1) && (added < least || added == least && p.Completion(slot) < p.Completion(best)) {
				best, least = slot, added
			}
		}
		schedule.Book(best)
		end = max(end, p.Completion(best))
	}
	return schedule.Plan()
}
