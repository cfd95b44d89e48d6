package brokers

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// An Adapt says how a planner's plans give way to what happens after they are made. The zero value is [AdaptAuto].
//
// Jobs overlap from the first time that a later one is planned while tasks of an earlier plan have not started.
//
// Where tasks pass, a planner takes a core to be free once the work that is booked there is done, without gaps. If the
// first task lacks room, the others wait. The moves of one plan keep their order on links and ports, but do not wait
// for those of other plans, unless they are sends of a broadcast. A time-shared host still runs one planned task on
// each core.
//
// When tasks are planned again, an input that is under way counts by when it would arrive with its route to itself. Its
// transfer goes on if the task keeps that host.
type Adapt string

// The choices.
const (
	// AdaptAuto is AdaptNone until jobs overlap, and then AdaptPass.
	AdaptAuto Adapt = "auto"
	// AdaptNone has each core serve a plan in order, and a later plan after an earlier one.
	AdaptNone Adapt = "none"
	// AdaptPass keeps each task to the hosts of its plan. Of the tasks that have their inputs, a host starts
	// that of the earliest plan and step, on any cores that are idle.
	AdaptPass Adapt = "pass"
	// AdaptReplan takes back all tasks that have not started, and plans them again, whenever tasks arrive or hosts
	// change. Once jobs overlap it plans job by job, by falling ratio of the time since a job arrived to the
	// work that it has waiting, and lets ready tasks pass. Each round takes the planner's time for all those tasks.
	AdaptReplan Adapt = "replan"
)

// Adapting is the parameter that every planner has. [DefinePlanner] and [DefinePlannerType] add it. With [Define],
// embed it in the parameters, and make the broker with [Adapt.Planning].
type Adapting struct {
	Adapt Adapt `default:"auto" choices:"auto,none,pass,replan" doc:"none keeps the order of plans, pass lets ready tasks pass, and replan plans all waiting work again; auto is none until jobs overlap, and then pass"`
}

func (a Adapting) adaptation() Adapt { return a.Adapt }

func (a Adapt) isAuto() bool { return a == "" || a == AdaptAuto }

// Planning is [Adapt.Planning] for [AdaptAuto].
func Planning(planner Planner) Broker { return AdaptAuto.Planning(planner) }

// Planning returns a broker that has the planner plan tasks as they arrive, and again if they lose their places.
// The broker is a [Planner] too.
func (a Adapt) Planning(planner Planner) Broker { return planning{planner, Adapting{a}} }

type planning struct {
	Planner
	Adapting
}

// HeedsOnlyArrivals lets the engine leave out the other turns.
func (p planning) HeedsOnlyArrivals() bool { return p.Adapt != AdaptReplan }

func (p planning) Decide(view *View) error {
	for problem := range p.Adapt.Problems(view) {
		plan, err := p.Plan(problem)
		if err != nil {
			return err
		}
		view.Follow(problem, plan)
	}
	return nil
}

// IsDue reports whether this call of Decide is one in which to plan.
func (a Adapt) IsDue(view *View) bool {
	return len(view.queue().Arrived()) > 0 || a == AdaptReplan && view.HostsChanged()
}

// Problems yields what is to be planned in this call of Decide, for a broker that follows plans itself. Each problem sees the
// plans followed before it, and [View.Follow] carries its plan out as the Adapt says.
func (a Adapt) Problems(view *View) iter.Seq[*Problem] { return a.problems(view, false) }

// ProblemsByJob is [Adapt.Problems] with a problem for each job.
func (a Adapt) ProblemsByJob(view *View) iter.Seq[*Problem] { return a.problems(view, true) }

func (a Adapt) problems(view *View, byJob bool) iter.Seq[*Problem] {
	return func(yield func(*Problem) bool) {
		if !a.IsDue(view) {
			return
		}
		replans, overlap := a == AdaptReplan, view.queue().PlansOverlap()
		if replans {
			for task := range view.Assigned() {
				view.Unassign(task)
			}
		}
		groups := [][]*state.Task{view.unplacedTasks()}
		if replans && overlap {
			groups = view.inFairOrder(groupByJob(groups[0]))
		} else if byJob {
			groups = groupByJob(groups[0])
		}
		for _, tasks := range groups {
			if len(tasks) == 0 {
				continue
			}
			problem := view.newProblem(tasks)
			problem.passing = a == AdaptPass || a != AdaptNone && overlap
			if !yield(problem) {
				return
			}
		}
	}
}

// inFairOrder sorts the waiting tasks of jobs by highest response ratio: the time since the job arrived, over the sum of
// their mean run times. So a short job soon overtakes a long one, and none waits for ever. Ties go to the job that arrived first.
func (v *View) inFairOrder(jobs [][]*state.Task) [][]*state.Task {
	if len(jobs) < 2 {
		return jobs
	}
	type rank struct{ ratio, arrival float64 }
	ranks, times := make(map[*state.Job]rank, len(jobs)), v.newProblem(slices.Concat(jobs...)).MeanTimes()
	for _, tasks := range jobs {
		job, work := tasks[0].Job(), 0.0
		for _, time := range times[:len(tasks)] {
			work += time
		}
		own := rank{arrival: job.Spec().Submit()}
		if age := v.Now() - own.arrival; age > 0 {
			own.ratio = Rounded(age / work)
		}
		ranks[job], times = own, times[len(tasks):]
	}
	slices.SortStableFunc(jobs, func(a, b []*state.Task) int {
		x, y := ranks[a[0].Job()], ranks[b[0].Job()]
		return cmp.Or(cmp.Compare(y.ratio, x.ratio), cmp.Compare(x.arrival, y.arrival))
	})
	return jobs
}
