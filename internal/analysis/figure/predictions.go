package figure

// A Forecast is one set of simulated figures, each for the recorded one of its index.
type Forecast struct {
	Label     string
	Simulated []float64
}

// Predictions draws simulated times against recorded ones, on which a perfect model would lie along the diagonal.
func Predictions(what string, recorded []float64, before, after Forecast) Figure {
	x := noRange("Recorded "+what, "s")
	for _, values := range [][]float64{recorded, before.Simulated, after.Simulated} {
		x.cover(values...)
	}
	x.Log = x.Min > 0 && x.Max > 10*x.Min
	if !x.Log {
		x.cover(0)
	}
	y := x
	y.Label = "Simulated " + what
	styles := [...]Style{{Color: Grey, Marker: OpenDiamond}, {Color: rgb(0x332288), Marker: Circle}}
	chart := Chart{X: x, Y: y, Height: 0.7 * Column, Legend: []Key{{Label: before.Label, Style: styles[0], Point: true}, {Label: after.Label, Style: styles[1], Point: true}}}
	chart.Draw = func(f Frame) {
		diagonal := []float64{max(f.x.Min, f.y.Min), min(f.x.Max, f.y.Max)}
		f.Line(Style{Color: Grey, Width: 0.6}, diagonal, diagonal)
		for k, forecast := range [...]Forecast{before, after} {
			for i, simulated := range forecast.Simulated {
				f.Mark(styles[k], recorded[i], simulated)
			}
		}
	}
	return New("predictions", "Simulated against recorded "+what, "A point on the line is predicted exactly.", chart)
}
