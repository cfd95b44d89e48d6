package figure

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// owned is a run in which the i-th of so many owners has i+1 tasks, and a bar.
func owned(by timeline.Division, owners int, more ...timeline.Bar) *timeline.Run {
	r := &timeline.Run{End: float64(owners), Panels: []timeline.Panel{{Lanes: 1, Bars: more}}}
	for i := range owners {
		bar := timeline.Bar{Start: float64(i), Finish: float64(i + 1), Height: 1}
		bar.Owners[by] = fmt.Sprint("o", i)
		r.Owners[by] = append(r.Owners[by], timeline.Owner{Name: bar.Owners[by], Tasks: i + 1})
		r.Panels[0].Bars = append(r.Panels[0].Bars, bar)
	}
	return r
}

func TestTheLegendOfAGanttChart(t *testing.T) {
	mishaps := []timeline.Bar{{Kind: timeline.Failed, Critical: true}, {Kind: timeline.Preempted}}
	window := owned(timeline.ByJob, 11)
	window.Panels[0].Bars = window.Panels[0].Bars[9:]
	for _, c := range []struct {
		run        *timeline.Run
		name, want string
	}{
		{owned(timeline.ByUser, 1), "", "task"},
		{owned(timeline.ByUser, 1), "user", "o0"},
		{owned(timeline.ByKind, 2, mishaps...), "", "o0, o1, failed attempt, preempted attempt, critical path"},
		{owned(timeline.ByKind, 2, mishaps...), "none", "task, failed attempt, preempted attempt, critical path"},
		{owned(timeline.ByUser, 2, timeline.Bar{}, timeline.Bar{Kind: timeline.Transfer}), "", "o0, o1, (none), transfer"},
		{owned(timeline.ByUser, 11), "", "o3, o4, o5, o6, o7, o8, o9, o10, 3 more"},
		{owned(timeline.ByJob, 11), "", "11 jobs, in colours that repeat"},
		{window, "", "o9, o10"},
		{owned(timeline.ByTask, 2), "", "o0, o1"},
		{owned(timeline.ByTask, 9), "", "task"},
	} {
		colors, err := NewColoring(c.run, c.name)
		if err != nil {
			t.Fatal(err)
		}
		var labels []string
		fills := map[color.NRGBA]bool{}
		for _, key := range colors.Keys(c.run, nil) {
			labels, fills[key.Style.Color] = append(labels, key.Label), true
		}
		if got := strings.Join(labels, ", "); got != c.want || len(fills) < len(labels) {
			t.Errorf("got %s in %d colours, want %s", got, len(fills), c.want)
		}
		if !colors.repeats() && slices.ContainsFunc(c.run.Panels[0].Bars, func(b timeline.Bar) bool { return !fills[colors.Fill(b)] }) {
			t.Errorf("a bar has a colour that is not among %s", c.want)
		}
	}
}

func TestOwnersAreLightAndAllElseIsDark(t *testing.T) {
	for _, fill := range ownerColors {
		if inkOn(rgb(fill)) != Ink {
			t.Errorf("%06x is dark", fill)
		}
	}
	colors := colorBy(owned(timeline.ByUser, 2), timeline.ByUser)
	for _, kind := range []timeline.Kind{timeline.Failed, timeline.Preempted, timeline.Copy, timeline.Transfer, timeline.Stay} {
		if inkOn(colors.OfKind(kind, true)) != White {
			t.Errorf("a %v is light", kind)
		}
	}
}

// The left half of the map is mostly the first user's, and the right half the second's.
func TestAnAggregateKeepsItsColours(t *testing.T) {
	r := owned(timeline.ByUser, 2)
	r.Panels[0].Bars, r.Panels[0].Heat = nil, &timeline.Heat{Rows: 1, Columns: 6, LanesPerRow: 1, Busy: slices.Repeat([]byte{255}, 6)}
	r.Panels[0].Heat.Shade = func(s timeline.Shading) []byte {
		return append(slices.Repeat([]byte{s.Of(timeline.Task, "o0")}, 3), slices.Repeat([]byte{s.Of(timeline.Task, "o1")}, 3)...)
	}
	colors, err := NewColoring(r, "")
	if err != nil {
		t.Fatal(err)
	}
	drawn := gantt(r, colors).Inline(Size{})
	if counts := [3]int{strings.Count(drawn, "#77aadd"), strings.Count(drawn, "#ee8866"), strings.Count(drawn, "#0072b2")}; counts != [3]int{2, 2, 0} {
		t.Errorf("the two users' colours and the plain one occur %v times; want each user's in the legend and in the map", counts)
	}
}
