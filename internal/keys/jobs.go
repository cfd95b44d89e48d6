package keys

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// A link is a dependency between listed tasks.
type link struct {
	parent, child int
	entry         *parent
}

// Build returns the workload. Each connected component of the tasks is a job,
// named after its first task, unless they name their job.
func (w *Workload) Build() (*entities.Workload, error) {
	if len(w.tasks) == 0 && len(w.transfers) == 0 {
		return nil, errors.New("the workload has no tasks and no transfers")
	}
	links, err := w.resolveParents()
	if err != nil {
		return nil, err
	}
	bonds := append(links, w.jobs.bonds...) //nolint:gocritic // links keeps its length
	leader := components(len(w.tasks), bonds)
	graphs, local := w.gather(leader, bonds)
	kinds, err := w.kindsOfJobs(leader)
	if err != nil {
		return nil, err
	}
	shared := namedData{}
	for _, l := range links {
		g := graphs[leader[l.child]]
		d := entities.Dependency{Parent: local[l.parent], Child: local[l.child], Datum: entities.NoDatum}
		if l.entry.hasData {
			if d.Datum, err = shared.datum(g, l); err != nil {
				return nil, err
			}
		}
		g.dependencies = append(g.dependencies, d)
	}
	jobs := make([]entities.Job, 0, len(w.tasks)-len(local)+len(graphs))
	for i := range w.tasks {
		if leader[i] != i {
			continue
		}
		g := graph{tasks: w.tasks[i : i+1 : i+1]}
		if gathered := graphs[i]; gathered != nil {
			g = *gathered
		}
		name, err := w.jobs.nameOf(i, &w.tasks[i])
		if err != nil {
			return nil, err
		}
		job, err := entities.NewJob(name, g.tasks, g.data, g.dependencies)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job.WithKind(kinds[i]))
	}
	return entities.NewWorkload(jobs, w.transfers), nil
}

type kindOfTask struct {
	task int
	kind string
}

// kindsOfJobs returns the kinds that tasks have given their jobs, by the jobs' first tasks.
func (w *Workload) kindsOfJobs(leader []int) (map[int]string, error) {
	kinds := map[int]string{}
	for _, k := range w.kinds {
		if other, given := kinds[leader[k.task]]; given && other != k.kind {
			t := &w.tasks[k.task]
			return nil, input.Position{Line: t.Line}.Errorf("task %q has the kind %q, but another task of its job has %q", t.Name, k.kind, other)
		}
		kinds[leader[k.task]] = k.kind
	}
	return kinds, nil
}

type graph struct {
	tasks        []entities.Task
	data         []entities.Datum
	dependencies []entities.Dependency
}

// gather copies the linked tasks into their components, and says where each went.
func (w *Workload) gather(leader []int, links []link) (graphs map[int]*graph, local map[int]int) {
	graphs, local = map[int]*graph{}, map[int]int{}
	for _, l := range links {
		if graphs[leader[l.child]] == nil {
			graphs[leader[l.child]] = new(graph)
		}
	}
	for i := range w.tasks {
		if g := graphs[leader[i]]; g != nil {
			local[i], g.tasks = len(g.tasks), append(g.tasks, w.tasks[i])
		}
	}
	return graphs, local
}

func (w *Workload) resolveParents() (links []link, err error) {
	for i := range w.parents {
		p := &w.parents[i]
		parents, known := w.ids.find(w.tasks, p.job, p.name)
		if !known {
			parents, known = w.findAsNumber(p)
		}
		if !known {
			return nil, p.at.Errorf("task %q: after: %w", w.tasks[p.children.first].Name, w.unknownParent(p))
		}
		if len(links)+int(parents.end-parents.first)*int(p.children.end-p.children.first) > mostListedDependencies {
			return nil, p.at.Errorf("the list has more than %d dependencies", mostListedDependencies)
		}
		for child := p.children.first; child < p.children.end; child++ {
			for parent := parents.first; parent < parents.end; parent++ {
				links = append(links, link{int(parent), int(child), p})
			}
		}
	}
	return links, nil
}

// findAsNumber finds a parent whose id is the same whole number. Data frames write a column of
// those as 1.0 or 1e+05 if it has gaps.
func (w *Workload) findAsNumber(p *parent) (span, bool) {
	x, err := strconv.ParseFloat(p.name, 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
		return span{}, false
	}
	whole := strconv.FormatFloat(x, 'f', 0, 64)
	for _, id := range []string{whole, whole + ".0", strconv.FormatFloat(x, 'e', -1, 64)} {
		if found, known := w.ids.find(w.tasks, p.job, id); known {
			return found, true
		}
	}
	return span{}, false
}

func (w *Workload) unknownParent(p *parent) error {
	names := make([]string, len(w.tasks))
	for i := range w.tasks {
		if names[i] = w.tasks[i].Name; names[i] == p.name {
			return fmt.Errorf("task %q is in another job; give both the same job", p.name)
		}
	}
	return input.Unknown("task", p.name, names)
}

// components returns, for each task, the first task connected to it.
func components(tasks int, links []link) []int {
	leader := make([]int, tasks)
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	for _, l := range links {
		a, b := find(l.parent), find(l.child)
		leader[max(a, b)] = min(a, b)
	}
	for i := range leader {
		leader[i] = find(i)
	}
	return leader
}
