package keys

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/units"
)

// namedJobs is the jobs that tasks have named. The zero value has none.
type namedJobs struct {
	firstTask map[string]int
	names     map[int]string // by first task
	bonds     []link         // from the first task to each task of its job
}

func (j *namedJobs) add(job string, task int) {
	if job == "" {
		return
	}
	if j.firstTask == nil {
		j.firstTask, j.names = map[string]int{}, map[int]string{}
	}
	if _, known := j.firstTask[job]; !known {
		j.firstTask[job], j.names[task] = task, job
	}
	j.bonds = append(j.bonds, link{parent: j.firstTask[job], child: task})
}

// nameOf returns the name of the job that begins with a task.
func (j *namedJobs) nameOf(first int, task *entities.Task) (string, error) {
	if name, given := j.names[first]; given {
		return name, nil
	}
	if _, taken := j.firstTask[task.Name]; taken {
		return "", input.Position{Line: task.Line}.Errorf("task %q names no job, so its job is called %[1]q, as another is; give it a job", task.Name)
	}
	return task.Name, nil
}

// scoped returns an id that no task of another named job has.
func scoped(job, id string) string {
	if job == "" {
		return id
	}
	return job + "\x00" + id
}

// addNamedData adds an entry of after such as a: {mesh: 18MB, log: 1kB}.
func (w *Workload) addNamedData(p parent, data *config.Node) (err error) {
	for _, e := range data.Entries {
		p.datum, p.at = e.Key, e.At
		if p.bytes, err = config.Amount[units.Bytes]("after."+p.name+"."+e.Key, e.Value); err != nil {
			return err
		}
		w.parents = append(w.parents, p)
	}
	return nil
}

// namedData finds the data that have names, by their index in their job.
type namedData map[product]int

type product struct {
	producer int
	name     string
}

// datum returns the index of what a link carries, which it adds to the graph if it is new.
func (n namedData) datum(g *graph, l link) (int, error) {
	datum := entities.Datum{Name: l.entry.datum, Bytes: l.entry.bytes}
	if datum.Name != "" {
		key := product{l.parent, datum.Name}
		if i, known := n[key]; known && g.data[i] != datum {
			return 0, l.entry.at.Errorf("after: %q of task %q has %v bytes here, but %v for an earlier reader", datum.Name, l.entry.name, datum.Bytes, g.data[i].Bytes)
		} else if known {
			return i, nil
		}
		n[key] = len(g.data)
	}
	g.data = append(g.data, datum)
	return len(g.data) - 1, nil
}
