package export

import (
	"io"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// DOT writes one graph as daggen does: a node's size is flop, and an edge's is
// bytes. A second of a task that has times is referenceSpeed flop.
func DOT(out io.Writer, w *entities.Workload, referenceSpeed float64) (warnings []string, err error) {
	s, err := surveyGraph(w)
	if err != nil {
		return nil, err
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	p := newPrinter(out, w)
	p.print(`digraph "`, escape(s.name), "\" {\n")
	for n, job := range p.jobs {
		id := func(task int) string { return `"` + escape(s.taskID(n, job, task)) + `"` }
		for task := range job.Tasks() {
			work := job.Tasks()[task].Work
			if seconds, timed := meanSeconds(&job.Tasks()[task]); timed {
				work = seconds * referenceSpeed
			}
			p.print("  ", id(task), ` [size="`, number(work), "\"];\n")
		}
		for task := range job.Tasks() {
			parents, bytes := bytesByParent(job, task)
			for _, parent := range parents {
				p.print("  ", id(parent), " -> ", id(task), ` [size="`, number(bytes[parent]), "\"];\n")
			}
		}
	}
	p.print("}\n")
	return s.warnings("DOT", w,
		loss{s.sharedData, "a datum with several readers: each edge carries its own copy"},
		loss{s.multiCore || s.wide, "a task's cores and nodes: its size is the work of one core"},
		loss{s.staging, "files that are staged in or out: they are left out"},
		loss{s.memory, "a task's memory: it is left out"},
	), p.finish()
}

func bytesByParent(job entities.Job, task int) (parents []int, bytes map[int]float64) {
	bytes = map[int]float64{}
	for _, d := range job.Inputs(task) {
		sum, known := bytes[d.Parent]
		if !known {
			parents = append(parents, d.Parent)
		}
		if d.Datum != entities.NoDatum {
			sum += job.Data()[d.Datum].Bytes
		}
		bytes[d.Parent] = sum
	}
	return parents, bytes
}
