package dag

import (
	"cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

// pickSiteParams are the parameters of [newPickSite].
type pickSiteParams struct {
	Base      string         `default:"heft" doc:"the planner inside a site"`
	Objective string         `default:"time" choices:"time,cost,time-cost" doc:"soonest; cheapest that meets the deadlines; soonest, then cheapest"`
	Deadline  *units.Seconds `inf:"ok" doc:"for cost: how long after its arrival each job must be done"`
	brokers.Adapting
}

const pickSiteDetails = `Plans the job at every site, behind what is booked there. Time counts staging, and cost counts
cores, staging and rent. If no plan meets the deadlines, the soonest wins. A job that fits no one site is planned on
the whole platform. Source: that of hets.`

// newPickSite returns the broker. Tasks that name their host stay there, and the tasks' own deadlines count beside
// Deadline. Ties go to the earlier site. It takes the base planner's time for each site.
func newPickSite(params pickSiteParams, env *brokers.Env) (brokers.Broker, error) {
	base, err := env.Planner(params.Base)
	return pickSite{params, base}, err
}

type pickSite struct {
	pickSiteParams
	base brokers.Planner
}

// An offer is what one site would make of a job.
type offer struct {
	plan         brokers.Plan
	finish, cost float64
	late         bool
}

func (s pickSite) Decide(view *brokers.View) error {
	for problem := range s.Adapt.ProblemsByJob(view) {
		var best offer
		for site := range problem.NumSites() {
			if there, fits := problem.AtSite(site); fits {
				// A site that fails, as for want of a route, makes no offer.
				if o, err := s.offer(there); err == nil && (best.plan == nil || s.better(o, best)) {
					best = o
				}
			}
		}
		if best.plan == nil {
			var err error
			if best, err = s.offer(problem); err != nil {
				return err
			}
		}
		view.Follow(problem, best.plan)
	}
	return nil
}

func (s pickSite) offer(p *brokers.Problem) (offer, error) {
	plan, err := s.base.Plan(p)
	if err != nil {
		return offer{}, err
	}
	o := offer{plan: plan, finish: p.Finish(plan), cost: p.Rent(plan)}
	done := make(map[int]float64, p.NumTasks())
	for _, step := range plan {
		if run := step.Run; run != nil && run.Planned != nil {
			task, lead := p.Task(run.Task), p.Host(run.Cores[0].Host)
			o.cost += task.StagingCost(lead)
			for _, core := range run.Cores {
				o.cost += float64(p.Host(core.Host).Price() * (run.Planned.Finish - run.Planned.Start) / 3600)
			}
			if earlier, copied := done[run.Task]; !copied || run.Planned.Finish < earlier {
				done[run.Task] = run.Planned.Finish
			}
		}
	}
	o.finish = brokers.Rounded(o.finish)
	o.late = s.Deadline != nil && o.finish > brokers.Rounded(p.Now()+float64(*s.Deadline))
	for task := range p.NumTasks() {
		o.late = o.late || brokers.Rounded(done[task]) > brokers.Rounded(p.Task(task).Deadline())
	}
	o.cost = brokers.Rounded(o.cost)
	return o, nil
}

func (s pickSite) better(a, b offer) bool {
	byTime, byCost := cmp.Compare(a.finish, b.finish), cmp.Compare(a.cost, b.cost)
	switch {
	case s.Objective == "time":
		return byTime < 0
	case s.Objective == "cost" && a.late != b.late:
		return b.late
	case s.Objective == "cost" && !a.late:
		return cmp.Or(byCost, byTime) < 0
	default:
		return cmp.Or(byTime, byCost) < 0
	}
}
