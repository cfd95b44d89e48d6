package entities

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/input"
)

// A Datum is an output of one task. However many tasks read it, it moves to a
// host only once.
type Datum struct {
	Name  string // may be empty if it has one reader; it is then called "producer->reader"
	Bytes float64
}

// A Dependency makes one task of a job wait for another, and for a datum that
// the other produces. Two tasks may have several.
type Dependency struct {
	Parent, Child int
	Datum         int // or NoDatum
}

// NoDatum marks a dependency that only orders its tasks; nothing moves.
const NoDatum = -1

// A Job is a directed acyclic graph of tasks, joined by data. It arrives whole,
// at the earliest submit time of its tasks.
type Job struct {
	name  string
	kind  string
	tasks []Task
	graph *graph // nil without dependencies
}

type graph struct {
	data            []Datum
	producers       []int32 // by datum; negative if nobody reads it
	inputs, outputs adjacency
	rank            []int // by task: its place in a topological order; nil if that is as listed
}

// adjacency lists dependencies by task: those of task i are at first[i]:first[i+1].
type adjacency struct {
	first        []int32
	dependencies []Dependency
}

// NewJob checks a job and takes its slices over. Dependencies index the tasks
// and the data.
func NewJob(name string, tasks []Task, data []Datum, dependencies []Dependency) (Job, error) {
	if len(tasks) == 0 {
		return Job{}, errors.New("there are no tasks")
	}
	if err := checkTasks(tasks); err != nil {
		return Job{}, err
	}
	job := Job{name: name, tasks: tasks}
	if len(dependencies) == 0 {
		return job, nil
	}
	job.graph = &graph{data: data, producers: slices.Repeat([]int32{-1}, len(data))}
	if err := job.graph.checkDependencies(tasks, dependencies); err != nil {
		return Job{}, err
	}
	if parentsFirst := job.graph.index(len(tasks), dependencies); parentsFirst {
		return job, nil
	}
	return job, job.sortTopologically()
}

func checkTasks(tasks []Task) error {
	var distinct *Terms
	for i := range tasks {
		terms, err := tasks[i].Terms, tasks[i].check()
		switch {
		case err != nil || terms == nil:
		case terms.Divisible != nil && len(tasks) > 1:
			err = errors.New("a divisible task must be a job of its own")
		case terms.Distinct && distinct != nil && distinct.User != terms.User:
			err = errors.New("the distinct tasks of a job must have the same user")
		case terms.Distinct:
			distinct = terms
		}
		if err != nil {
			return tasks[i].blame(err)
		}
	}
	return checkFiles(tasks)
}

func (t *Task) blame(err error) error {
	return input.Position{Line: t.Line}.Errorf("task %q: %w", t.Name, err)
}

func (g *graph) checkDependencies(tasks []Task, dependencies []Dependency) error {
	data, producers := g.data, g.producers
	for _, d := range dependencies {
		if min(d.Parent, d.Child) < 0 || max(d.Parent, d.Child) >= len(tasks) || d.Datum < NoDatum || d.Datum >= len(data) {
			return fmt.Errorf("dependency %+v is out of range", d)
		}
		if d.Datum == NoDatum {
			continue
		}
		if bytes := data[d.Datum].Bytes; !isAmount(bytes) {
			return tasks[d.Child].blame(notAmount("the size of an input", bytes))
		}
		if other := producers[d.Datum]; other >= 0 && int(other) != d.Parent {
			return tasks[d.Parent].blame(fmt.Errorf("task %q produces datum %q too", tasks[other].Name, data[d.Datum].Name))
		}
		producers[d.Datum] = int32(d.Parent)
	}
	return nil
}

// index groups the dependencies by a counting sort, so each task's keep their order. It reports
// whether all parents are listed before their children.
func (g *graph) index(tasks int, dependencies []Dependency) (parentsFirst bool) {
	firsts := make([]int32, 2*(tasks+1))
	in, out := firsts[:tasks+1], firsts[tasks+1:]
	parentsFirst, byChild, lastChild := true, true, 0
	for _, d := range dependencies {
		in[d.Child]++
		out[d.Parent]++
		parentsFirst, byChild, lastChild = parentsFirst && d.Parent < d.Child, byChild && lastChild <= d.Child, d.Child
	}
	for i := range tasks {
		in[i+1] += in[i]
		out[i+1] += out[i]
	}
	g.inputs, g.outputs = adjacency{in, dependencies}, adjacency{out, make([]Dependency, len(dependencies))}
	if !byChild {
		g.inputs.dependencies = make([]Dependency, len(dependencies))
	}
	for _, d := range slices.Backward(dependencies) {
		out[d.Parent]--
		g.outputs.dependencies[out[d.Parent]] = d
		in[d.Child]--
		if !byChild {
			g.inputs.dependencies[in[d.Child]] = d
		}
	}
	return parentsFirst
}

