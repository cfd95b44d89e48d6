package brokers

import (
	"context"
	"fmt"
	"iter"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// A Problem is tasks to be planned, and the hosts to run them. Both are numbered
// from 0, the tasks in listed order. It is valid until Decide returns, on the goroutine
// of Decide. The slices that its methods return must not be changed.
type Problem struct {
	view              *View
	run               *state.Run
	turn              int
	tasks             []*state.Task
	parents, children [][]Edge
	outside           map[int][]outsideInput // by task
	order             []int                  // parents before children
	site              int                    // to which tasks are kept, or entities.AllSites
	largestOutputs    []float64              // by task, if there are stores
	tails             []float64              // by task, if any stages files out: the least time from its finish to the end
	again             bool                   // some task has lost a place, to which inputs may have been sent
	passing           bool                   // its plan will let ready tasks pass
	tables
	paces    paces // made on first use
	meanPath *entities.MeanPath
}

// An Edge is everything that one task waits for from another.
type Edge struct {
	Parent, Child int
	Bytes         float64 // of all its data

	// The data move side by side, so the largest arrives last. It is noData if
	// the edge only orders its tasks.
	largest float64
}

const noData = -1

// An outsideInput comes from a parent that was placed before this problem.
type outsideInput struct {
	parent  *state.Task
	datum   int
	largest float64
	store   int // that its outputs go to, if there are stores
}

// Problem returns the problem of planning all tasks that have no place yet.
func (v *View) Problem() *Problem { return v.newProblem(v.unplacedTasks()) }

func (v *View) unplacedTasks() []*state.Task {
	tasks := make([]*state.Task, 0, len(v.queue().Unplaced()))
	for task := range v.Unplaced() {
		tasks = append(tasks, task.live())
	}
	return tasks
}

// ProblemOf returns the problem of planning some of those tasks, numbered as given. With
// each must come all its parents that have no place.
func (v *View) ProblemOf(tasks []Task) (*Problem, error) {
	chosen, listed := make([]*state.Task, len(tasks)), make(map[Task]bool, len(tasks))
	for i, task := range tasks {
		if task.check(v.run()) != nil || !v.queue().Owes(task.live()) || listed[task] {
			return nil, fmt.Errorf("task %d of a problem is not one of Unplaced, or is given twice", i)
		}
		chosen[i], listed[task] = task.live(), true
	}
	for _, task := range tasks {
		for _, d := range task.live().Inputs() {
			if parent := task.live().Job().Task(d.Parent); v.queue().Owes(parent) && !listed[taskOf(parent)] {
				return nil, fmt.Errorf("a problem has task %q but not its parent %q, which has no place", task.Name(), parent.Spec().Name)
			}
		}
	}
	return v.newProblem(chosen), nil
}

// ProblemsByJob yields all tasks without a place as a problem for each job, in order of
// arrival. Each sees the plans followed before it.
func (v *View) ProblemsByJob() iter.Seq[*Problem] {
	jobs := groupByJob(v.unplacedTasks())
	return func(yield func(*Problem) bool) {
		for _, tasks := range jobs {
			if !yield(v.newProblem(tasks)) {
				return
			}
		}
	}
}

// groupByJob keeps the order of the tasks, and has the jobs in that of their first ones.
func groupByJob(tasks []*state.Task) (jobs [][]*state.Task) {
	index := map[*state.Job]int{}
	for _, t := range tasks {
		if _, known := index[t.Job()]; !known {
			index[t.Job()], jobs = len(jobs), append(jobs, nil)
		}
		jobs[index[t.Job()]] = append(jobs[index[t.Job()]], t)
	}
	return jobs
}

func (v *View) newProblem(tasks []*state.Task) *Problem {
	p := &Problem{view: v, run: v.run(), turn: v.run().Turn(), tasks: tasks, site: entities.AllSites}
	p.stamp()
	dependencies := 0
	for _, t := range tasks {
		dependencies += len(t.Inputs())
		p.again = p.again || t.LostPlace()
		if p.run.HasStores() {
			p.largestOutputs = append(p.largestOutputs, t.LargestOutput())
		}
	}
	p.linkChildren(p.linkParents(dependencies))
	p.sortTopologically()
	p.tabulate()
	p.findTails()
	return p
}

// stamp writes each task's number into it, so that a parent found through a job can be
// looked up. Another problem may have overwritten that since.
func (p *Problem) stamp() {
	for i, t := range p.tasks {
		t.SetMark(i)
	}
}

// has reports whether a task is one of the problem's, once they are stamped.
func (p *Problem) has(t *state.Task) bool {
	return t.Mark() < len(p.tasks) && p.tasks[t.Mark()] == t
}

// Now returns the simulated time.
func (p *Problem) Now() float64 { return p.run.Now() }

// Context is [View.Context].
func (p *Problem) Context() context.Context { return p.run.Context() }

// StopIfCancelled is [View.StopIfCancelled]. [Problem.ByPriority], [Problem.Sequence] and a [Schedule] call it for you.
func (p *Problem) StopIfCancelled() { p.run.StopIfCancelled() }

// Warn is [View.Warn].
func (p *Problem) Warn(text string) { p.view.Warn(text) }

// NumTasks returns the number of tasks.
func (p *Problem) NumTasks() int { return len(p.tasks) }

// NumHosts returns the number of hosts.
func (p *Problem) NumHosts() int { return p.run.NumHosts() }

// Task describes a task.
func (p *Problem) Task(task int) Task { return taskOf(p.tasks[task]) }

// Host describes a host.
func (p *Problem) Host(host int) Host { return p.view.Host(host) }

// Parents returns the edges into a task, from other tasks of the problem.
func (p *Problem) Parents(task int) []Edge { return p.parents[task] }

// Children returns the edges out of a task, in the order of their children.
func (p *Problem) Children(task int) []Edge { return p.children[task] }

// Order returns the tasks, parents before children.
func (p *Problem) Order() []int { return p.order }
