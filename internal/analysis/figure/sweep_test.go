package figure

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/traces"
)

// made is a sweep in which the i-th broker has the makespan (i+1)·value + repeat, and "fails" fails.
func made(t testing.TB, path string, values []float64, repeats int, brokers ...string) *compare.Sweep {
	t.Helper()
	manifest := traces.Manifest{Axes: []traces.Axis{{Path: path, Column: traces.Column{Name: "x", Kind: traces.Number}}}}
	sweep, err := compare.Load(manifest, func(yield func(traces.Run, error) bool) {
		for _, value := range values {
			for i, broker := range brokers {
				for repeat := range repeats {
					run := traces.Run{Broker: broker, Repeat: int64(repeat), Status: traces.StatusOK, Swept: []traces.Cell{{Kind: traces.Number, Number: value}}}
					if run.Makespan, run.BytesMoved = float64(i+1)*value+float64(repeat), float64(10-i); broker == "fails" {
						run.Status = traces.StatusError
					}
					yield(run, nil)
				}
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func compared(t testing.TB, sweep *compare.Sweep, metric string, brokers ...string) *Comparison {
	t.Helper()
	c, err := Compare(sweep, nil, compare.Options{Metric: metric, Pareto: []string{metric, "bytes_moved"}}, brokers...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCurvesAreTheMeansOfCompare(t *testing.T) {
	sweep := made(t, "workload.n", []float64{100, 1, 10}, 3, "a", "b")
	curves, err := sweep.Curves(compare.Metric{Name: "makespan"}, "workload.n")
	grouped, _ := sweep.Compare(compare.Options{By: []string{"workload.n"}})
	if err != nil || len(grouped.Groups) != 3 {
		t.Fatal(err)
	}
	for i, group := range grouped.Groups {
		for brokerIndex, b := range group.Brokers {
			// Three values one apart have a margin of t(0.975, 2)/√3 = 2.484.
			got, want := curves.Lines[brokerIndex].Means[i], float64(brokerIndex+1)*group.Values[0].Number+1
			if !reflect.DeepEqual(got, b.Shared) || *got.Mean != want || math.Abs(*got.High-want-2.484) > 1e-3 {
				t.Errorf("%s at %v: %v", b.Name, group.Values, estimateOf(got))
			}
		}
	}
	if x, _, xs := new(Comparison).parameterAxis(curves.Parameter); !x.Log || !slices.Equal(xs, []float64{1, 10, 100}) {
		t.Errorf("log %v, values %v", x.Log, xs)
	}
}

func TestABrokersOwnParameterMakesOneLine(t *testing.T) {
	curve, err := compared(t, made(t, "broker.particles", []float64{10, 20, 30}, 2, "pso"), "makespan").Curve("broker.particles")
	if err != nil || len(curve.charts[0].Legend) != 1 || curve.charts[0].Legend[0].Label != "pso" || curve.charts[0].X.Log {
		t.Errorf("%+v, %v", curve.charts, err)
	}
}

func TestABrokerKeepsItsColourInASubset(t *testing.T) {
	c := compared(t, made(t, "workload.n", []float64{1, 2}, 2, "a", "b", "c"), "makespan", "c")
	curve, _ := c.Curve("workload.n")
	for _, f := range append(c.Figures(), curve) {
		if svg := written(t, f, SVG, Size{}); !bytes.Contains(svg, []byte("#009e73")) || bytes.Contains(svg, []byte("#0072b2")) {
			t.Errorf("%s lacks the third colour, or has the first", f.Name)
		}
	}
}

func TestAPaletteOverridesThePlaceInTheSweep(t *testing.T) {
	c := compared(t, made(t, "workload.n", []float64{1}, 1, "b", "c"), "makespan")
	c.palette = Palette{"a", "b"}
	if got := []Style{c.style(0), c.style(1)}; !reflect.DeepEqual(got, []Style{Series(1), Series(3)}) {
		t.Error(got)
	}
}

func TestCaptionsPromiseNoIntervalsOfOneInstance(t *testing.T) {
	for repeats, want := range map[int]bool{1: false, 2: true} {
		c := compared(t, made(t, "workload.n", []float64{1}, repeats, "a", "b"), "makespan")
		curve, _ := c.Curve("workload.n")
		front, _ := c.Front()
		for _, f := range []Figure{curve, front, c.means(), c.differences()} {
			if strings.Contains(f.Caption, "95%") != want {
				t.Errorf("with %d repeats: %s", repeats, f.Caption)
			}
		}
	}
}

func TestSparseSweepsOfferWhatTheyCanShow(t *testing.T) {
	for _, c := range []struct {
		metric        string
		values        []float64
		repeats       int
		brokers, want []string
	}{
		{"makespan", []float64{1}, 1, []string{"a"}, []string{"means", "pareto", "curve"}},
		{"makespan", []float64{0}, 1, []string{"a"}, []string{"pareto"}},
		{"makespan", []float64{1, 2}, 1, []string{"a", "fails", "b"}, []string{"means", "distribution", "cdf", "differences", "matrix", "pareto", "curve"}},
		{"makespan", []float64{1, 2}, 2, []string{"fails"}, nil},
		{"energy", []float64{1, 2}, 2, []string{"a", "b"}, nil},
	} {
		comparison := compared(t, made(t, "workload.n", c.values, c.repeats, c.brokers...), c.metric)
		figures := comparison.Figures()
		if curve, err := comparison.Curve("workload.n"); err == nil {
			figures = append(figures, curve)
		}
		var got []string
		for _, f := range figures {
			if got = append(got, f.Name); len(texts(t, f)) == 0 {
				t.Errorf("%s is blank", f.Name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestQuartilesAndStairs(t *testing.T) {
	if got := quantile([]float64{1, 2, 4, 8}, 0.75); got != 5 {
		t.Errorf("a quarter of the way from 4 to 8 is not %g", got)
	}
	if xs, ys := stairs([][2]float64{{3, 1}, {1, 2}}, compare.Metric{}); !slices.Equal(xs, []float64{1, 3, 3}) || !slices.Equal(ys, []float64{2, 2, 1}) {
		t.Error(xs, ys)
	}
}

func BenchmarkFiguresOf300000Runs(b *testing.B) {
	for b.Loop() {
		c := compared(b, made(b, "workload.n", []float64{1, 2, 3, 4, 5}, 10_000, "a", "b", "c", "d", "e", "f"), "makespan")
		curve, _ := c.Curve("workload.n")
		for _, f := range append(c.Figures(), curve) {
			if err := f.Write(io.Discard, SVG, Size{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
