package keys

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/dates"
	"github.com/gridloom/gridloom/internal/input/tabular"
)

var sampleStart = lazy.Regexp(`^([-+.]*\d[^;\t]*|(?i:every))$`)

func isSample(row *tabular.Row) bool {
	first := row.Cells[0]
	return (sampleStart().MatchString(first) || dates.Resembles(first) && !strings.ContainsAny(first, ";\t")) &&
		(len(row.Cells) == 1 || !strings.ContainsAny(row.Cells[1], ";\t"))
}

// A seriesTable is a table with the columns of a series.
type seriesTable struct {
	*tabular.Table
	header             []string
	time, value, width int
}

// seriesRows reads a table of times and figures, below any text. The column of the figures may be named.
func seriesRows(key, column string, file *input.File, files *Files) (rows []config.Entry, err error) {
	t, err := findSeries(key, column, file)
	if err != nil {
		return nil, err
	}
	var figures input.Figures
	for row, err := range t.Rows() {
		if err != nil {
			return nil, file.At(0).Locate(err)
		} else if cells := len(row.Filled()); cells > t.width || len(row.Cells) <= max(t.time, t.value) {
			return nil, file.At(row.Line).Errorf("%s: the row has %d cells, not %d; give a time and a figure, with no marks for thousands, "+
				"call two of the columns time and %[1]s, or give {use: FILE, column: NAME}", key, cells, t.width)
		}
		rows = append(rows, sample(file, row, t.time, t.value, &figures))
	}
	if column == "" && !slices.ContainsFunc(t.header, lifeCycleColumn().MatchString) { // or else the others are known to be of no use
		files.leftOut(file.Path, t.header, func(i int) bool { return i == t.time || i == t.value })
	}
	return rows, file.At(0).Locate(figures.Check())
}

func findSeries(key, column string, file *input.File) (t seriesTable, err error) {
	t.Table, err = tabular.FindHeader(file.Text, tabular.CSV(), func(row *tabular.Row) bool {
		t.time, t.value = timeColumn(row.Cells), valueColumn(row.Cells, key, column)
		return t.time >= 0 && t.value >= 0
	})
	hasHeader := err == nil
	plain, plainErr := tabular.FindRow(file.Text, tabular.CSV(), isSample)
	hasSample := plainErr == nil
	switch {
	case hasHeader && (!hasSample || t.First.Line < plain.First.Line): // or it would pass over a sample
		t.header = slices.Clone(t.First.Filled())
		t.width = len(t.header)
		return t, nil
	case hasSample:
		if err := checkUnnamed(column, plain.Above); err != nil {
			return t, file.At(max(0, plain.First.Line-1)).Errorf("%s: %w", key, err)
		}
		t.Table = plain
		t.time, t.value, t.width = seriesColumns(t.Above)
		t.header = t.Above[:min(t.width, len(t.Above))]
		return t, nil
	case errors.Is(plainErr, tabular.ErrNotFound):
		return t, file.At(1).Errorf("%s: no row near the top has a time and a figure", key)
	default:
		return t, file.At(0).Locate(plainErr)
	}
}

// checkUnnamed reports why columns under a header may not be taken by their places.
func checkUnnamed(column string, header []string) error {
	direct := slices.IndexFunc(header, directColumn().MatchString)
	switch {
	case (column != "" || direct >= 0) && timeColumn(header) < 0:
		return errors.New("there is no column time, timestamp, datetime or date")
	case column != "":
		return input.Unknown("column", column, header)
	case direct >= 0:
		return fmt.Errorf("there is no column of life-cycle carbon intensity; to read another, give {use: FILE, column: %q}", header[direct])
	}
	return nil
}

// The columns of Electricity Maps, in all the spellings of its downloads.
var (
	lifeCycleColumn = lazy.Regexp(`(?i)^carbon.intensity.*(lca|life.?cycle)`)
	directColumn    = lazy.Regexp(`(?i)^carbon.intensity.*direct`)
	dateColumn      = lazy.Regexp(`(?i)^(time|timestamp|date.?time|date)([ _]*\(?utc\)?)?$`)
)

func timeColumn(header []string) int {
	if i := columnOf(header, "time"); i >= 0 {
		return i
	}
	return slices.IndexFunc(header, dateColumn().MatchString)
}

func valueColumn(header []string, key, column string) int {
	if column != "" {
		return columnOf(header, column)
	}
	for _, name := range []string{key, key[strings.LastIndexByte(key, '_')+1:]} { // price, for electricity_price
		if i := columnOf(header, name); i >= 0 {
			return i
		}
	}
	if key == carbonKey {
		return slices.IndexFunc(header, lifeCycleColumn().MatchString)
	}
	return -1
}

// seriesColumns finds the two columns by what is above them. They may follow the unnamed index of a data frame.
func seriesColumns(header []string) (time, value, width int) {
	if len(header) > 2 && header[0] == "" && header[1] != "" && header[2] != "" {
		time = 1
	}
	if columnOf(header, "time") == time+1 && header[time] != "" {
		return time + 1, time, time + 2
	}
	return time, time + 1, time + 2
}

func columnOf(header []string, name string) int {
	return slices.IndexFunc(header, func(column string) bool { return strings.EqualFold(column, name) })
}

// sample returns two cells of a row as an entry of a map from times to figures.
func sample(file *input.File, row *tabular.Row, time, value int, figures *input.Figures) config.Entry {
	at, when, figure := file.At(row.Line), row.Cells[time], row.Cells[value]
	if row.MayHaveDecimalCommas() {
		when, figure = figures.WithPoint(when, row.Line), figures.WithPoint(figure, row.Line)
	}
	return config.Entry{Key: when, At: at, Value: config.NewScalar(figure, at)}
}
