package compare

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table is plain text in rows, each of which begins with a broker. One without
// rows is only its title and note.
type Table struct {
	Kind   string     `json:"kind"` // a word that tells a group's tables apart
	Title  string     `json:"title"`
	Note   string     `json:"note"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
}

const columnGap = "  "

// lines returns the header and the rows, escaped.
func (t Table) lines(escape func(string) string) [][]string {
	lines := slices.Concat([][]string{t.Header}, t.Rows)
	for i, line := range lines {
		lines[i] = make([]string, len(line))
		for j, cell := range line {
			lines[i][j] = escape(cell)
		}
	}
	return lines
}

// bands cuts a table that is too wide into several, each with the brokers' names.
func (t Table) bands(width int) (bands []Table) {
	if len(t.Rows) == 0 {
		return nil
	}
	widths := columnWidths(slices.Concat([][]string{t.Header}, t.Rows))
	for first, end := 1, 2; first < len(widths); first, end = end, end+1 {
		used := widths[0] + len(columnGap) + widths[first]
		for ; end < len(widths) && used+len(columnGap)+widths[end] <= width; end++ {
			used += len(columnGap) + widths[end]
		}
		band := Table{Header: slices.Concat(t.Header[:1], t.Header[first:end])}
		for _, row := range t.Rows {
			band.Rows = append(band.Rows, slices.Concat(row[:1], row[first:end]))
		}
		bands = append(bands, band)
	}
	return bands
}

func columnWidths(lines [][]string) []int {
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	return widths
}

// align pads the first column on the right and the others on the left, and returns
// the columns' widths.
func align(lines [][]string) []int {
	widths := columnWidths(lines)
	for _, line := range lines {
		for i, cell := range line {
			if padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)); i == 0 {
				line[i] = cell + padding
			} else {
				line[i] = padding + cell
			}
		}
	}
	return widths
}
