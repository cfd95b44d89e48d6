package gpulist

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

const gpu = "gpu" // the countable resource

// A layout is the columns that tell a kind of list. One may be missing, so that an error can name it.
type layout []string

// bare returns a column's name without its case, and with nothing between its words.
func bare(column string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_ .-", r) {
			return -1
		}
		return r
	}, strings.ToLower(column))
}

func (l layout) find(text []byte) (*tabular.Table, error) {
	return tabular.FindHeader(text, tabular.CSV(), func(row *tabular.Row) bool {
		if len(row.Cells) < len(l)-1 {
			return false
		}
		found := 0
		for _, cell := range row.Cells {
			name := bare(cell)
			if slices.Contains([]string{"work", "speed", "cores", "src", "vm"}, name) || strings.HasPrefix(cell, "times.") {
				return false // a list of ours, with the user's own columns
			} else if slices.ContainsFunc(l, func(column string) bool { return bare(column) == name }) {
				found++
			}
		}
		return found >= len(l)-1
	})
}

func (l layout) heads(text []byte) bool {
	_, err := l.find(text)
	return err == nil
}

// A reader goes through the rows of a list, and counts those that are of no use.
type reader struct {
	file    *input.File
	notes   *input.Notes
	table   *tabular.Table
	columns map[string]int // those that are read
	figures input.Figures
	isWhole bool // the format has no fractions, so the mark in 4.096 is in doubt
	skipped int

	row      *tabular.Row
	unusable string // why the row is, or empty
	err      error
}

func newReader(file *input.File, notes *input.Notes, l layout, needed []string, optional ...string) (*reader, error) {
	t, err := l.find(file.Text)
	if err != nil {
		return nil, err
	} else if t.Title > 0 {
		notes.Add(t.Title, "text above the header left out")
	}
	r := &reader{file: file, notes: notes, table: t, columns: map[string]int{}}
	r.figures.CommasAreDecimal = t.First.Separator == ';'
	for _, column := range slices.Concat(needed, optional) {
		matches := func(cell string) bool { return bare(cell) == bare(column) }
		switch i := slices.IndexFunc(t.First.Cells, matches); {
		case i < 0 && slices.Contains(needed, column):
			return nil, r.atHeader().Errorf("the header has no column %s", column)
		case i < 0:
		case slices.ContainsFunc(t.First.Cells[i+1:], matches):
			return nil, r.atHeader().Errorf("the column %s appears twice", column)
		default:
			r.columns[column] = i
		}
	}
	return r, nil
}

func (r *reader) atHeader() input.Position { return r.file.At(r.table.First.Line) }

func (r *reader) has(column string) bool {
	_, found := r.columns[column]
	return found
}

// readRows returns what read makes of each row that it does not refuse. The noun is what a row stands for.
func readRows[T any](r *reader, noun string, read func() T) (list []T, _ error) {
	width, first := len(r.table.First.Filled()), ""
	for row, err := range r.table.Rows() {
		if err != nil {
			return nil, err
		}
		var item T
		switch r.row, r.unusable = row, ""; {
		case len(row.Cells) < width:
			r.refuse("its row has too few cells")
		case len(row.Filled()) > width:
			r.refuse("its row has too many cells")
		case row.IsTotal():
			r.refuse("its row is one of totals")
		default:
			item = read()
		}
		if r.err != nil {
			return nil, r.file.At(row.Line).Locate(r.err)
		} else if r.unusable == "" {
			list = append(list, item)
			continue
		}
		r.notes.Add(row.Line, noun+" left out, as "+r.unusable)
		r.skipped++
		if first == "" {
			first = fmt.Sprintf("; on line %d, %s", row.Line, r.unusable)
		}
	}
	if list == nil {
		return nil, r.atHeader().Errorf("no usable %s follows the header%s", noun, first)
	}
	return list, r.figures.Check()
}

// refuse has the row left out. The first reason counts.
func (r *reader) refuse(reason string) {
	if r.unusable == "" {
		r.unusable = reason
	}
}

// text returns a cell, or "" if it has no value or the list lacks the column.
func (r *reader) text(column string) string {
	i, found := r.columns[column]
	if !found || r.row.IsNA(i) || strings.EqualFold(r.row.Cells[i], "nan") {
		return ""
	}
	if err := input.CheckText(r.row.Cells[i]); err != nil {
		r.err = fmt.Errorf("%s: %w", column, err)
	}
	return r.row.Cells[i]
}

// filled is text for a cell that the row cannot do without.
func (r *reader) filled(column string) string {
	text := r.text(column)
	if text == "" {
		r.refuse("it has no " + column)
	}
	return text
}

var markedThousands = lazy.Regexp(`^[1-9]\d{0,2}[.,]\d{3}$`)

// amount returns a number that is not negative.
func (r *reader) amount(column string) float64 {
	text := r.filled(column)
	x := math.NaN()
	if r.row.MayHaveDecimalCommas() || !strings.Contains(text, ",") {
		x = r.figures.Read([]byte(text), r.row.Line)
	}
	switch {
	case r.isWhole && r.row.MayHaveDecimalCommas() && markedThousands().MatchString(text):
		r.err = fmt.Errorf("%s: the mark in %q may be for decimals or thousands; leave thousands unmarked", column, text)
	case x >= 0:
		return x
	case x < 0:
		r.refuse("its " + column + " is negative")
	case input.Marked(text) != nil:
		r.err = fmt.Errorf("%s: %w", column, input.Marked(text))
	default:
		r.refuse("its " + column + " is not a number")
	}
	return 0
}

// count returns a whole number, from the least to a billion.
func (r *reader) count(column string, least int) int {
	x := r.amount(column)
	if x != math.Floor(x) || x < float64(least) || x > 1e9 {
		r.refuse(fmt.Sprintf("its %s is not a whole number from %d to a billion", column, least))
		return least
	}
	return int(x)
}
