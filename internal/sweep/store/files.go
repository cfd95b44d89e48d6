package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

const (
	batchRows = 4096
	pageBytes = 64 << 10
	groupRows = 1 << 17 // bounds the memory of a table being written
)

// compression pools its encoders. Higher levels save a few percent, for several times the memory.
var compression = &zstd.Codec{Level: zstd.SpeedFastest}

// A rowFile streams rows to one Parquet file. While one batch fills, the one before is encoded on
// another goroutine.
type rowFile[Row any] struct {
	path        string
	schema      *parquet.Schema // nil for that of Row
	file        *os.File
	writer      *parquet.GenericWriter[Row]
	batch, full []Row
	written     chan error // not nil while the full batch is being written
}

func (f *rowFile[Row]) write(row Row) error {
	if f.batch = append(f.batch, row); len(f.batch) < batchRows {
		return nil
	}
	if err := f.wait(); err != nil {
		return err
	}
	f.batch, f.full, f.written = f.full[:0], f.batch, make(chan error, 1)
	go func(written chan<- error, rows []Row) { written <- f.encode(rows) }(f.written, f.full)
	return nil
}

func (f *rowFile[Row]) wait() (err error) {
	if f.written != nil {
		err, f.written = <-f.written, nil
	}
	return err
}

func (f *rowFile[Row]) flush() error {
	err := f.wait()
	if err == nil {
		err = f.encode(f.batch)
	}
	f.batch = f.batch[:0]
	return err
}

func (f *rowFile[Row]) encode(rows []Row) (err error) {
	if f.file == nil {
		if f.file, err = os.Create(f.path); err != nil {
			return err
		}
		options := []parquet.WriterOption{parquet.Compression(compression), parquet.PageBufferSize(pageBytes), parquet.MaxRowsPerRowGroup(groupRows)}
		if f.schema != nil {
			options = append(options, f.schema)
		}
		f.writer = parquet.NewGenericWriter[Row](f.file, options...)
	}
	if len(rows) > 0 {
		_, err = f.writer.Write(rows)
	}
	return err
}

func (f *rowFile[Row]) finish() error {
	if err := f.flush(); err != nil {
		return err
	}
	if err := f.writer.Close(); err != nil {
		return err
	}
	return errors.Join(f.file.Sync(), f.file.Close())
}

func (f *rowFile[Row]) abandon() {
	_ = f.wait()
	if f.file != nil {
		_ = f.file.Close() // it is about to be removed, or closed already
	}
}

func writeRuns(path string, layout *traces.Layout, runs []traces.Run) error {
	f := rowFile[any]{path: path, schema: runsSchema(layout)}
	defer f.abandon()
	if err := f.flush(); err != nil {
		return err
	}
	rows := []parquet.Row{make(parquet.Row, len(layout.Columns()))}
	for i := range runs {
		for column := range rows[0] {
			rows[0][column] = parquetValue(layout.Cell(&runs[i], column), column)
		}
		if _, err := f.writer.WriteRows(rows); err != nil {
			return err
		}
	}
	return f.finish()
}

// runsSchema goes through a struct type, as a parquet.Group would sort the columns.
func runsSchema(layout *traces.Layout) *parquet.Schema {
	types := map[traces.Kind]reflect.Type{
		traces.Text: reflect.TypeFor[*string](), traces.Integer: reflect.TypeFor[*int64](),
		traces.Number: reflect.TypeFor[*float64](), traces.Bool: reflect.TypeFor[*bool](),
	}
	var fields []reflect.StructField
	for i, c := range layout.Columns() {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("C", i), Type: types[c.Kind], Tag: reflect.StructTag(fmt.Sprintf("parquet:%q", c.Name))})
	}
	return parquet.NewSchema("Run", parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()))
}

func parquetValue(cell traces.Cell, column int) parquet.Value {
	var value parquet.Value
	switch cell.Kind {
	case traces.Text:
		value = parquet.ByteArrayValue([]byte(cell.Text))
	case traces.Integer:
		value = parquet.Int64Value(cell.Integer)
	case traces.Number:
		value = parquet.DoubleValue(cell.Number)
	case traces.Bool:
		value = parquet.BooleanValue(cell.Integer != 0)
	default:
		return value.Level(0, 0, column)
	}
	return value.Level(0, 1, column)
}

func writeManifest(dir string, manifest *traces.Manifest) error {
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	isOurs := func(string) bool { return owned.Result(dir) != nil }
	return owned.WriteBytes(filepath.Join(dir, traces.ManifestFile), 0o666, isOurs, append(text, '\n'))
}
