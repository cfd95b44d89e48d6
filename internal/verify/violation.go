package verify

import (
	"fmt"
	"strconv"
)

// A Violation is one breach of a rule.
type Violation struct {
	Rule    Rule   `json:"rule"`
	RunID   *int64 `json:"run_id"` // nil if it concerns no one run
	Message string `json:"message"`
}

func (v Violation) String() string { return string(v.Rule) + ": " + v.Message }

// mostPerRule keeps one fault, repeated in a million rows, from burying the others.
const mostPerRule = 10

// findings collects violations.
type findings struct {
	run    *int64 // the one being audited
	listed []Violation
	counts map[Rule]int64

	model   int      // of the result
	leftOut []string // the checks that it is too old for
}

func (f *findings) report(rule Rule, format string, args ...any) {
	if f.counts == nil {
		f.counts = map[Rule]int64{}
	}
	if f.counts[rule]++; f.counts[rule] <= mostPerRule {
		f.listed = append(f.listed, Violation{rule, f.run, fmt.Sprintf(format, args...)})
	}
}

// figure shows a value that may be null.
func figure(x *float64) string {
	if x == nil {
		return "null"
	}
	return strconv.FormatFloat(*x, 'g', -1, 64)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
