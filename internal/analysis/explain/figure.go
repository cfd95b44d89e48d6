package explain

import (
	"cmp"
	"math"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input"
)

// Mark returns when the brokers first decided differently, or else when a start first differed; or nil.
func (c *Comparison) Mark() *figure.Mark {
	at := math.Inf(1)
	switch {
	case c.FirstDecision != nil:
		for _, d := range []*Decision{c.FirstDecision.A, c.FirstDecision.B} {
			if d != nil {
				at = min(at, d.Time)
			}
		}
		return &figure.Mark{At: at, Label: "first different decision"}
	case c.FirstStart != nil:
		for _, start := range []*Start{c.FirstStart.A, c.FirstStart.B} {
			if start != nil {
				at = min(at, start.Time)
			}
		}
		return &figure.Mark{At: at, Label: "first different start"}
	}
	return nil
}

// Titles tells apart two runs of one broker.
func Titles(brokers ...string) []string {
	if len(brokers) == 2 && brokers[0] == brokers[1] {
		return []string{brokers[0] + " (first)", brokers[1] + " (second)"}
	}
	return brokers
}

// Clock returns the time that holds all of some runs.
func Clock(logs ...*timeline.Log) (begin, end float64) {
	begin = math.Inf(1)
	for _, l := range logs {
		begin, end = min(begin, l.Begin), max(end, l.End)
	}
	return begin, end
}

// Figure draws the schedules of some runs on one clock. The colouring is one of [figure.Colorings] or empty, and the mark may be nil.
func Figure(charts []*timeline.Chart, window timeline.Window, coloring string, mark *figure.Mark) (none figure.Figure, _ error) {
	var logs []*timeline.Log
	for _, chart := range charts {
		logs = append(logs, chart.Log())
	}
	colors, _, err := figure.SharedColoring(coloring, logs...)
	if err != nil {
		return none, err
	}
	begin, end := Clock(logs...)
	from, to := max(begin, window.From), min(end, cmp.Or(window.To, end))
	var runs []*timeline.Run
	var brokers []string
	isEmpty := true
	for i := 0; i < len(logs) && from < to; i++ {
		runs, brokers = append(runs, charts[i].Schedule(from, to, colors.Shading())), append(brokers, logs[i].Row.Broker)
		isEmpty = isEmpty && runs[i].Panels == nil
	}
	if isEmpty {
		return none, input.Position{}.Errorf("nothing took any time then, so there is no figure; the clock runs from %g s to %g s", begin, end)
	}
	return figure.Schedules(runs, Titles(brokers...), colors, mark), nil
}
