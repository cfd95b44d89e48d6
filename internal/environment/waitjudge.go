package environment

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A waitObjective is a mean over tasks that grows as they wait.
type waitObjective struct {
	rate func(runTime float64) float64 // of a task's term, for each second that it waits
	term func(submit, ready, start, finish float64) float64
	mean func(*traces.Metrics) *float64
}

func waitObjectiveNamed(name string) waitObjective {
	const floor = 10 // seconds, of the run time in a bounded slowdown
	steady := func(float64) float64 { return 1 }
	switch name {
	case "mean_wait":
		return waitObjective{steady, func(_, ready, start, _ float64) float64 { return start - ready }, func(m *traces.Metrics) *float64 { return m.MeanWait }}
	case "mean_turnaround":
		return waitObjective{steady, func(submit, _, _, finish float64) float64 { return finish - submit }, func(m *traces.Metrics) *float64 { return m.MeanTurnaround }}
	default:
		return waitObjective{
			func(runTime float64) float64 { return 1 / max(runTime, floor) },
			func(_, ready, start, finish float64) float64 { return max(1, (finish-ready)/max(finish-start, floor)) },
			func(m *traces.Metrics) *float64 { return m.MeanBoundedSlowdown },
		}
	}
}

// A waitJudge charges each task for its wait as that passes, at the rate that it would have on the fastest host. When the task
// ends, its true term takes the place of those charges. The sum is divided by the number of tasks that were to come. The last
// reward makes up for those that the summary leaves out, such as rejected ones.
type waitJudge struct {
	waitObjective
	speed, tasks, warmup float64

	settled float64
	charges []waitCharge // by slot
}

// A waitCharge is what a task in flight has been charged.
type waitCharge struct {
	charged     float64
	since, rate float64 // of its present wait; the rate is 0 if there is none
	fullRate    float64 // 0 if the task does not count
	parents     int     // its dependencies on tasks that have not ended
}

func newWaitJudge(objective string, platform *entities.Platform) Judge {
	j := &waitJudge{waitObjective: waitObjectiveNamed(objective), tasks: 1}
	for i, hosts := 0, platform.Hosts(); i < len(hosts); i++ {
		j.speed = max(j.speed, hosts[i].Speed)
	}
	return Judge{
		Observer: events.Observer{JobArrived: j.arrived, AttemptStarted: j.started, AttemptEnded: j.attemptEnded, TaskEnded: j.ended},
		Return:   j.soFar,
		Begin:    func(tasks int, warmup float64) { j.tasks, j.warmup = float64(max(1, tasks)), warmup },
		Final:    func(m *traces.Metrics) float64 { return -null.OrZero(j.mean(m)) },
	}
}

func (t *waitCharge) at(now float64) float64 {
	if t.rate > 0 && now > t.since {
		return t.charged + float64(t.rate*(now-t.since))
	}
	return t.charged
}

func (j *waitJudge) soFar(now float64) float64 {
	sum := j.settled
	for i := range j.charges {
		sum += j.charges[i].at(now)
	}
	return -sum / j.tasks
}

func (j *waitJudge) arrived(e events.JobArrived) {
	tasks := e.Spec.Tasks()
	if missing := e.FirstTask + len(tasks) - len(j.charges); missing > 0 {
		j.charges = append(j.charges, make([]waitCharge, missing)...)
	}
	isWarm := e.Spec.Submit() >= j.warmup
	for i := range tasks {
		charge := waitCharge{since: max(e.Time, tasks[i].Submit), parents: len(e.Spec.Inputs(i))}
		if isWarm {
			charge.fullRate = j.rate(j.leastTime(&tasks[i], e.Factors[i]))
		}
		if charge.parents == 0 {
			charge.rate = charge.fullRate
		}
		j.charges[e.FirstTask+i] = charge
	}
}

func (j *waitJudge) leastTime(task *entities.Task, factor float64) float64 {
	seconds := factor * task.Work / j.speed
	if task.Terms == nil {
		return seconds
	} else if times := task.Terms.Times.Seconds; len(times) > 0 {
		seconds = factor * slices.Min(times)
	}
	if limit := task.Terms.TimeLimit(); limit > 0 {
		return min(seconds, limit)
	}
	return seconds
}

func (j *waitJudge) started(e events.Attempt) {
	charge := &j.charges[e.Slot]
	charge.charged, charge.rate = charge.at(e.Start), 0
}

func (j *waitJudge) attemptEnded(e events.AttemptEnded) {
	switch charge := &j.charges[e.Slot]; {
	case charge.fullRate == 0 || e.State == entities.Unfinished:
	case e.Last:
		charge.charged = j.term(e.Submit, e.Ready, e.Start, e.Finish)
	default: // the attempt that was cut short counts as a wait
		charge.since, charge.rate = e.Start, charge.fullRate
	}
}

func (j *waitJudge) ended(e events.TaskEnded) {
	if e.Again {
		return
	}
	j.settled += j.charges[e.Slot].at(e.Time)
	j.charges[e.Slot] = waitCharge{}
	for _, d := range e.Job.Spec.Outputs(e.Index) {
		child := &j.charges[e.Slot-e.Index+d.Child]
		if child.parents--; child.parents == 0 {
			child.since, child.rate = max(child.since, e.Time), child.fullRate
		}
	}
}
