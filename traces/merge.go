package traces

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
)

// merge yields a table's rows in order of run_id. Each file is in that order, and
// is named after its first run, so it is opened only when its turn comes.
func merge[Row any](r *Result, table string, runID func(*Row) int64, open func(*parquet.File) func([]Row) (int, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var none Row
		paths, err := r.paths(table)
		if err != nil {
			yield(none, err)
			return
		}
		var cursors pq.Queue[*cursor[Row]]
		for i, path := range paths {
			c := &cursor[Row]{path: path, open: open}
			defer c.close()
			cursors.Push(pq.Item[*cursor[Row]]{Key: firstRun(path), Tie: i, Value: c})
		}
		for cursors.Len() > 0 {
			item, limit := cursors.Pop(), math.Inf(1)
			if cursors.Len() > 0 {
				limit = cursors.First().Key
			}
			for c := item.Value; ; c.rows = c.rows[1:] {
				if err := c.fill(); err != nil {
					yield(none, input.Position{File: c.path}.Errorf("cannot read the table: %w", err))
					return
				}
				if len(c.rows) == 0 {
					break
				}
				if item.Key = float64(runID(&c.rows[0])); item.Key > limit {
					cursors.Push(item)
					break
				}
				if !yield(c.rows[0], nil) {
					return
				}
			}
		}
	}
}

func firstRun(path string) float64 {
	id, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "part-"), ".parquet")) // else 0, which is safe
	return float64(id)
}

// A cursor reads one file, a batch at a time.
type cursor[Row any] struct {
	path string
	open func(*parquet.File) func([]Row) (int, error)

	file  *os.File
	read  func([]Row) (int, error)
	batch []Row
	rows  []Row // those of the batch that are still to come
	ended bool
}

// fill leaves rows empty only at the end of the file.
func (c *cursor[Row]) fill() (err error) {
	if len(c.rows) > 0 || c.ended {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil { // the library's, on a foreign schema
			err = fmt.Errorf("%v", cause)
		}
	}()
	if c.file == nil {
		var opened *parquet.File
		if c.file, opened, err = openParquet(c.path); err != nil {
			return err
		}
		c.read, c.batch = c.open(opened), make([]Row, 128)
	}
	clear(c.batch) // or the library would reuse what the caller's rows point to
	n, err := c.read(c.batch)
	c.rows = c.batch[:n]
	if errors.Is(err, io.EOF) {
		c.close()
		return nil
	}
	return err
}

func (c *cursor[Row]) close() {
	if c.file != nil {
		_ = c.file.Close() // it was only read
	}
	c.file, c.read, c.batch, c.ended = nil, nil, nil, true
}

func openParquet(path string) (*os.File, *parquet.File, error) {
	file, err := confined.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	var opened *parquet.File
	if err == nil {
		opened, err = parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, opened, nil
}
