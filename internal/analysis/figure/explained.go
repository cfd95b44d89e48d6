package figure

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// A Mark is a time that a line shows across Gantt charts.
type Mark struct {
	At    float64
	Label string
}

// Schedules draws the Gantt charts of some runs on one clock, in the same colours, with their panels of one kind together.
// The mark may be nil.
func Schedules(runs []*timeline.Run, titles []string, colors Coloring, mark *Mark) Figure {
	all := *runs[0]
	all.Panels = nil
	for _, kind := range []timeline.Kind{timeline.Task, timeline.Stay, timeline.Transfer} {
		for i, r := range runs {
			if at := slices.IndexFunc(r.Panels, func(p timeline.Panel) bool { return p.Kind == kind }); at >= 0 {
				all.Panels = append(all.Panels, r.Panels[at])
				all.Panels[len(all.Panels)-1].Title = titles[i] + ": " + r.Panels[at].Title
			}
			if r.Path.Steps != nil {
				all.Path = r.Path
			}
		}
	}
	f := gantt(&all, colors)
	f.Name, f.Title, f.Width = "explain", "Schedule of "+strings.Join(titles, " and of "), TwoColumns
	isMarked, line := mark != nil && mark.At >= all.Begin && mark.At <= all.End, Style{Width: 1, Dashes: []vg.Length{3, 2}}
	for i := range f.charts {
		chart := &f.charts[i]
		chart.Title, chart.Y.Label, chart.Height = chart.Y.Label, "", min(chart.Height, 110)
		if lanes := chart.Draw; isMarked {
			chart.Draw = func(frame Frame) {
				lanes(frame)
				x := frame.X(mark.At)
				frame.Stroke(Style{Color: White, Width: 2}, segment(x, frame.Min.Y, x, frame.Max.Y))
				frame.Stroke(line, segment(x, frame.Min.Y, x, frame.Max.Y))
				frame.Fill(Ink, []vg.Point{{X: x, Y: frame.Max.Y - 2}, {X: x + 2, Y: frame.Max.Y + 1}, {X: x - 2, Y: frame.Max.Y + 1}})
			}
		}
	}
	if isMarked {
		f.charts[0].Legend = append(f.charts[0].Legend, Key{Label: mark.Label, Style: line})
		f.Caption += fmt.Sprintf(" The dashed line is the %s, at %.9g s.", mark.Label, mark.At)
	}
	return f
}
