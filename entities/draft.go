package entities

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
)

// A Draft is a job in the making. It spares you the indices of [NewJob]. A copy is a draft of its own.
type Draft struct {
	Name string

	tasks        []Task
	data         []Datum
	dependencies []Dependency

	edits  int64
	latest *atomic.Int64 // the most edits of any copy that shares the slices' spare room
}

// edit comes before each append. Only the first copy to be edited may use the spare room.
func (d *Draft) edit() {
	d.edits++
	if d.latest == nil || !d.latest.CompareAndSwap(d.edits-1, d.edits) {
		d.tasks, d.data, d.dependencies = slices.Clip(d.tasks), slices.Clip(d.data), slices.Clip(d.dependencies)
		d.latest = new(atomic.Int64)
		d.latest.Store(d.edits)
	}
}

// Add adds a task, and returns its index. Cores and Nodes that are 0 stand for 1.
func (d *Draft) Add(task Task) int {
	d.edit()
	task.Cores, task.Nodes = cmp.Or(task.Cores, 1), cmp.Or(task.Nodes, 1)
	d.tasks = append(d.tasks, task)
	return len(d.tasks) - 1
}

// Pass has one task write a datum that others wait for.
func (d *Draft) Pass(datum Datum, producer int, readers ...int) {
	d.edit()
	for _, reader := range readers {
		d.dependencies = append(d.dependencies, Dependency{Parent: producer, Child: reader, Datum: len(d.data)})
	}
	d.data = append(d.data, datum)
}

// Order has tasks wait for another, without any data.
func (d *Draft) Order(parent int, children ...int) {
	d.edit()
	for _, child := range children {
		d.dependencies = append(d.dependencies, Dependency{Parent: parent, Child: child, Datum: NoDatum})
	}
}

// Job checks the draft, and returns its job. Later changes to the draft leave that alone.
func (d *Draft) Job() (Job, error) {
	names := make(map[string]bool, len(d.tasks))
	for _, task := range d.tasks {
		if names[task.Name] && task.Name != "" {
			return Job{}, fmt.Errorf("job %q: two tasks are called %q", d.Name, task.Name)
		}
		names[task.Name] = true
	}
	job, err := NewJob(d.Name, slices.Clone(d.tasks), slices.Clone(d.data), slices.Clone(d.dependencies))
	if err != nil {
		return Job{}, fmt.Errorf("job %q: %w", d.Name, err)
	}
	return job, nil
}

// WorkloadOf returns the workload of drafts, which must have different names.
func WorkloadOf(drafts ...Draft) (_ *Workload, err error) {
	jobs, names := make([]Job, len(drafts)), make(map[string]bool, len(drafts))
	for i, draft := range drafts {
		if names[draft.Name] {
			return nil, fmt.Errorf("two jobs are called %q", draft.Name)
		} else if jobs[i], err = draft.Job(); err != nil {
			return nil, err
		}
		names[draft.Name] = true
	}
	return NewWorkload(jobs, nil), nil
}
