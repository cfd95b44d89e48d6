package keys

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// Files gives access to the files that values name. It is nil where no file may be named.
type Files struct {
	Open func(name *config.Node) (*input.File, error)
	Warn func(path string, notes []string) // of what was left out of one

	// Named returns the governors or power models that keys may name. If it is nil, they are the built-in ones.
	Named func(definition.Kind) []definition.Entry
}

// leftOut names the first few columns of a file that are not read.
func (f *Files) leftOut(path string, header []string, isRead func(column int) bool) {
	const mostNamed = 10
	var notes []string
	for i, name := range header {
		switch {
		case isRead(i):
		case name == "":
			notes = append(notes, fmt.Sprintf("unnamed column %d left out", i+1))
		default:
			notes = append(notes, fmt.Sprintf("column %.60q left out", name))
		}
	}
	if len(notes) > mostNamed {
		notes = append(notes[:mostNamed], fmt.Sprintf("and %d more", len(notes)-mostNamed))
	}
	if notes != nil {
		f.Warn(path, notes)
	}
}

// readSeries reads figures that each hold until the next.
func readSeries(key string, n *config.Node, files *Files) (*power.Series, error) {
	return readSeriesOf(parseFigure, key, n, files)
}

func readSeriesOf(parse func(string) (float64, error), key string, n *config.Node, files *Files) (*power.Series, error) {
	if n == nil {
		return nil, nil //nolint:nilnil // there is none
	}
	s, err := readSamplesOf(parse, key, n, files)
	if err != nil {
		return nil, err
	}
	series, err := power.NewSeries(s.times, s.values, s.period)
	if err != nil {
		return nil, s.at.Errorf("%s: %w", key, err)
	}
	return series, nil
}

type samples struct {
	times, values []float64
	period        float64
	at            input.Position
}

// readSamples reads a figure, a map from times to figures, or the name of a CSV file of
// such pairs. The time "every" gives the period.
func readSamples(key string, n *config.Node, files *Files) (*samples, error) {
	return readSamplesOf(parseFigure, key, n, files)
}

func parseFigure(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a number; give a time and a figure, with no marks for thousands", text)
	}
	return value, nil
}

func readSamplesOf(parse func(string) (float64, error), key string, n *config.Node, files *Files) (_ *samples, err error) {
	entries := n.Entries
	switch {
	case files != nil && namesFile(n):
		file, err := files.Open(n)
		if err != nil {
			return nil, err
		}
		if entries, err = seriesRows(key, file, files); err != nil {
			return nil, err
		}
		n = &config.Node{At: file.At(1)}
	case n.Kind == config.Scalar:
		entries = []config.Entry{{Key: "0", At: n.At, Value: n}}
	case n.Kind != config.Map:
		return nil, n.At.Errorf("%s: expected a figure, figures by time as in {0: 0.1, 8h: 0.3, every: 24h}, or a CSV file", key)
	}
	var (
		times, values []float64
		period        units.Seconds
	)
	for _, e := range entries {
		var time units.Seconds
		if strings.EqualFold(e.Key, "every") {
			if err = period.Parse(e.Value.Text); err == nil && period == 0 {
				err = errors.New("every must be positive")
			}
		} else if err = time.Parse(e.Key); err == nil {
			value, notFigure := parse(e.Value.Text)
			if times, values = append(times, float64(time)), append(values, value); notFigure != nil {
				err = notFigure
			} else if last := len(times) - 1; last > 0 && times[last] <= times[last-1] {
				err = fmt.Errorf("the times must rise, but %v follows %v", time, units.Seconds(times[last-1]))
			}
		}
		if err != nil {
			return nil, e.At.Errorf("%s: %w", key, err)
		}
	}
	return &samples{times, values, float64(period), n.At}, nil
}

func namesFile(n *config.Node) bool {
	_, notFigure := strconv.ParseFloat(n.Text, 64)
	return n.Kind == config.Scalar && notFigure != nil && strings.ContainsAny(n.Text, `./\`)
}

var sampleStart = regexp.MustCompile(`^([-+.]*\d[^;\t]*|(?i:every))$`)

func isSample(row *tabular.Row) bool {
	return sampleStart.MatchString(row.Cells[0]) && (len(row.Cells) == 1 || !strings.ContainsAny(row.Cells[1], ";\t"))
}

// seriesRows reads a table of times and figures, below any text.
func seriesRows(key string, file *input.File, files *Files) (rows []config.Entry, err error) {
	var time, value, width int
	var header []string
	t, err := tabular.FindHeader(file.Text, tabular.CSV(), func(row *tabular.Row) bool {
		if time, value = columnOf(row.Cells, "time"), columnOf(row.Cells, key); value < 0 {
			value = columnOf(row.Cells, key[strings.LastIndexByte(key, '_')+1:]) // price, for electricity_price
		}
		return time >= 0 && value >= 0
	})
	switch plain, plainErr := tabular.FindRow(file.Text, tabular.CSV(), isSample); {
	case err == nil && (plainErr != nil || t.First.Line < plain.First.Line): // or it would pass over a sample
		header = slices.Clone(t.First.Filled())
		width = len(header)
	case plainErr == nil:
		t = plain
		time, value, width = seriesColumns(t.Above)
		header = t.Above[:min(width, len(t.Above))]
	case errors.Is(plainErr, tabular.ErrNotFound):
		return nil, file.At(1).Errorf("%s: no row near the top has a time and a figure", key)
	default:
		return nil, file.At(0).Locate(plainErr)
	}
	var figures input.Figures
	for row, err := range t.Rows() {
		if err != nil {
			return nil, file.At(0).Locate(err)
		} else if cells := len(row.Filled()); cells > width || len(row.Cells) <= max(time, value) {
			return nil, file.At(row.Line).Errorf("%s: the row has %d cells, not %d; give a time and a figure, with no marks for thousands, "+
				"or call two of the columns time and %[1]s", key, cells, width)
		}
		rows = append(rows, sample(file, row, time, value, &figures))
	}
	files.leftOut(file.Path, header, func(i int) bool { return i == time || i == value })
	return rows, file.At(0).Locate(figures.Check())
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
