package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// mostParquetValues bounds what a small file may unfold into. CSV within the limit of size has fewer.
const mostParquetValues = 1 << 30

// A parquetFile has the columns that pandas would write to CSV: those of an index come first.
type parquetFile struct {
	file    *parquet.File
	leaves  int
	columns []column
}

// A column is a field of the file, or an index that pandas has stored only as a range.
type column struct {
	name        string
	field       *field
	start, step int64
}

func findParquet(data []byte, isHeaded bool, accept func(*Row) bool) (*Table, error) {
	p, err := openParquet(data)
	if err != nil {
		return nil, damaged(err)
	}
	t := &Table{parquet: p}
	for _, c := range p.columns {
		t.First.Cells = append(t.First.Cells, strings.TrimSpace(c.name))
	}
	if !isHeaded {
		t.Above, t.First.Cells = t.First.Cells, nil
		for row, err := range p.rows {
			if err != nil {
				return nil, err
			}
			t.First = *row
			break
		}
	}
	if len(t.First.Cells) == 0 || !accept(&t.First) {
		return nil, ErrNotFound
	}
	return t, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the Parquet file cannot be read; is it truncated or damaged? (%w)", cause)
}

// recovered turns into an error the panics of the libraries, on some damaged files.
func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

func openParquet(data []byte) (p *parquetFile, err error) {
	defer recovered(&err)
	p = new(parquetFile)
	if p.file, err = parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return nil, err
	}
	var values int64
	for _, group := range p.file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			if values += min(max(0, chunk.MetaData.NumValues), mostParquetValues+1); values > mostParquetValues {
				return nil, fmt.Errorf("it has more than the limit of %d values", mostParquetValues)
			}
		}
	}
	durations, err := arrowDurations(p.file)
	if err != nil {
		return nil, err
	}
	root := newField(p.file.Root(), durations)
	p.leaves = root.end
	for _, f := range root.members {
		p.columns = append(p.columns, column{name: f.name, field: f})
	}
	return p, p.putIndexFirst()
}

// putIndexFirst follows the metadata of pandas, which has each level of the index as a column's name or a range.
func (p *parquetFile) putIndexFirst() error {
	text, found := p.file.Lookup("pandas")
	if !found {
		return nil
	}
	var frame struct {
		Index []json.RawMessage `json:"index_columns"`
	}
	if err := json.Unmarshal([]byte(text), &frame); err != nil {
		return err
	}
	for _, level := range slices.Backward(frame.Index) {
		var (
			stored string
			ranged struct {
				Name              string
				Start, Stop, Step int64
			}
		)
		named := func(name string) int {
			return slices.IndexFunc(p.columns, func(c column) bool { return c.name == name })
		}
		if json.Unmarshal(level, &stored) == nil && named(stored) >= 0 {
			i := named(stored)
			index := p.columns[i]
			if strings.HasPrefix(stored, "__index_level_") {
				index.name = ""
			}
			p.columns = slices.Insert(slices.Delete(p.columns, i, i+1), 0, index)
		} else if json.Unmarshal(level, &ranged) == nil && ranged.Name != "" && ranged.Step != 0 && named(ranged.Name) < 0 {
			// Arrow keeps the metadata of a table that has lost rows, whose range then holds no more.
			if last := ranged.Stop - ranged.Step/max(ranged.Step, -ranged.Step); (last-ranged.Start)/ranged.Step+1 == p.file.NumRows() {
				p.columns = slices.Insert(p.columns, 0, column{name: ranged.Name, start: ranged.Start, step: ranged.Step})
			}
		}
	}
	return nil
}

func (p *parquetFile) rows(yield func(*Row, error) bool) {
	groups := slices.DeleteFunc(slices.Clone(p.file.RowGroups()), func(g parquet.RowGroup) bool { return g.NumRows() == 0 }) // the library cannot read those
	r := parquetReader{parquetFile: p, groups: groups, record: record{values: make([][]parquet.Value, p.leaves)}}
	r.row.Cells, r.row.nested = make([]string, len(p.columns)), make([]*config.Node, len(p.columns))
	defer r.closeGroup()
	for {
		switch err := r.next(); {
		case errors.Is(err, io.EOF) && int64(r.row.Line) == p.file.NumRows():
			return
		case err != nil:
			yield(nil, input.Position{Line: r.row.Line + 1}.Locate(damaged(err)))
			return
		case len(r.row.Filled()) > 0 && !yield(&r.row, nil):
			return
		}
	}
}

type parquetReader struct {
	*parquetFile
	groups []parquet.RowGroup // that are yet to be opened
	group  parquet.Rows
	batch  [256]parquet.Row
	unread []parquet.Row // of the batch
	record record
	row    Row
}

func (r *parquetReader) closeGroup() {
	if r.group != nil {
		_ = r.group.Close() // it is in memory
	}
	r.group = nil
}

func (r *parquetReader) next() (err error) {
	defer recovered(&err)
	for len(r.unread) == 0 {
		if r.group == nil && len(r.groups) == 0 {
			return io.EOF
		} else if r.group == nil {
			r.group, r.groups = r.groups[0].Rows(), r.groups[1:]
		}
		n, err := r.group.ReadRows(r.batch[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		r.unread = r.batch[:n]
		if n == 0 {
			r.closeGroup()
		}
	}
	clear(r.record.values)
	r.unread[0].Range(func(leaf int, values []parquet.Value) bool { r.record.values[leaf] = values; return true })
	r.unread, r.record.at.Line = r.unread[1:], r.row.Line+1
	for i, c := range r.columns {
		if c.field == nil {
			r.row.Cells[i] = strconv.FormatInt(c.start+c.step*int64(r.row.Line), 10)
		} else {
			r.row.Cells[i], r.row.nested[i] = r.record.cell(c.field)
		}
	}
	r.row.Line++
	return nil
}
