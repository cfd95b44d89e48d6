package export

import (
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/gridloom/gridloom/entities"
)

// The schema of WfFormat wants whole bytes. Rounding to them changes the total by
// less than a millionth from this mean size on; smaller sizes keep their fractions.
const leastRoundedBytes = 1e6

// WfFormat writes one workflow in version 1.5. A second of run time is
// referenceSpeed flop.
func WfFormat(out io.Writer, w *entities.Workload, referenceSpeed float64) (warnings []string, err error) {
	s, err := surveyGraph(w)
	if err != nil {
		return nil, err
	}
	round := s.bytes >= s.data*leastRoundedBytes
	p := wfPrinter{printer: newPrinter(out, w), survey: s}
	p.print("{\n  \"name\": ", jsonText(s.name), ",\n  \"schemaVersion\": \"1.5\",\n  \"workflow\": {\n    \"specification\": {\n")
	p.list("tasks", p.tasks)
	p.print(",\n")
	p.list("files", func(n int, job entities.Job) { p.files(n, job, round) })
	// The schema requires these two, although nothing has run.
	p.print("\n    },\n    \"execution\": {\n      \"makespanInSeconds\": 0,\n      \"executedAt\": \"1970-01-01T00:00:00Z\",\n")
	p.list("tasks", func(n int, job entities.Job) { p.executions(n, job, referenceSpeed) })
	p.print("\n    }\n  }\n}\n")
	return s.warnings("WfFormat", w,
		loss{s.wide, "a task on several hosts: it gets all its cores and memory on one"},
		loss{s.staging, "the homes of staged files: they are staged only if the file is read with the option home"},
		loss{s.fractions && round, "fractions of a byte: sizes are rounded"},
		loss{s.fractions && !round, "fractions of a byte: the sizes are too small to round, so other readers may refuse them"},
	), p.finish()
}

type wfPrinter struct {
	*printer
	survey
	separator string // before the next record
}

func (p *wfPrinter) list(key string, records func(jobNumber int, job entities.Job)) {
	p.print(`      "`, key, `": [`)
	p.separator = "\n"
	for n, job := range p.jobs {
		records(n, job)
	}
	p.print("\n      ]")
}

func (p *wfPrinter) beginRecord(id string) {
	p.print(p.separator, `        {"id": `, jsonText(id))
	p.separator = ",\n"
}

func (p *wfPrinter) tasks(n int, job entities.Job) {
	files := p.filesOf(n, job)
	parent := func(d entities.Dependency) string { return p.taskID(n, job, d.Parent) }
	child := func(d entities.Dependency) string { return p.taskID(n, job, d.Child) }
	file := func(d entities.Dependency) string {
		if d.Datum == entities.NoDatum {
			return ""
		}
		return files.data[d.Datum]
	}
	for task := range job.Tasks() {
		p.beginRecord(p.taskID(n, job, task))
		p.print(`, "name": `, jsonText(job.Tasks()[task].Name))
		p.ids("parents", job.Inputs(task), parent)
		p.ids("children", job.Outputs(task), child)
		p.ids("inputFiles", job.Inputs(task), file, files.in[task]...)
		p.ids("outputFiles", job.Outputs(task), file, files.out[task]...)
		p.print("}")
	}
}

// ids prints the distinct ids that are not empty: those of the dependencies, and more.
func (p *wfPrinter) ids(key string, dependencies []entities.Dependency, idOf func(entities.Dependency) string, more ...string) {
	p.print(`, "`, key, `": [`)
	separator, seen := "", map[string]bool{"": true}
	add := func(id string) {
		if !seen[id] {
			p.print(separator, jsonText(id))
			separator, seen[id] = ", ", true
		}
	}
	for _, d := range dependencies {
		add(idOf(d))
	}
	for _, id := range more {
		add(id)
	}
	p.print("]")
}

func (p *wfPrinter) files(n int, job entities.Job, round bool) {
	for _, file := range p.filesOf(n, job).all {
		if round {
			file.Bytes = math.Round(file.Bytes)
		}
		p.beginRecord(file.Name)
		p.print(`, "sizeInBytes": `, number(file.Bytes), "}")
	}
}

func (p *wfPrinter) executions(n int, job entities.Job, referenceSpeed float64) {
	for task := range job.Tasks() {
		t := &job.Tasks()[task]
		seconds, timed := meanSeconds(t)
		if !timed {
			seconds = t.Work / referenceSpeed
		}
		p.beginRecord(p.taskID(n, job, task))
		p.print(`, "runtimeInSeconds": `, number(seconds), `, "coreCount": `, strconv.Itoa(t.Cores*t.Nodes))
		if memory := t.TermsOrNone().Memory; memory > 0 {
			p.print(`, "memoryInBytes": `, number(memory*float64(t.Nodes)))
		}
		p.print("}")
	}
}

func jsonText(text string) string {
	quoted, _ := json.Marshal(text) // any string can be
	return string(quoted)
}
