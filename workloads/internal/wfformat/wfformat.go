// Package wfformat reads WfCommons workflows in WfFormat 1.0 to 1.6.
//
// Up to 1.4 a task is one record, known by its name. From 1.5 on it is known by its
// id, and is split between a specification and an execution. The reader goes by
// the keys that it meets, since the version may come last in the file.
//
// A size is taken as bytes, and memory as kB. Of the recorded run, only the makespan and the machines are read. An
// empty name among parents or children is left out with a note. Comments, NaN and anything else that is not JSON are
// refused. Package workflow has the rules for files.
package wfformat

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/jsonfile"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

// Recognize reports whether text starts like a JSON object. Formats that can tell
// their own JSON from others' must be asked first.
func Recognize(text []byte) bool {
	rest, isObject := bytes.CutPrefix(jsonfile.AfterComments(text), []byte("{"))
	rest = jsonfile.AfterComments(rest)
	return isObject && (len(rest) == 0 || rest[0] == '"' || rest[0] == '}')
}

// Read returns the workflow as one job.
func Read(file *input.File, options workflow.Options, notes *input.Notes) (entities.Job, error) {
	if err := file.CheckText(nil); err != nil {
		return entities.Job{}, err
	}
	r := reader{scanner: scanner{file: file, json: file.Text, line: 1}, builder: workflow.NewBuilder(file, notes), notes: notes}
	var name string
	for key := range r.members("name", "schemaVersion", "workflow") {
		switch key {
		case "name":
			name = string(r.text())
		case "schemaVersion":
			r.version()
		case "workflow":
			r.workflow()
		}
	}
	if r.peek(); r.offset < len(file.Text) {
		r.fail(errSyntax)
	}
	if r.err == nil && !r.hasTaskList {
		r.fail(file.At(1).Errorf("this is not WfFormat, which has its tasks in workflow.specification.tasks, workflow.tasks or workflow.jobs"))
	}
	if errors.Is(r.err, errTooDeep) {
		return entities.Job{}, r.err
	} else if r.err != nil { // a fault of syntax explains any other
		return entities.Job{}, cmp.Or(checkSyntax(file), r.err)
	}
	return r.builder.Job(name, options)
}

type reader struct {
	scanner
	builder     *workflow.Builder
	notes       *input.Notes
	hasTaskList bool
	hasEdgeList bool // if only an empty one

	// Of the task being read, whose own name may come last.
	parents, children []mention
	uses              []workflow.Use
}

func (r *reader) version() {
	version := string(r.text())
	if !slices.Contains([]string{"1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"}, version) {
		r.fail(fmt.Errorf("schemaVersion %q is not supported; 1.0 to 1.6 are", version))
	}
}

func (r *reader) workflow() {
	for key := range r.members("jobs", "tasks", "specification", "execution", "makespan", "makespanInSeconds") {
		switch key {
		case "jobs", "tasks":
			r.taskList("name")
		case "specification":
			r.specification()
		case "execution":
			r.record()
		default:
			r.makespan()
		}
	}
}

func (r *reader) record() {
	for key := range r.members("tasks", "makespanInSeconds") {
		if key == "tasks" {
			r.each(r.execution)
		} else {
			r.makespan()
		}
	}
}

// makespan passes over anything but a number, since no run depends on it.
func (r *reader) makespan() {
	if kindOf(r.peek()) == number {
		r.builder.Makespan, _ = r.amount()
	} else {
		r.skip(deepest)
	}
}

func (r *reader) specification() {
	for key := range r.members("tasks", "files") {
		if key == "tasks" {
			r.taskList("id")
		} else {
			r.each(r.listedFile)
		}
	}
}

// taskList reads tasks that refer to each other by the given key.
func (r *reader) taskList(idKey string) {
	if r.hasTaskList {
		r.fail(errors.New("the workflow has a second list of tasks; keep one of specification.tasks, tasks and jobs"))
	}
	r.hasTaskList = true
	line, tasks := r.nextLine(), 0
	r.each(func() { r.task(idKey); tasks++ })
	if tasks > 1 && !r.hasEdgeList {
		r.notes.Add(line, `no task has the key "parents" or "children", so all are independent`)
	}
}
