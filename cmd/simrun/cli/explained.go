package cli

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/units"
)

func (a *app) printComparison(c *explain.Comparison) error {
	if a.json {
		return a.printJSON(c)
	}
	for _, warning := range c.Warnings {
		a.warn(warning)
	}
	titles := explain.Titles(c.A, c.B)
	first, second := titles[0], titles[1]
	s := newSheet(a.stdout)
	s.row("", first, second, "gap")
	for _, part := range append([]explain.Part{c.Total}, c.Parts...) {
		label := "  " + string(part.Cause)
		if part.Cause == "" {
			label = c.Metric
		}
		if c.IsRounding(part.Gap) {
			part.Gap = 0
		}
		s.row(label, signed(part.A, ""), signed(part.B, ""), signed(part.Gap, "+"))
	}
	if fork := c.FirstDecision; fork != nil {
		s.row()
		if fork.Order {
			s.row("first different decision, in the order on a host")
		} else {
			s.row("first different decision")
		}
		s.row("  "+first, describeDecision(fork.A))
		s.row("  "+second, describeDecision(fork.B))
	} else if c.HasDecisions {
		s.row()
		s.row("no decision differs")
	}
	s.row()
	if c.FirstStart == nil {
		s.row("no start differs")
	} else {
		s.row("first different start: " + taskName(c.FirstStart.Job, c.FirstStart.Task))
		s.row("  "+first, describeStart(c.FirstStart.A))
		s.row("  "+second, describeStart(c.FirstStart.B))
	}
	return s.flush()
}

func signed(seconds float64, plus string) string {
	sign := ""
	if seconds < 0 {
		sign = "-"
	} else if seconds > 0 {
		sign = plus
	}
	return sign + units.Seconds(math.Abs(seconds)).String()
}

// clock has more digits than a duration, as close times must differ.
func clock(time float64) string { return fmt.Sprintf("%.9g s", time) }

func taskName(job, task string) string {
	if job == task || task == "" {
		return job
	}
	return task + " of job " + job
}

func hostList(hosts []string) string {
	const mostShown = 4
	if len(hosts) > mostShown {
		return fmt.Sprintf("%s and %d more", strings.Join(hosts[:mostShown], ", "), len(hosts)-mostShown)
	}
	return strings.Join(hosts, ", ")
}

func describeStart(start *explain.Start) string {
	if start == nil {
		return "no such start"
	}
	return fmt.Sprintf("at %s on %s", clock(start.Time), hostList(start.Hosts))
}

func describeDecision(d *explain.Decision) string {
	if d == nil {
		return "no such decision"
	}
	line := strings.TrimSpace(fmt.Sprintf("at %s: %s %s", clock(d.Time), d.Decision, taskName(d.Job, d.Task)))
	if len(d.Hosts) > 0 {
		line += " on " + hostList(d.Hosts)
	}
	if d.Detail != "" {
		line += " (" + d.Detail + ")"
	}
	if d.Note != "" {
		line += `: "` + d.Note + `"`
	}
	return line
}

func (a *app) printStories(stories []*explain.Story) error {
	if a.json {
		return a.printJSON(stories)
	}
	s := newSheet(a.stdout)
	for i, story := range stories {
		if i > 0 {
			s.row()
		}
		s.row(fmt.Sprintf("%s under %s: %s", taskName(story.Job, story.Task), story.Broker, withCause(story.Status, story.Cause)))
		s.row("  submitted", "at "+clock(story.Submit))
		if story.LastParent != "" {
			s.rowf("  ready", "at %s, when %s was done", clock(*story.Ready), story.LastParent)
		} else if story.Ready != nil {
			s.row("  ready", "at "+clock(*story.Ready))
		}
		for i := range story.Decisions {
			s.row("  decided", describeDecision(&story.Decisions[i]))
		}
		if !story.HasDecisions {
			s.row("  decided", "unknown; make the run with --decisions")
		}
		for i := range story.Attempts {
			addAttempt(s, &story.Attempts[i])
		}
	}
	return s.flush()
}

func withCause(status, cause string) string {
	if cause == "" {
		return status
	}
	return status + " (" + cause + ")"
}

func addAttempt(s sheet, attempt *explain.Attempt) {
	const mostShown = 20
	for _, wait := range attempt.Waits[:min(mostShown, len(attempt.Waits))] {
		s.rowf("  waited", "%v from %s: %s", units.Seconds(wait.Finish-wait.Start), clock(wait.Start), wait.Cause)
	}
	for _, in := range attempt.Inputs[:min(mostShown, len(attempt.Inputs))] {
		way := "nothing moved"
		if in.Arrived != nil {
			way = fmt.Sprintf("from %s, there at %s", cmp.Or(strings.Join(in.From, " through "), "another copy"), clock(*in.Arrived))
		}
		s.rowf("  input", "%s, %v: %s", in.Name, units.Bytes(in.Bytes), way)
	}
	if left := max(0, len(attempt.Waits)-mostShown) + max(0, len(attempt.Inputs)-mostShown); left > 0 {
		s.rowf("", "and %s more waits and inputs, which --json has", text.Count(left, ""))
	}
	s.rowf("  ran", "%v from %s on %s: %s", units.Seconds(attempt.Finish-attempt.Start), clock(attempt.Start), hostList(attempt.Hosts), withCause(attempt.Status, attempt.Cause))
}
