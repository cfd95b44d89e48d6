package keys

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/dates"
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

	// Calendar is that of all series of one platform. Without one, series cannot have dates.
	Calendar *Calendar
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
	if err != nil && len(s.times) > 0 && s.times[0] > 0 {
		return nil, s.at.Errorf("%s: %w, but begins at %s; if that is a date, write it as 2023-01-31 18:00", key, err, strconv.FormatFloat(s.times[0], 'f', -1, 64))
	} else if err != nil {
		return nil, s.at.Errorf("%s: %w", key, err)
	}
	return series.EndingAt(s.end), nil
}

type samples struct {
	times, values []float64
	period        float64
	end           float64 // of what a series with dates covers, or 0
	at            input.Position
}

// readSamples reads a figure, a map from times to figures, or a file of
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

// A seriesSource is a file with the keys that say how to read it.
type seriesSource struct {
	Use    *config.Node
	Column string
	Start  *config.Node
	Dates  string `choices:"day-first,month-first"`
	Step   *units.Seconds
}

var sourceKeys = sync.OnceValue(config.MustSchema[seriesSource])

func readSamplesOf(parse func(string) (float64, error), key string, n *config.Node, files *Files) (_ *samples, err error) {
	var source seriesSource
	entries, at := n.Entries, n.At
	switch {
	case files != nil && namesFile(n):
		source.Use = n
	case files != nil && n.Get(config.UseKey) != nil:
		if err := sourceKeys().Decode(n, &source); err != nil {
			return nil, err
		} else if source.Use == nil || source.Use.Kind != config.Scalar {
			return nil, n.At.Errorf("%s: use must be a file", key)
		}
	case n.Kind == config.Scalar:
		entries = []config.Entry{{Key: "0", At: n.At, Value: n}}
	case n.Kind != config.Map:
		return nil, n.At.Errorf("%s: expected a figure, figures by time as in {0: 0.1, 8h: 0.3, every: 24h}, or a CSV file", key)
	}
	if source.Use != nil {
		file, err := files.Open(source.Use)
		if err != nil {
			return nil, err
		} else if entries, err = seriesRows(key, source.Column, file, files); err != nil {
			return nil, err
		}
		at = file.At(1)
	}
	switch {
	case len(entries) > 0 && dates.Resembles(entries[0].Key) && files != nil && files.Calendar != nil:
		return datedSamples(parse, key, entries, at, &source, files)
	case source.Start != nil || source.Dates != "" || source.Step != nil:
		return nil, n.At.Errorf("%s: start, dates and step are for a series of the platform that has dates", key)
	}
	return timedSamples(parse, key, entries, at)
}

// timedSamples reads figures by simulated time.
func timedSamples(parse func(string) (float64, error), key string, entries []config.Entry, at input.Position) (_ *samples, err error) {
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
			times, values = append(times, float64(time)), append(values, value)
			if notFigure != nil {
				err = notFigure
			} else if last := len(times) - 1; last > 0 && times[last] <= times[last-1] {
				err = fmt.Errorf("the times must rise, but %v follows %v", time, units.Seconds(times[last-1]))
			}
		}
		if err != nil {
			return nil, e.At.Errorf("%s: %w", key, err)
		}
	}
	return &samples{times: times, values: values, period: float64(period), at: at}, nil
}

func namesFile(n *config.Node) bool {
	_, notFigure := strconv.ParseFloat(n.Text, 64)
	return n.Kind == config.Scalar && notFigure != nil && strings.ContainsAny(n.Text, `./\`)
}
