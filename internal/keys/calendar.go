package keys

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/dates"
	"github.com/gridloom/gridloom/units"
)

// A Calendar ties the dates of a platform's series to simulated time.
type Calendar struct {
	start *time.Time // of time 0, if it is given
	used  bool
	seen  []dateSpan // of the series that begin with their first sample
}

type dateSpan struct {
	first, last time.Time
	at          input.Position
}

// NewCalendar returns that of a platform. The start may be nil.
func NewCalendar(start *config.Node) (*Calendar, error) {
	if start == nil {
		return new(Calendar), nil
	}
	date, err := readStart(start)
	return &Calendar{start: &date}, err
}

// IsUsed reports whether some series has taken its time 0 from the platform's start.
func (c *Calendar) IsUsed() bool { return c.used }

func readStart(n *config.Node) (time.Time, error) {
	read, err := dates.Read([]string{n.Text}, dates.Unknown)
	if fault, ok := errors.AsType[*dates.Error](err); ok && fault.Ambiguous {
		return time.Time{}, n.At.Errorf("start: %w; write it as 2023-01-31", err)
	} else if err != nil {
		return time.Time{}, n.At.Errorf("start: %w", err)
	}
	return read[0], nil
}

// zero returns the date of time 0 in a series, which may have a start of its own. Series of different years can each
// begin with their first sample. Those that overlap are of one time, which that would tear apart.
func (c *Calendar) zero(series dateSpan, own *config.Node, warn func(string, []string)) (time.Time, error) {
	if own != nil {
		return readStart(own)
	} else if c.start != nil {
		c.used = true
		return *c.start, nil
	}
	for _, other := range c.seen {
		if other.first.Equal(series.first) {
			continue
		}
		differ := fmt.Sprintf("it begins at %s, and %s at %s", spell(series.first), other.at, spell(other.first))
		if !series.first.After(other.last) && !other.first.After(series.last) {
			return series.first, series.at.Errorf("%s; give the platform a start, which is the date of time 0", differ)
		}
		warn(series.at.File, []string{differ + "; each is taken for time 0"})
	}
	if !slices.ContainsFunc(c.seen, func(s dateSpan) bool { return s.first.Equal(series.first) && s.last.Equal(series.last) }) {
		c.seen = append(c.seen, series)
	}
	return series.first, nil
}

func spell(date time.Time) string { return date.UTC().Format(time.DateTime) + " UTC" }

// A datedSample is a figure from a date on.
type datedSample struct {
	date  time.Time
	value float64
}

// datedSamples reads figures by date, and returns those from time 0 on. Rows may be newest first, but no date may come
// twice. The last figure lasts for the median gap. A start outside the series is an error.
func datedSamples(parse func(string) (float64, error), key string, entries []config.Entry, at input.Position, source *seriesSource, files *Files) (*samples, error) {
	rows, blank, err := readDated(parse, key, entries, dates.Order(source.Dates))
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, at.Errorf("%s: no row has a figure", key)
	case blank != nil:
		files.Warn(at.File, []string{fmt.Sprintf("%s left out for lack of a figure, the first on line %d; the figures begin at %s",
			text.Count(len(blank), "row"), slices.Min(blank), spell(rows[0].date))})
	}
	span := dateSpan{rows[0].date, rows[len(rows)-1].date, at}
	zero, err := files.Calendar.zero(span, source.Start, files.Warn)
	if err != nil {
		return nil, err
	}
	s := &samples{at: at}
	for _, row := range rows {
		s.times, s.values = append(s.times, secondsFrom(zero, row.date)), append(s.values, row.value)
	}
	usual, longest, before := gapsOf(s.times)
	if s.end = s.times[len(s.times)-1] + usual; s.times[0] > 0 || s.end <= 0 {
		return nil, at.Errorf("%s: the start, %s, is outside the series, which is from %s to %s", key, spell(zero), spell(span.first), spell(span.last))
	} else if longest > notableGap*usual && key == carbonKey { // a price may have a row only where it changes
		files.Warn(at.File, []string{fmt.Sprintf("the figure of %s holds for %v, though most hold for %v", spell(rows[before].date), units.Seconds(longest), units.Seconds(usual))})
	}
	if source.Use == nil || len(rows) == 1 { // it is no record, which could end
		s.end = 0
	}
	s.dropPast()
	if source.Step != nil {
		err = s.resample(float64(*source.Step))
	}
	return s, at.Locate(err)
}

// notableGap is how many usual gaps are worth a warning.
const notableGap = 3

// secondsFrom works beyond the 292 years of a time.Duration.
func secondsFrom(zero, date time.Time) float64 {
	return float64(date.Unix()-zero.Unix()) + float64(date.Nanosecond()-zero.Nanosecond())/1e9
}

// gapsOf returns the median and the longest gap between times, and the index before the latter.
func gapsOf(times []float64) (median, longest float64, before int) {
	if len(times) == 1 {
		return math.Inf(1), 0, 0
	}
	gaps := make([]float64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	longest = slices.Max(gaps)
	before = slices.Index(gaps, longest)
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2], longest, before
}

// readDated returns the samples, oldest first, and the lines that have no figure.
func readDated(parse func(string) (float64, error), key string, entries []config.Entry, order dates.Order) (rows []datedSample, blank []int, _ error) {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = e.Key
	}
	read, err := dates.Read(texts, order)
	if fault, ok := errors.AsType[*dates.Error](err); ok && fault.Ambiguous {
		return nil, nil, entries[fault.Index].At.Errorf("%s: %w; write it as 2023-01-31, or give {use: FILE, dates: day-first} or month-first", key, err)
	} else if ok {
		return nil, nil, entries[fault.Index].At.Errorf("%s: %w", key, err)
	}
	direction := read[len(read)-1].Compare(read[0])
	for i, e := range entries {
		if i > 0 && read[i].Equal(read[i-1]) {
			return nil, nil, e.At.Errorf("%s: %q comes twice; keep the rows of one place, and give local times their offset from UTC", key, e.Key)
		} else if i > 0 && read[i].Compare(read[i-1]) != direction {
			return nil, nil, e.At.Errorf("%s: the dates must be in order, but %q follows %q", key, e.Key, texts[i-1])
		}
		if e.Value.Kind == config.Scalar && slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null"}, strings.ToLower(e.Value.Text)) {
			blank = append(blank, e.At.Line)
			continue
		}
		value, err := parse(e.Value.Text)
		if err != nil {
			return nil, nil, e.At.Errorf("%s: %w", key, err)
		}
		rows = append(rows, datedSample{read[i], value})
	}
	if direction < 0 {
		slices.Reverse(rows)
	}
	return rows, blank, nil
}

// dropPast has the figure that holds at time 0 come first.
func (s *samples) dropPast() {
	first, exact := slices.BinarySearch(s.times, 0)
	if !exact {
		first--
	}
	s.times, s.values = s.times[first:], s.values[first:]
	s.times[0] = 0
}

// resample keeps the figures that hold at the multiples of a step, each for that step.
func (s *samples) resample(step float64) error {
	if step < 1 {
		return errors.New("step must be a second or more")
	}
	kept := 0
	for i, time := range s.times {
		if time = math.Ceil(time/step) * step; kept > 0 && s.times[kept-1] == time {
			kept--
		}
		s.times[kept], s.values[kept] = time, s.values[i]
		kept++
	}
	s.times, s.values = s.times[:kept], s.values[:kept]
	return nil
}
