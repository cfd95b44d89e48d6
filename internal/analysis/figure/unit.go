package figure

import (
	"math"
	"strconv"
	"strings"
)

// A Unit is what an axis's values are in. The axis shows a multiple that suits them.
type Unit string

// The units. Percent is for shares, from 0 to 1.
const (
	Seconds Unit = "s"
	Bytes   Unit = "B"
	Watts   Unit = "W"
	Joules  Unit = "J"
	Grams   Unit = "g"
	Percent Unit = "%"
)

// multiple returns the unit in which to show values up to a size.
func (u Unit) multiple(size float64) (name string, factor float64) {
	thousands := 0
	if size > 0 && (size >= 1e4 || size < 1e-2 || size < 0.1 && u != "") {
		thousands = max(-100, int(math.Floor(math.Log10(size/2)/3)))
	}
	prefixes := []string{"n", "µ", "m", "", "k", "M", "G", "T", "P", "E"}
	switch {
	case u == Percent:
		return "%", 0.01
	case u == Seconds && size >= 1e6 && size < 1e9:
		return "days", 86400
	case u == Seconds && size >= 2e4 && size < 1e9:
		return "h", 3600
	case thousands == 0 || (u == "" || u == Seconds) && size >= 1 && size < 1e6:
		return string(u), 1
	case u == "" || thousands < -3 || thousands > 6 || u == Seconds && thousands > 0:
		return strings.TrimSpace("×" + powerOfTen(3*thousands) + " " + string(u)), math.Pow10(3 * thousands)
	default:
		return prefixes[thousands+3] + string(u), math.Pow10(3 * thousands)
	}
}

func powerOfTen(exponent int) string {
	return "10" + strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹").
		Replace(strconv.Itoa(exponent))
}

// numeral writes a number with a true minus sign, and commas if it has five digits
// or more. With decimals −1 it has as many as it needs.
func numeral(x float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
	if whole := strings.IndexByte(digits+".", '.'); whole > 4 {
		for at := whole - 3; at > 0; at -= 3 {
			digits = digits[:at] + "," + digits[at:]
		}
	}
	if x < 0 && strings.Trim(digits, "0.") != "" {
		return "−" + digits
	}
	return digits
}

// brief writes a number to some significant digits, with a power of ten if it is long.
func brief(x float64, digits int) string {
	scientific := strconv.FormatFloat(x, 'e', digits-1, 64)
	if size := math.Abs(x); size == 0 || size >= 1e-3 && size < 1e6 {
		rounded, _ := strconv.ParseFloat(scientific, 64)
		return numeral(rounded, -1)
	}
	before, after, _ := strings.Cut(scientific, "e")
	mantissa, _ := strconv.ParseFloat(before, 64)
	exponent, _ := strconv.Atoi(after)
	return strings.TrimPrefix(numeral(mantissa, -1)+"×", "1×") + powerOfTen(exponent)
}
