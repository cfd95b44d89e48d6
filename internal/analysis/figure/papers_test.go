package figure

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/traces"
)

func labelled(t *testing.T, rules ...string) *Labels {
	t.Helper()
	labels, err := NewLabels(rules)
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

func TestACDFHasAStepForEachValue(t *testing.T) {
	xs, ys := cumulative(4, func(rank int) float64 { return []float64{1, 2, 2, 5}[rank-1] })
	if !slices.Equal(xs, []float64{1, 1, 1, 2, 2, 2, 2, 5, 5}) || !slices.Equal(ys, []float64{0, 0, 0.25, 0.25, 0.5, 0.5, 0.75, 0.75, 1}) {
		t.Error(xs, ys)
	}
	// Of the numbers 1 to 4,000, a share of x/4,000 is at most x.
	xs, ys = cumulative(4000, func(rank int) float64 { return float64(rank) })
	for i := 2; i < len(xs); i += 2 {
		if ys[i] != xs[i]/4000 {
			t.Errorf("%g are at most %g", ys[i], xs[i])
		}
	}
}

func TestAHeatmapHasTheMeanOfEachCell(t *testing.T) {
	// The makespan is x·y + repeat for "a", and 100 more for "b". At x = 2 and y = 10, one run of "b" fails and
	// takes that repeat from "a" too. The sweep has not come to x = 1 and y = 20.
	manifest := traces.Manifest{Axes: []traces.Axis{
		{Path: "workload.x", Column: traces.Column{Name: "x", Kind: traces.Number}}, {Path: "workload.y", Column: traces.Column{Name: "y", Kind: traces.Number}},
	}}
	sweep, err := compare.Load(manifest, func(yield func(traces.Run, error) bool) {
		for _, at := range [][2]float64{{2, 20}, {2, 10}, {1, 10}} {
			for i := range 4 {
				run := traces.Run{Broker: "ab"[i/2:][:1], Repeat: int64(i % 2), Status: traces.StatusOK}
				run.Swept = []traces.Cell{{Kind: traces.Number, Number: at[0]}, {Kind: traces.Number, Number: at[1]}}
				if run.Makespan = at[0]*at[1] + float64(i%2*2+i/2*100); at == [2]float64{2, 10} && i == 3 {
					run.Status = traces.StatusError
				}
				yield(run, nil)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	c := compared(t, sweep, "makespan")
	f, err := c.Heatmap("workload.x", "workload.y")
	if err != nil {
		t.Fatal(err)
	}
	// The cells go from the bottom left, and the ticks follow.
	said := strings.Join(texts(t, f), " ")
	for _, want := range []string{"a 11.0 20.0 41.0 1 2 10 20", "b 111 120 141 1 2 10 20", "Makespan (s)"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in %q", want, said)
		}
	}
	if !strings.Contains(f.Caption, "n = 1 to 2. A crossed cell has no value.") {
		t.Error(f.Caption)
	}
	if _, err := c.Heatmap("workload.x", "x"); err == nil {
		t.Error("a parameter was mapped against itself")
	}
	if s := newShades(Axis{Min: 10, Max: 30, Tight: true}); s.of(10) != shade(0) || s.of(20) != shade(0.5) || s.of(30) != shade(1) {
		t.Error("the shades do not span the values")
	}
}

func TestLabels(t *testing.T) {
	labels := labelled(t, "pso=PSO", "pso:n=1=one, n=1", "a=first", "a=second", "n:10=ten", "10=X", "typo=x")
	for name, want := range map[string]string{"pso": "PSO", "pso:n=1": "one, n=1", "pso:n=10": "PSO:n=10", "a": "second", "ps": "ps"} {
		if got := labels.broker(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	for path, want := range map[string]string{"n": "ten", "m": "X"} {
		if got, _ := labels.value(path, "10"); got != want {
			t.Errorf("10 of %s is %q, want %q", path, got, want)
		}
	}
	if warnings := labels.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "typo=x") {
		t.Error(warnings)
	}
	for _, rule := range []string{"heft", "=x", "heft=", "pso:n=1="} {
		if _, err := NewLabels([]string{rule}); err == nil {
			t.Errorf("%q was taken", rule)
		}
	}
}

func TestNoFigureKeepsAnOldName(t *testing.T) {
	c := compared(t, made(t, "old.path", []float64{1, 7}, 2, "old-a", "old-b"), "makespan")
	c.WithLabels(labelled(t, "old-a=A", "old-b=B", "old.path=Size", "makespan=α", "7=large"))
	curve, _ := c.Curve("old.path")
	for _, f := range append(c.Figures(), curve) {
		if said := strings.ToLower(strings.Join(texts(t, f), " ") + f.Title + f.Caption); strings.Contains(said, "old") || strings.Contains(said, "makespan") {
			t.Errorf("%s says %q", f.Name, said)
		}
	}
	if said := texts(t, curve); !slices.Contains(said, "large") || !slices.Contains(said, "α (s)") {
		t.Error(said)
	}
}

func TestATimeStopsAtZeroAndADifferenceDoesNot(t *testing.T) {
	// The makespans 1 and 2 have the interval 1.5 ± 6.35.
	c := compared(t, made(t, "workload.n", []float64{1}, 2, "b", "a"), "makespan")
	curve, _ := c.Curve("workload.n")
	front, _ := c.Front()
	for _, f := range []Figure{curve, front, c.means()} {
		if said := strings.Join(texts(t, f), " "); strings.Contains(said, "−") || !strings.Contains(f.Caption, "cut off at 0") {
			t.Errorf("%s says %q. %s", f.Name, said, f.Caption)
		}
	}
	if x := c.differences().charts[0].X.settle(5); x.Min >= 0 {
		t.Errorf("differences begin at %g", x.Min)
	}
	signed := compared(t, made(t, "workload.n", []float64{-1}, 2, "a"), "makespan")
	if x := signed.means().charts[0].X.settle(5); x.Min > -0.5-6.35 {
		t.Errorf("the values −1 and 0 are drawn from %g", x.Min)
	}
}

func TestThreeBandsThatOverlapBecomeBars(t *testing.T) {
	// The means are a value apart, and the margin of three repeats is 2.484.
	for _, c := range []struct {
		values        []float64
		brokers, want string
	}{{[]float64{1, 2}, "a b", "as bands"}, {[]float64{1, 2}, "a b c", "as bars"}, {[]float64{3, 4}, "a b c", "as bands"}} {
		curve, _ := compared(t, made(t, "workload.n", c.values, 3, strings.Fields(c.brokers)...), "makespan").Curve("workload.n")
		if !strings.Contains(curve.Caption, c.want) || len(texts(t, curve)) == 0 {
			t.Errorf("%+v: %s", c, curve.Caption)
		}
	}
}

func TestTheTableOfBrokersByMetrics(t *testing.T) {
	// The makespans are 10, 11, 12 and 30, 31, 32, with the margin t(0.975, 2)/√3 = 2.484. The bytes are 10 and 8.
	sweep := made(t, "workload.n", []float64{10}, 3, "a", "fails", "b")
	var columns []*Comparison
	for _, metric := range []string{"makespan", "energy", "bytes_moved"} {
		c, err := Compare(sweep, nil, compare.Options{Metric: metric})
		if err != nil {
			t.Fatal(err)
		}
		columns = append(columns, c.WithLabels(labelled(t, `a=[\x & α]`, "b=1e3")))
	}
	table, err := Table(columns...)
	var file strings.Builder
	if err != nil || table.WriteLaTeX(&file) != nil {
		t.Fatal(err)
	}
	said := strings.Join(strings.Fields(file.String()), " ")
	for _, want := range []string{
		`Broker & Makespan (s) & Data moved (B) \\`,
		`{[}\textbackslash{}x \& $\alpha${]} & {\boldmath$11.00$} $\pm$ $2.48$ & $10.00$ $\pm$ $0.00$ \\`,
		`fails & -- & -- \\`,
		`1e3 & $31.00$ $\pm$ $2.48$ & {\boldmath$8.00$} $\pm$ $0.00$ \\`,
		"n = 3.", "lack of values: energy.",
	} {
		if !strings.Contains(said, want) {
			t.Errorf("no %s in:\n%s", want, file.String())
		}
	}
	table.Columns[0].Metric.HigherIsBetter = true
	if c := table.Columns[0]; c.IsBest(0) || c.IsBest(1) || !c.IsBest(2) {
		t.Error("31 is not the highest")
	}
	if _, err := Table(columns[1]); err == nil {
		t.Error("a table without a value was made")
	}
}
