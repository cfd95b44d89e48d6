package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

const (
	mostRead = 100_000 // tasks of a stream, which may be endless
	mostBars = 16
)

// OfWorkload draws the first workflow. Without one, it counts tasks by run time, VMs by size or transfers by bytes.
func OfWorkload(w *entities.Workload) (*Diagram, error) {
	jobs, whole, err := firstJobs(w)
	if err != nil {
		return nil, err
	}
	read := *w
	read.Jobs = entities.NewWorkload(jobs, nil).Jobs
	summary, err := inventory.Of(&workloads.Contents{Workload: &read})
	if err != nil {
		return nil, err
	}
	d := &Diagram{Title: "Workload", Width: width, Facts: workloadFacts(summary, whole)}
	switch workflow := slices.IndexFunc(jobs, hasEdges); {
	case workflow >= 0:
		d.drawWorkflow(jobs[workflow])
		if len(jobs) > 1 || !whole {
			d.Caption = "Job " + jobs[workflow].Name() + ". " + d.Caption
		}
	case len(jobs) > 0:
		var times []units.Seconds
		for _, job := range jobs {
			for i := range job.Tasks() {
				times = append(times, runTime(&job.Tasks()[i]))
			}
		}
		d.drawBars(histogram(times))
		d.Caption = "Tasks by run time, at 1 Gflop/s or as the mean of their given times. None waits for another."
	case len(w.VMs) > 0:
		d.drawBars(vmSizes(w.VMs))
		d.Caption = "VMs by size."
	case len(w.Transfers) > 0:
		sizes := make([]units.Bytes, len(w.Transfers))
		for i, transfer := range w.Transfers {
			sizes[i] = units.Bytes(transfer.Bytes)
		}
		d.drawBars(histogram(sizes))
		d.Caption = "Transfers by size."
	default:
		d.drawBars([]bar{{"tasks", 0}})
	}
	return d, nil
}

// Sample returns the beginning of a workload. It sets isCut once a reader has come to the end of that, if there is more.
func Sample(w *entities.Workload, isCut *bool) *entities.Workload {
	sample := *w
	sample.Jobs = func(yield func(entities.Job, error) bool) {
		tasks := 0
		for job, err := range w.Jobs {
			if tasks >= mostRead {
				*isCut = true
				return
			} else if tasks += max(1, len(job.Tasks())); !yield(job, err) {
				return
			}
		}
	}
	return &sample
}

func firstJobs(w *entities.Workload) (jobs []entities.Job, whole bool, err error) {
	isCut := false
	for job, err := range Sample(w, &isCut).Jobs {
		if err != nil {
			return nil, false, w.Blame(err)
		}
		jobs = append(jobs, job)
	}
	return jobs, !isCut, nil
}

func hasEdges(job entities.Job) bool {
	for task := range job.Tasks() {
		if len(job.Inputs(task)) > 0 {
			return true
		}
	}
	return false
}

func workloadFacts(s inventory.Summary, whole bool) string {
	var facts []string
	if t := s.TaskSummary; t != nil {
		tasks := text.Count(t.Tasks, "task") + " in " + text.Count(t.Jobs, "job")
		if !whole {
			tasks = "The first " + tasks
		}
		facts = append(facts, tasks)
		if t.Edges > 0 {
			facts = append(facts, fmt.Sprintf("%s carrying %v", text.Count(t.Edges, "edge"), units.Bytes(t.EdgeBytes)))
		}
	}
	if v := s.VMSummary; v != nil {
		facts = append(facts, fmt.Sprintf("%s with %s and %v", text.Count(v.VMs, "VM"), text.Count(v.VMCores, "core"), units.Bytes(v.VMMemory)))
	}
	if s.Transfers > 0 {
		facts = append(facts, fmt.Sprintf("%s of %v in all", text.Count(s.Transfers, "transfer"), units.Bytes(s.TransferBytes)))
	}
	if s.Files > 0 {
		facts = append(facts, fmt.Sprintf("%s of %v in all", text.Count(s.Files, "shared file"), units.Bytes(s.FileBytes)))
	}
	return cmp.Or(strings.Join(facts, "; "), "It is empty") + "."
}

func runTime(task *entities.Task) units.Seconds {
	if times := task.TermsOrNone().Times.Seconds; len(times) > 0 {
		return units.Seconds(stat.Mean(times, nil))
	}
	return units.Seconds(task.Work / workloads.DefaultReferenceSpeed)
}

// histogram cuts the positive values into ranges of equal ratio. The first range takes any zeros too.
func histogram[T quantity](values []T) []bar {
	const ranges = 8
	slices.Sort(values)
	most := values[len(values)-1]
	if values[0] == most || math.IsInf(float64(most), 1) {
		return []bar{{span(values), len(values)}}
	}
	least := values[slices.IndexFunc(values, func(v T) bool { return v > 0 })]
	var bars []bar
	for i, from := 1, values[0]; len(values) > 0; i++ {
		to, count := most, len(values)
		if i < ranges && least < most {
			to = T(float64(least) * math.Pow(float64(most/least), float64(i)/ranges))
			count, _ = slices.BinarySearch(values, to)
		}
		bars, values, from = append(bars, bar{span([]T{from, to}), count}), values[count:], to
	}
	return bars
}

func vmSizes(vms []entities.VM) (bars []bar) {
	size := func(vm *entities.VM) string {
		if vm.Speed == 0 {
			return fmt.Sprintf("%s, %v", text.Count(vm.Cores, "core"), units.Bytes(vm.Memory))
		}
		return fmt.Sprintf("%d × %v, %v", vm.Cores, units.Speed(vm.Speed), units.Bytes(vm.Memory))
	}
	groups := grouped(vms, size)
	slices.SortStableFunc(groups, func(a, b []entities.VM) int { return cmp.Compare(len(b), len(a)) })
	for _, group := range groups {
		if len(bars) < mostBars {
			bars = append(bars, bar{size(&group[0]), len(group)})
		} else {
			bars[mostBars-1] = bar{"other sizes", bars[mostBars-1].count + len(group)}
		}
	}
	return bars
}
