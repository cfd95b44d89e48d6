package studies

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/traces"
)

// Table returns the claims as text: a header, then a row for each claim and, indented,
// for each of its parts. The last column numbers the rules from 1.
func (f *Findings) Table() (rows [][]string, rules []string) {
	var add func(indent string, claims []Claim)
	add = func(indent string, claims []Claim) {
		for _, c := range claims {
			rule := c.Rule
			if c.NotTested != "" {
				rule += ". That is no test here: " + c.NotTested
			}
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
			ours := cmp.Or(c.Format(c.Measured), "not measured")
			if c.Low != nil {
				ours += fmt.Sprintf(" [%s, %s]", threeDigits(*c.Low), threeDigits(*c.High))
			}
			rows = append(rows, []string{indent + c.Claim, c.Format(c.Published), ours, indent + c.Verdict(), strconv.Itoa(slices.Index(rules, rule) + 1)})
			add(indent+"  ", c.Parts)
		}
	}
	rows = [][]string{{"claim", "published", "ours [95% interval]", "holds", "rule"}}
	add("", f.Claims)
	return rows, rules
}

// Format writes one of the claim's figures, with its unit.
func (c Claim) Format(figure traces.Cell) string {
	if x, isNumber := figure.Float(); isNumber && c.isExact {
		return fmt.Sprintf("%.2f%s", x, c.Unit)
	} else if isNumber {
		return threeDigits(x) + c.Unit
	}
	return figure.String()
}

// threeDigits keeps all the digits before the point, and at least three in all.
func threeDigits(x float64) string {
	if math.Abs(x) >= 99.95 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%#.3g", x)
}
