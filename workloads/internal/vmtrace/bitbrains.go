package vmtrace

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/workloads/internal/archive"
)

const bitbrainsUse, bitbrainsCapacity = "CPU usage [MHZ]", "CPU capacity provisioned [MHZ]"

func findBitbrains(text []byte) (*tabular.Table, error) {
	return tabular.FindHeader(text, tabular.CSV(), func(row *tabular.Row) bool {
		return indexOf(row.Cells, bitbrainsUse, bitbrainsCapacity) >= 0
	})
}

// IsBitbrains reports whether a text is the trace of one VM of GWA-T-12, or a folder of those.
func IsBitbrains(text []byte) bool {
	if input.IsTar(text) {
		return archive.Any(text, func(file *input.File) bool { return !input.IsTar(file.Text) && IsBitbrains(file.Text) })
	}
	if !input.IsParquet(text) { // every file is asked, and may be one line of JSON
		if text = text[:min(len(text), 1<<16)]; !namesMHz(text) {
			return false
		}
	}
	_, err := findBitbrains(text)
	return err == nil
}

// namesMHz looks for the end of both columns' names, which is much quicker than splitting lines into cells.
func namesMHz(text []byte) bool {
	const unit = "MHZ]"
	for rest := range bytes.SplitSeq(text, []byte("[")) {
		if len(rest) >= len(unit) && bytes.EqualFold(rest[:len(unit)], []byte(unit)) {
			return true
		}
	}
	return false
}

// ReadBitbrains makes a VM of each file, in name order. It has the most cores, capacity and memory that it is ever given.
func ReadBitbrains(file *input.File, notes *input.Notes) (t Trace, err error) {
	if !input.IsTar(file.Text) {
		err = t.addBitbrains(file, notes)
	} else {
		err = eachFile(file, notes, func(member *input.File) error { return t.addBitbrains(member, notes) })
	}
	if err == nil && t.VMs == nil {
		err = noVMs(notes)
	}
	slices.SortFunc(t.VMs, func(a, b entities.VM) int { return cmp.Compare(a.Name, b.Name) })
	t.rebase()
	return t, err
}

// eachFile visits those of a folder. A fault names both.
func eachFile(folder *input.File, notes *input.Notes, visit func(*input.File) error) error {
	links := 0
	for file, err := range archive.Files(folder.Text, &links) {
		if err == nil {
			err = visit(file)
		}
		if err != nil {
			return folder.At(0).Errorf("%w", err)
		}
	}
	if links > 0 {
		notes.Add(0, "links and special files left out")
	}
	return nil
}

// A sample is a row of a Bitbrains trace.
type sample struct {
	time, use, capacity, memory float64
	cores, line                 int
}

// withoutStrays leaves out the samples that are far from all others. One mistyped time would give a VM a life of years, and shift every other VM.
// The samples are in order of time.
func (t *Trace) withoutStrays(samples []sample, file *input.File, notes *input.Notes) (kept []sample) {
	const farInSteps = 100
	var steps []float64
	for i := 1; i < len(samples); i++ {
		if step := samples[i].time - samples[i-1].time; step > 0 {
			steps = append(steps, step)
		}
	}
	if steps == nil {
		return samples
	}
	slices.Sort(steps)
	far := farInSteps * steps[(len(steps)-1)/2]
	for i, s := range samples {
		if (i == 0 || s.time-samples[i-1].time > far) && (i == len(samples)-1 || samples[i+1].time-s.time > far) {
			t.skip(notes, s.line, "sample of "+filepath.Base(file.Path)+" whose time is far from all others left out")
			continue
		} else if len(kept) > 0 && s.time-kept[len(kept)-1].time > far {
			notes.Add(s.line, "long gap between samples bridged by a straight line")
		}
		kept = append(kept, s)
	}
	return kept
}

func (t *Trace) addBitbrains(file *input.File, notes *input.Notes) error {
	const step, inMilliseconds = 300, 1e11 // the files have seconds, whatever their header says; that many would be in the year 5138
	table, err := findBitbrains(file.Text)
	if err != nil {
		return file.At(1).Errorf("it has no column %s, unlike the other traces", bitbrainsUse)
	}
	r := reader{file: file, header: slices.Clone(table.First.Cells)}
	clock, cores, memory := r.column("Timestamp [ms]", "Timestamp"), r.column("CPU cores"), r.column("Memory capacity provisioned [KB]")
	use, capacity := r.column(bitbrainsUse), r.column(bitbrainsCapacity)
	var samples []sample
	err = r.each(table, func(row *tabular.Row) {
		s := sample{r.amount(row, clock), r.amount(row, use), r.amount(row, capacity), 1024 * r.amount(row, memory), r.cores(row, cores), row.Line}
		if s.time >= inMilliseconds {
			s.time /= 1000
		}
		if r.missing == "" {
			samples = append(samples, s)
		} else {
			t.skip(notes, row.Line, "sample without "+r.missing+" left out")
		}
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.time, b.time) })
	samples = t.withoutStrays(samples, file, notes)
	name := strings.TrimSuffix(filepath.Base(file.Path), ".gz")
	vm, demand, most := entities.VM{Name: cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), "vm")}, new(entities.Demand), 0.0
	for i, s := range samples {
		if i > 0 && s.time == samples[i-1].time {
			t.skip(notes, 0, "second sample of one time left out")
			continue
		}
		vm.Submit, vm.Cores, vm.Memory, most = samples[0].time, max(vm.Cores, s.cores), max(vm.Memory, s.memory), max(most, s.capacity)
		demand.Times, demand.Shares = append(demand.Times, s.time-vm.Submit), append(demand.Shares, s.use)
	}
	if vm.Cores == 0 || most == 0 {
		t.skip(notes, 0, "VM that never has cores or capacity left out")
		return nil
	}
	for i, megahertz := range demand.Shares {
		demand.Shares[i] = share(megahertz, most, notes)
	}
	vm.Speed, vm.Lifetime, vm.Demand = most*1e6/float64(vm.Cores), demand.Times[len(demand.Times)-1]+step, demand
	t.VMs = append(t.VMs, vm)
	return nil
}
