package vmtrace

import (
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads/internal/archive"
)

// The columns by which the two tables of a workload are known.
const openDCSubmit, openDCUse = "submission_time", "cpu_usage"

// openDCTable returns the table of a Parquet file that has a column, or nil.
func openDCTable(text []byte, column string) *tabular.Table {
	if !input.IsParquet(text) {
		return nil
	}
	table, _ := tabular.FindHeader(text, tabular.CSV(), func(row *tabular.Row) bool { return indexOf(row.Cells, column) >= 0 && indexOf(row.Cells, "work") < 0 })
	return table
}

// IsOpenDC reports whether a text is a folder with Parquet files, or one of the two tables of such a workload.
func IsOpenDC(text []byte) bool {
	if input.IsTar(text) {
		return archive.Any(text, func(file *input.File) bool { return input.IsParquet(file.Text) })
	}
	tasks := openDCTable(text, openDCSubmit)
	return tasks != nil && indexOf(tasks.First.Cells, "cpu_count") >= 0 || openDCTable(text, openDCUse) != nil
}

// An openDCTask is a row of the tasks, in seconds from the epoch.
type openDCTask struct {
	entities.VM
	capacity, deadline float64 // the first is in MHz, over all cores
	parents            *config.Node
	elapsed            float64 // of its fragments so far
}

// ReadOpenDC makes a VM of each task, whose demand is its fragments. If any task has parents, all are tasks instead, which take their durations at the given speed.
func ReadOpenDC(folder *input.File, speed float64, notes *input.Notes) (t Trace, err error) {
	if !input.IsTar(folder.Text) {
		return t, errors.New("it is one table of an OpenDC workload; give the folder that has both its tasks and its fragments")
	}
	var tables [2]*input.File
	err = eachFile(folder, notes, func(file *input.File) error {
		if input.IsParquet(file.Text) {
			if _, err := tabular.FindHeader(file.Text, tabular.CSV(), func(*tabular.Row) bool { return true }); err != nil {
				return file.At(0).Locate(err)
			}
		}
		for i, column := range [...]string{openDCSubmit, openDCUse} {
			if openDCTable(file.Text, column) == nil {
				continue
			} else if tables[i] != nil {
				return file.At(0).Errorf("%s has the column %s too; give a folder with one workload", tables[i].Path, column)
			}
			tables[i] = file
		}
		return nil
	})
	if err != nil {
		return t, err
	} else if tables[0] == nil || tables[1] == nil {
		return t, errors.New("as an OpenDC workload it needs two Parquet files: tasks with the column submission_time, and fragments with cpu_usage")
	}
	tasks, err := readOpenDCTasks(tables[0])
	if err == nil && slices.ContainsFunc(tasks, func(task openDCTask) bool { return task.parents != nil }) {
		notes.Add(0, "tasks have parents, so they are read as workflows and not as VMs, and their fragments are left out")
		t.Jobs, err = asWorkflows(tasks, speed)
	} else if err == nil {
		err = t.addOpenDCVMs(tasks, tables[1], notes)
	}
	if err != nil {
		return t, folder.At(0).Errorf("%w", err)
	}
	return t, nil
}

func readOpenDCTasks(file *input.File) (tasks []openDCTask, err error) {
	table := openDCTable(file.Text, openDCSubmit)
	r := reader{file: file, header: slices.Clone(table.First.Cells)}
	id, submit, duration, cores, capacity, memory := r.column("id"), r.column(openDCSubmit), r.column("duration"), r.column("cpu_count"), r.column("cpu_capacity"), r.column("mem_capacity")
	gpus, deadline, parents := indexOf(r.header, "gpu_count"), indexOf(r.header, "deadline"), indexOf(r.header, "parents")
	err = r.each(table, func(row *tabular.Row) {
		task := openDCTask{capacity: r.amount(row, capacity), VM: entities.VM{
			Name: row.Cells[id], Cores: r.cores(row, cores), Memory: 1000 * r.amount(row, memory), Submit: r.amount(row, submit) / 1000, Lifetime: r.amount(row, duration) / 1000, Line: row.Line,
		}}
		isGiven := func(column int) bool { return column >= 0 && row.Cells[column] != "" && row.Cells[column] != "-1" }
		if isGiven(gpus) && r.cores(row, gpus) > 0 {
			task.Resources = entities.Resources{{Name: "gpu", Amount: r.amount(row, gpus)}}
		}
		if isGiven(deadline) {
			task.deadline = r.amount(row, deadline) / 1000
		}
		if parents >= 0 && row.Nested(parents) != nil && len(row.Nested(parents).Items) > 0 {
			task.parents = row.Nested(parents)
		}
		tasks = append(tasks, task)
	})
	return tasks, err
}

