package timeline

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A Graph says what the tasks of a workload wait for, which the tables lack. The nil Graph knows nothing.
type Graph struct{ jobs map[string]*job }

type job struct {
	entities.Job
	numbers func() map[string]int // of its tasks; made on demand
}

// Add keeps a job, unless it is one task without files.
func (g *Graph) Add(spec entities.Job) {
	tasks := spec.Tasks()
	if len(tasks) == 0 || len(tasks) == 1 && !hasFiles(tasks[0].TermsOrNone()) {
		return
	} else if g.jobs == nil {
		g.jobs = map[string]*job{}
	}
	g.jobs[spec.Name()] = &job{spec, sync.OnceValue(func() map[string]int {
		numbers := make(map[string]int, len(tasks))
		for i := range tasks {
			numbers[tasks[i].Name] = i
		}
		return numbers
	})}
}

// Find returns a task's job and its index there, or nil if it needs nothing.
func (g *Graph) Find(job, task string) (*entities.Job, int) {
	if j := g.jobs[job]; j != nil {
		if index, found := j.numbers()[task]; found {
			return &j.Job, index
		}
	}
	return nil, 0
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
		from, found := n.job.numbers()[parent]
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
func readGraph(result *traces.Result, runID int64, catalog *scenario.Catalog) *Graph {
	workload, err := rebuild(result, runID, catalog)
	if err != nil {
		return nil
	}
	g := new(Graph)
	for spec, err := range workload.Jobs {
		if err != nil {
			return nil
		}
		g.Add(spec)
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

func (w *walk) needsOf(task TaskKey) needs {
	if w.graph == nil {
		return needs{}
	}
	parents, added := w.Added[task]
	j := w.graph.jobs[w.text(task.Job)]
	if added || j == nil {
		n := needs{known: true, parents: map[string]bool{}}
		for _, name := range parents {
			n.parents[name] = true
		}
		return n
	}
	return needs{known: true, job: j, task: j.numbers()[w.text(task.Task)]}
}
