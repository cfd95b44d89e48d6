package carbon

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// dueDates has, for the jobs in flight, when each task must end for it and those after it to keep their deadlines.
type dueDates map[brokers.Job]map[brokers.Task]float64

func (d dueDates) of(view *brokers.View, task brokers.Task, margin float64) float64 {
	job := task.OfJob()
	if job.NumTasks() == 1 {
		return task.Deadline()
	} else if d[job] == nil {
		d[job] = duesOf(view, job, margin)
	}
	return d[job][task]
}

// A successor is what a task asks of those before it.
type successor struct {
	latestStart float64
	load, path  float64 // seconds of all its hosts' cores: its own, and the most on a path from it
}

// duesOf leaves a task's descendants their longest path on the slowest hosts. As in Graham's bound on list
// schedules, it also leaves the time that all cores need for the job's work off that path.
func duesOf(view *brokers.View, job brokers.Job, margin float64) map[brokers.Task]float64 {
	dues, known := map[brokers.Task]float64{}, map[brokers.Task]successor{}
	var visit func(brokers.Task) successor
	visit = func(task brokers.Task) successor {
		s, visited := known[task]
		if visited {
			return s
		}
		due := math.Inf(1)
		for child := range task.Children() {
			next := visit(child)
			due, s.path = min(due, next.latestStart), max(s.path, next.path)
		}
		longest, part := slowestRun(view, task)
		longest *= 1 + margin
		s.latestStart, s.load = min(due, task.Deadline())-longest, float64(longest*part)
		s.path += s.load
		dues[task], known[task] = due, s
		return s
	}
	hasDeadline, load, path := !math.IsInf(job.Deadline(), 1), 0.0, 0.0
	for task := range job.Tasks() {
		if !hasDeadline {
			dues[task] = math.Inf(1)
			continue
		}
		s := visit(task)
		load, path = load+s.load, max(path, s.path)
	}
	for task, due := range dues {
		dues[task] = min(task.Deadline(), due-max(0, load-path))
	}
	return dues
}

// slowestRun returns the most time that a task may take, with its data, and the part that it takes of the cores that can run it.
func slowestRun(view *brokers.View, task brokers.Task) (longest, part float64) {
	var first brokers.Host
	bytes, cores := 0.0, 0
	for input := range task.Inputs() {
		bytes += input.Bytes()
	}
	for host := range view.Hosts() {
		run := task.EstimateIfUp(host)
		if math.IsInf(run, 1) {
			continue
		} else if cores == 0 {
			first = host
		}
		in, out := task.StagingTimes(host)
		if bytes > 0 {
			in = max(in, view.TransferTime(first, host, bytes))
		}
		longest, cores = max(longest, run+max(finite(in), task.DispatchTime())+finite(out)+wakeTime(host, view.Now())), cores+host.Cores()
	}
	return longest, min(1, float64(task.Cores()*task.Nodes())/float64(max(1, cores)))
}

// finite takes a time that cannot be told for none.
func finite(seconds float64) float64 {
	if math.IsInf(seconds, 1) {
		return 0
	}
	return seconds
}
