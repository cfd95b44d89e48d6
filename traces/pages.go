package traces

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// rowReader decodes a file a column at a time, as the library's assembly of rows nearly doubles
// the work of an audit; see BenchmarkReadTasks. The library is left for files with other
// columns than Row's, as of another version.
func rowReader[Row any](file *parquet.File) func([]Row) (int, error) {
	left := file.NumRows()
	if left == 0 || !parquet.EqualNodes(file.Schema(), parquet.SchemaOf(new(Row))) {
		return parquet.NewGenericReader[Row](file).Read
	}
	var fillers []func([]Row) error
	for i, chunk := range parquet.MultiRowGroup(file.RowGroups()...).ColumnChunks() {
		fillers = append(fillers, fillerOf[Row](reflect.TypeFor[Row]().Field(i), chunk.Pages()))
	}
	return func(rows []Row) (int, error) {
		rows = rows[:min(int64(len(rows)), left)]
		for _, fill := range fillers {
			if err := fill(rows); err != nil {
				return 0, err
			}
		}
		if left -= int64(len(rows)); left == 0 {
			return len(rows), io.EOF
		}
		return len(rows), nil
	}
}

// fillerOf returns what sets one field of the next rows.
func fillerOf[Row any](field reflect.StructField, pages parquet.Pages) func([]Row) error {
	value := field.Type
	if kind := value.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
		value = value.Elem()
	}
	switch value.Kind() {
	case reflect.String:
		return shaped[Row](field, &pagedColumn[string]{pages: pages, decode: texts})
	case reflect.Float64:
		return shaped[Row](field, &pagedColumn[float64]{pages: pages, decode: func(v encoding.Values) []float64 { return slices.Clone(v.Double()) }})
	case reflect.Bool:
		return shaped[Row](field, &pagedColumn[bool]{pages: pages, decode: truths})
	case reflect.Int32:
		return shaped[Row](field, &pagedColumn[int32]{pages: pages, decode: func(v encoding.Values) []int32 { return slices.Clone(v.Int32()) }})
	default:
		return shaped[Row](field, &pagedColumn[int64]{pages: pages, decode: func(v encoding.Values) []int64 { return slices.Clone(v.Int64()) }})
	}
}

func shaped[Row, T any](field reflect.StructField, c *pagedColumn[T]) func([]Row) error {
	switch field.Type.Kind() {
	case reflect.Pointer:
		return filler[Row](field, &c.err, c.optional)
	case reflect.Slice:
		return filler[Row](field, &c.err, c.list)
	default:
		return filler[Row](field, &c.err, c.required)
	}
}

func filler[Row, Field any](field reflect.StructField, err *error, next func() Field) func([]Row) error {
	if field.Type != reflect.TypeFor[Field]() {
		panic("no decoder for the field " + field.Name) // which makes the conversion below safe
	}
	return func(rows []Row) error {
		for i := range rows {
			*(*Field)(unsafe.Add(unsafe.Pointer(&rows[i]), field.Offset)) = next()
		}
		return *err
	}
}

// texts are parts of one string, so that a page takes two allocations.
func texts(values encoding.Values) []string {
	data, offsets := values.ByteArray()
	all, parts := string(data), make([]string, max(0, len(offsets)-1))
	for i := range parts {
		parts[i] = all[offsets[i]:offsets[i+1]]
	}
	return parts
}

// truths unpacks a page's bits, with those that fill its last byte.
func truths(values encoding.Values) []bool {
	bits := values.Boolean()
	all := make([]bool, 8*len(bits))
	for i := range all {
		all[i] = bits[i/8]>>(i%8)&1 == 1
	}
	return all
}

// A pagedColumn hands out a column's values in order. Pointers and lists point into the
// decoded page, which is never reused. After an error it gives zeros.
type pagedColumn[T any] struct {
	pages  parquet.Pages
	decode func(encoding.Values) []T
	err    error

	dictionary parquet.Dictionary
	words      []T // of the dictionary

	values            []T // the page's, but for nulls and empty lists
	defined, repeated []byte
	at, entries       int // an entry is a value, a null or an empty list
}

// more reports whether there is another entry, and turns the page if need be.
func (c *pagedColumn[T]) more() bool {
	for c.at == c.entries && c.err == nil {
		page, err := c.pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return false
		}
		c.err = err
		if err == nil {
			c.load(page)
		}
	}
	return c.err == nil
}

func (c *pagedColumn[T]) load(page parquet.Page) {
	defer parquet.Release(page)
	c.at, c.entries = 0, int(page.NumValues())
	c.defined, c.repeated = append(c.defined[:0], page.DefinitionLevels()...), append(c.repeated[:0], page.RepetitionLevels()...)
	data, dictionary := page.Data(), page.Dictionary()
	if dictionary == nil {
		c.values = c.decode(data)
		return
	} else if dictionary != c.dictionary {
		c.dictionary, c.words = dictionary, c.decode(dictionary.Page().Data())
	}
	c.values = make([]T, len(data.Int32()))
	for i, word := range data.Int32() {
		c.values[i] = c.words[word]
	}
}

// enter steps over a row's first entry, and reports whether it has a value.
func (c *pagedColumn[T]) enter() bool {
	if c.at == c.entries && !c.more() {
		if c.err == nil {
			c.err = io.ErrUnexpectedEOF
		}
		return false
	}
	c.at++
	return len(c.defined) == 0 || c.defined[c.at-1] > 0
}

func (c *pagedColumn[T]) take(n int) (taken []T) {
	taken, c.values = c.values[:n:n], c.values[n:]
	return taken
}

func (c *pagedColumn[T]) required() (value T) {
	if c.enter() {
		value = c.take(1)[0]
	}
	return value
}

func (c *pagedColumn[T]) optional() *T {
	if c.enter() {
		return &c.take(1)[0]
	}
	return nil
}

func (c *pagedColumn[T]) list() []T {
	if !c.enter() {
		return []T{}
	}
	list := c.take(1 + c.continued())
	for c.at == c.entries && c.more() { // some writers split a row between pages
		list = append(list, c.take(c.continued())...)
	}
	return list
}

// continued steps over the page's further entries of a list, and counts them.
func (c *pagedColumn[T]) continued() int {
	first := c.at
	for c.at < c.entries && c.repeated[c.at] > 0 {
		c.at++
	}
	return c.at - first
}
