package units

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// A scale multiplies by factor·10^exponent. The exponent is applied to the
// digits, so that 1.1Gf is exactly the number 1.1e9.
type scale struct {
	factor   float64
	exponent int
}

type symbol struct {
	text string
	scale
}

// A dimension is one kind of quantity and the ways to write it.
type dimension struct {
	name, examples string
	positive       bool
	binary         bool     // takes Ki, Mi, …
	clock          bool     // takes 01:30:00
	prefixed       []symbol // may follow a prefix
	plain          []symbol
}

var (
	one, bit, mega         = scale{1, 0}, scale{0.125, 0}, scale{1, 6}
	kibi, mebi, gibi, tebi = scale{1 << 10, 0}, scale{1 << 20, 0}, scale{1 << 30, 0}, scale{1 << 40, 0}

	duration = dimension{name: "time", examples: "50us, 1.5s, 2h or 01:30:00", clock: true, plain: []symbol{
		{"s", one}, {"ms", scale{1, -3}}, {"us", scale{1, -6}}, {"µs", scale{1, -6}}, {"μs", scale{1, -6}},
		{"ns", scale{1, -9}}, {"ps", scale{1, -12}}, {"m", scale{60, 0}}, {"min", scale{60, 0}},
		{"h", scale{3600, 0}}, {"d", scale{86400, 0}}, {"w", scale{604800, 0}},
	}}
	work = dimension{name: "amount of work", examples: "20Gf or 1e5MI",
		prefixed: []symbol{{"f", one}, {"flop", one}, {"flops", one}, {"FLOP", one}},
		plain:    []symbol{{"MI", mega}},
	}
	speed = dimension{name: "speed", examples: "20Gf or 17950MIPS", positive: true,
		prefixed: []symbol{{"f", one}, {"flops", one}, {"flop/s", one}, {"FLOPS", one}},
		plain:    []symbol{{"MIPS", mega}},
	}
	size = dimension{name: "size", examples: "18MB or 4GiB", binary: true,
		prefixed: []symbol{{"B", one}, {"bit", bit}},
		plain: []symbol{ // a letter on its own is binary, as in Slurm; Kubernetes writes Gi
			{"K", kibi}, {"M", mebi}, {"G", gibi}, {"T", tebi}, {"Ki", kibi}, {"Mi", mebi}, {"Gi", gibi}, {"Ti", tebi},
		},
	}
	bandwidth = dimension{name: "bandwidth", examples: "1Gbps or 125MBps", positive: true, binary: true,
		prefixed: []symbol{{"Bps", one}, {"B/s", one}, {"bps", bit}, {"b/s", bit}, {"bit/s", bit}},
	}
	power  = dimension{name: "power", examples: "95W or 1.2kW", prefixed: []symbol{{"W", one}}}
	energy = dimension{name: "energy", examples: "40kJ or 2kWh", prefixed: []symbol{{"J", one}, {"Wh", scale{3600, 0}}}}

	decimalPrefixes = map[string]int{
		"": 0, "k": 3, "K": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18, "Z": 21, "Y": 24,
		"kilo": 3, "mega": 6, "giga": 9, "tera": 12, "peta": 15, "exa": 18, "zetta": 21, "yotta": 24,
	}
	binaryPrefixes = map[string]int{"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}
)

func (d *dimension) parse(text string, into *float64) error {
	value, whole := wholeNumber(text)
	var err error
	if !whole {
		value, err = d.value(strings.TrimSpace(text))
	}
	switch {
	case err != nil && input.Marked(text) != nil:
		return input.Marked(text)
	case err != nil:
		return fmt.Errorf("%q is not a valid %s: %w; write it like %s", text, d.name, err, d.examples)
	case value < 0:
		return fmt.Errorf("the %s %s is negative", d.name, text)
	case value == 0 && d.positive:
		return fmt.Errorf("a %s must be positive, not %s", d.name, text)
	}
	*into = math.Abs(value) // -0
	return nil
}

// wholeNumber reads up to 15 digits, which is most cells of a large file.
func wholeNumber(text string) (float64, bool) {
	var n uint64
	for _, c := range []byte(text) {
		if c -= '0'; c > 9 {
			return 0, false
		}
		n = 10*n + uint64(c)
	}
	return float64(n), len(text) > 0 && len(text) <= 15
}

func (d *dimension) value(text string) (float64, error) {
	digits, exponent, unit := splitNumber(text)
	if digits == "" {
		switch strings.ToLower(text) {
		case "inf", "+inf", ".inf", "infinity":
			return math.Inf(1), nil
		case "nan", ".nan":
			return 0, errors.New("NaN is not a number")
		}
	}
	by, known := d.scaleOf(strings.TrimSpace(unit))
	if !known && d.clock {
		if seconds, err := inSeconds(text); err != nil {
			return 0, err
		} else if seconds != text {
			return d.value(seconds)
		}
	}
	number := text[:len(text)-len(unit)]
	if by.exponent != 0 {
		number = digits + "e" + strconv.Itoa(exponent+by.exponent)
	}
	value, err := strconv.ParseFloat(number, 64)
	value *= by.factor
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errors.New("it does not start with a number")
	case !known:
		return 0, fmt.Errorf("unknown unit %q", strings.TrimSpace(unit))
	case math.IsInf(value, 0):
		return 0, errors.New("it is too large")
	}
	return value, nil
}

// splitNumber cuts "1.5e3Gf" into "1.5", 3 and "Gf". The E of "2EB" is a prefix.
func splitNumber(text string) (digits string, exponent int, unit string) {
	end := skipDigits(text, skipSign(text, 0))
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, end+1)
	}
	if !strings.ContainsAny(text[:end], "0123456789") {
		return "", 0, text
	}
	digits = text[:end]
	if end < len(text) && (text[end] == 'e' || text[end] == 'E') {
		stop := skipDigits(text, skipSign(text, end+1))
		if n, err := strconv.ParseInt(text[end+1:stop], 10, 32); err == nil {
			exponent, end = int(n), stop
		}
	}
	return digits, exponent, text[end:]
}

func skipSign(text string, i int) int {
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		i++
	}
	return i
}

func skipDigits(text string, i int) int {
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return i
}

func (d *dimension) scaleOf(unit string) (scale, bool) {
	if unit == "" {
		return one, true
	}
	for _, s := range d.plain {
		if s.text == unit {
			return s.scale, true
		}
	}
	for _, s := range d.prefixed {
		prefix, ok := strings.CutSuffix(unit, s.text)
		if !ok {
			continue
		}
		if exponent, ok := decimalPrefixes[prefix]; ok {
			return scale{s.factor, exponent}, true
		}
		if shift, ok := binaryPrefixes[prefix]; ok && d.binary {
			return scale{math.Ldexp(s.factor, shift), 0}, true
		}
	}
	return one, false
}
