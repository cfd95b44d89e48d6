package units

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	// 01:30:00, after days as Slurm (1-), pandas (1 days) or Python (1 day,) write them.
	clock = regexp.MustCompile(`^(?:(\d{1,6})(?:-| days?,? ))?(\d{1,9}):([0-5]?\d):([0-5]?\d)(\.\d+)?$`)
	// Slurm's 1-12 and 1-12:30, and the 2 days of pandas.
	shortClock = regexp.MustCompile(`^(\d{1,6})(?:-(\d\d?)(?::([0-5]\d))?| days?)$`)
	twoParts   = regexp.MustCompile(`^\d+:\d\d(\.\d+)?$`)
)

// inSeconds rewrites a time that is written as on a clock, and returns any other as it is.
func inSeconds(text string) (string, error) {
	parts, fraction := clock.FindStringSubmatch(text), ""
	switch {
	case parts != nil:
		parts, fraction = parts[:5], parts[5]
	case twoParts.MatchString(text):
		return "", errors.New("it may be hours and minutes, or minutes and seconds")
	case strings.EqualFold(text, "unlimited"):
		return "inf", nil
	default:
		if parts = shortClock.FindStringSubmatch(text); parts == nil {
			return text, nil
		}
	}
	var seconds int64
	for i, part := range parts[1:] {
		n, _ := strconv.ParseInt(part, 10, 64) // 0 if it is absent
		seconds += n * [...]int64{86400, 3600, 60, 1}[i]
	}
	return strconv.FormatInt(seconds, 10) + fraction, nil
}
