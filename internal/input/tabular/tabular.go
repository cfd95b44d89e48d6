// Package tabular finds the table in a file of delimited text or Parquet, and gives its rows as
// cells of text. What the cells mean is for each format to say.
package tabular

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// Spaces is the separator that stands for any run of white space.
const Spaces = ' '

// A Dialect is how a format may be written as text.
type Dialect struct {
	Separators string // in the order in which they are tried
	Comments   string // a line that begins with one of these is a comment
}

// CSV returns the dialect of spreadsheets and data frames.
func CSV() Dialect { return Dialect{Separators: ",;\t", Comments: "#"} }

// A Row is a line of text, or a row of Parquet.
type Row struct {
	Line      int      // in Parquet, rows count from 1, and the header is 0
	Cells     []string // without the space around them
	Separator byte     // 0 in Parquet

	quotedNA []int          // by column
	nested   []*config.Node // Parquet's lists and maps
}

// Filled returns the cells up to the last that has text.
func (r *Row) Filled() []string {
	end := len(r.Cells)
	for end > 0 && r.Cells[end-1] == "" {
		end--
	}
	return r.Cells[:end]
}

// IsNA reports whether a cell has R's mark for no value. R quotes a text that is spelled so.
func (r *Row) IsNA(i int) bool {
	return r.Cells[i] == "NA" && r.Separator != 0 && !slices.Contains(r.quotedNA, i)
}

// IsTotal reports whether a cell is what a spreadsheet's row of sums is called.
func IsTotal(cell string) bool {
	if len(cell) < len("total") || cell[1]|0x20 != 'o' && cell[1]|0x20 != 'r' { // every row is asked
		return false
	}
	name := strings.TrimRight(cell, "sS: ")
	return strings.EqualFold(name, "total") || strings.EqualFold(name, "grand total")
}

// IsTotal reports whether the row is called so in its first cell, or in the one after an index.
func (r *Row) IsTotal() bool { return slices.ContainsFunc(r.Cells[:min(2, len(r.Cells))], IsTotal) }

// Nested returns the list or map that a cell of Parquet holds, or nil.
func (r *Row) Nested(i int) *config.Node {
	if r.nested == nil {
		return nil
	}
	return r.nested[i]
}

// MayHaveDecimalCommas reports whether the row is text in which commas do not separate.
func (r *Row) MayHaveDecimalCommas() bool { return r.Separator != 0 && r.Separator != ',' }

// A Table is the rows of a file from a header, or from a first row.
type Table struct {
	First Row      // the header or row by which it was found
	Above []string // the last line of text above that, if any
	Title int      // the first such line, or 0

	isHeaded bool
	parquet  *parquetFile // or else it is text:
	dialect  Dialect
	text     []byte // from the line of First
}

// ErrNotFound says that no line near the top of the file was accepted.
var ErrNotFound = errors.New("no table was found")

// FindHeader returns the table below the first line that is accepted, with any of the separators.
func FindHeader(data []byte, d Dialect, accept func(*Row) bool) (*Table, error) {
	return find(data, d, true, accept)
}

// FindRow is [FindHeader] for a table that need have no header, and so begins with that line.
func FindRow(data []byte, d Dialect, accept func(*Row) bool) (*Table, error) {
	return find(data, d, false, accept)
}

func find(data []byte, d Dialect, isHeaded bool, accept func(*Row) bool) (*Table, error) {
	if input.IsParquet(data) {
		return findParquet(data, isHeaded, accept)
	}
	return d.find(data, 0, isHeaded, accept)
}

// FindBelow is [FindRow] for the text below the table's first line, which may have another separator.
func (t *Table) FindBelow(accept func(*Row) bool) (*Table, error) {
	_, below, _ := bytes.Cut(t.text, []byte{'\n'})
	return t.dialect.find(below, t.First.Line, false, accept)
}

// Rows yields the rows that are no header, blank or comments, each valid until the next. A comment that
// may be meant as a row is an error. Its errors have a line, but no file.
func (t *Table) Rows() iter.Seq2[*Row, error] {
	if t.parquet != nil {
		return t.parquet.rows
	}
	return t.textRows
}

// MostRows returns how many rows to make room for.
func (t *Table) MostRows() int {
	if t.parquet != nil {
		return int(min(t.parquet.file.NumRows(), t.parquet.file.Size()))
	}
	const shortestRow = 4
	return min(bytes.Count(t.text, []byte{'\n'}), len(t.text)/shortestRow)
}
