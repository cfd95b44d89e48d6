package figure

import (
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
)

// drawn returns the lines that are of brokers shown and have a value, or says why there are none.
func (c *Comparison) drawn(lines []compare.Line) ([]compare.Line, error) {
	lines = slices.DeleteFunc(lines, func(line compare.Line) bool {
		return !slices.ContainsFunc(line.BrokerIndexes, func(brokerIndex int) bool { return slices.Contains(c.shown, brokerIndex) }) ||
			!slices.ContainsFunc(line.Means, func(e stats.Estimate) bool { return e.Mean != nil })
	})
	if len(lines) == 0 {
		return nil, nothingToDraw(c.Metric.Name)
	} else if why := c.allZero(); why != "" {
		return nil, input.Position{}.Errorf("there is nothing to draw: %s", why)
	}
	return lines, nil
}

// drawsOf says how many draws are behind the lines' means, as "5" or "3 to 5".
func drawsOf(lines []compare.Line) string {
	fewest, most := drawRange(lines)
	if fewest < most {
		return whole(fewest) + " to " + whole(most)
	}
	return whole(most)
}

func drawRange(lines []compare.Line) (fewest, most int) {
	fewest = math.MaxInt
	for _, line := range lines {
		for _, e := range line.Means {
			if e.N > 0 {
				fewest, most = min(fewest, e.N), max(most, e.N)
			}
		}
	}
	return fewest, most
}

// lacking is a caption's sentence on the brokers that do not have a parameter.
func (c *Comparison) lacking(lines []compare.Line, what string) string {
	var flat []string
	for _, line := range lines {
		if line.Lacks {
			flat = append(flat, c.labels.broker(line.Name))
		}
	}
	if flat == nil {
		return ""
	}
	return " Without " + what + ", and so with the same runs at every value: " + strings.Join(flat, ", ") + "."
}
