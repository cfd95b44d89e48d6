package tabular

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

const (
	mostTitleLines = 20
	longestLine    = 16 << 20
)

// find looks through text that follows so many lines.
func (d Dialect) find(text []byte, number int, isHeaded bool, accept func(*Row) bool) (*Table, error) {
	t := &Table{isHeaded: isHeaded, dialect: d, text: text}
	above, titles := "", 0
	for whole := range bytes.Lines(text) {
		number++
		if len(whole) > longestLine || titles > mostTitleLines {
			break
		}
		line := strings.TrimSuffix(string(whole), "\n")
		if strings.Trim(line, padding) != "" && (!d.isComment(line) || isHeaded && d.isNumberSign(line)) && !strings.HasPrefix(line, "sep=") {
			for _, separator := range []byte(d.Separators) {
				if t.First = (Row{Line: number, Cells: Split(line, separator), Separator: separator}); accept(&t.First) {
					if above != "" {
						t.Above = Split(above, separator)
					}
					return t, nil
				}
			}
			if d.isComment(line) {
				t.text = t.text[len(whole):]
				continue
			}
			above, titles = line, titles+1
			if titles == 1 {
				t.Title = number
			}
		}
		t.text = t.text[len(whole):]
	}
	return nil, ErrNotFound
}

// padding is what a spreadsheet may save for an empty row.
const padding = ",;\" \t\r"

var spreadsheetError = regexp.MustCompile(`^#([A-Z/0]+[!?]|N/A)`)

// isComment knows that a spreadsheet quotes a comment that has a separator, and pads it.
func (d Dialect) isComment(line string) bool {
	line = strings.TrimSpace(line)
	text, quoted := strings.CutPrefix(line, `"`)
	if text == "" || strings.IndexByte(d.Comments, text[0]) < 0 || spreadsheetError.MatchString(text) {
		return false
	}
	return !quoted || !strings.Contains(strings.ReplaceAll(strings.TrimRight(text, padding), `""`, ""), `"`)
}

// isNumberSign reports whether a line's first cell is just "#", as over a column of row numbers.
func (d Dialect) isNumberSign(line string) bool {
	return slices.ContainsFunc([]byte(d.Separators), func(separator byte) bool {
		cells := Split(line, separator)
		return len(cells) > 1 && cells[0] == "#"
	})
}

// looksLikeRow reports whether a line with the mark of a comment has the cells of the header.
func (t *Table) looksLikeRow(line string) bool {
	row, width := Row{Cells: Split(line, t.First.Separator)}, len(t.First.Filled())
	if filled := len(row.Filled()); filled == 1 { // a spreadsheet pads a comment
		return width == 1 && !strings.Contains(row.Cells[0], " ")
	} else if filled > len(t.First.Cells) {
		return false
	}
	return len(row.Cells) >= width
}

// allMarked reports whether no line of the text is without that mark. Then it belongs to the first column.
func (d Dialect) allMarked(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, `" `); strings.Trim(line, padding+"\n") != "" && strings.IndexByte(d.Comments, line[0]) < 0 {
			return false
		}
	}
	return true
}

// Split returns the cells of one line. If its quotes are not those of CSV, they enclose nothing.
func Split(line string, separator byte) []string {
	s := splitter{row: Row{Separator: separator}}
	if _, err := s.split(line, line); err != nil {
		s.splitPlain(strings.ReplaceAll(line, `"`, ""))
	}
	return s.row.Cells
}

func (t *Table) textRows(yield func(*Row, error) bool) {
	s := splitter{row: Row{Separator: t.First.Separator}}
	rest, number := string(t.text), t.First.Line
	if t.isHeaded {
		_, rest, _ = strings.Cut(rest, "\n")
		number++
	}
	marksAreText := t.dialect.allMarked(rest)
	for ; rest != ""; number++ {
		line, below, _ := strings.Cut(rest, "\n")
		if t.dialect.isComment(line) {
			if !t.isHeaded || !t.looksLikeRow(line) {
				rest = below
				continue
			} else if !marksAreText {
				yield(nil, input.Position{Line: number}.Errorf("the line starts with #, but has the cells of a row; put its first cell in quotes if it is a row, and otherwise remove it"))
				return
			}
		}
		s.row.Line = number
		record, err := s.split(line, rest)
		if err != nil {
			yield(nil, input.Position{Line: number}.Locate(err))
			return
		} else if len(record) > len(line) {
			number, below = number+strings.Count(record, "\n"), strings.TrimPrefix(rest[len(record):], "\n")
		}
		rest = below
		if len(s.row.Filled()) > 0 && !yield(&s.row, nil) {
			return
		}
	}
}

// A splitter reuses its row.
type splitter struct {
	row    Row
	buffer *bufio.Reader
}

// split reads the record that begins the text, of which line is the first line. It returns the
// record's text, which is longer if a quoted cell has a line end.
func (s *splitter) split(line, text string) (record string, err error) {
	row := &s.row
	row.quotedNA = row.quotedNA[:0]
	if row.Separator == Spaces || strings.IndexByte(line, '"') < 0 {
		s.splitPlain(line)
		return line, nil
	}
	if s.buffer == nil {
		s.buffer = bufio.NewReader(nil)
	}
	s.buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(s.buffer)
	reader.Comma, reader.TrimLeadingSpace = rune(row.Separator), row.Separator != '\t' // it would swallow empty cells
	if row.Cells, err = reader.Read(); err != nil {
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			err = syntax.Err
		}
		return "", err
	}
	record = strings.TrimSuffix(text[:reader.InputOffset()], "\n")
	for i, cell := range row.Cells {
		if row.Cells[i] = strings.TrimSpace(cell); row.Cells[i] == "NA" {
			if line, column := reader.FieldPos(i); strings.SplitN(record, "\n", line+1)[line-1][column-1] == '"' {
				row.quotedNA = append(row.quotedNA, i)
			}
		}
	}
	return record, nil
}

// splitPlain cuts at every separator, which is all that CSV asks of a line without quotes.
func (s *splitter) splitPlain(line string) {
	cells := s.row.Cells[:0]
	if s.row.Separator == Spaces {
		for cell := range strings.FieldsSeq(line) {
			cells = append(cells, strings.Trim(cell, `"`))
		}
	} else {
		for end := 0; end >= 0; line = line[end+1:] {
			cell := line
			if end = strings.IndexByte(line, s.row.Separator); end >= 0 {
				cell = line[:end]
			}
			if cell != "" && (!isMark(cell[0]) || !isMark(cell[len(cell)-1])) {
				cell = strings.TrimSpace(cell)
			}
			cells = append(cells, cell)
		}
	}
	s.row.Cells = cells
}

func isMark(c byte) bool { return '!' <= c && c <= '~' }
