// Package workflow makes a job of what workflow formats have in common: tasks,
// edges between them, and the files that each reads and writes.
//
// An edge carries the files that its parent writes and its child reads, at the size that the parent gives. With a
// home, a task stages in each input that no other task writes, and stages out each output that no other task reads.
// An input whose readers disagree on its size has the first.
package workflow

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/input"
)

// Options say how a workflow becomes a job.
type Options struct {
	ReferenceSpeed float64 // the flop in a second of run time
	Home           string  // of its inputs and results; without one, they are everywhere
	OwnCopies      bool    // each task stages in its own copy of an input
}

// A TaskID stands for the name of a task, which need not have been added yet.
type TaskID int32

// A FileID stands for the name of a file.
type FileID int32

// Unstated takes the place of a figure that the input does not give.
const Unstated = -1.0

// A Cost is what a task took. Each figure is Unstated, or finite and not negative.
type Cost struct{ Seconds, Cores, Memory float64 }

// A Use is a task's reading or writing of a file.
type Use struct {
	File   FileID
	Writes bool
	Bytes  float64 // or Unstated
	Line   int
}

// A Builder collects the parts of one workflow, in any order.
type Builder struct {
	Makespan float64 // of the recorded run, or 0

	file  *input.File
	notes *input.Notes

	taskNames, fileNames *names
	byID                 []task
	order                []TaskID
	edges                []edge
	reads, writes        []access
	sizes                []float64 // by file, for uses that state none
}

type task struct {
	cost           Cost
	index          int32 // in order, or absent
	line, costLine int32 // costLine is 0 until it has a cost
}

const absent = -1

// An edge holds TaskIDs until the job is built, and then indexes of tasks.
type edge struct{ parent, child, line int32 }

type access struct {
	task, file, line int32
	datum            int32 // of a write, once a child reads it; until then entities.NoDatum
	bytes            float64
}

// NewBuilder returns a builder that blames file, and counts what it mends in notes.
func NewBuilder(file *input.File, notes *input.Notes) *Builder {
	// Room for about as many as the most compact files hold saves growing the lists.
	files := min(len(file.Text)/100, 1<<20)
	return &Builder{
		file: file, notes: notes, fileNames: newNames(files), taskNames: newNames(files / 3),
		byID: make([]task, 0, files/3), edges: make([]edge, 0, 2*files), sizes: make([]float64, 0, files),
		reads: make([]access, 0, files), writes: make([]access, 0, files),
	}
}

// TaskID returns the same id for the same name.
func (b *Builder) TaskID(name []byte) TaskID {
	id := b.taskNames.number(name)
	if int(id) == len(b.byID) {
		b.byID = pool.Append(b.byID, task{index: absent, cost: Cost{Unstated, Unstated, Unstated}})
	}
	return TaskID(id)
}

// FileID returns the same id for the same name.
func (b *Builder) FileID(name []byte) FileID {
	id := b.fileNames.number(name)
	if int(id) == len(b.sizes) {
		b.sizes = pool.Append(b.sizes, Unstated)
	}
	return FileID(id)
}

// AddTask adds the next task. It does not keep uses.
func (b *Builder) AddTask(id TaskID, line int, uses []Use) error {
	t := &b.byID[id]
	if err := CheckName(b.taskNames.name(int32(id))); err != nil {
		return b.file.At(line).Locate(err)
	} else if t.index != absent {
		return b.file.At(line).Errorf("task %q is already defined on line %d; give each task its own id", b.taskNames.name(int32(id)), t.line)
	}
	t.index, t.line = int32(len(b.order)), int32(line)
	b.order = pool.Append(b.order, id)
	for _, use := range uses {
		a := access{t.index, int32(use.File), int32(use.Line), entities.NoDatum, use.Bytes}
		if use.Writes {
			b.writes = pool.Append(b.writes, a)
		} else {
			b.reads = pool.Append(b.reads, a)
		}
	}
	return nil
}

