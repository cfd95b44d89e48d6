package table

import (
	"errors"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/internal/keys"
)

// A List is what a file lists: hosts, VMs, or a workload.
type List struct {
	Format   string
	Hosts    []entities.Host
	VMs      []entities.VM
	Workload *entities.Workload
}

// Recognize reports whether the text has a header of ours near its top, or is Parquet.
func Recognize(text []byte) bool {
	_, err := findHeader(text, ownMarks()...)
	return err == nil || input.IsParquet(text)
}

// HeadsRow reports whether a header above a line shows it to be a row of ours, though it looks like
// a cluster of Alea. A header of those begins with an id, a name, and nodes or a clock rate.
func HeadsRow(text []byte, line int) bool {
	t, err := findHeader(text, ownMarks()...)
	if err != nil || t.First.Line >= line || strings.HasPrefix(t.First.Cells[0], ";") { // a comment, to Alea
		return false
	}
	const detailedColumns = 10
	columns := keysOf(t)
	if !slices.Contains(columns, "id") || !slices.Contains(columns, "name") || kindOf(columns) != hosts {
		return true
	}
	return len(columns) > 2 && len(columns) < detailedColumns && columns[2] != "count" && config.MustSchema[keys.Host]().Field(columns[2]) != nil
}

// IsWide reports whether the text is a list of ours with so many columns, most of them the user's own.
func IsWide(text []byte, columns int) bool {
	t, err := findHeader(text, "work", "src", "name", "vm")
	return err == nil && len(t.First.Filled()) >= columns
}

// A kind is what a table lists.
type kind uint8

const (
	hosts kind = iota
	tasks
	transfers
	vms
)

// kindOf goes first by what a list cannot do without, since any other column may be the user's own.
func kindOf(header []string) kind {
	has := func(columns ...string) bool {
		return slices.ContainsFunc(header, func(key string) bool {
			head, _, _ := strings.Cut(key, ".")
			return slices.Contains(columns, head)
		})
	}
	switch {
	case has("src") && has("dst") && has("bytes"):
		return transfers
	case has("work", "times"):
		return tasks
	case !has("name", "vm") && has("src", "dst"):
		return transfers
	case !has("name", "vm") && has("id"):
		return tasks
	case has("vm", "demand", "lifetime", "submit", "boot", "dirty_rate", "host", "needs"):
		return vms
	}
	return hosts
}

// Read reads a file that [Recognize] has accepted.
func Read(file *input.File, files *keys.Files, notes *input.Notes) (list List, err error) {
	r, err := newReader(file, notes, ownMarks()...)
	if errors.Is(err, tabular.ErrNotFound) {
		return list, errors.New("the table needs a column id, for tasks or transfers, or name, for hosts or VMs")
	} else if err != nil {
		return list, err
	}
	var (
		workload keys.Workload
		tally    keys.Tally
	)
	switch kindOf(r.keys) {
	case transfers:
		list.Format = "csv-transfers"
		err = eachRow(r, workload.AddTransfer)
	case tasks:
		list.Format = "csv-tasks"
		workload.Reserve(r.table.MostRows())
		err = eachCountedRow(r, tally.Task, workload.AddTask)
	case vms:
		list.Format = "csv-vms"
		list.VMs, err = readVMs(r, files)
		return list, err
	default:
		list.Format = "csv-hosts"
		err = eachCountedRow(r, tally.Host, func(h *keys.Host) (err error) {
			list.Hosts, err = h.Append(list.Hosts, nil, nil)
			return err
		})
		if err == nil && list.Hosts == nil {
			err = r.atHeader().Errorf("no hosts follow the header")
		}
		return list, err
	}
	if err == nil {
		list.Workload, err = workload.Build()
	}
	return list, r.atHeader().Locate(err)
}

// readVMs takes a column vm for name, which tells a list of plain VMs from one of hosts.
func readVMs(r *reader, files *keys.Files) ([]entities.VM, error) {
	if i := slices.Index(r.keys, "vm"); i >= 0 {
		r.keys[i] = "name"
	}
	all := keys.VMs{Files: files}
	err := eachCountedRow(r, new(keys.Tally).VM, all.Add)
	if err == nil && all.List == nil {
		err = r.atHeader().Errorf("no VMs follow the header")
	}
	all.WarnOfUnread()
	return all.List, err
}

// eachCountedRow first tallies all rows, if they may have counts.
func eachCountedRow[Row any](r *reader, tally, add func(*Row) error) error {
	if slices.Contains(r.keys, "count") {
		first := *r
		first.notes = new(input.Notes)
		if err := eachRow(&first, tally); err != nil {
			return err
		}
	}
	return eachRow(r, add)
}
