package table

import (
	"slices"

	"github.com/gridloom/gridloom/internal/input"
)

// HasColumn reports whether the text has a header near its top with the column, in any case.
func HasColumn(text []byte, column string) bool {
	_, err := findHeader(text, column)
	return err == nil
}

// ForeignRows reads a table in another program's format, which [HasColumn] has found by
// its mark. Columns that are no keys of Row are left out, with a note.
func ForeignRows[Row any](file *input.File, notes *input.Notes, mark string, needed []string, add func(*Row) error) error {
	r, err := newReader(file, notes, mark)
	if err != nil {
		return err
	}
	for i, key := range r.keys {
		r.keys[i] = joined(key)
	}
	at := r.atHeader()
	for _, column := range needed {
		if !slices.Contains(r.keys, column) {
			return at.Errorf("the header has no column %s", column)
		}
	}
	rows := 0
	err = eachRow(r, func(row *Row) error { rows++; return add(row) })
	if err == nil && rows == 0 {
		return at.Errorf("no rows follow the header")
	}
	return err
}
