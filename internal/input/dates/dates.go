// Package dates reads dates as downloads and spreadsheets write them. One without a zone is in UTC.
package dates

import (
	"fmt"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

// An Order says which number comes first in a date such as 02/01/2023.
type Order string

// With the order Unknown, the dates themselves must tell.
const (
	Unknown    Order = ""
	DayFirst   Order = "day-first"
	MonthFirst Order = "month-first"
)

var likeDate = lazy.Regexp(`^(\d+[-/.]\d+[-/.]\d|\d\d?[- ]\pL{3,9}[- ]\d\d|\pL{3,9} \d\d?,? \d{4})`)

// Resembles reports whether a text begins like a date, valid or not.
func Resembles(text string) bool { return likeDate().MatchString(text) }

// An Error is about one of the texts of a column.
type Error struct {
	Index     int
	Ambiguous bool // an Order would settle it
	cause     string
}

func (e *Error) Error() string { return e.cause }

// Read returns the dates of a column, which all have their day and month in one order. Its errors are an [*Error].
func Read(texts []string, order Order) ([]time.Time, error) {
	if order != Unknown {
		return read(texts, order, order)
	}
	dates, err := readEitherWay(texts)
	if err != nil || len(dates) < 2 {
		return dates, err
	}
	// 23/01/01 and 23/01/02 read as a year apart, but may well be a day apart.
	last := len(dates) - 1
	from, isFromDate := yearFirst(texts[0])
	to, isToDate := yearFirst(texts[last])
	if span := to.Sub(from); isFromDate && isToDate && span > 0 && span < dates[last].Sub(dates[0])/2 {
		return nil, ambiguity(texts, 0, dates[0], from)
	}
	return dates, nil
}

// yearFirst returns the day of a text that begins like 23/01/31.
func yearFirst(text string) (time.Time, bool) {
	day, _, _ := strings.Cut(strings.ReplaceAll(text, ".", "/"), " ")
	date, err := time.Parse("06/1/2", day)
	return date, err == nil
}

// ambiguity returns the error for a text that can be read as either of two dates.
func ambiguity(texts []string, i int, one, other time.Time) *Error {
	const spelled = "2 January 2006"
	return &Error{Index: i, Ambiguous: true, cause: fmt.Sprintf("%q may be %s or %s", texts[i], one.Format(spelled), other.Format(spelled))}
}

// readEitherWay tries the day first and the month first. Where both work, they must agree.
func readEitherWay(texts []string) ([]time.Time, error) {
	byDay, dayErr := read(texts, DayFirst, Unknown)
	byMonth, monthErr := read(texts, MonthFirst, Unknown)
	switch {
	case dayErr != nil && monthErr != nil && len(byMonth) > len(byDay): // blame the order that came further
		return nil, monthErr
	case monthErr != nil:
		return byDay, dayErr
	case dayErr != nil:
		return byMonth, nil //nolint:nilerr // that has settled the order
	}
	for i := range texts {
		if !byDay[i].Equal(byMonth[i]) {
			return nil, ambiguity(texts, i, byDay[i], byMonth[i])
		}
	}
	return byDay, nil
}

// read returns the dates before the first that fails.
func read(texts []string, order, given Order) ([]time.Time, error) {
	all, dates := layouts(order), make([]time.Time, 0, len(texts))
	last := all[0] // most have the layout of the one before
	for i, text := range texts {
		plain := strings.ToUpper(strings.Join(strings.Fields(text), " "))
		date, err := time.Parse(last, plain)
		for next := 0; err != nil && next < len(all); next++ {
			last = all[next]
			date, err = time.Parse(last, plain)
		}
		if err != nil {
			kind := strings.TrimSpace(string(given) + " date")
			if given == Unknown && i > 0 {
				kind = "date like those before it"
			}
			return dates, &Error{Index: i, cause: fmt.Sprintf("%.60q is no %s; write it as 2023-01-31 18:00", text, kind)}
		}
		dates = append(dates, date)
	}
	return dates, nil
}

// layouts has no names of zones but UTC and GMT, as the others stand for several offsets.
func layouts(order Order) (all []string) {
	days := []string{"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006"}
	if order == DayFirst {
		days = append(days, "2/1/2006", "2/1/06", "2-1-2006")
	} else {
		days = append(days, "1/2/2006", "1/2/06", "1-2-2006")
	}
	for _, day := range days {
		all = append(all, day)
		for _, clock := range []string{" 15:04:05", " 15:04", "T15:04:05", "T15:04", " 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT"} {
				all = append(all, day+clock+zone)
			}
		}
	}
	return all
}
