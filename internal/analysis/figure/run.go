package figure

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/units"
)

// OfRun returns those of a run's figures that have something to show: gantt, planned,
// utilization, queue, vms, power and energy.
func OfRun(r *timeline.Run, colors Coloring) []Figure {
	return drawAll(runOffers(r, colors))
}

// WhyNot says why OfRun leaves a figure out, or nothing if it does not.
func WhyNot(r *timeline.Run, name string) string { return whyNot(runOffers(r, Coloring{}), name) }

func runOffers(r *timeline.Run, colors Coloring) []offer {
	when := ""
	if r.Windowed {
		when = " in that time"
	}
	hasAny := func(s timeline.Series) bool {
		return slices.ContainsFunc(s.Values, func(v float64) bool { return v > 0 })
	}
	offers := []offer{
		{"gantt", unless(r.Panels != nil, "no task, transfer or VM took any time"+when), func() Figure { return gantt(r, colors) }},
		{"planned", unless(r.Plan.Tasks > 0, "the broker planned no times for tasks that are done"), func() Figure { return planned(r) }},
		{"utilization", unless(hasAny(r.Busy), "no task held a core"+when), func() Figure { return utilization(r) }},
		{"queue", unless(hasAny(r.Queued), "no task waited"+when), func() Figure {
			return New("queue", "Queue length", "Tasks that are ready and not running, whether they wait for cores, for data or for the broker."+averaging(r.Queued),
				overTime(r, Axis{Label: "Waiting tasks", Whole: !r.Queued.Averaged}, r.Queued))
		}},
		{"vms", unless(hasAny(r.VMsPlaced), "no VM was placed or leased"+when), func() Figure {
			return New("vms", "Virtual machines", "VMs that are on a host or leased."+averaging(r.VMsPlaced), overTime(r, Axis{Label: "VMs", Whole: true}, r.VMsPlaced))
		}},
		{"power", unless(hasAny(r.Watts), "no host or store drew power"+when), func() Figure { return powerDraw(r) }},
		{"energy", unless(r.Energy != nil && *r.Energy > 0, "no host or store drew power"), func() Figure { return energySplit(r) }},
	}
	for i := range offers {
		offers[i].whyNot = cmp.Or(unless(r.End > r.Begin, "the run took no time"), offers[i].whyNot)
	}
	return offers
}

func utilization(r *timeline.Run) Figure {
	share := r.Busy
	share.Values = slices.Clone(share.Values)
	for i := range share.Values {
		share.Values[i] = min(1, share.Values[i]/float64(max(1, r.TaskCores)))
	}
	return New("utilization", "Utilisation", fmt.Sprintf("The share of the %s cores that tasks hold.%s", whole(r.TaskCores), averaging(share)),
		overTime(r, Axis{Label: "Busy cores", Unit: Percent}, share))
}

func timeAxis(r *timeline.Run) Axis {
	return Axis{Label: "Time", Unit: Seconds, Min: r.Begin, Max: r.End, Tight: true}
}

func averaging(s timeline.Series) string {
	if !s.Averaged {
		return ""
	}
	return fmt.Sprintf(" Means over %d intervals of %v; peaks within one do not show.", len(s.Values), units.Seconds(s.Times[1]-s.Times[0]))
}

func overTime(r *timeline.Run, y Axis, s timeline.Series) Chart {
	y.cover(s.Values...)
	return Chart{X: timeAxis(r), Y: y, Draw: func(f Frame) { f.stairs(Series(0), 0.25, s) }}
}

// stairs draws a step function over a tint of its colour.
func (f Frame) stairs(style Style, tint float64, s timeline.Series) {
	var xs, ys []float64
	for i, value := range s.Values {
		xs, ys = append(xs, s.Times[i], s.Times[i+1]), append(ys, value, value)
	}
	f.Band(Tint(style.Color, tint), xs, make([]float64, len(xs)), ys)
	f.Line(Style{Color: style.Color, Width: 0.6}, xs, ys)
}

func powerDraw(r *timeline.Run) Figure {
	chart := overTime(r, Axis{Label: "Power", Unit: Watts}, r.Watts)
	working := "computing"
	if r.EnergyData != nil && *r.EnergyData > 0 {
		working += " and data access"
	}
	chart.Legend = []Key{swatch(working, Tint(Series(0).Color, 0.6)), swatch("idle", Tint(Grey, 0.3))}
	chart.Draw = func(f Frame) {
		f.stairs(Style{Color: Grey}, 0.3, r.Watts)
		f.stairs(Series(0), 0.6, r.WorkingWatts)
	}
	return New("power", "Power", "The draw of all hosts and stores, stacked."+averaging(r.Watts), chart)
}

func energySplit(r *timeline.Run) Figure {
	names, colors := []string{"computing", "data access", "idle"}, []Style{Series(0), Series(2), {Color: Grey}}
	parts := make([]float64, len(names))
	for i, part := range []*float64{r.EnergyCompute, r.EnergyData, r.EnergyIdle} {
		if part != nil {
			parts[i] = *part
		}
	}
	if parts[1] == 0 {
		names, colors, parts = slices.Delete(names, 1, 2), slices.Delete(colors, 1, 2), slices.Delete(parts, 1, 2)
	}
	return New("energy", "Energy", fmt.Sprintf("How the whole run's %v were spent.", units.Joules(*r.Energy)), Chart{
		X: Axis{Label: "Energy", Unit: Joules, Max: 1.2 * slices.Max(parts)}, Y: Axis{Names: names, Reverse: true}, Height: 20 * vg.Length(len(names)),
		Draw: func(f Frame) {
			for i, part := range parts {
				f.Box(Tint(colors[i].Color, 0.6), 0, float64(i)-0.32, part, float64(i)+0.32)
				f.Text(TextStyle{}, f.At(part, float64(i)).Add(vg.Point{X: 3}), brief(100*part / *r.Energy, 3)+"%")
			}
		},
	})
}

func planned(r *timeline.Run) Figure {
	x, y := noRange("Planned finish", Seconds), noRange("Simulated finish", Seconds)
	for _, p := range r.Plan.Sample {
		x.cover(p.Planned, p.Simulated)
		y.cover(p.Planned, p.Simulated)
	}
	caption := fmt.Sprintf("A point is a task, and lies above the line if it ended later than planned. Simulated − planned is %s on average, and %s at the furthest.",
		signedSeconds(r.Plan.Mean, r.End), signedSeconds(r.Plan.Largest, r.End))
	if r.AttemptsFailed > 0 {
		caption += " After a failure, the plan is the last that was made for the task."
	}
	if len(r.Plan.Sample) < r.Plan.Tasks {
		caption += fmt.Sprintf(" The points are an even sample of %s of the %s, with the furthest.", whole(len(r.Plan.Sample)), whole(r.Plan.Tasks))
	}
	return New("planned", "Planned against simulated", caption, Chart{X: x, Y: y, Draw: func(f Frame) {
		f.Line(Style{Color: Grey, Width: 0.5, Dashes: []vg.Length{3, 2}}, []float64{f.x.Min, f.x.Max}, []float64{f.x.Min, f.x.Max})
		style := Series(0)
		style.Color.A = 0xa0
		for _, p := range r.Plan.Sample {
			f.Mark(style, p.Planned, p.Simulated)
		}
	}})
}

// signedSeconds writes a difference of two readings of a clock, without what is only rounding.
func signedSeconds(difference, clock float64) string {
	switch {
	case difference > 1e-9*clock:
		return "+" + units.Seconds(difference).String()
	case difference < -1e-9*clock:
		return "−" + units.Seconds(-difference).String()
	}
	return "0 s"
}