// SetCost says what a task took.
func (b *Builder) SetCost(id TaskID, line int, cost Cost) error {
	t := &b.byID[id]
	switch name := b.taskNames.name(int32(id)); {
	case t.costLine != 0:
		return b.file.At(line).Errorf("task %q already has an execution on line %d; keep one", name, t.costLine)
	case cost.Cores > entities.MaxCores:
		return b.file.At(line).Errorf("task %q: cores must be at most %d, not %v", name, entities.MaxCores, cost.Cores)
	}
	t.cost, t.costLine = cost, int32(line)
	return nil
}

// SetSize gives the size of a file to the uses that state none.
func (b *Builder) SetSize(id FileID, line int, bytes float64) {
	if known := b.sizes[id]; known == Unstated {
		b.sizes[id] = bytes
	} else if bytes != Unstated && bytes != known {
		b.notes.Add(line, twoSizesNote)
	}
}

// AddEdge makes child wait for parent. An edge may be repeated.
func (b *Builder) AddEdge(parent, child TaskID, line int) {
	b.edges = pool.Append(b.edges, edge{int32(parent), int32(child), int32(line)})
}

// Job checks the workflow and returns it; the builder is then spent. Without a name,
// the job takes that of the file.
func (b *Builder) Job(name string, o Options) (entities.Job, error) {
	if err := b.resolve(); err != nil {
		return entities.Job{}, err
	}
	tasks := b.tasks(o.ReferenceSpeed)
	if o.Home != "" {
		b.stage(tasks, o)
	}
	if b.Makespan > 0 && len(tasks) > 0 {
		ownTerms(&tasks[0]).Logged = &entities.Logged{Wait: -1, Makespan: b.Makespan}
	}
	data, dependencies, err := b.dependencies()
	if err != nil {
		return entities.Job{}, err
	}
	job, err := entities.NewJob(cmp.Or(name, BaseName(b.file.Path)), tasks, data, dependencies)
	if err != nil {
		return entities.Job{}, b.file.At(1).Locate(err)
	}
	return job, nil
}

// BaseName is the name of a job that has only that of its file.
func BaseName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// resolve checks that every task mentioned exists, and makes edges index them.
func (b *Builder) resolve() error {
	for i, e := range b.edges {
		parent, child := b.byID[e.parent].index, b.byID[e.child].index
		switch {
		case child == absent:
			return b.unknown("child", e.child, e.line)
		case parent == absent:
			return b.unknown("parent", e.parent, e.line)
		}
		b.edges[i] = edge{parent, child, e.line}
	}
	if id := slices.IndexFunc(b.byID, func(t task) bool { return t.index == absent && t.costLine != 0 }); id >= 0 {
		return b.unknown("task", int32(id), b.byID[id].costLine)
	}
	return nil
}

// Require returns an error unless the task has been added. The role, such as
// "child", says what it was mentioned as.
func (b *Builder) Require(role string, id TaskID, line int) error {
	if b.byID[id].index == absent {
		return b.unknown(role, int32(id), int32(line))
	}
	return nil
}

func (b *Builder) unknown(role string, id, line int32) error {
	known := make([]string, len(b.order))
	for i, id := range b.order {
		known[i] = b.taskNames.name(int32(id))
	}
	return b.file.At(int(line)).Locate(input.Unknown(role, b.taskNames.name(id), known))
}

func (b *Builder) tasks(referenceSpeed float64) []entities.Task {
	tasks := make([]entities.Task, len(b.order))
	var terms []entities.Terms
	for i, id := range b.order {
		t := b.byID[id]
		costLine := int(cmp.Or(t.costLine, t.line))
		if t.cost.Seconds == Unstated {
			b.notes.Add(costLine, "missing run time taken as 0")
		}
		cores := max(1, math.Ceil(t.cost.Cores))
		if t.cost.Cores != Unstated && t.cost.Cores != cores {
			b.notes.Add(costLine, "zero or fractional core count rounded up")
		}
		tasks[i] = entities.Task{
			Name: b.taskNames.name(int32(id)), Work: max(0, t.cost.Seconds) * referenceSpeed,
			Cores: int(cores), Nodes: 1, Position: i, Line: int(t.line),
		}
		if t.cost.Memory > 0 {
			if terms == nil {
				terms = make([]entities.Terms, len(tasks))
			}
			terms[i].Memory, tasks[i].Terms = t.cost.Memory, &terms[i]
		}
	}
	return tasks
}
