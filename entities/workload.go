package entities

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// A Workload is what a run has to do.
type Workload struct {
	// Jobs yields the jobs in order of submit time, from the first on every call.
	// A run reads them a little ahead of its clock, perhaps in another goroutine.
	Jobs iter.Seq2[Job, error]
	// Transfers are in order of their start.
	Transfers []Transfer
	// VMs are in order of submit time. With any, the run needs the platform of [Platform.WithVMs].
	VMs []VM
	// Files are shared by all jobs. See [Workload.WithFiles].
	Files []SharedFile
	// RejectVMs has a VM rejected, and not wait, if the broker finds no room for it.
	RejectVMs bool
	// Traits has every trait that any job has.
	Traits Traits
	// Tasks is how many tasks there are, for showing progress, or 0 if unknown.
	Tasks int
	// Hosts, if not nil, are the platform that the workload implies. It is used when a
	// scenario gives none.
	Hosts []Host
	// File is what the lines of tasks and transfers refer to.
	File string
	// Locate, if not nil, takes the place of File in a workload that is made of several. It is given
	// a line, or 0, and what is wrong there, and returns an error that says where that is.
	Locate func(line int, cause error) error
}

// Blame returns an error in the input with the file that its line refers to.
func (w *Workload) Blame(err error) error {
	if located, ok := errors.AsType[*input.Error](err); ok && located.File == "" && w.Locate != nil {
		return w.Locate(located.Line, located.Cause)
	}
	return input.Position{File: w.File}.Locate(err)
}

// A Transfer is traffic that belongs to no task, between two named hosts.
type Transfer struct {
	Name, Src, Dst string
	Bytes, Start   float64
	Line           int
}

// NewWorkload returns the workload of jobs and transfers that are already in
// memory. It takes the slices over and sorts them; ties keep their order.
func NewWorkload(jobs []Job, transfers []Transfer) *Workload {
	w := &Workload{Transfers: transfers}
	slices.SortStableFunc(transfers, func(a, b Transfer) int { return cmp.Compare(a.Start, b.Start) })
	sortBySubmit(jobs)
	for _, job := range jobs {
		w.Traits |= job.Traits()
		w.Tasks += len(job.tasks)
	}
	w.Jobs = func(yield func(Job, error) bool) {
		for _, job := range jobs {
			if !yield(job, nil) {
				return
			}
		}
	}
	return w
}

func sortBySubmit(jobs []Job) {
	inOrder := 0
	for last := 0.0; inOrder < len(jobs); inOrder++ {
		submit := jobs[inOrder].Submit()
		if submit < last {
			break
		}
		last = submit
	}
	if inOrder == len(jobs) {
		return
	}
	submits := make([]float64, len(jobs))
	for i := range jobs {
		submits[i] = jobs[i].Submit()
	}
	order, listed := make([]int, len(jobs)), slices.Clone(jobs)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(submits[a], submits[b]), a-b) })
	for i, from := range order {
		jobs[i] = listed[from]
	}
}

// Traits is a set of features of a workload that not every broker can serve.
type Traits uint32

// The traits.
const (
	Dependencies  Traits = 1 << iota // tasks wait for other tasks
	MultiCore                        // a task takes several cores
	MultiHost                        // a task takes, or may take, several hosts
	DistinctHosts                    // some tasks of a job must be on different hosts
	VMs                              // there are virtual machines to place
	SharedFiles                      // tasks read or write those
)

func (t Traits) String() string {
	var names []string
	for bit, name := range []string{"dependencies", "tasks of several cores", "tasks of several hosts", "tasks that need distinct hosts", "VMs", "shared files"} {
		if t&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// Traits returns the traits of one job.
func (j Job) Traits() (traits Traits) {
	if j.graph != nil {
		traits |= Dependencies
	}
	for i := range j.tasks {
		t := &j.tasks[i]
		if t.Terms != nil && t.Terms.Distinct {
			traits |= DistinctHosts
		}
		if t.Terms != nil && len(t.Terms.Reads)+len(t.Terms.Writes) > 0 {
			traits |= SharedFiles
		}
		if t.Cores > 1 || t.Nodes > 1 {
			traits |= MultiCore
		}
		if t.Nodes > 1 || t.Cores > 1 && t.TermsOrNone().Spread {
			traits |= MultiHost
		}
	}
	return traits
}
