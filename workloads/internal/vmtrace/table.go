package vmtrace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// A Trace is what a reader has found.
type Trace struct {
	VMs     []entities.VM
	Jobs    *entities.Workload // in place of VMs, if the trace has workflows
	Skipped int
}

// skip counts a row that cannot be used, with its reason.
func (t *Trace) skip(notes *input.Notes, line int, reason string) {
	t.Skipped++
	notes.Add(line, reason)
}

// rebase has the first VM arrive at 0.
func (t *Trace) rebase() {
	first := math.Inf(1)
	for i := range t.VMs {
		first = min(first, t.VMs[i].Submit)
	}
	for i := range t.VMs {
		t.VMs[i].Submit -= first
	}
}

// A reader takes figures from the cells of one table. It keeps the first fault.
type reader struct {
	file    *input.File
	header  []string
	figures input.Figures
	missing string // the first column for which the row at hand has no figure
	err     error
}

func indexOf(header []string, names ...string) int {
	return slices.IndexFunc(header, func(cell string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(cell, name) })
	})
}

// column returns the place of one that the table must have, under any of its names.
func (r *reader) column(names ...string) int {
	i := indexOf(r.header, names...)
	if i < 0 && r.err == nil {
		r.err = r.file.At(0).Errorf("it has no column %s", names[0])
	}
	return i
}

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

// amount returns a figure that is not negative. One that is missing costs the row, and one that is spelled wrongly the file.
func (r *reader) amount(row *tabular.Row, column int) float64 {
	if r.err != nil {
		return 0
	} else if column >= len(row.Cells) || !hasDigit(row.Cells[column]) {
		r.missing = cmp.Or(r.missing, r.header[column])
		return 0
	}
	x := r.figures.Read([]byte(row.Cells[column]), row.Line)
	if !(x >= 0) {
		r.err = r.file.At(row.Line).Errorf("%s is %.40q, which is no number from 0 up", r.header[column], row.Cells[column])
		return 0
	}
	return x
}

// cores returns a count of them.
func (r *reader) cores(row *tabular.Row, column int) int {
	x := r.amount(row, column)
	if (x != math.Trunc(x) || x > entities.MaxCores) && r.err == nil {
		r.err = r.file.At(row.Line).Errorf("%s is %v, which is no number of cores", r.header[column], x)
	}
	return int(min(x, entities.MaxCores))
}

// each visits the rows until one has a fault, and returns that.
func (r *reader) each(table *tabular.Table, visit func(*tabular.Row)) error {
	for row, err := range table.Rows() {
		if err != nil {
			return r.file.At(0).Locate(err)
		} else if r.err != nil {
			break
		}
		r.missing = ""
		visit(row)
	}
	if r.err != nil {
		return r.err
	}
	return r.file.At(0).Locate(r.figures.Check())
}

// share returns a use over its capacity, which is positive, as 1 at most.
func share(use, capacity float64, notes *input.Notes) float64 {
	const rounding = 1 + 1e-6
	if use > capacity*rounding {
		notes.Add(0, "demand above a VM's capacity taken as all of it")
	}
	return min(1, use/capacity)
}

func noVMs(notes *input.Notes) error { return fmt.Errorf("it has no VM that can be used: %v", notes) }
