package brokers

import (
	"math"
	"slices"
)

// noWayHome stands for the time of files that have no route home. It is finite, so that a host without
// one is the last choice, and still a choice: the task may never end there.
const noWayHome = 1e18

// findTails notes, if any task stages files out, how long the descendants of each take at least.
func (p *Problem) findTails() {
	p.tails = nil
	anyOut, anyParent := false, false
	for task := range p.tasks {
		if p.Task(task).StagesOut() {
			anyOut, anyParent = true, anyParent || len(p.children[task]) > 0
		}
	}
	if anyOut {
		p.tails = make([]float64, len(p.tasks))
	}
	if !anyParent {
		return
	}
	for _, task := range slices.Backward(p.order) {
		if len(p.parents[task]) == 0 {
			continue
		}
		least := math.Inf(1)
		for host := range p.Eligible(task) {
			least = min(least, p.Time(task, host)+p.StageOutDelay(task, host))
		}
		for _, e := range p.parents[task] {
			p.tails[e.Parent] = max(p.tails[e.Parent], least+p.tails[task])
		}
	}
}

// StagesOut is [Task.StagesOut].
func (p *Problem) StagesOut(task int) bool {
	return p.tails != nil && p.Task(task).StagesOut()
}

// StageOutTime estimates how long the files that a task stages out take from a host. The makespan waits for them, but the
// task's children and its cores do not. Without a route it is longer than any run, but finite.
func (p *Problem) StageOutTime(task, host int) float64 {
	if p.tails == nil {
		return 0
	}
	return p.stageOutTime(task, host)
}

func (p *Problem) stageOutTime(task, host int) float64 {
	return min(p.run.StageOutTime(p.tasks[task], host), noWayHome)
}

// StageOutDelay returns the part of [Problem.StageOutTime] that can lengthen a plan: what is beyond the
// least time that the task's descendants need anyway.
func (p *Problem) StageOutDelay(task, host int) float64 {
	if p.tails == nil {
		return 0
	}
	return p.stageOutDelay(task, host)
}

// Kept out of line, so that its callers inline and cost next to nothing without files.
//
//go:noinline
func (p *Problem) stageOutDelay(task, host int) float64 {
	return max(0, p.stageOutTime(task, host)-p.tails[task])
}

// Completion returns a slot's finish plus its [Problem.StageOutDelay]. Compare hosts by this, and not by the finish.
func (p *Problem) Completion(slot Slot) float64 {
	if p.tails == nil {
		return slot.Finish
	}
	return slot.Finish + p.stageOutDelay(slot.Task, slot.Host)
}

// Finish returns when a plan expects its runs to have ended, and their files to be home.
func (p *Problem) Finish(plan Plan) float64 {
	finish := plan.Finish()
	for i := 0; p.tails != nil && i < len(plan); i++ {
		if run := plan[i].Run; run != nil && run.Planned != nil {
			finish = max(finish, run.Planned.Finish+p.stageOutTime(run.Task, run.Cores[0].Host))
		}
	}
	return finish
}

// meanStageOut returns the mean over the task's hosts that have a way home.
func (p *Problem) meanStageOut(task int) float64 {
	if !p.StagesOut(task) {
		return 0
	}
	sum, count := 0.0, 0
	for host := range p.Eligible(task) {
		if time := p.stageOutTime(task, host); time < noWayHome {
			sum, count = sum+time, count+1
		}
	}
	return sum / float64(max(1, count))
}

// earliestHome is Earliest for a task that stages files out.
func (s *Schedule) earliestHome(task int) Slot {
	p := s.problem
	first, end := p.hostRange(task)
	best, least := nowhere(task, first), math.Inf(1)
	for host := first; host < end; host++ {
		length := p.Time(task, host)
		if p.Now()+length >= least {
			continue
		}
		slot := nowhere(task, host)
		s.improve(&slot, host, length)
		if completion := p.Completion(slot); sooner(completion, least) {
			best, least = slot, completion
		}
	}
	return best
}
