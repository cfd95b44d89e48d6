// Package inventory sums up what an input file holds.
package inventory

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/workloads"
)

// A Summary is a file's contents in figures. The parts that do not apply are nil. The
// platform of a workload is the one that it implies.
type Summary struct {
	Format string `json:"format"`
	*TaskSummary
	*PlatformSummary
	*VMSummary
	CoreTime      *float64 `json:"core_seconds,omitempty"` // of the tasks, or without any, of the VMs over their lifetimes
	Transfers     int      `json:"transfers,omitempty"`
	TransferBytes float64  `json:"transfer_bytes,omitempty"`
	Files         int      `json:"files,omitempty"` // that jobs share
	FileBytes     float64  `json:"file_bytes,omitempty"`
	Skipped       int      `json:"skipped,omitempty"`
	Notes         []string `json:"notes,omitempty"`
}

// A TaskSummary sums up tasks. A task's run time is its work at the
// [workloads.DefaultReferenceSpeed], or the mean of its times.
type TaskSummary struct {
	Jobs         int     `json:"jobs"`
	Tasks        int     `json:"tasks"`
	Edges        int     `json:"edges"`      // distinct pairs of parent and child
	EdgeBytes    float64 `json:"edge_bytes"` // a datum counts once for each reader
	Runtime      float64 `json:"runtime"`
	CriticalPath float64 `json:"critical_path"` // with free transfers
	GPUSeconds   float64 `json:"gpu_seconds,omitempty"`
	CoreSeconds  float64 `json:"-"`               // see [Summary.CoreTime]
	MostCores    int     `json:"most_cores"`      // of one task
	Reads        int     `json:"reads,omitempty"` // of shared files
}

// A PlatformSummary sums up hosts.
type PlatformSummary struct {
	Sites int     `json:"sites"`
	Hosts int     `json:"hosts"`
	Cores int     `json:"cores"`
	GPUs  int     `json:"gpus,omitempty"`
	Speed float64 `json:"speed"` // of all cores together, in their initial P-states
}

// A VMSummary sums up VMs.
type VMSummary struct {
	VMs        int      `json:"vms"`
	VMCores    int      `json:"vm_cores"`
	VMMemory   float64  `json:"vm_memory"`
	Samples    int      `json:"samples"`               // of all demand curves
	MeanSample *float64 `json:"mean_sample,omitempty"` // a share from 0 to 1
}

func summarizeVMs(vms []entities.VM) *VMSummary {
	if vms == nil {
		return nil
	}
	s, sum := &VMSummary{VMs: len(vms)}, 0.0
	for i := range vms {
		vm := &vms[i]
		if s.VMCores, s.VMMemory = s.VMCores+vm.Cores, s.VMMemory+vm.Memory; vm.Demand != nil {
			s.Samples, sum = s.Samples+len(vm.Demand.Shares), sum+floats.Sum(vm.Demand.Shares)
		}
	}
	if s.Samples > 0 {
		s.MeanSample = new(sum / float64(s.Samples))
	}
	return s
}

// Of reads through the contents.
func Of(c *workloads.Contents) (Summary, error) {
	s := Summary{Format: c.Format, Skipped: c.Skipped, Notes: c.Notes}
	switch {
	case c.Platform != nil:
		s.PlatformSummary = summarizeHosts(c.Platform.Hosts())
	case c.Hosts != nil:
		s.PlatformSummary = summarizeHosts(c.Hosts)
	case c.Workload != nil && c.Workload.Hosts != nil:
		s.PlatformSummary = summarizeHosts(c.Workload.Hosts)
	}
	if c.Workload == nil {
		return s, nil
	}
	if s.VMSummary = summarizeVMs(c.Workload.VMs); s.VMSummary != nil {
		s.CoreTime = new(float64)
		for _, vm := range c.Workload.VMs {
			*s.CoreTime += float64(vm.Cores) * vm.Lifetime
		}
	}
	for _, transfer := range c.Workload.Transfers {
		s.Transfers, s.TransferBytes = s.Transfers+1, s.TransferBytes+transfer.Bytes
	}
	for i := range c.Workload.Files {
		s.Files, s.FileBytes = s.Files+1, s.FileBytes+c.Workload.Files[i].Bytes
	}
	for job, err := range c.Workload.Jobs {
		if err != nil {
			return s, err
		}
		if s.TaskSummary == nil {
			s.TaskSummary = new(TaskSummary)
			s.CoreTime = &s.CoreSeconds
		}
		s.add(job)
	}
	return s, nil
}

func summarizeHosts(hosts []entities.Host) *PlatformSummary {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h entities.Host) bool { return h.VM != nil })
	s, sites := &PlatformSummary{Hosts: len(hosts)}, map[string]bool{}
	for _, h := range hosts {
		sites[h.Site], s.Cores, s.Speed = true, s.Cores+h.Cores, s.Speed+h.PState(h.Scaling.Initial).Speed*float64(h.Cores)
		s.GPUs += int(h.Resources.Of("gpu"))
	}
	s.Sites = len(sites)
	return s
}

func (s *TaskSummary) add(job entities.Job) {
	s.Jobs++
	lastChild := make([]int, len(job.Tasks())) // by parent, plus 1
	s.CriticalPath = max(s.CriticalPath, job.LongestPath(func(i int, parentsDone float64) float64 {
		task := &job.Tasks()[i]
		seconds := task.Work / workloads.DefaultReferenceSpeed
		if times := task.TermsOrNone().Times.Seconds; len(times) > 0 {
			seconds = stat.Mean(times, nil)
		}
		if task.Terms != nil {
			s.GPUSeconds += seconds * task.Terms.Resources.Of("gpu") * float64(task.Nodes)
		}
		s.Tasks, s.Runtime, s.CoreSeconds = s.Tasks+1, s.Runtime+seconds, s.CoreSeconds+seconds*float64(task.Cores*task.Nodes)
		s.MostCores = max(s.MostCores, task.Cores*task.Nodes)
		s.Reads += len(task.TermsOrNone().Reads)
		for _, d := range job.Inputs(i) {
			if lastChild[d.Parent] != i+1 {
				lastChild[d.Parent], s.Edges = i+1, s.Edges+1
			}
			if d.Datum != entities.NoDatum {
				s.EdgeBytes += job.Data()[d.Datum].Bytes
			}
		}
		return parentsDone + seconds
	}))
}