func asWorkflows(tasks []openDCTask, speed float64) (*entities.Workload, error) {
	first := math.Inf(1)
	for i := range tasks {
		first = min(first, tasks[i].Submit)
	}
	var all keys.Workload
	for _, task := range tasks {
		at := input.Position{Line: task.Line}
		listed := keys.Task{
			At: at, ID: task.Name, Work: new(units.Flop(task.Lifetime * speed)), Cores: task.Cores, Memory: units.Bytes(task.Memory), Submit: units.Seconds(task.Submit - first), After: task.parents,
		}
		if task.deadline > first {
			listed.Deadline = new(units.Seconds(task.deadline - first))
		}
		if task.Resources != nil {
			listed.Resources = config.NewScalar(task.Resources.String(), at)
		}
		if err := all.AddTask(&listed); err != nil {
			return nil, err
		}
	}
	return all.Build()
}

func (t *Trace) addOpenDCVMs(tasks []openDCTask, fragments *input.File, notes *input.Notes) error {
	byID := make(map[string]*openDCTask, len(tasks))
	for i := range tasks {
		if byID[tasks[i].Name] != nil {
			return input.Position{}.Errorf("two tasks have the id %q", tasks[i].Name)
		}
		byID[tasks[i].Name] = &tasks[i]
	}
	table := openDCTable(fragments.Text, openDCUse)
	r := reader{file: fragments, header: slices.Clone(table.First.Cells)}
	id, duration, use := r.column("id"), r.column("duration"), r.column(openDCUse)
	err := r.each(table, func(row *tabular.Row) {
		if task := byID[row.Cells[id]]; task == nil {
			t.skip(notes, row.Line, "fragment of no task left out")
		} else if milliseconds := r.amount(row, duration); milliseconds >= 1 && task.capacity > 0 {
			task.addFragment(milliseconds/1000, share(r.amount(row, use), task.capacity, notes))
		}
	})
	for i := range tasks {
		switch task := &tasks[i]; {
		case task.Cores == 0 || task.capacity == 0 || task.Lifetime == 0:
			t.skip(notes, task.Line, "task without cores, capacity or duration left out")
		case task.Demand == nil:
			t.skip(notes, task.Line, "task without fragments left out")
		default:
			if task.deadline > 0 {
				notes.Add(task.Line, "deadline of a VM left out")
			}
			task.Speed, task.Line = task.capacity*1e6/float64(task.Cores), 0
			t.VMs = append(t.VMs, task.VM)
		}
	}
	t.rebase()
	if err == nil && t.VMs == nil {
		err = noVMs(notes)
	}
	return err
}

// addFragment appends a span of even demand. A demand is linear between samples, so each step is a ramp that is finer than the file's clock, and keeps the work.
func (t *openDCTask) addFragment(seconds, share float64) {
	const halfRamp = 0.00025
	switch d := t.Demand; {
	case d == nil:
		t.Demand = &entities.Demand{Times: []float64{0}, Shares: []float64{share}}
	case d.Shares[len(d.Shares)-1] != share:
		d.Times, d.Shares = append(d.Times, t.elapsed-halfRamp, t.elapsed+halfRamp), append(d.Shares, d.Shares[len(d.Shares)-1], share)
	}
	t.elapsed += seconds
}
