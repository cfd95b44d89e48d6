package etc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

// separatingCommas matches what shows that the comma of a line such as 1,5 is not decimal.
var separatingCommas = lazy.Regexp(`(?m)^[\d, ]*(\d\.\d|\d,\d+,\d|\d, \d)`)

// findRows returns the tables that begin with the first row of figures and with the second. They may
// differ in their separators, as a header is often typed above what a program has written.
func findRows(text []byte) (first, second *tabular.Table, err error) {
	const longestHead = 1 << 16
	accept := func(row *tabular.Row) bool {
		cells := row.Filled()
		switch {
		case len(cells) == 0 || slices.ContainsFunc(cells, func(cell string) bool {
			return strings.Trim(cell, "0123456789+-.,eE") != "" || strings.ContainsAny(cell, " \t;")
		}):
			return false
		case row.Separator == ',' && len(row.Cells) == 2:
			return len(cells) == 1 || separatingCommas().Match(text[:min(len(text), longestHead)])
		}
		return len(row.Cells) > 1 || row.Separator == tabular.Spaces
	}
	if first, err = tabular.FindRow(text, tabular.Dialect{Separators: ",; ", Comments: "#"}, accept); err == nil {
		second, err = first.FindBelow(accept)
	}
	if err == nil && second.Title != 0 {
		err = tabular.ErrNotFound
	}
	return first, second, err
}

// size reads a header. It ignores a third figure, which says nothing about the times.
func size(cells []string) (tasks, machines int) {
	if len(cells) == 2 || len(cells) == 3 {
		tasks, _ = strconv.Atoi(cells[0]) // 0 if it is no number
		machines, _ = strconv.Atoi(cells[1])
	}
	if tasks < 1 || machines < 1 {
		return 0, 0
	}
	return tasks, machines
}

// Recognize reports whether the first two rows of figures are alike, or a header and what it promises.
func Recognize(text []byte) bool {
	first, second, err := findRows(text)
	if err != nil {
		return false
	}
	top, width := first.First.Filled(), len(second.First.Filled())
	_, machines := size(top)
	return width == len(top) || width == machines || width == 1 && len(top) <= 3
}

type matrix struct {
	times                       []float64
	lines                       []int32 // by time
	width                       int     // times on each line
	tasks, machines, headerLine int     // 0 without a header
}

func readMatrix(file *input.File, notes *input.Notes) (m matrix, err error) {
	first, second, err := findRows(file.Text)
	if err != nil {
		return m, err
	} else if first.Title > 0 {
		notes.Add(first.Title, "text above the matrix left out")
	}
	var (
		figures   input.Figures
		hasCommas bool
	)
	add := func(row *tabular.Row) error {
		for _, cell := range row.Filled() {
			seconds := figures.Read([]byte(cell), row.Line)
			if !(seconds >= 0) {
				return file.At(row.Line).Errorf("%.60q is no time: it must be a number, and not negative", cell)
			}
			m.times, m.lines, hasCommas = append(m.times, seconds), append(m.lines, int32(row.Line)), hasCommas || strings.Contains(cell, ",")
		}
		return nil
	}
	if err = add(&first.First); err != nil {
		return m, err
	}
	m.width = len(second.First.Filled())
	for row, err := range second.Rows() {
		if err != nil {
			return m, err
		} else if width := len(row.Filled()); width != m.width {
			return m, file.At(row.Line).Errorf("the line has %d times, and those above have %d; is the file truncated, or are thousands marked?", width, m.width)
		} else if err = add(row); err != nil {
			return m, err
		}
	}
	if err = m.takeHeader(first.First.Filled()); err != nil {
		return m, file.At(int(m.lines[0])).Locate(err)
	} else if hasCommas && m.width == 1 && m.headerLine == 0 {
		notes.Add(int(m.lines[0]), "commas taken as decimal, not as between two machines")
	}
	return m, figures.Check()
}

// takeHeader takes the first row out of the times, if it is unlike the rest or gives their size.
func (m *matrix) takeHeader(first []string) error {
	tasks, machines := size(first)
	if len(first) == m.width && (machines != m.width || tasks != len(m.times)/m.width-1) {
		return nil
	} else if machines == 0 || m.width > 1 && machines != m.width {
		return fmt.Errorf("the header must give the numbers of tasks and machines, not %.60q", strings.Join(first, " "))
	}
	m.tasks, m.machines, m.headerLine = tasks, machines, int(m.lines[0])
	m.times, m.lines = m.times[len(first):], m.lines[len(first):]
	return nil
}
