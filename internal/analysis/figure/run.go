package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/units"
)

// OfRun returns those of a run's figures that have something to show: gantt, planned,
// utilization, queue, vms, power and energy.
func OfRun(r *timeline.Run) (figures []Figure) {
	if r.End <= r.Begin {
		return nil
	}
	if r.Panels != nil {
		figures = append(figures, gantt(r))
	}
	if r.Plan.Tasks > 0 {
		figures = append(figures, planned(r))
	}
	if r.Busy.Values != nil {
		share := r.Busy
		share.Values = slices.Clone(share.Values)
		for i := range share.Values {
			share.Values[i] = min(1, share.Values[i]/float64(max(1, r.TaskCores)))
		}
		figures = append(figures,
			New("utilization", "Utilisation", fmt.Sprintf("The share of the %s cores that tasks hold.%s", whole(r.TaskCores), averaging(share)),
				overTime(r, Axis{Label: "Busy cores", Unit: Percent}, share)),
			New("queue", "Queue length", "Tasks that are ready and not running, whether they wait for cores, for data or for the broker."+averaging(r.Queued),
				overTime(r, Axis{Label: "Waiting tasks", Whole: !r.Queued.Averaged}, r.Queued)))
	}
	if r.VMsPlaced.Values != nil {
		figures = append(figures, New("vms", "Virtual machines", "VMs that are on a host or leased."+averaging(r.VMsPlaced),
			overTime(r, Axis{Label: "VMs", Whole: true}, r.VMsPlaced)))
	}
	if r.Watts.Values != nil {
		figures = append(figures, powerDraw(r))
	}
	if r.Energy != nil && *r.Energy > 0 {
		figures = append(figures, energySplit(r))
	}
	return figures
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
	if y.cover(s.Values...); y.Max == 0 {
		y.Max = 1
	}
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
