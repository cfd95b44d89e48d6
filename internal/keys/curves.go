package keys

import (
	"errors"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// A curveFile has the demand curves of many VMs.
type curveFile struct {
	path   string
	header []string
	curves map[string]*config.Node // shares by time, under the VM's name
	read   map[int]bool            // the columns that are no one VM's
	taken  map[string]bool         // by a VM, if each has a column; otherwise nil
}

// take returns a VM's curve, or nil.
func (f *curveFile) take(vm string) *config.Node {
	if f.taken != nil {
		f.taken[vm] = true
	}
	return f.curves[vm]
}

func (f *curveFile) isRead(column int) bool { return f.read[column] || f.taken[f.header[column]] }

// readCurves reads a table with a column time, and either one for each VM, or the columns vm
// and demand. It returns nil if the file has no such header of more than two columns, and
// so is one curve.
func readCurves(file *input.File) (*curveFile, error) {
	t, err := tabular.FindHeader(file.Text, tabular.CSV(), isCurveHeader)
	if errors.Is(err, tabular.ErrNotFound) {
		return nil, nil //nolint:nilnil // it is one curve
	} else if err != nil {
		return nil, file.At(0).Locate(err)
	}
	curves, header := map[string]*config.Node{}, slices.Clone(t.First.Filled())
	time, vm, demand := columnOf(header, "time"), columnOf(header, "vm"), columnOf(header, "demand")
	f := &curveFile{path: file.Path, header: header, curves: curves, read: map[int]bool{time: true}}
	if vm >= 0 && demand >= 0 {
		f.read[vm], f.read[demand] = true, true
	} else {
		f.taken = map[string]bool{}
	}
	var figures input.Figures
	for row, err := range t.Rows() {
		if err != nil {
			return nil, file.At(0).Locate(err)
		}
		add := func(name string, cell int) {
			if row.Cells[cell] == "" || row.IsNA(cell) {
				return
			} else if curves[name] == nil {
				curves[name] = &config.Node{At: file.At(row.Line), Kind: config.Map}
			}
			curves[name].Entries = append(curves[name].Entries, sample(file, row, time, cell, &figures))
		}
		switch {
		case len(row.Cells) < len(header) || len(row.Filled()) > len(header):
			return nil, file.At(row.Line).Errorf("the row has %d cells, and the header %d", len(row.Cells), len(header))
		case f.taken == nil:
			if err := input.CheckText(row.Cells[vm]); err != nil {
				return nil, file.At(row.Line).Locate(err)
			}
			add(row.Cells[vm], demand)
		default:
			for i, name := range header {
				if i != time && name != "" {
					add(name, i)
				}
			}
		}
	}
	return f, file.At(0).Locate(figures.Check())
}

func isCurveHeader(row *tabular.Row) bool {
	named := slices.DeleteFunc(slices.Clone(row.Cells), func(column string) bool { return column == "" })
	return len(named) > 2 && columnOf(named, "time") >= 0 && (columnOf(named, "demand") < 0 || columnOf(named, "vm") >= 0)
}
