package gpulist

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

func jobColumns() layout { return layout{"job_id", "num_gpu", "submit_time", "duration"} }

// IsJobs reports whether the text is a job list of Tiresias, or of a descendant.
func IsJobs(text []byte) bool { return jobColumns().heads(text) }

// Jobs are those of a list that the options keep. How many hosts each takes depends on the platform.
type Jobs struct{ tasks []entities.Task }

// ReadJobs also returns how many rows were of no use.
func ReadJobs(file *input.File, options Options, notes *input.Notes) (_ *Jobs, skipped int, _ error) {
	r, err := newReader(file, notes, jobColumns(), jobColumns(), "user", "ddl")
	if err != nil {
		return nil, 0, err
	}
	tasks, err := readRows(r, "job", func() entities.Task {
		t := entities.Task{Name: r.filled("job_id"), Submit: r.amount("submit_time"), Cores: 1, Nodes: 1, Line: r.row.Line}
		t.Work = excerpt.Work(r.amount("duration"), options.ReferenceSpeed)
		amount := r.amount("num_gpu")
		if amount > 1 && amount != math.Floor(amount) {
			r.refuse("its num_gpu is neither whole nor a share of one")
		}
		t.Terms = &entities.Terms{Resources: gpus(amount), User: r.text("user")}
		if r.text("ddl") != "" {
			if t.Terms.Deadline = r.amount("ddl"); t.Terms.Deadline <= t.Submit && r.unusable == "" {
				t.Terms.Deadline = 0
				notes.Add(t.Line, "ddl that is not after submit_time left out")
			}
		}
		return t
	})
	if err != nil {
		return nil, 0, err
	}
	r.renameRepeats(tasks)
	tasks, err = cut(tasks, options.Slice)
	return &Jobs{tasks}, r.skipped, err
}

// On returns the jobs for some hosts, which may be nil. One that no host can hold takes equal parts of as few as will do.
func (j *Jobs) On(hosts []entities.Host) (*entities.Workload, error) {
	most := 0
	for i := range hosts {
		if !hosts[i].CarriesVMs {
			most = max(most, int(hosts[i].Resources.Of(gpu)))
		}
	}
	tasks := slices.Clone(j.tasks)
	for i := range tasks {
		t := &tasks[i]
		if all := int(t.Terms.Resources.Of(gpu)); all > most && most > 0 {
			each := most
			for all%each != 0 {
				each--
			}
			terms := *t.Terms
			terms.Resources = gpus(float64(each))
			t.Nodes, t.Terms = all/each, &terms
		}
	}
	return workloadOf(tasks)
}
