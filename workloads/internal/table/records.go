package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// records splits a text into rows of cells. A row is valid until the next is read.
type records interface {
	// next returns a row and its line, or io.EOF. It passes over empty lines.
	next() (cells []string, line int, err error)
}

func newRecords(text []byte, separator rune) records {
	if bytes.IndexByte(text, '"') >= 0 {
		return quotedRecords{newCSV(text, separator)}
	}
	return &plainRecords{rest: string(text), separator: byte(separator)}
}

type quotedRecords struct{ *csv.Reader }

func (r quotedRecords) next() (cells []string, line int, err error) {
	if cells, err = r.Read(); err == nil {
		line, _ = r.FieldPos(0)
	}
	return cells, line, err
}

// plainRecords is for text without quotes. There every separator and line end is one, so
// the cells are pieces of the text, and a row needs no allocation.
type plainRecords struct {
	rest      string
	separator byte
	line      int
	cells     []string
}

func (r *plainRecords) next() (cells []string, line int, err error) {
	var row string
	for row == "" {
		if r.rest == "" {
			return nil, 0, io.EOF
		}
		row, r.rest, _ = strings.Cut(r.rest, "\n")
		row, r.line = strings.TrimSuffix(row, "\r"), r.line+1
	}
	for cells = r.cells[:0]; ; {
		end := strings.IndexByte(row, r.separator)
		if end < 0 {
			r.cells = append(cells, r.trimmed(row)) //nolint:gocritic // cells is r.cells
			return r.cells, r.line, nil
		}
		cells, row = append(cells, r.trimmed(row[:end])), row[end+1:]
	}
}

func (r *plainRecords) trimmed(cell string) string {
	if cell == "" || r.separator == '\t' || ' ' < cell[0] && cell[0] < utf8.RuneSelf {
		return cell
	}
	return strings.TrimLeftFunc(cell, unicode.IsSpace)
}
