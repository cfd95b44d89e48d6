package refine

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// arrivals counts the instants at which the jobs that have been planned arrived.
type arrivals struct {
	first, last float64
	count       int
}

// A stream scores a plan by the mean time that its jobs take, and by what it takes from jobs to
// come. The plan of least makespan spreads over all cores and fills them with copies, and so
// delays those by more than it gains.
type stream struct {
	problem *brokers.Problem
	jobOf   []int32 // by task
	jobs    int

	pressure float64 // how many arrivals are expected before the plan ends
	perWork  float64 // for each second that a core runs a task
	perHeld  float64 // for each second by which the plan puts off the time that a core is free
}

// What it counts, in seconds for each arrival expected, to work or to hold all cores for a second. Like the weights
// in contention.go these were chosen by measurement, on other seeds than those of bench/brokers.
const workWeight, holdWeight = 3, 1.5

// mostPressure keeps the time of a plan's own jobs in its score, however long the queue is.
const mostPressure = 4

// streamOf notes the arrivals of a problem. It returns nil as long as all jobs have arrived together.
func (a *arrivals) streamOf(p *brokers.Problem, starts []brokers.Plan) *stream {
	s := &stream{problem: p, jobOf: make([]int32, p.NumTasks())}
	numbers := map[brokers.Job]int32{}
	for task := range s.jobOf {
		job := p.Task(task).OfJob()
		if _, known := numbers[job]; !known {
			numbers[job] = int32(len(numbers))
			a.note(job.Submit())
		}
		s.jobOf[task] = numbers[job]
	}
	s.jobs = len(numbers)
	if a.count < 2 {
		return nil
	}
	cores := 0
	for host := range p.NumHosts() {
		cores += p.Host(host).Cores()
	}
	shortest := math.Inf(1)
	for _, plan := range starts {
		shortest = min(shortest, p.Finish(plan)-p.Now())
	}
	s.pressure = min(mostPressure, shortest*float64(a.count-1)/(a.last-a.first))
	s.perWork, s.perHeld = workWeight*s.pressure/float64(cores), holdWeight*min(1, s.pressure)/float64(cores)
	return s
}

func (a *arrivals) note(submit float64) {
	if a.count == 0 {
		*a = arrivals{submit, submit, 1}
	} else if submit > a.last {
		a.last, a.count = submit, a.count+1
	}
}

// of scores a plan that ends at finish. If that is later than it expects, so are its jobs and cores.
func (s *stream) of(plan brokers.Plan, finish float64) float64 {
	p, now := s.problem, s.problem.Now()
	ends, leftAt := make([]float64, s.jobs), map[brokers.Core]float64{}
	var work, held float64
	for _, run := range runsOf(plan) {
		job := s.jobOf[run.Task]
		ends[job] = max(ends[job], run.Planned.Finish+p.StageOutTime(run.Task, run.Cores[0].Host)-now)
		for _, core := range run.Cores {
			work += run.Planned.Finish - run.Planned.Start
			if before := max(leftAt[core], p.FreeAt(core)); run.Planned.Finish > before {
				leftAt[core], held = run.Planned.Finish, held+(run.Planned.Finish-before)
			}
		}
	}
	score := s.timeScore(ends, held)
	if expected := p.Finish(plan); finish > expected && expected > now {
		score *= (finish - now) / (expected - now)
	}
	return score + float64(s.perWork*work)
}

func (s *stream) timeScore(ends []float64, held float64) float64 {
	sum := 0.0
	for _, end := range ends {
		sum += end
	}
	return sum/float64(s.jobs) + float64(s.perHeld*held)
}

// judgeOfStream is [stream.of] for lists.
func (s *search) judgeOfStream(of *stream) judge {
	now, ends := s.Now(), make([]float64, of.jobs)
	var leftAt []float64
	return judge{heat: heat, score: func(l list, from int, limit float64) float64 {
		if of.jobs > 1 { // the last may end long after the mean
			limit = math.Inf(1)
		}
		if end := s.time(l, from, now+limit); math.IsInf(end, 1) {
			return end
		}
		clear(ends)
		leftAt = append(leftAt[:0], s.free...)
		var work, held float64
		for i := range l {
			r := &l[i]
			job := of.jobOf[r.task]
			work += r.finish - r.start
			ends[job] = max(ends[job], s.delivered(r)-now)
			if r.finish > leftAt[r.core] {
				leftAt[r.core], held = r.finish, held+(r.finish-leftAt[r.core])
			}
		}
		return of.timeScore(ends, held) + float64(of.perWork*work)
	}}
}
