// Package gwf reads traces of workflows in OpenDC's variant of the Grid Workloads Format:
// a table with a row for each task.
//
// The columns are WorkflowID, JobID, SubmitTime, RunTime, NProcs, ReqNProcs and Dependencies, in any order. Times are
// taken as seconds. A task has NProcs cores, or else ReqNProcs, or else 1. A negative run time is 0, and a negative
// submit time is that of the workflow. A dependency on a task outside the workflow is refused. The option load
// changes neither run times nor the submit times within a workflow.
package gwf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
	"github.com/gridloom/gridloom/workloads/internal/table"
)

// Options say which workflows to take, and how.
type Options struct {
	ReferenceSpeed float64
	Slice          excerpt.Slice
	IDs            excerpt.Set
	Shape          Shape
	EdgeBytes      *float64 // nil if edges only order their tasks
	Together       bool     // a workflow's tasks are all submitted with its first
}

const mark = "workflowid"

// A row is a task. In the format that is called a job.
type row struct {
	At           input.Position
	Workflow     string  `key:"workflowid" required:"true"`
	Task         string  `key:"jobid" required:"true"`
	Submit       float64 `key:"submittime" required:"true" max:"1e18"`
	RunTime      float64 `key:"runtime" required:"true" max:"1e18"`
	Procs        int     `key:"nprocs"`
	Requested    int     `key:"reqnprocs"`
	Dependencies []string
}

// Recognize reports whether text has the format's header near its top.
func Recognize(text []byte) bool { return table.HasColumn(text, mark) }

// Read returns a job for each workflow that the options keep.
func Read(file *input.File, o Options, notes *input.Notes) (*entities.Workload, error) {
	workflows, err := readRows(file, notes)
	if err != nil {
		return nil, err
	}
	origin, kept := math.Inf(1), workflows[:0]
	for _, w := range workflows {
		if err := w.resolve(&o, notes); err != nil {
			return nil, err
		}
		origin = min(origin, w.submit)
		if o.IDs.Has([]byte(w.name)) && o.Shape.fits(w.logged) {
			kept = append(kept, w)
		}
	}
	kept, clock, err := excerpt.Cut(o.Slice, kept, origin, func(w *workflow) float64 { return w.submit })
	if err != nil {
		return nil, err
	}
	jobs, position := make([]entities.Job, len(kept)), 0
	for i, w := range kept {
		if jobs[i], err = w.arriving(clock.Arrival(w.submit), position, o.Together); err != nil {
			return nil, err
		}
		position += len(w.rows)
	}
	return entities.NewWorkload(jobs, nil), nil
}

type workflow struct {
	name  string
	rows  []row
	index map[string]int // of the rows, by task

	submit       float64
	dependencies []entities.Dependency
	logged       entities.Job
}

// readRows returns the workflows in the order of their first rows.
func readRows(file *input.File, notes *input.Notes) (workflows []*workflow, err error) {
	byName := map[string]*workflow{}
	err = table.ForeignRows(file, notes, mark, []string{"jobid", "submittime", "runtime", "dependencies"}, func(r *row) error {
		r.Workflow, r.Task = plainID(r.Workflow), plainID(r.Task)
		w := byName[r.Workflow]
		if w == nil {
			w = &workflow{name: r.Workflow, index: map[string]int{}}
			byName[w.name], workflows = w, append(workflows, w)
		}
		if other, taken := w.index[r.Task]; taken {
			return r.At.Errorf("workflow %s already has a JobID %s, on line %d", w.name, r.Task, w.rows[other].At.Line)
		}
		w.index[r.Task], w.rows = len(w.rows), append(w.rows, *r)
		return nil
	})
	return workflows, err
}

// plainID undoes what a data frame does to a column of whole numbers that has gaps.
func plainID(id string) string {
	if whole, cut := strings.CutSuffix(id, ".0"); cut && whole != "" && strings.Trim(whole, "-0123456789") == "" {
		return whole
	}
	return id
}

// resolve checks the workflow, and makes it a job with the logged times.
func (w *workflow) resolve(o *Options, notes *input.Notes) (err error) {
	w.submit = math.Inf(1)
	for _, r := range w.rows {
		if r.Submit >= 0 {
			w.submit = min(w.submit, r.Submit)
		}
	}
	if math.IsInf(w.submit, 1) {
		return w.rows[0].At.Errorf("no task of workflow %s has a submit time", w.name)
	}
	var data []entities.Datum
	tasks, lastChild := make([]entities.Task, len(w.rows)), slices.Repeat([]int{-1}, len(w.rows))
	for child, r := range w.rows {
		tasks[child] = r.task(w.submit, o.ReferenceSpeed, notes)
		for _, name := range r.Dependencies {
			parent, known := w.index[plainID(name)]
			if !known && plainID(name) == "-1" || known && lastChild[parent] == child {
				continue
			} else if !known {
				return r.At.Errorf("JobID %s depends on %s, which is not in its workflow, %s", r.Task, name, w.name)
			}
			d := entities.Dependency{Parent: parent, Child: child, Datum: entities.NoDatum}
			if o.EdgeBytes != nil {
				d.Datum, data = len(data), append(data, entities.Datum{Bytes: *o.EdgeBytes})
			}
			lastChild[parent], w.dependencies = child, append(w.dependencies, d)
		}
	}
	w.logged, err = entities.NewJob(w.name, tasks, data, w.dependencies)
	return err
}

func (r *row) task(earliest, referenceSpeed float64, notes *input.Notes) entities.Task {
	if r.Submit < 0 {
		notes.Add(r.At.Line, "negative submit time taken as that of the workflow")
	}
	if r.RunTime < 0 {
		notes.Add(r.At.Line, "negative run time taken as 0")
	}
	cores := cmp.Or(max(0, r.Procs), max(0, r.Requested))
	if cores == 0 {
		notes.Add(r.At.Line, "unknown number of processors taken as 1")
	}
	return entities.Task{
		Name: r.Task, Work: max(0, r.RunTime) * referenceSpeed, Submit: max(earliest, r.Submit),
		Cores: max(1, cores), Nodes: 1, Line: r.At.Line,
	}
}

// arriving returns the job, moved as a whole to another time.
func (w *workflow) arriving(time float64, position int, together bool) (entities.Job, error) {
	tasks := slices.Clone(w.logged.Tasks())
	for i := range tasks {
		t := &tasks[i]
		t.Position = position + i
		if together {
			t.Submit = time
		} else if time != w.submit {
			t.Submit = time + (t.Submit - w.submit)
		}
	}
	return entities.NewJob(w.name, tasks, w.logged.Data(), w.dependencies)
}
