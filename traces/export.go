package traces

import (
	"bufio"
	"encoding/csv"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/input"
)

// A record is a row of any table.
type record struct {
	fields []field
	values [][]Cell // by field; one, unless it is a list
}

type field struct {
	name string
	list bool
	json bool // text that holds JSON
}

func fieldsOf(schema *parquet.Schema) (fields []field) {
	for _, path := range schema.Columns() {
		fields = append(fields, field{name: path[0], list: len(path) > 1})
	}
	if last := len(fields) - 1; last >= 0 && fields[last].name == warningsColumn {
		fields[last].json = true
	}
	return fields
}

func (r *Result) records(table string) iter.Seq2[record, error] {
	runID := func(row *record) int64 { return row.values[0][0].Integer }
	return merge(r, table, runID, func(file *parquet.File) func([]record) (int, error) {
		reader, fields := parquet.NewGenericReader[any](file), fieldsOf(file.Schema())
		var rows []parquet.Row
		return func(records []record) (int, error) {
			if rows == nil {
				rows = make([]parquet.Row, len(records))
			}
			n, err := reader.ReadRows(rows)
			for i, row := range rows[:n] {
				records[i] = newRecord(fields, row)
			}
			return n, err
		}
	})
}

func newRecord(fields []field, row parquet.Row) record {
	r, cells := record{fields, make([][]Cell, len(fields))}, make([]Cell, 0, len(row))
	row.Range(func(column int, values []parquet.Value) bool {
		first := len(cells)
		for _, value := range values {
			if !value.IsNull() || !fields[column].list {
				cells = append(cells, cellOf(value))
			}
		}
		r.values[column] = cells[first:]
		return true
	})
	return r
}

// Export writes a table as "csv", as "json" (an array of objects) or as "jsonl"
// (an object a line).
//
// In CSV null is an empty cell and a list is a JSON array. Text that a
// spreadsheet would run as a formula gets an apostrophe in front.
func (r *Result) Export(w io.Writer, table, format string) (err error) {
	buffered := bufio.NewWriterSize(w, 1<<16)
	switch format {
	case "csv":
		err = r.writeCSV(buffered, table)
	case "json":
		err = r.writeJSON(buffered, table, "[\n", ",\n", "\n]\n")
	case "jsonl":
		err = r.writeJSON(buffered, table, "", "\n", "\n")
	default:
		err = input.Position{}.Locate(input.Unknown("format", format, []string{"csv", "json", "jsonl"}))
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func (r *Result) header(table string) (names []string, err error) {
	paths, err := r.paths(table)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, input.Position{File: r.Dir}.Errorf("no run has finished yet")
	}
	file, opened, err := openParquet(paths[0])
	if err != nil {
		return nil, input.Position{File: paths[0]}.Errorf("cannot read the table: %w", err)
	}
	for _, f := range fieldsOf(opened.Schema()) {
		names = append(names, f.name)
	}
	return names, file.Close()
}

func (r *Result) writeCSV(w io.Writer, table string) error {
	line, err := r.header(table)
	if err != nil {
		return err
	}
	out := csv.NewWriter(w)
	if err := out.Write(line); err != nil {
		return err
	}
	for row, err := range r.records(table) {
		if err != nil {
			return err
		}
		line = line[:0]
		for i, f := range row.fields {
			if f.list {
				line = append(line, string(appendList(nil, row.values[i])))
			} else {
				line = append(line, row.values[i][0].CSV())
			}
		}
		if err := out.Write(line); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// CSV is String, with an apostrophe before text that a spreadsheet would run, even
// after it has trimmed spaces or narrowed full-width signs. A signed number stays one.
func (c Cell) CSV() string {
	if c.Kind != Text {
		return c.String()
	}
	isFormula := strings.IndexAny(c.Text, "\t\r\n") == 0 || strings.IndexAny(strings.TrimSpace(c.Text), "=+-@＝＋－＠") == 0
	if !isFormula {
		return c.Text
	}
	if _, err := strconv.ParseFloat(c.Text, 64); err != nil || strings.Trim(c.Text, "+-.0123456789eE") != "" {
		return "'" + c.Text
	}
	return c.Text
}

func (r *Result) writeJSON(w io.Writer, table, begin, between, end string) error {
	text, rows := []byte(begin), 0
	for row, err := range r.records(table) {
		if err != nil {
			return err
		}
		if rows++; rows > 1 {
			text = append(text, between...)
		}
		if _, err := w.Write(row.appendJSON(text)); err != nil {
			return err
		}
		text = text[:0]
	}
	if rows > 0 || begin != "" {
		text = append(text, end...)
	}
	_, err := w.Write(text)
	return err
}

func (r record) appendJSON(text []byte) []byte {
	separator := byte('{')
	for i, f := range r.fields {
		text = append(Cell{Kind: Text, Text: f.name}.appendJSON(append(text, separator)), ':')
		separator = ','
		switch {
		case f.list:
			text = appendList(text, r.values[i])
		case f.json && jsontext.Value(r.values[i][0].Text).IsValid():
			text = append(text, r.values[i][0].Text...)
		default:
			text = r.values[i][0].appendJSON(text)
		}
	}
	return append(text, '}')
}

func appendList(text []byte, cells []Cell) []byte {
	text = append(text, '[')
	for i, cell := range cells {
		if i > 0 {
			text = append(text, ',')
		}
		text = cell.appendJSON(text)
	}
	return append(text, ']')
}

// MarshalJSON writes the cell's value. JSON has no infinity, so that is the text "+Inf".
func (c Cell) MarshalJSON() ([]byte, error) { return c.appendJSON(nil), nil }

func (c Cell) appendJSON(text []byte) []byte {
	switch {
	case c.Kind == "":
		return append(text, "null"...)
	case c.Kind == Text || math.IsInf(c.Number, 0):
		text, _ = jsontext.AppendQuote(text, c.String()) // invalid UTF-8 is replaced
		return text
	default:
		return append(text, c.String()...)
	}
}
