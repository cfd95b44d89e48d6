package vmtrace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// The columns of Azure's vmtable, which has no header.
const (
	azureID, azureCreated, azureDeleted, azureMeanCPU, azureCategory, azureCores, azureMemory = 0, 3, 4, 6, 8, 9, 10

	azureColumns = 11
	azureStep    = 300 // seconds, and the least that a VM lives
)

var azureHeader = []string{"id", "subscription", "deployment", "created", "deleted", "max CPU", "mean CPU", "95th percentile", "category", "cores", "memory"}

// IsAzure reports whether a text is the table of VMs of Azure's public traces of 2017 or 2019.
func IsAzure(text []byte) bool {
	_, err := tabular.FindRow(text, tabular.CSV(), func(row *tabular.Row) bool {
		cells := row.Filled()
		return len(cells) > azureCategory && len(cells) <= azureColumns && slices.Contains([]string{"delay-insensitive", "interactive", "unkown", "unknown"}, strings.ToLower(cells[azureCategory])) //nolint:misspell // as 2017 has it
	})
	return err == nil
}

// checkAzureHeader refuses a header that a user has added, if it says that the columns are in another order.
func checkAzureHeader(header []string) error {
	if len((&tabular.Row{Cells: header}).Filled()) <= azureCategory {
		return nil // a title
	}
	for column, words := range [...][]string{
		azureCreated: {"creat", "start"}, azureDeleted: {"delet", "end"}, azureMeanCPU: {"avg", "average", "mean"}, azureCores: {"core", "cpu"}, azureMemory: {"mem", "ram"},
	} {
		if words == nil || column >= len(header) {
			continue
		}
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(header[column]), word) }) {
			return fmt.Errorf("column %d is headed %.40q, but Azure has %s there; keep Azure's order of columns", column+1, header[column], azureHeader[column])
		}
	}
	return nil
}

// replaceTopBuckets puts figures for the open-ended sizes of 2019, as Microsoft's own analysis does.
func replaceTopBuckets(row *tabular.Row, notes *input.Notes) {
	for _, top := range [...]struct {
		column, taken int
		text          string
	}{{azureCores, 30, ">24"}, {azureMemory, 70, ">64"}} {
		if top.column < len(row.Cells) && row.Cells[top.column] == top.text {
			row.Cells[top.column] = strconv.Itoa(top.taken)
			notes.Add(row.Line, azureHeader[top.column]+" "+top.text+" taken as "+row.Cells[top.column])
		}
	}
}

// ReadAzure gives each VM its mean demand for all its life, on cores of the given speed.
func ReadAzure(file *input.File, speed float64, notes *input.Notes) (t Trace, err error) {
	table, err := tabular.FindRow(file.Text, tabular.CSV(), func(row *tabular.Row) bool {
		// Decimal commas make cells of a row that semicolons separate.
		return len(row.Cells) > azureDeleted && !strings.ContainsAny(row.Cells[azureID], ";\t") && (hasDigit(row.Cells[azureCreated]) || hasDigit(row.Cells[azureDeleted]))
	})
	if err != nil {
		return t, file.At(0).Locate(err)
	} else if err := checkAzureHeader(table.Above); err != nil {
		return t, file.At(table.First.Line-1).Errorf("%w", err)
	}
	r := reader{file: file, header: azureHeader}
	start := []float64{0}
	err = r.each(table, func(row *tabular.Row) {
		if row.IsTotal() {
			t.skip(notes, row.Line, "row of totals left out")
			return
		}
		replaceTopBuckets(row, notes)
		created, deleted, cores := r.amount(row, azureCreated), r.amount(row, azureDeleted), r.cores(row, azureCores)
		vm := entities.VM{
			Name: row.Cells[azureID], Cores: cores, Speed: speed, Memory: r.amount(row, azureMemory) * 1e9, Submit: created, Lifetime: max(azureStep, deleted-created),
			Demand: &entities.Demand{Times: start, Shares: []float64{share(r.amount(row, azureMeanCPU), 100, notes)}}, Line: row.Line,
		}
		switch {
		case r.missing != "":
			t.skip(notes, row.Line, "row without "+r.missing+" left out")
		case deleted < created:
			t.skip(notes, row.Line, "VM that is deleted before it is created left out")
		case cores == 0:
			t.skip(notes, row.Line, "VM without cores left out")
		default:
			t.VMs = append(t.VMs, vm)
			if deleted-created < azureStep {
				notes.Add(row.Line, "life below 5 minutes taken as 5 minutes")
			}
		}
	})
	if err == nil && t.VMs == nil {
		err = noVMs(notes)
	}
	return t, err
}
