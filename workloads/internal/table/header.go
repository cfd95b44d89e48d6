package table

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
)

// A header is the row that names the columns.
type header struct {
	columns   []string
	separator rune
	line      int
	offset    int // of the line after it
	title     int // the first line above it that has text, or 0
}

const (
	mostLinesAboveHeader = 20
	longestHeader        = 1 << 16
)

// ownMarks are the columns of which each of our lists has one.
func ownMarks() []string { return []string{"name", "id", "work", "src", "speed", "vm"} }

// findHeader looks for the first line that has one of the columns.
func findHeader(text []byte, marks ...string) (h header, found bool) {
	for line := range bytes.Lines(text[:min(len(text), longestHeader)]) {
		h.line++
		h.offset += len(line)
		for _, h.separator = range ",;\t" {
			if line[0] == '#' {
				break
			}
			h.columns = splitHeader(line, h.separator)
			if slices.ContainsFunc(h.columns, func(c string) bool { return slices.Contains(marks, joined(c)) }) {
				return h, true
			}
		}
		if h.line > mostLinesAboveHeader {
			break
		}
		if rest := bytes.Trim(line, ",;\" \t\r\n"); len(rest) > 0 && rest[0] != '#' && !bytes.HasPrefix(rest, []byte("sep=")) && h.title == 0 {
			h.title = h.line
		}
	}
	return h, false
}

// joined returns a column as other programs spell it, with nothing between its words.
func joined(column string) string { return strings.ReplaceAll(column, "_", "") }

func splitHeader(line []byte, separator rune) []string {
	columns, _ := newCSV(line, separator).Read() // a line that is no CSV has no columns
	for i, column := range columns {
		key, name, named := strings.Cut(strings.TrimSpace(column), ".")
		if columns[i] = strings.Join(strings.Fields(strings.ToLower(key)), "_"); slices.Contains([]string{"power", "ondemand", "conservative", "off", "sleep"}, columns[i]) {
			name = strings.ToLower(name)
		}
		if named { // a host's or task's name keeps its case
			columns[i] += "." + name
		}
	}
	return columns
}

func newCSV(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return r
}
