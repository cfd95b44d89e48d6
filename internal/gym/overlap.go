package gym

import (
	"reflect"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
)

// overlap reports whether training sees requests that the tests have too: VMs if the agent places those, and otherwise jobs.
// A file that is not cut into windows counts, even if its jobs come in another order or at other times.
func (in *instances) overlap(placesVMs bool) bool {
	workload := in.document.Get("workload")
	isFile := func(entry *config.Node) bool {
		entry, err := config.Expand(entry)
		return err == nil && entry.Get(config.UseKey) != nil && !in.generates(entry)
	}
	switch mix := workload.Get("mix"); {
	case placesVMs:
		return in.areAlike(func(w *entities.Workload) any { return w.VMs })
	case in.window > 0:
		return false
	case mix != nil:
		return slices.ContainsFunc(mix.Items, isFile) || in.areAlike(firstJobs)
	}
	return !in.generates(workload) || in.areAlike(func(w *entities.Workload) any { return []any{firstJobs(w), w.VMs} })
}

// areAlike reports whether a part of the workload is the same in two repeats.
func (in *instances) areAlike(part func(*entities.Workload) any) bool {
	var parts [2]any
	for i := range parts {
		setup, err := in.setup(instance{repeat: int64(i)})
		if err != nil { // an episode will meet it
			return false
		}
		parts[i] = part(setup.Workload)
	}
	return reflect.DeepEqual(parts[0], parts[1])
}

func firstJobs(w *entities.Workload) any {
	const compared = 100
	var jobs []entities.Job
	for job, err := range w.Jobs {
		if jobs = append(jobs, job); err != nil || len(jobs) == compared {
			break
		}
	}
	return jobs
}
