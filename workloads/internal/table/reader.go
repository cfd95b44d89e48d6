package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/config"
	"github.com/gridloom/gridloom/internal/input"
)

// reader gives each row as a map from its columns to the cells that have text.
type reader struct {
	file          *input.File
	notes         *input.Notes
	header        header
	decimalCommas bool // it has semicolons between cells, and commas between digits
	foreign       bool // its columns need not all be known
	records       records
	columns       []column
	needed        int // cells in a whole row; trailing separators do not count

	withPoint, withDoubtfulComma string // the latest such figures

	row   config.Node // reused, as are the cells
	cells []config.Node
}

// A column is a key, or a path such as power.idle. It is empty if it has no name.
type column struct {
	path    []string
	numeric bool
	nested  bool // a cell may hold a list or map in brackets
	ignored bool
}

func newReader(file *input.File, notes *input.Notes, marks ...string) *reader {
	text := file.Text
	h, _ := findHeader(text, marks...)
	if h.title > 0 {
		notes.Add(h.title, "text above the header left out")
	}
	decimalCommas := h.separator == ';' && bytes.IndexByte(text[h.offset:], ',') >= 0 && decimalComma.Match(text[h.offset:])
	return &reader{file: file, notes: notes, header: h, decimalCommas: decimalCommas, records: newRecords(text[h.offset:], h.separator), cells: make([]config.Node, len(h.columns))}
}

// bind matches the columns with the keys of a row.
func (r *reader) bind(schema *config.Schema) error {
	at := r.file.At(r.header.line)
	r.columns = make([]column, len(r.header.columns))
	for i, name := range r.header.columns {
		if name == "" {
			continue
		}
		if slices.Index(r.header.columns, name) < i {
			return at.Errorf("the column %q appears twice", name)
		}
		path := strings.SplitN(name, ".", 2)
		if state, ok := strings.CutPrefix(name, "power_"); ok {
			path = []string{"power", state}
		}
		field := schema.Field(path[0])
		if field == nil && r.foreign {
			r.columns[i].ignored = true
			r.notes.Add(at.Line, fmt.Sprintf("column %q left out", name))
			continue
		} else if field == nil {
			return at.Locate(input.Unknown("column", name, schema.Keys()))
		}
		kind := field.Type.Kind
		r.columns[i] = column{
			path: path, numeric: kind == reflect.Float64 || kind == reflect.Int64 || len(path) > 1,
			nested: kind == reflect.Slice || kind == reflect.Struct || kind == reflect.Invalid,
		}
		r.needed = i + 1
	}
	return nil
}

// next returns the cells of the next row that is not blank, or nil at the end or on an error.
func (r *reader) next() ([]string, input.Position, error) {
	for {
		record, line, err := r.records.next()
		if err != nil {
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				return nil, input.Position{}, r.file.At(r.header.line + syntax.StartLine).Locate(syntax.Err)
			}
			return nil, input.Position{}, nil
		}
		blank := !slices.ContainsFunc(record, func(cell string) bool { return strings.TrimSpace(cell) != "" })
		if line += r.header.line; !blank && !strings.HasPrefix(record[0], "#") {
			if err := input.CheckText(strings.Join(record, ",")); err != nil {
				return nil, input.Position{}, r.file.At(line).Locate(err)
			}
			if isTotal(record[0]) {
				r.notes.Add(line, "a row called total is read like any other; remove it if it is a sum")
			}
			return record, r.file.At(line), nil
		} else if !blank && len(record) >= r.needed {
			r.notes.Add(line, "row that starts with # left out")
		}
	}
}

// plainKeys returns the key of each column whose cells need no conversion, and "" for the others.
func (r *reader) plainKeys() []string {
	keys := make([]string, len(r.columns))
	for i, c := range r.columns {
		if len(c.path) == 1 && r.header.separator == ',' {
			keys[i] = c.path[0]
		}
	}
	return keys
}

func isTotal(cell string) bool {
	return cell != "" && cell[0]|0x20 == 't' && strings.EqualFold(strings.TrimRight(cell, "s: "), "total")
}

func (r *reader) convert(record []string, at input.Position) (row *config.Node, err error) {
	if len(record) < r.needed {
		return nil, at.Errorf("the row ends after %d of %d columns; is the file truncated?", len(record), r.needed)
	}
	row = &r.row
	row.At, row.Kind, row.Entries = at, config.Map, row.Entries[:0]
	for i, text := range record {
		if text = strings.TrimSpace(text); text == "" || i < len(r.columns) && r.columns[i].ignored {
			continue
		}
		if i >= len(r.columns) || r.columns[i].path == nil {
			return nil, at.Errorf("the cell %q is in column %d, which the header does not name", text, i+1)
		}
		c := &r.columns[i]
		if r.header.separator != ',' {
			if text, err = r.withPoints(c, text); err != nil {
				return nil, at.Errorf("%s: %w", c.path[0], err)
			}
		}
		cell := &r.cells[i]
		cell.At, cell.Kind, cell.Text = at, config.Scalar, text
		if c.nested {
			if cell, err = config.ParseValue(text, at); err != nil {
				return nil, err
			}
		}
		if len(c.path) == 1 {
			row.Entries = append(row.Entries, config.Entry{Key: c.path[0], At: at, Value: cell})
		} else if row, err = row.WithPath(c.path, cell); err != nil {
			return nil, err
		}
	}
	return row, nil
}

var (
	thousands     = regexp.MustCompile(`^[1-9]\d{0,2}[,.]\d{3}(\D|$)`)
	decimalFigure = regexp.MustCompile(`^\d+,\d+$`)
	decimalComma  = regexp.MustCompile(`([:;]\s*\d+),(\d)`)
)

// withPoints turns the decimal commas of a cell into points, unless they, or its
// points, may well mark thousands.
func (r *reader) withPoints(c *column, text string) (string, error) {
	if !c.numeric && (c.path[0] != "demand" || !decimalFigure.MatchString(text)) {
		if c.nested && r.header.separator == ';' && !strings.ContainsAny(text, "{[") {
			text = decimalComma.ReplaceAllString(text, "$1.$2")
		}
		return text, nil
	}
	doubtful := r.decimalCommas && strings.Contains(text, ".") || r.header.separator != ';' && strings.Contains(text, ",")
	if doubtful && thousands.MatchString(text) {
		return "", fmt.Errorf("the mark in %q may be for decimals or thousands; leave thousands unmarked, and use one decimal mark", text)
	}
	if comma := strings.Contains(text, ","); comma && thousands.MatchString(text) {
		r.withDoubtfulComma = text
	} else if !comma && strings.Contains(text, ".") {
		r.withPoint = text
	}
	if r.withPoint != "" && r.withDoubtfulComma != "" {
		return "", fmt.Errorf("the comma in %q may mark thousands, as %q has a decimal point; leave thousands unmarked, and use one decimal mark", r.withDoubtfulComma, r.withPoint)
	}
	return strings.Replace(text, ",", ".", 1), nil
}
