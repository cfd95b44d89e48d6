package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

var (
	markInFigure   = lazy.Regexp(`^[-+]?[\d.]*\d([,_' \x{a0}\x{202f}’]|\.\d+\.)\d`)
	maybeThousands = lazy.Regexp(`^[-+]?[1-9]\d{0,2}[,.]\d{3}$`)
)

// Marked returns the cause if a text that was to begin with a number has a decimal comma or
// marks its thousands, and otherwise nil.
func Marked(text string) error {
	if !markInFigure().MatchString(text) {
		return nil
	}
	return fmt.Errorf("a mark in %.60q may be for decimals or thousands; use a point for decimals, and leave thousands unmarked", text)
}

// Figures reads the numbers of one file whose cells are not separated by commas, so that
// these may be decimal. Whether the mark in 1,000 or 1.000 is, the other numbers decide.
// The zero value has read none.
type Figures struct {
	CommasAreDecimal bool // unless a point is, as where a spreadsheet has separated with semicolons

	point, comma mark
}

// A mark is what has been seen of a point or a comma.
type mark struct {
	decimal  bool   // in some number it can be nothing else
	doubtful string // the first in which it could be for thousands
	line     int
}

// Read returns a finite number, or NaN if the text is none.
func (f *Figures) Read(text []byte, line int) float64 {
	seen := &f.point
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		seen = &f.comma
		x, err = strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	}
	switch {
	case err != nil || math.IsInf(x, 0):
		return math.NaN()
	case seen.decimal && seen.line != 0 || seen == &f.point && !strings.Contains(string(text), "."):
	case len(text) < 5 || text[len(text)-4] > '.' || !maybeThousands().Match(text):
		seen.decimal = true
	case seen.line == 0:
		seen.doubtful, seen.line = string(text), line
	}
	return x
}

// WithPoint reads the number that begins a cell such as 1,5Gf, and returns the cell with a point for its comma.
func (f *Figures) WithPoint(cell string, line int) string {
	unit := strings.TrimLeft(cell, "+-0123456789.,")
	number := cell[:len(cell)-len(unit)]
	if !strings.ContainsAny(number, ".,") || math.IsNaN(f.Read([]byte(number), line)) {
		return cell
	}
	return strings.Replace(number, ",", ".", 1) + unit
}

// Check returns an error, at its line, if a number that has been read may have been misread.
func (f *Figures) Check() error {
	decimalCommas := f.comma.decimal || f.CommasAreDecimal && f.comma.line != 0
	switch {
	case f.comma.line != 0 && (!decimalCommas || f.point.decimal):
		return Position{Line: f.comma.line}.Locate(Marked(f.comma.doubtful))
	case f.point.line != 0 && decimalCommas:
		return Position{Line: f.point.line}.Errorf("the point in %q may be for decimals or thousands, as the file has decimal commas; use one decimal mark, and leave thousands unmarked", f.point.doubtful)
	}
	return nil
}
