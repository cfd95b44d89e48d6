package refine

import (
	"errors"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// incumbents keeps each job's last plan, as a start for its next one. Inputs have been sent where that plan wanted
// them, and a search from other starts seldom finds its way back, so it would send them again in every round.
type incumbents struct{ ofJob map[brokers.Job][]formerRun }

type formerRun struct {
	brokers.Run
	task brokers.Task // as its number was that of another problem
}

func (in *incumbents) note(p *brokers.Problem, plan brokers.Plan) {
	if in.ofJob == nil {
		in.ofJob = map[brokers.Job][]formerRun{}
	}
	maps.DeleteFunc(in.ofJob, func(job brokers.Job, _ []formerRun) bool { return job.Ended() })
	planned := map[brokers.Job][]formerRun{}
	for _, run := range runsOf(plan) {
		task := p.Task(run.Task)
		planned[task.OfJob()] = append(planned[task.OfJob()], formerRun{brokers.Run{Cores: run.Cores, Manner: run.Manner}, task})
	}
	maps.Copy(in.ofJob, planned)
}

// Plan returns what is left of the last plans, job after job. It fails if some task has no place there that it can still have.
func (in *incumbents) Plan(p *brokers.Problem) (brokers.Plan, error) {
	var jobs []brokers.Job
	missing, numbers, listed := map[int]bool{}, map[brokers.Task]int{}, map[brokers.Job]bool{}
	for task := range p.NumTasks() {
		missing[task], numbers[p.Task(task)] = true, task
		if job := p.Task(task).OfJob(); !listed[job] {
			listed[job], jobs = true, append(jobs, job)
		}
	}
	var runs []brokers.Run
	for _, job := range jobs {
		for _, former := range in.ofJob[job] {
			task, waits := numbers[former.task]
			if !waits {
				continue
			} else if slices.ContainsFunc(former.Cores, func(core brokers.Core) bool { return !p.CanRun(task, core.Host) }) {
				return nil, errNoIncumbent
			}
			former.Task = task
			runs = append(runs, former.Run)
			delete(missing, task)
		}
	}
	if len(missing) > 0 {
		return nil, errNoIncumbent
	}
	return p.Sequence(runs)
}

var errNoIncumbent = errors.New("the last plans do not cover the problem")
