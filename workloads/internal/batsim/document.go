package batsim

import (
	"bytes"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

const (
	mostResources = 1_000_000
	mostRepeats   = 1_000_000_000
)

// A document is what a file states.
type document struct {
	*decoder
	notes *input.Notes
	named *workflow.NamedNotes

	resources int
	jobs      []job
	profiles  map[string]*profile
}

type job struct {
	id, profile      string
	submit, walltime float64
	resources, line  int
	resolved         *profile
}

func readDocument(file *input.File, notes *input.Notes) (*document, error) {
	if err := file.CheckText(nil); err != nil {
		return nil, err
	}
	d := &document{decoder: newDecoder(file), notes: notes, named: workflow.NewNamedNotes(notes), profiles: map[string]*profile{}}
	missing := []string{"nb_res", "jobs", "profiles"}
	for key := range d.members("a Batsim workload") {
		switch missing = without(missing, key); key {
		case "nb_res":
			d.resources = d.count(key, 1, mostResources)
		case "jobs":
			d.each(key, func() { d.jobs = append(d.jobs, d.job()) })
		case "profiles":
			for name := range d.members(key) {
				d.profiles[name] = d.profile(name)
			}
		default:
			d.skip()
		}
	}
	if len(missing) > 0 {
		d.failf("a Batsim workload needs the key %s", missing[0])
	} else if len(bytes.TrimSpace(file.Text[d.json.InputOffset():])) > 0 {
		d.failf("text follows the end of the JSON")
	}
	return d, d.err
}

func without(keys []string, key string) []string {
	return slices.DeleteFunc(keys, func(k string) bool { return k == key })
}

func (d *document) job() (j job) {
	missing := []string{"id", "subtime", "res", "profile"}
	for key := range d.members("a job") {
		if j.line == 0 {
			j.line = d.at().Line
		}
		switch missing = without(missing, key); key {
		case "id":
			j.id = d.name(key)
		case "profile":
			j.profile = d.name(key)
		case "subtime":
			j.submit = d.number(key)
		case "walltime":
			j.walltime = d.number(key)
		case "res":
			j.resources = d.count(key, 0, entities.MaxCores)
		default:
			d.named.Add(d.at().Line, "job key %s left out", key)
			d.skip()
		}
	}
	if len(missing) > 0 {
		d.failf("the job needs the key %s", missing[0])
	}
	return j
}
