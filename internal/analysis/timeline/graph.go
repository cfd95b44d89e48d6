package timeline

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A graph says what tasks wait for. The nil graph knows nothing.
type graph struct {
	jobs      map[string]*job
	submitted map[taskKey][]string // the parents of the broker's own tasks
}

type job struct {
	entities.Job
	numbers map[string]int // made on demand
}

// needs answer what one task waits for. The zero value admits any parent and datum.
type needs struct {
	known   bool
	parents map[string]bool // of a task that the broker added
	job     *job            // otherwise, unless the task stands alone
	task    int
}

// between yields the task's dependencies on a parent. It searches the shorter list, so that
// a join of a million parents costs nothing.
func (n needs) between(parent string) iter.Seq[entities.Dependency] {
	return func(yield func(entities.Dependency) bool) {
		from, found := n.job.numbers[parent]
		if !found {
			return
		}
		list := n.job.Inputs(n.task)
		if outputs := n.job.Outputs(from); len(outputs) < len(list) {
			list = outputs
		}
		for _, d := range list {
			if d.Parent == from && d.Child == n.task && !yield(d) {
				return
			}
		}
	}
}

func (n needs) parent(name string) bool {
	if n.job == nil {
		return !n.known || n.parents[name]
	}
	for range n.between(name) {
		return true
	}
	return false
}

func (n needs) input(producer, datum string) bool {
	if n.job == nil {
		return n.parent(producer)
	}
	task := &n.job.Tasks()[n.task]
	if producer == "" {
		return slices.ContainsFunc(task.TermsOrNone().StageIn, func(f entities.File) bool { return f.Name == datum })
	}
	for d := range n.between(producer) {
		if d.Datum != entities.NoDatum && datum == cmp.Or(n.job.Data()[d.Datum].Name, producer+"->"+task.Name) {
			return true
		}
	}
	return false
}

// readGraph returns nil if the workload cannot be rebuilt, as when its file has gone.
func readGraph(result *traces.Result, runID int64, catalog *scenario.Catalog, l *log) *graph {
	g := &graph{jobs: map[string]*job{}, submitted: map[taskKey][]string{}}
	if !l.dependent {
		return g
	}
	workload, err := rebuild(result, runID, catalog)
	if err != nil {
		return nil
	}
	for spec, err := range workload.Jobs {
		if err != nil {
			return nil
		}
		if tasks := spec.Tasks(); len(tasks) > 1 || len(tasks) == 1 && hasFiles(tasks[0].TermsOrNone()) {
			g.jobs[spec.Name()] = &job{Job: spec}
		}
	}
	if each(result.Submitted(), runID, func(row *traces.Submitted) int64 { return row.RunID }, func(row *traces.Submitted) {
		g.submitted[taskKey{row.Job, row.Task}] = row.Parents
	}) != nil {
		return nil
	}
	return g
}

func hasFiles(terms *entities.Terms) bool {
	return len(terms.StageIn)+len(terms.Reads)+len(terms.Writes) > 0
}

func rebuild(result *traces.Result, runID int64, catalog *scenario.Catalog) (*entities.Workload, error) {
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source{File: result.Dir})
	if err != nil {
		return nil, err
	}
	sweep, err := resolver.Expand(document)
	if err != nil {
		return nil, err
	}
	point, err := sweep.Point(runID)
	if err != nil {
		return nil, err
	}
	setup, err := resolver.Resolve(point.Document)
	if err != nil {
		return nil, err
	}
	return scenario.JobsBefore(setup.Workload, setup.Until), nil
}

func (g *graph) needs(task taskKey) needs {
	if g == nil {
		return needs{}
	}
	parents, added := g.submitted[task]
	j := g.jobs[task.job]
	if added || j == nil {
		n := needs{known: true, parents: map[string]bool{}}
		for _, name := range parents {
			n.parents[name] = true
		}
		return n
	}
	if j.numbers == nil {
		tasks := j.Tasks()
		j.numbers = make(map[string]int, len(tasks))
		for i := range tasks {
			j.numbers[tasks[i].Name] = i
		}
	}
	return needs{known: true, job: j, task: j.numbers[task.name]}
}