func (j Job) sortTopologically() error {
	waiting := make([]int, len(j.tasks))
	var free pq.Queue[struct{}]
	for i := range j.tasks {
		if waiting[i] = len(j.Inputs(i)); waiting[i] == 0 {
			free.Push(pq.Item[struct{}]{Tie: i})
		}
	}
	j.graph.rank = make([]int, len(j.tasks))
	for rank := range j.tasks {
		if free.Len() == 0 {
			return j.cycle(waiting)
		}
		next := free.Pop().Tie
		j.graph.rank[next] = rank
		for _, d := range j.Outputs(next) {
			if waiting[d.Child]--; waiting[d.Child] == 0 {
				free.Push(pq.Item[struct{}]{Tie: d.Child})
			}
		}
	}
	return nil
}

// cycle names one cycle. Every task still waiting has a parent that is too, so
// walking up from one must come round.
func (j Job) cycle(waiting []int) error {
	at := slices.IndexFunc(waiting, func(n int) bool { return n > 0 })
	var names []string
	visited := map[int]int{}
	for {
		if start, again := visited[at]; again {
			names = names[start:]
			break
		}
		visited[at], names = len(names), append(names, fmt.Sprintf("%q", j.tasks[at].Name))
		inputs := j.Inputs(at)
		at = inputs[slices.IndexFunc(inputs, func(d Dependency) bool { return waiting[d.Parent] > 0 })].Parent
	}
	if len(names) > 8 {
		names = append(names[:7], fmt.Sprintf("%d more", len(names)-7))
	}
	return input.Position{Line: j.tasks[at].Line}.Errorf("the dependencies form a cycle: %s after %s", strings.Join(names, " after "), names[0])
}

// Name returns the job's name.
func (j Job) Name() string { return j.name }

// Kind returns the group under which results list the job, such as its entry of a mix. It may be empty.
func (j Job) Kind() string { return j.kind }

// WithKind returns the same job, of another kind.
func (j Job) WithKind(kind string) Job {
	j.kind = kind
	return j
}

// Tasks returns the job's tasks.
func (j Job) Tasks() []Task { return j.tasks }

// Submit returns when the job arrives. It takes time linear in the tasks.
func (j Job) Submit() float64 {
	earliest := math.Inf(1)
	for i := range j.tasks {
		earliest = min(earliest, j.tasks[i].Submit)
	}
	return earliest
}

// Data returns the job's data.
func (j Job) Data() []Datum {
	if j.graph == nil {
		return nil
	}
	return j.graph.data
}

// Produces reports whether a task writes a datum that another reads.
func (j Job) Produces(task, datum int) bool {
	return datum >= 0 && datum < len(j.Data()) && int(j.graph.producers[datum]) == task
}

// Inputs returns the dependencies whose child is the given task.
func (j Job) Inputs(task int) []Dependency {
	if j.graph == nil {
		return nil
	}
	return j.graph.inputs.of(task)
}

// Outputs returns the dependencies whose parent is the given task.
func (j Job) Outputs(task int) []Dependency {
	if j.graph == nil {
		return nil
	}
	return j.graph.outputs.of(task)
}

func (a *adjacency) of(task int) []Dependency {
	return a.dependencies[a.first[task]:a.first[task+1]]
}

// Rank returns a task's place in an order that has parents before children, and
// is otherwise as listed.
func (j Job) Rank(task int) int {
	if j.graph == nil || j.graph.rank == nil {
		return task
	}
	return j.graph.rank[task]
}

// LongestPath returns the latest finish if every task starts once its parents
// have finished and runs until finish(task, that time). Transfers are free.
func (j Job) LongestPath(finish func(task int, parentsDone float64) float64) float64 {
	if len(j.tasks) == 1 {
		return finish(0, 0)
	}
	order, finishes := make([]int, len(j.tasks)), make([]float64, len(j.tasks))
	for task := range j.tasks {
		order[j.Rank(task)] = task
	}
	for _, task := range order {
		parentsDone := 0.0
		for _, d := range j.Inputs(task) {
			parentsDone = max(parentsDone, finishes[d.Parent])
		}
		finishes[task] = finish(task, parentsDone)
	}
	return slices.Max(finishes)
}
