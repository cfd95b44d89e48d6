package wfformat

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

type mention struct {
	id   workflow.TaskID
	line int
}

func unstatedCost() workflow.Cost {
	return workflow.Cost{Seconds: workflow.Unstated, Cores: workflow.Unstated, Memory: workflow.Unstated}
}

func (r *reader) task(idKey string) {
	var name []byte
	line, cost := r.nextLine(), unstatedCost()
	r.parents, r.children, r.uses = r.parents[:0], r.children[:0], r.uses[:0]
	for key := range r.members(idKey, "parents", "children", "inputFiles", "outputFiles", "files",
		"runtimeInSeconds", "runtime", "coreCount", "cores", "memoryInBytes", "memory") {
		switch key {
		case idKey:
			name = r.name()
		case "parents":
			r.hasEdgeList = true
			r.each(func() { r.mention(&r.parents) })
		case "children":
			r.hasEdgeList = true
			r.each(func() { r.mention(&r.children) })
		case "inputFiles":
			r.each(func() { r.fileByID(false) })
		case "outputFiles":
			r.each(func() { r.fileByID(true) })
		case "files":
			r.each(r.usedFile)
		default:
			r.costFigure(key, &cost)
		}
	}
	if !r.has(name, "a task", idKey, line) {
		return
	}
	id := r.builder.TaskID(name)
	r.fail(r.builder.AddTask(id, line, r.uses))
	if cost != unstatedCost() {
		r.fail(r.builder.SetCost(id, line, cost))
	}
	for _, parent := range r.parents {
		r.builder.AddEdge(parent.id, id, parent.line)
	}
	for _, child := range r.children {
		r.builder.AddEdge(id, child.id, child.line)
	}
}

// has reports whether a record was read without error, and has a key that it needs.
func (r *reader) has(value []byte, record, key string, line int) bool {
	if value == nil && r.err == nil {
		r.fail(r.file.At(line).Errorf("%s needs the key %q", record, key))
	}
	return r.err == nil
}

func (r *reader) mention(list *[]mention) {
	if name := r.text(); len(name) > 0 {
		*list = append(*list, mention{r.builder.TaskID(name), r.line})
	} else { // the schema allows it
		r.notes.Add(r.line, "empty name of a parent or child left out")
	}
}

func (r *reader) execution() {
	var name []byte
	line, cost := r.nextLine(), unstatedCost()
	for key := range r.members("id", "runtimeInSeconds", "runtime", "coreCount", "cores", "memoryInBytes", "memory") {
		if key == "id" {
			name = r.name()
		} else {
			r.costFigure(key, &cost)
		}
	}
	if r.has(name, "a task's execution", "id", line) {
		r.fail(r.builder.SetCost(r.builder.TaskID(name), line, cost))
	}
}

func (r *reader) costFigure(key string, cost *workflow.Cost) {
	switch key {
	case "runtimeInSeconds", "runtime":
		r.figure(&cost.Seconds, "run time", 1, key != "runtime")
	case "coreCount", "cores":
		r.figure(&cost.Cores, "core count", 1, key != "cores")
	case "memoryInBytes":
		r.figure(&cost.Memory, "memory", 1, true)
	case "memory":
		r.figure(&cost.Memory, "memory", 1000, false)
	}
}

// figure reads an amount of some unit. Converted files may have one under both its
// older and its newer key, and then the newer counts.
func (r *reader) figure(into *float64, what string, unit float64, newerKey bool) {
	if amount, negative := r.amount(); amount != workflow.Unstated && (newerKey || *into == workflow.Unstated) {
		*into = amount * unit
		if negative {
			r.notes.Add(r.line, "negative "+what+" taken as 0")
		}
	}
}

func (r *reader) fileByID(writes bool) {
	id := r.builder.FileID(r.name())
	r.uses = append(r.uses, workflow.Use{File: id, Writes: writes, Bytes: workflow.Unstated, Line: r.line})
}

// listedFile reads an entry of specification.files.
func (r *reader) listedFile() {
	var name []byte
	line, bytes := r.nextLine(), workflow.Unstated
	for key := range r.members("id", "sizeInBytes") {
		if key == "id" {
			name = r.name()
		} else {
			r.figure(&bytes, "file size", 1, true)
		}
	}
	if r.has(name, "a file", "id", line) {
		r.builder.SetSize(r.builder.FileID(name), line, bytes)
	}
}

// usedFile reads an entry of a task's own list of files.
func (r *reader) usedFile() {
	var name, directory, link []byte
	use := workflow.Use{Bytes: workflow.Unstated, Line: r.nextLine()}
	for key := range r.members("name", "link", "sizeInBytes", "size", "path") {
		switch key {
		case "name":
			name = r.name()
		case "path":
			directory = r.text()
		case "link":
			link = r.name()
		default: // size is documented as KB, but real files have bytes
			r.figure(&use.Bytes, "file size", 1, key != "size")
		}
	}
	if !r.has(name, "a file", "name", use.Line) || !r.has(link, "a file", "link", use.Line) {
		return
	}
	if use.Writes = strings.EqualFold(string(link), "output"); !use.Writes && !strings.EqualFold(string(link), "input") {
		r.fail(r.file.At(use.Line).Locate(input.Unknown("link", string(link), []string{"input", "output"})))
	}
	if len(directory) > 0 { // as WfCommons does when it converts such a file to 1.5
		name = slices.Concat(directory, name)
	}
	use.File = r.builder.FileID(name)
	r.uses = append(r.uses, use)
}
