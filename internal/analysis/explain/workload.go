package explain

import (
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/scenario"
)

// A workload is what the tables lack: dependencies and demands. The runs of an instance share one.
type workload struct {
	graph   timeline.Graph
	demands []demand
}

type demand struct {
	job, task string
	counts    resource.Counts
}

func (r *Run) readWorkload() (*workload, error) {
	w := new(workload)
	if r.setup.Workload.Jobs == nil {
		return w, nil
	}
	for spec, err := range scenario.JobsBefore(r.setup.Workload, r.setup.Until).Jobs {
		if err != nil {
			return nil, err
		}
		w.graph.Add(spec)
		tasks := spec.Tasks()
		for i := range tasks {
			if tasks[i].Terms == nil {
				continue
			} else if counts := demandOf(tasks[i].Terms); counts != nil {
				w.demands = append(w.demands, demand{spec.Name(), tasks[i].Name, counts})
			}
		}
	}
	return w, nil
}
