// Package table reads lists of hosts, VMs, tasks and transfers from CSV. The columns
// are the keys that a scenario has for them.
package table

import (
	"bytes"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/config"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/listing"
)

// A List is what a file lists: hosts, VMs, or a workload.
type List struct {
	Format   string
	Hosts    []entities.Host
	VMs      []entities.VM
	Workload *entities.Workload
}

// Recognize reports whether the text has a header of ours near its top.
func Recognize(text []byte) bool {
	_, found := findHeader(text, ownMarks()...)
	return found
}

// Read reads a file that [Recognize] has accepted.
func Read(file *input.File, files listing.Files, notes *input.Notes) (list List, err error) {
	r := newReader(file, notes, ownMarks()...)
	has := func(column string) bool { return slices.Contains(r.header.columns, column) }
	var (
		workload listing.Workload
		tally    listing.Tally
	)
	switch {
	case has("src") || has("dst"):
		list.Format = "csv-transfers"
		err = eachRow(r, workload.AddTransfer)
	case has("id") || has("work") || has("times"):
		list.Format = "csv-tasks"
		workload.Reserve(min(bytes.Count(file.Text, []byte{'\n'}), len(file.Text)/4))
		err = eachCountedRow(r, tally.Task, workload.AddTask)
	case slices.ContainsFunc([]string{"vm", "demand", "lifetime", "submit", "boot", "dirty_rate", "host", "needs"}, has):
		list.Format = "csv-vms"
		list.VMs, err = readVMs(r, files)
		return list, err
	default:
		list.Format = "csv-hosts"
		err = eachCountedRow(r, tally.Host, func(h *listing.Host) (err error) {
			list.Hosts, err = h.Append(list.Hosts, nil, nil)
			return err
		})
		if err == nil && list.Hosts == nil {
			err = file.At(r.header.line).Errorf("no hosts follow the header")
		}
		return list, err
	}
	if err == nil {
		list.Workload, err = workload.Build()
	}
	return list, file.At(r.header.line).Locate(err)
}

// readVMs takes a column vm for name, which tells a list of plain VMs from one of hosts.
func readVMs(r *reader, files listing.Files) ([]entities.VM, error) {
	if i := slices.Index(r.header.columns, "vm"); i >= 0 {
		r.header.columns[i] = "name"
	}
	vms := listing.VMs{Files: files}
	err := eachCountedRow(r, new(listing.Tally).VM, vms.Add)
	if err == nil && vms.List == nil {
		err = r.file.At(r.header.line).Errorf("no VMs follow the header")
	}
	return vms.List, err
}

// eachCountedRow first tallies all rows, if they may have counts.
func eachCountedRow[Row any](r *reader, tally, add func(*Row) error) error {
	if slices.Contains(r.header.columns, "count") {
		first := *r
		first.notes, first.records = new(input.Notes), newRecords(r.file.Text[r.header.offset:], r.header.separator)
		if err := eachRow(&first, tally); err != nil {
			return err
		}
	}
	return eachRow(r, add)
}

func eachRow[Row any](r *reader, add func(*Row) error) error {
	schema := config.MustSchema[Row]()
	if err := r.bind(schema); err != nil {
		return err
	}
	rows := config.NewRows[Row](schema, r.plainKeys())
	for {
		cells, at, err := r.next()
		if cells == nil {
			return err
		}
		if !rows.DecodeCells(cells, at) {
			var node *config.Node
			if node, err = r.convert(cells, at); err == nil {
				err = rows.Decode(node)
			}
		}
		if err == nil {
			err = add(&rows.Row)
		}
		if err != nil {
			return err
		}
	}
}
