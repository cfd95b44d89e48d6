package compare

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/stats"
)

// noFigure stands for null in the formats for people.
const noFigure = "-"

// exponentFrom is the size from which a figure has an exponent.
const exponentFrom = 1e9

type estimateCell struct{ mean, interval string }

// estimateCells writes a column of estimates with the same number of decimals.
func estimateCells(brokers []Broker, estimateOf func(Broker) stats.Estimate) []estimateCell {
	cells, estimates := make([]estimateCell, len(brokers)), make([]stats.Estimate, len(brokers))
	for i, b := range brokers {
		estimates[i] = estimateOf(b)
	}
	decimals := decimalsFor(estimates)
	for i, e := range estimates {
		cells[i] = estimateCell{noFigure, noFigure}
		if e.Mean != nil {
			cells[i].mean = figure(*e.Mean, decimals)
		}
		if e.Low != nil {
			cells[i].interval = "[" + figure(*e.Low, decimals) + ", " + figure(*e.High, decimals) + "]"
		}
	}
	return cells
}

// decimalsFor gives the largest mean four digits, and every mean and interval's
// width two, as far as nine digits of the largest allow.
func decimalsFor(estimates []stats.Estimate) int {
	largest, finest := 0.0, math.Inf(1)
	for _, e := range estimates {
		mean := math.Abs(null.OrZero(e.Mean))
		if mean >= exponentFrom {
			continue
		}
		largest = max(largest, mean)
		for _, size := range []float64{mean, null.OrZero(e.High) - null.OrZero(e.Low)} {
			if size > 0 {
				finest = min(finest, size)
			}
		}
	}
	if largest == 0 {
		return 2
	}
	showing := func(digits int, x float64) int { return digits - 1 - int(math.Floor(math.Log10(x))) }
	return max(0, showing(4, largest), min(showing(2, finest), showing(9, largest)))
}

// figure uses an exponent for what would be very long, or would look like 0 and is not.
func figure(x float64, decimals int) string {
	if size := math.Abs(x); size >= exponentFrom || size != 0 && (decimals > 8 || size < math.Pow10(-decimals)) {
		return strconv.FormatFloat(x, 'e', 3, 64)
	}
	return strconv.FormatFloat(x, 'f', min(decimals, 8), 64)
}

func optional(format string, x *float64) string {
	if x == nil {
		return noFigure
	}
	return fmt.Sprintf(format, *x)
}

func percent(x *float64) string {
	if size := math.Abs(null.OrZero(x)); size != 0 && size < 0.1 {
		return optional("%+.1g%%", x)
	}
	return optional("%+.1f%%", x)
}

func pValue(p *float64) string {
	switch {
	case p == nil || *p >= 0.001:
		return optional("%.4f", p)
	case *p < 1e-99:
		return "<1e-99"
	default:
		return optional("%.1e", p)
	}
}

// Rate writes a number per second by the shortest period in which it reaches 1, as "12.5 per hour".
func Rate(perSecond float64) string {
	for _, period := range []struct {
		name    string
		seconds float64
	}{{"second", 1}, {"minute", 60}, {"hour", 3600}} {
		if perSecond*period.seconds >= 1 {
			return fmt.Sprintf("%.4g per %s", perSecond*period.seconds, period.name)
		}
	}
	return fmt.Sprintf("%.4g per day", perSecond*86400)
}
