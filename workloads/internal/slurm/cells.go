package slurm

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

const (
	minute   = 60
	hour     = 60 * minute
	day      = 24 * hour
	mebibyte = 1 << 20
)

// figure reads a number that is not negative, and of a sane size.
func figure(text string) (x float64, ok bool) {
	const largest = 1e15
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && x >= 0 && x <= largest
}

// scaled reads a figure that may end in K, M, G, T or P, which are powers of 1024. One without has the given unit.
func scaled(text string, unit float64) (x float64, ok bool) {
	if last := len(text) - 1; last > 0 && text[last] > '9' {
		power := 1 + strings.IndexByte("KMGTP", text[last]&^('a'-'A'))
		if power == 0 {
			return 0, false
		}
		text, unit = text[:last], float64(int64(1)<<(10*power))
	}
	x, ok = figure(text)
	return x * unit, ok
}

// count reads a whole number, as of CPUs.
func count(text string) (n int32, ok bool) {
	x, ok := scaled(text, 1)
	if !ok || x != math.Trunc(x) || x > math.MaxInt32 {
		return 0, false
	}
	return int32(x), true
}

// duration reads Slurm's forms of one: MM, MM:SS, HH:MM:SS, DD-HH, DD-HH:MM and DD-HH:MM:SS.
func duration(text string) (seconds float64, ok bool) {
	days, rest, hasDays := strings.Cut(text, "-")
	unit := float64(hour)
	if hasDays {
		if seconds, ok = figure(days); !ok {
			return 0, false
		}
		seconds *= day
	} else {
		rest = text
		if strings.Count(text, ":") < 2 {
			unit = minute
		}
	}
	for part := range strings.SplitSeq(rest, ":") {
		x, ok := figure(part)
		if !ok || unit < 1 {
			return 0, false
		}
		seconds, unit = seconds+float64(x*unit), unit/60
	}
	return seconds, true
}

// isUnlimited reports whether a time limit is a word that stands for none of its own.
func isUnlimited(text string) bool {
	return strings.EqualFold(text, "UNLIMITED") || strings.EqualFold(text, "INFINITE") || strings.EqualFold(text, "Partition_Limit") || text == "INVALID"
}

var (
	errMalformed = errors.New("malformed")
	errAmbiguous = errors.New("does not begin with its year, and such dates can be read two ways; write it as 2025-01-31T09:30:00, or run sacct with SLURM_TIME_FORMAT=%s")

	dayOrMonthFirst = lazy.Regexp(`^\d\d?[/.-]\d\d?([/.-]\d|-\d|\s|$)`)
)

// instant reads a time as seconds since 1970. One without a zone is taken as UTC. It is NaN if there is none.
func instant(text string) (float64, error) {
	if text == "" || text == "Unknown" || text == "None" {
		return math.NaN(), nil
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateTime, time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006/01/02 15:04:05"} {
		if len(text) < len(time.DateTime) {
			break
		} else if t, err := time.Parse(layout, text); err == nil {
			return float64(t.Unix()), nil
		}
	}
	const earliest, latest = 1e8, 1e10 // others are a spreadsheet's days, or milliseconds
	if seconds, ok := figure(text); ok && seconds >= earliest && seconds < latest {
		return seconds, nil
	} else if dayOrMonthFirst().MatchString(text) {
		return 0, errAmbiguous
	}
	return 0, errMalformed
}

// mostNodes is several times those of the largest cluster.
const mostNodes = 1_000_000

// expand returns the names of a host list, such as "c1-[5,09-12],login".
func expand(list string) (names []string, err error) {
	for depth, from, i := 0, 0, 0; i <= len(list); i++ {
		switch {
		case i < len(list) && list[i] == '[':
			depth++
		case i < len(list) && list[i] == ']':
			depth--
		case i == len(list) || list[i] == ',' && depth == 0:
			if from < i {
				if names, err = appendExpanded(names, "", list[from:i]); err != nil {
					return nil, fmt.Errorf("the host list %.60q %w", list, err)
				}
			}
			from = i + 1
		}
	}
	return names, nil
}

func appendExpanded(names []string, prefix, pattern string) (_ []string, err error) {
	head, rest, opened := strings.Cut(pattern, "[")
	ranges, tail, closed := strings.Cut(rest, "]")
	switch {
	case opened != closed || strings.Contains(head, "]"):
		return nil, errors.New("has a bracket without its partner")
	case len(names) == mostNodes:
		return nil, fmt.Errorf("has more than %d names", mostNodes)
	case !opened:
		return append(names, prefix+head), nil
	}
	for span := range strings.SplitSeq(ranges, ",") {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(from, 10, 32)
		last, errLast := strconv.ParseUint(to, 10, 32)
		if errFirst != nil || errLast != nil || first > last {
			return nil, fmt.Errorf("has %q, which is neither a number nor a rising range", span)
		}
		for n := first; n <= last; n++ {
			if names, err = appendExpanded(names, fmt.Sprintf("%s%s%0*d", prefix, head, len(from), n), tail); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// gpu is the resource that counts GPUs of all types.
const gpu = "gpu"

// resourceName turns a generic resource, such as "gpu:A100-80", into the name of a countable one: "gpu_a100_80".
func resourceName(gres string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(gres))
}
