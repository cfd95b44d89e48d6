package studies

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A Claim is something that a paper reports, beside what we measure.
type Claim struct {
	Claim     string      `json:"claim"`
	Published traces.Cell `json:"published"` // a number, or text such as an order
	Measured  traces.Cell `json:"measured"`  // null if the result has no runs for it
	Low       *float64    `json:"low"`       // the 95% interval of a measured number
	High      *float64    `json:"high"`
	Unit      string      `json:"unit,omitempty"`
	N         int         `json:"n"`                    // draws (seeds and repeats) measured; the fewest of any part
	Holds     bool        `json:"holds"`                // it was tested, and meets its rule
	NotTested string      `json:"not_tested,omitempty"` // why it says nothing of the paper's claim
	Rule      string      `json:"rule"`                 // when it holds
	Parts     []Claim     `json:"parts,omitempty"`      // which must all hold, as far as they are tested

	isExact bool // its figures are shown to two decimals, as its rule needs
	byClock bool // it is of wall-clock time, so its verdict may differ between runs
}

func text(s string) traces.Cell { return traces.Cell{Kind: traces.Text, Text: s} }

func number(x float64) traces.Cell { return traces.Cell{Kind: traces.Number, Number: x} }

func measured(claim string, published traces.Cell, ours stats.Estimate, unit string) Claim {
	c := Claim{Claim: claim, Published: published, Low: ours.Low, High: ours.High, Unit: unit, N: ours.N}
	if ours.Mean != nil {
		c.Measured = number(*ours.Mean)
	}
	return c
}

// nearFigure claims that a figure is the published one, within so many percent of it.
func nearFigure(claim string, published float64, ours stats.Estimate, percent float64) Claim {
	c := measured(claim, number(published), ours, "")
	c.Rule = fmt.Sprintf("ours is within %g%% of the published figure", percent)
	c.Holds = ours.Mean != nil && math.Abs(*ours.Mean-published) <= math.Abs(published)*percent/100
	return c
}

// nearPercentage claims that a percentage is the published one, within so many points.
func nearPercentage(claim string, published float64, ours stats.Estimate, points float64) Claim {
	c := measured(claim, number(published), ours, "%")
	c.Rule = fmt.Sprintf("ours is within %g percentage points of the published figure", points)
	c.Holds = ours.Mean != nil && math.Abs(*ours.Mean-published) <= points
	return c
}

// leads claims that the first of the pairs has the lower, or higher, mean.
func leads(claim string, p pairs, d direction) Claim {
	ours := p.lead(d)
	c := measured(claim, text("above 0"), ours, "%")
	c.Rule = "the whole 95% interval of the paired lead is above 0"
	c.Holds = ours.Low != nil && *ours.Low > 0
	return c
}

// allOf claims all its parts that are tested, and counts those that hold.
func allOf(claim string, parts []Claim) Claim {
	c := Claim{Claim: claim, Published: text("all"), Rule: "all its parts hold", Parts: parts}
	if len(parts) == 0 {
		return c
	}
	c.N = parts[0].N
	for _, part := range parts {
		c.N = min(c.N, part.N)
	}
	score := scoreOf(parts)
	if score.Tested == 0 {
		c.NotTested = "none of its parts is tested"
	}
	if c.N > 0 && score.Tested == 0 { // each meets its rule
		c.Measured = text(fmt.Sprintf("%d of %[1]d", len(parts)))
	} else if c.N > 0 {
		c.Measured = text(fmt.Sprintf("%d of %d", score.Held, score.Tested))
	}
	c.Holds = score.Tested > 0 && score.Held == score.Tested
	return c
}

// inOrder claims that each broker has a lower, or higher, mean than the next.
func inOrder(claim string, runs selection, metric string, d direction, brokers []string) Claim {
	side, sign := "below", "<"
	if d == higher {
		side, sign = "above", ">"
	}
	var steps []Claim
	for i, next := range brokers[1:] {
		steps = append(steps, leads(fmt.Sprintf("%s %s %s by", brokers[i], side, next), runs.pair(metric, "broker", brokers[i], next), d))
	}
	c := allOf(claim, steps)
	c.Published = text(strings.Join(brokers, sign))
	if c.N > 0 {
		means := map[string]float64{}
		for _, broker := range brokers {
			means[broker] = *runs.where("broker", broker).sample(metric).Mean().Mean
		}
		// Ties go by name, so that they do not borrow the published order.
		ours := slices.SortedFunc(slices.Values(brokers), func(a, b string) int {
			return cmp.Or(int(d)*cmp.Compare(means[b], means[a]), cmp.Compare(a, b))
		})
		c.Measured = text(strings.Join(ours, sign))
	}
	return c
}

// nearTally claims the published shares of the pairs in which the first is lower
// (better), equal and higher (worse), each within so many percentage points.
func nearTally(claim string, published [3]int, p pairs, points float64) Claim {
	onePercent, ours := float64(published[0]+published[1]+published[2])/100, p.tally()
	var theirs [3]float64
	var parts []Claim
	for i, outcome := range []string{"better", "equal", "worse"} {
		theirs[i] = float64(published[i]) / onePercent
		parts = append(parts, nearPercentage(outcome, theirs[i], ours[i], points))
	}
	c := allOf(claim, parts)
	c.Published = shares(theirs[0], theirs[1], theirs[2])
	if c.N > 0 {
		c.Measured = shares(*ours[0].Mean, *ours[1].Mean, *ours[2].Mean)
	}
	return c
}

func shares(better, equal, worse float64) traces.Cell {
	return text(fmt.Sprintf("%.1f/%.1f/%.1f%%", better, equal, worse))
}
