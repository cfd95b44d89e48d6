package slurm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// A column is one of sacct's that is read.
type column int

const (
	jobID column = iota
	jobIDRaw
	user
	uid
	account
	partition
	qos
	state
	submit
	eligible
	start
	end
	elapsed
	elapsedRaw
	timelimit
	timelimitRaw
	allocTRES
	reqTRES
	nCPUs
	allocCPUs
	reqCPUs
	nNodes
	allocNodes
	reqNodes
	nodeList
	reqMem
	reservation
	numColumns
)

var columnNames = [numColumns]string{
	"JobID", "JobIDRaw", "User", "UID", "Account", "Partition", "QOS", "State", "Submit", "Eligible", "Start", "End", "Elapsed", "ElapsedRaw",
	"Timelimit", "TimelimitRaw", "AllocTRES", "ReqTRES", "NCPUS", "AllocCPUS", "ReqCPUS", "NNodes", "AllocNodes", "ReqNodes", "NodeList", "ReqMem", "Reservation",
}

// freeText are the columns that may hold a "|", which sacct does not quote.
var freeText = []string{"JobName", "SubmitLine", "Constraints", "Comment", "AdminComment", "SystemComment", "WorkDir", "Extra", "StdIn", "StdOut", "StdErr"}

// indexOf finds a column's name, which may have a width, as in "JobName%30".
func indexOf(names []string, name string) int {
	name, _, _ = strings.Cut(name, "%")
	return slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
}

// A header says where the cells of a row are.
type header struct {
	names     []string
	at        [numColumns]int // −1 if there is no such column
	free      []int           // the columns of free text
	least     int             // cells in a row: those up to the last that has a name
	separator byte
	line      int // 0 if the names were given
}

func (h *header) has(columns ...column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return h.at[c] >= 0 })
}

func newHeader(names []string, separator byte, line int) *header {
	h := &header{names: names, separator: separator, line: line}
	for c := range h.at {
		h.at[c] = -1
	}
	for i, name := range slices.Backward(names) {
		if c := indexOf(columnNames[:], name); c >= 0 {
			h.at[c] = i
		} else if indexOf(freeText, name) >= 0 && separator == '|' {
			h.free = append(h.free, i)
		}
		if name != "" {
			h.least = max(h.least, i+1)
		}
	}
	return h
}

// split returns the cells of a line. Only a spreadsheet, which does not write "|", quotes them.
func (h *header) split(line string, reuse []string) []string {
	if h.separator != '|' || strings.HasPrefix(line, `"`) {
		return tabular.Split(line, h.separator)
	}
	reuse = reuse[:0]
	for cell := range strings.SplitSeq(line, "|") {
		reuse = append(reuse, strings.TrimSpace(cell))
	}
	return reuse
}

// findHeader returns nil if none of the first lines is one.
func findHeader(text []byte) *header {
	if input.IsParquet(text) {
		return nil
	}
	var h *header
	_, err := tabular.FindHeader(text, tabular.Dialect{Separators: "|;\t, ", Comments: "#"}, func(row *tabular.Row) bool {
		h = newHeader(row.Cells, row.Separator, row.Line)
		known := 0
		for _, at := range h.at {
			known += min(1, at+1)
		}
		isOurs := indexOf(row.Cells, "id") >= 0 || indexOf(row.Cells, "name") >= 0 // a list of tasks or hosts
		return !isOurs && (known >= 3 && h.has(jobID, jobIDRaw) || known >= 2 && row.Separator == '|')
	})
	if err != nil {
		return nil
	}
	return h
}

var bareRow = lazy.Regexp(`^\s*(.*\|)?\d[^|]*\|.*\|`)

// IsLog reports whether the text is the output of sacct, with or without a header.
func IsLog(text []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte{'\n'})
	const enough = 4096
	return findHeader(text) != nil || !input.IsParquet(text) && !bytes.HasPrefix(first, []byte("#")) && !bytes.HasPrefix(first, []byte(";")) && bareRow().Match(first[:min(len(first), enough)])
}

// headerOf returns the file's own header, or else one of the given names.
func headerOf(file *input.File, given []string) (*header, error) {
	h := findHeader(file.Text)
	switch {
	case h != nil && h.separator == tabular.Spaces:
		return nil, file.At(h.line).Errorf("this is sacct's table for the screen, whose cells are clipped; run sacct with --parsable2")
	case h != nil && given != nil:
		return nil, file.At(h.line).Errorf("the file has a header, so leave columns out")
	case h == nil && given == nil:
		return nil, file.At(1).Errorf("this looks like the output of sacct without a header; name its columns, as in %s:columns=[JobID,Submit,Start,End,AllocTRES]", file.Path)
	case h == nil:
		t, err := tabular.FindRow(file.Text, tabular.Dialect{Separators: "|;\t,", Comments: "#"}, func(row *tabular.Row) bool {
			return len(row.Cells) >= len(given) || row.Separator == '|' && len(row.Cells) > 2
		})
		if err != nil {
			return nil, file.At(1).Errorf("columns names %d, but no row has so many cells", len(given))
		} else if cells := t.First.Cells; len(cells) < len(given) {
			return nil, file.At(t.First.Line).Errorf("columns names %d, but the row has %d cells", len(given), len(cells))
		} else if len(cells) == len(given)+1 && cells[len(given)] == "" { // from --parsable
			given = append(slices.Clip(given), "")
		}
		h = newHeader(given, t.First.Separator, 0)
	}
	return h, file.At(h.line).Locate(h.check())
}

func (h *header) check() error {
	for _, name := range h.names {
		for c, known := range columnNames {
			if !h.has(column(c)) && len(known) > len("Start") && indexOf(columnNames[:], name) < 0 && input.IsSlip(strings.ToLower(name), strings.ToLower(known)) {
				return fmt.Errorf("sacct has no column %q; did you mean %s?", name, known)
			}
		}
	}
	switch {
	case !h.has(jobID, jobIDRaw):
		return errors.New("the column JobID is missing, which tells jobs from their steps")
	case !h.has(submit, eligible):
		return errors.New("the column Submit is missing")
	case !h.has(elapsed, elapsedRaw) && (!h.has(start) || !h.has(end)):
		return errors.New("the column Elapsed is missing; ElapsedRaw, or Start and End, would do too")
	case !h.has(allocTRES, reqTRES, nCPUs, allocCPUs, reqCPUs):
		return errors.New("the column AllocTRES is missing; NCPUS, AllocCPUS, ReqCPUS or ReqTRES would do too")
	}
	return nil
}

// noteLacking tells what the choice of columns costs.
func (h *header) noteLacking(notes *input.Notes) {
	if !h.has(allocTRES, reqTRES) {
		notes.Add(0, "no column AllocTRES, so no job has GPUs")
	}
	if !h.has(timelimit, timelimitRaw) {
		notes.Add(0, "no column Timelimit, so no job has a walltime")
	}
}
