package compare

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func written(t rapid.TB, r *Result, format string) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	check(t, "text", `makespan in seconds (lower is better): 24 runs of 3 brokers on 8 instances, in 8 draws.

Mean makespan
  On all 8 instances. n counts draws: the runs of one seed and repeat, or of one window of a log.
  Rank 1 is best.

  broker   n   mean    95% interval  mean rank
  -------  -  -----  --------------  ---------
  heft     8  14.50  [11.60, 17.40]       2.25
  cpop     8  11.00   [8.81, 13.19]       1.12
  min-min  8  16.00  [11.83, 20.17]       2.62

Difference in makespan from heft
  On all 8 instances. n counts draws: the runs of one seed and repeat, or of one window of a log.
  Wilcoxon signed-rank test; the effect is rank-biserial.

  broker   n    mean      95% interval  relative  Holm p  effect  verdict
  -------  -  ------  ----------------  --------  ------  ------  -------
  cpop     8  -3.500  [-5.548, -1.452]    -24.1%  0.0312   -1.00   better
  min-min  8   1.500   [-1.218, 4.218]    +10.3%  0.2344   +0.54  unclear

Better/equal/worse in makespan
  On all 8 instances. The row's broker against the column's. These counts are no test.

  broker    heft   cpop  min-min
  -------  -----  -----  -------
  heft         -  0/1/7    5/1/2
  cpop     7/1/0      -    7/1/0
  min-min  2/1/5  0/1/7        -
`, written(t, threeBrokers().compare(t, Options{}), "text"))
}

func TestEveryFormatReportsWhatIsLeftOut(t *testing.T) {
	r := troubled().compare(t, Options{})
	for _, format := range Formats() {
		out := written(t, r, format)
		for _, want := range []string{"lacks 1 of its 15 runs", "failed, and left out: 1 run (1 of b)", "it broke", "simrun run again",
			"null, and left out: 1 run (1 of c)", "6 runs (3 of a,", "tasks not done: 1 run"} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, out)
			}
		}
	}
	for _, want := range []string{"On the 2 of 5 instances", "Not comparable", "Includes runs that left tasks undone"} {
		if out := written(t, r, "text"); !strings.Contains(out, want) {
			t.Errorf("text lacks %q:\n%s", want, out)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	r := newSweep().add("=a_b|<i>[x](y)&\x1b--é中", nil, 1).compare(t, Options{})
	for format, want := range map[string]string{
		"text":     `=a_b|<i>[x](y)&\x1b--é中`,
		"markdown": `=a\_b\|\<i\>[x]\(y)\&\\x1b--é中`,
		"latex":    `=a\_b\textbar{}\textless{}i\textgreater{}{[}x{]}(y)\&\textbackslash{}x1b-{}-\'{e}(U+4E2D)`,
		"csv":      ",'=a_b",
	} {
		if out := written(t, r, format); !strings.Contains(out, want) {
			t.Errorf("%s lacks %s:\n%s", format, want, out)
		}
	}
}

func TestCSVIsOneTable(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, troubled().compare(t, Options{By: []string{"repeat"}}), "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"scope,by_repeat,metric,broker,versus,statistic,n,value,low,high,text",
		"overall,,makespan,b,a,p,3,0.25,,,exact",
		"group,1,makespan,c,a,difference,1,4,,,",
	} {
		if !slices.ContainsFunc(rows, func(row []string) bool { return strings.Join(row, ",") == want }) {
			t.Errorf("no row is %s", want)
		}
	}
}

func TestFigures(t *testing.T) {
	for want, e := range map[estimateCell]stats.Estimate{
		{"1000.120", "[1000.110, 1000.130]"}:    estimate(2, 1000.12, 1000.11, 1000.13),
		{"123457", "[100000, 146913]"}:          estimate(2, 123456.7, 100000, 146913.4),
		{"2.000e+12", "[1.000e+12, 3.000e+12]"}: estimate(2, 2e12, 1e12, 3e12),
		{"1.000", "[-1.000e-06, 2.000]"}:        estimate(2, 1, -1e-6, 2),
	} {
		if got := estimateCells([]Broker{{}}, func(Broker) stats.Estimate { return e })[0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	check(t, "decimals of a small mean beside a huge one", 3, decimalsFor([]stats.Estimate{estimate(2, 1.5, 1, 2), estimate(2, 2e12, 1e12, 3e12)}))
	check(t, "LaTeX", `$[-1.0{\cdot}10^{-6}, 2.0{\cdot}10^{12}]$`, latexCell("[-1.0e-06, 2.0e+12]"))
}

func TestAnySweepIsWritten(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		s := newSweep().add("first", nil, rapid.SampledFrom([]float64{failed, 0, 1}).Draw(t, "first"))
		for i := range rapid.IntRange(0, 12).Draw(t, "brokers") {
			s.add(fmt.Sprint("a-longer-name-", i), nil, rapid.SliceOfN(rapid.SampledFrom([]float64{failed, missing, 0, 1, 2e-9, 3e12}), 0, 3).Draw(t, "makespans")...)
		}
		r, err := s.try(Options{By: []string{"repeat"}, Pareto: []string{"makespan", "events"}})
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range r.Overall.Brokers {
			if shared := b.Runs - b.Failed - b.Null - b.Unpaired; shared != b.Shared.N && (b.Copies == 0 || shared != r.Overall.Shared) {
				t.Fatalf("runs are unaccounted for: %+v", b)
			}
		}
		for _, format := range Formats() {
			for line := range strings.Lines(written(t, r, format)) {
				if strings.Contains(line, "NaN") || strings.Contains(line, "Inf") || format == "text" && len(line) > 100 {
					t.Fatalf("%s has the line %q", format, line)
				}
			}
		}
	})
}
