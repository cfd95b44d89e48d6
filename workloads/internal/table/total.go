package table

import (
	"math"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// checkTotal refuses a spreadsheet's row of sums, which would double the list. It looks only at the
// first row that is called total, as a task may be in each of many jobs.
func (r *reader) checkTotal(total *tabular.Row) error {
	isFirst := !r.hasTotal
	r.hasTotal = true
	if isFirst && r.sumsRowsAbove(total) {
		return r.file.At(total.Line).Errorf("this row is the sum of those above; remove it, or give it another name")
	}
	r.notes.Add(total.Line, "a row called total is read like any other; remove it if it is a sum")
	return nil
}

// sumsRowsAbove reports whether a row has plain numbers, and each is the sum of two or more rows.
func (r *reader) sumsRowsAbove(total *tabular.Row) (found bool) {
	figure := func(cell string) float64 { return new(input.Figures).Read([]byte(cell), total.Line) }
	sums, rows := make([]float64, len(r.columns)), 0
	for row, err := range r.table.Rows() {
		if err != nil || row.Line >= total.Line {
			break
		}
		rows++
		for k, c := range r.columns {
			if x := figure(row.Cells[c.index]); !math.IsNaN(x) {
				sums[k] += x
			}
		}
	}
	for k, c := range r.columns {
		if x := figure(total.Cells[c.index]); c.holds == figures && x > 0 {
			if found = math.Abs(x-sums[k]) <= 1e-6*x; !found {
				return false
			}
		}
	}
	return found && rows > 1
}
