package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// Finish returns when the plan expects its last run to end; 0 if it does not say. [Problem.Finish] adds
// the files that are staged out.
func (p Plan) Finish() (finish float64) {
	for _, step := range p {
		if step.Run != nil && step.Run.Planned != nil {
			finish = max(finish, step.Run.Planned.Finish)
		}
	}
	return finish
}

// CanRehearse reports whether plans can be simulated, which on VMs they cannot.
func (p *Problem) CanRehearse() bool { return p.view.NumVMs() == 0 }

// Rehearse simulates a plan on the run's own network model, and returns when it
// would end. Estimates stand in for the truth. Earlier plans keep their cores for as
// long as expected, and no input crosses a link while they have it booked. Their other transfers are left
// out, as are staging in, failures and reservations.
// Unless [Problem.CanRehearse], it returns what the plan expects, with a warning.
func (p *Problem) Rehearse(plan Plan) (finish float64, err error) {
	if !p.CanRehearse() {
		p.Warn("plans cannot be rehearsed on VMs, so their estimates stand")
		return p.Finish(plan), nil
	} else if expected := p.Finish(plan); expected >= noWayHome {
		return expected, nil
	}
	r := rehearsal{Problem: p, firstDatum: map[*state.Job]int{}}
	r.copyTasks()
	r.blockCores(plan)
	r.awaitLinks(plan)
	job, err := entities.NewJob("rehearsal", r.specs, r.data, r.dependencies)
	if err != nil {
		return 0, err
	}
	return p.run.Rehearse(entities.NewWorkload([]entities.Job{job}, nil), func(queue *state.Queue) {
		view := (*View)(queue)
		if len(queue.Arrived()) > 0 {
			for host := range view.Hosts() {
				view.SetPState(host, p.Host(host.Index()).RestingPState())
			}
			problem := view.Problem()
			view.Follow(problem, r.translate(plan, problem))
		}
	})
}

// A rehearsal is a problem made into one job with the same task numbers, and after
// those a task for each core that is still booked.
type rehearsal struct {
	*Problem
	specs        []entities.Task
	data         []entities.Datum
	dependencies []entities.Dependency
	firstDatum   map[*state.Job]int
	blockers     Plan
}

func (r *rehearsal) copyTasks() {
	r.stamp()
	for i, t := range r.tasks {
		spec := *t.Spec()
		spec.Submit, spec.Position, spec.Work = max(spec.Submit, r.Now()), i, spec.Work*(1-t.Saved())
		if spec.Terms != nil {
			terms := *spec.Terms
			terms.StageIn, terms.StageOut, terms.Reads, terms.Writes, terms.Reservation = nil, t.StagedOut(), nil, nil, ""
			terms.Divisible, terms.Distinct = nil, false // these hold within a job, and here all are one
			terms.Walltime = 0
			if t.IsBatch() {
				terms.Times = entities.Times{}
				for host := range r.run.NumHosts() {
					if r.run.JoinObstacle(t, host) == "" {
						terms.Times.Hosts = append(terms.Times.Hosts, r.Host(host).Name())
						terms.Times.Seconds = append(terms.Times.Seconds, t.Walltime()/r.run.Host(host).StretchIn(nil, r.Now()))
					}
				}
			}
			spec.Terms = &terms
		}
		r.specs = append(r.specs, spec)
		if _, known := r.firstDatum[t.Job()]; !known {
			r.firstDatum[t.Job()], r.data = len(r.data), append(r.data, t.Job().Spec().Data()...)
		}
		for _, d := range t.Inputs() {
			if parent := t.Job().Task(d.Parent); r.has(parent) {
				d.Parent, d.Child = parent.Mark(), i
				if d.Datum != entities.NoDatum {
					d.Datum += r.firstDatum[t.Job()]
				}
				r.dependencies = append(r.dependencies, d)
			}
		}
	}
}

func (r *rehearsal) blockCores(plan Plan) {
	seen := map[Core]bool{}
	for _, step := range plan {
		if step.Run == nil {
			continue
		}
		spec := &r.specs[step.Run.Task]
		spec.Submit = max(spec.Submit, r.Release(step.Run.Task, step.Run.Cores[0].Host)-r.lag) // the rehearsal has its own dispatcher
		for _, core := range step.Run.Cores {
			if busy := r.FreeAt(core) - r.Now() - r.lag; busy > 0 && !seen[core] {
				seen[core] = true
				h := r.run.Host(core.Host)
				r.blockers = append(r.blockers, Step{Run: &Run{Task: len(r.specs), Cores: []Core{core}}})
				r.specs = append(r.specs, entities.Task{
					Name: "earlier plans", Work: busy * h.Speed / h.StretchIn(nil, r.Now()), Submit: r.Now(), Cores: 1, Nodes: 1, Position: len(r.specs),
					Terms: &entities.Terms{User: spec.TermsOrNone().User},
				})
			}
		}
	}
}

// awaitLinks holds each task back until its inputs could have come over links that earlier plans have left.
func (r *rehearsal) awaitLinks(plan Plan) {
	runs := make([][]*Run, len(r.tasks))
	for _, step := range plan {
		run := step.Run
		if run == nil || run.Planned == nil || r.run.HasStores() {
			continue
		}
		to := run.Cores[0].Host
		runs[run.Task] = append(runs[run.Task], run)
		for _, e := range r.parents[run.Task] {
			sender := r.sender(runs[e.Parent], to)
			if sender == nil || e.largest == noData || len(runs[run.Task]) > 1 {
				continue
			}
			from, spec := sender.Cores[0].Host, &r.specs[run.Task]
			for _, link := range r.Resources(from, to) {
				if free := r.ResourceFree(link); free > r.Now() {
					spec.Submit = max(spec.Submit, free+r.moveTime(e.largest, from, to)-r.lag)
				}
			}
		}
	}
}

func (r *rehearsal) translate(plan Plan, onto *Problem) Plan {
	steps := slices.Clip(r.blockers)
	for _, step := range plan {
		step.After = slices.Clone(step.After)
		for i := range step.After {
			step.After[i] += len(r.blockers)
		}
		if step.Move != nil {
			move, producer := *step.Move, step.Move.Datum.producer.live()
			step.Move = nil
			if r.has(producer) { // else the release has counted it
				move.Datum = Datum{onto.Task(producer.Mark()), r.firstDatum[producer.Job()] + move.Datum.index}
				step.Move = &move
			}
		}
		steps = append(steps, step)
	}
	return steps
}
