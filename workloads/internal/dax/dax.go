// Package dax reads Pegasus workflows in DAX 2.1 and 3.x.
//
// It reads a job's runtime, uses and cores (or num_cores, numcores, num_procs, numprocs), and its pegasus profiles
// runtime, cores and memory. An attribute goes before a profile. A profile's memory is MiB, and its cores are on one
// host. An inout file is both read and written.
//
// Times, cores, nodes and memory in any other profile, or in metadata, are left out with a note. So are attributes of
// a job that DAX lacks. Sub-workflows, and elements that DAX lacks, are refused. Package workflow has the rules for
// files.
package dax

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

// Recognize reports whether text starts like a DAX file.
func Recognize(text []byte) bool { return xmlwalk.HasRoot(text, "adag") }

// Read returns the workflow as one job.
func Read(file *input.File, options workflow.Options, notes *input.Notes) (entities.Job, error) {
	r := reader{builder: workflow.NewBuilder(file, notes), notes: notes, named: workflow.NewNamedNotes(notes)}
	var name string
	err := xmlwalk.Walk(file, "adag", func(root *xmlwalk.Element) error {
		name = root.Attribute("name")
		version := root.Attribute("version")
		if major, _, _ := strings.Cut(version, "."); version != "" && major != "2" && major != "3" {
			return fmt.Errorf("DAX version %q is not supported; 2.1 and 3.x are", version)
		}
		return root.Children(r.part)
	})
	if err != nil {
		return entities.Job{}, err
	}
	for _, child := range r.children {
		if err := r.builder.Require("child", child.id, child.line); err != nil {
			return entities.Job{}, err
		}
	}
	return r.builder.Job(name, options)
}

type reader struct {
	builder  *workflow.Builder
	notes    *input.Notes
	named    *workflow.NamedNotes
	uses     []workflow.Use // of the job being read
	profiled workflow.Cost  // likewise
	children []mention
}

type mention struct {
	id   workflow.TaskID
	line int
}

func (r *reader) part(e *xmlwalk.Element) error {
	switch e.Name {
	case "job":
		return r.job(e)
	case "child":
		return r.child(e)
	case "executable":
		return e.Children(func(e *xmlwalk.Element) error { r.noteUnread(e); return nil })
	case "dax", "dag":
		return fmt.Errorf("<%s> runs a sub-workflow, which is not supported; put its jobs in this file", e.Name)
	}
	return expect(e, "job", "child", "file", "filename", "executable", "transformation", "metadata", "invoke")
}

// expect refuses any other element, since a misspelt one would vanish from the workflow.
func expect(e *xmlwalk.Element, known ...string) error {
	if slices.Contains(known, e.Name) {
		return nil
	}
	return input.Unknown("element", e.Name, known)
}

func (r *reader) job(e *xmlwalk.Element) error {
	id, err := r.taskID(e, "id")
	if err != nil {
		return err
	}
	cost := unstated()
	if cost.Seconds, err = r.figure(e, "runtime", negativeTimeNote); err != nil {
		return err
	}
	for _, a := range e.Attributes {
		switch a.Name {
		case "cores", "num_cores", "numcores", "num_procs", "numprocs": // the last four are WRENCH's
			if cost.Cores != workflow.Unstated {
				return fmt.Errorf("%s: the job already has a number of cores; keep one", a.Name)
			} else if cost.Cores, err = r.figure(e, a.Name, ""); err != nil {
				return err
			}
		case "id", "runtime", "name", "namespace", "version", "node-label", "level", "compound", "dv-name", "dv-namespace", "dv-version":
		default:
			r.named.Add(e.Line, "job attribute %s left out", a.Name)
		}
	}
	r.uses, r.profiled = r.uses[:0], unstated()
	if err := e.Children(r.jobPart); err != nil {
		return err
	}
	cost = r.withProfiles(cost, e.Line)
	if err := r.builder.AddTask(id, e.Line, r.uses); err != nil {
		return err
	}
	return r.builder.SetCost(id, e.Line, cost)
}

func (r *reader) jobPart(e *xmlwalk.Element) error {
	switch e.Name {
	case "uses":
		return r.use(e)
	case "profile":
		return r.profile(e)
	case "metadata":
		r.noteUnread(e)
	}
	return expect(e, "uses", "argument", "profile", "metadata", "stdin", "stdout", "stderr", "invoke")
}

func (r *reader) use(e *xmlwalk.Element) error {
	name := e.Attribute("file")
	if name == "" {
		name = e.Attribute("name")
	}
	if name == "" {
		return e.Errorf("<uses> needs a file or name attribute")
	}
	bytes, err := r.figure(e, "size", "negative file size taken as 0")
	if err != nil {
		return err
	}
	read := workflow.Use{File: r.builder.FileID([]byte(name)), Bytes: bytes, Line: e.Line}
	write := read
	write.Writes = true
	switch link := e.Attribute("link"); link {
	case "input":
		r.uses = append(r.uses, read)
	case "output", "checkpoint":
		r.uses = append(r.uses, write)
	case "inout":
		r.uses = append(r.uses, read, write)
	case "none":
	case "":
		r.notes.Add(e.Line, "<uses> without a link left out")
	default:
		return input.Unknown("link", link, []string{"input", "output", "inout", "checkpoint", "none"})
	}
	return nil
}

func (r *reader) child(e *xmlwalk.Element) error {
	child, err := r.taskID(e, "ref")
	if err != nil {
		return err
	}
	r.children = append(r.children, mention{child, e.Line})
	return e.Children(func(e *xmlwalk.Element) error {
		if err := expect(e, "parent"); err != nil {
			return err
		}
		parent, err := r.taskID(e, "ref")
		if err != nil {
			return err
		}
		r.builder.AddEdge(parent, child, e.Line)
		return e.Children(func(inner *xmlwalk.Element) error {
			return fmt.Errorf("<%s> cannot be inside <parent>; close that first", inner.Name)
		})
	})
}

func (r *reader) taskID(e *xmlwalk.Element, attribute string) (workflow.TaskID, error) {
	name := e.Attribute(attribute)
	if name == "" {
		return 0, fmt.Errorf("<%s> needs the attribute %s", e.Name, attribute)
	}
	return r.builder.TaskID([]byte(name)), nil
}

// figure reads an optional number. A negative one is taken as 0 if there is a note
// to say so, and is otherwise an error.
func (r *reader) figure(e *xmlwalk.Element, attribute, negativeNote string) (float64, error) {
	return r.number(e.Line, attribute, e.Attribute(attribute), negativeNote)
}

func (r *reader) number(line int, name, text, negativeNote string) (float64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return workflow.Unstated, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || strings.Trim(text, "0123456789+-.eE") != "": // Go also reads NaN, Inf and hexadecimal
		return 0, fmt.Errorf("%s must be a finite number such as 12, without a unit, not %q", name, text)
	case value >= 0:
		return math.Abs(value), nil // -0
	case negativeNote == "":
		return 0, fmt.Errorf("%s must not be negative, but is %s", name, text)
	}
	r.notes.Add(line, negativeNote)
	return 0, nil
}
