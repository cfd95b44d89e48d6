package gpulist

import (
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// Options say how to read a list of pods or jobs.
type Options struct {
	ReferenceSpeed float64
	Slice          excerpt.Slice

	// For pods.
	Millicores bool    // a core is a thousandth of a CPU
	Demand     float64 // if not 0, they are drawn until they ask for this share of the GPUs
}

// cut returns the tasks of a slice in order, at its pace. A deadline stays as long after its task's arrival.
func cut(tasks []entities.Task, slice excerpt.Slice) ([]entities.Task, error) {
	origin := tasks[0].Submit
	for i := range tasks {
		origin = min(origin, tasks[i].Submit)
	}
	tasks, clock, err := excerpt.Cut(slice, tasks, origin, func(t entities.Task) float64 { return t.Submit })
	for i := range tasks {
		t := &tasks[i]
		arrival := clock.Arrival(t.Submit)
		if t.Terms.Deadline > 0 {
			t.Terms.Deadline += arrival - t.Submit
		}
		t.Submit = arrival
	}
	return tasks, err
}

// uniqueNames keeps names apart.
type uniqueNames map[string]int

// enter returns the name, or if that is taken, the name with .2, .3 and so on.
func (r uniqueNames) enter(name string) string {
	free := name
	for r[free] > 0 {
		r[name]++
		free = name + "." + strconv.Itoa(r[name])
	}
	r[free] = 1
	return free
}

func (r *reader) renameRepeats(tasks []entities.Task) {
	names := uniqueNames{}
	for i := range tasks {
		t := &tasks[i]
		if name := names.enter(t.Name); name != t.Name {
			t.Name = name
			r.notes.Add(t.Line, "repeated name given a suffix, such as .2")
		}
	}
}

// workloadOf makes a job of each task. It takes the slice over.
func workloadOf(tasks []entities.Task) (_ *entities.Workload, err error) {
	jobs := make([]entities.Job, len(tasks))
	for i := range tasks {
		tasks[i].Position = i
		if jobs[i], err = entities.NewJob(tasks[i].Name, tasks[i:i+1:i+1], nil, nil); err != nil {
			return nil, err
		}
	}
	return entities.NewWorkload(jobs, nil), nil
}
