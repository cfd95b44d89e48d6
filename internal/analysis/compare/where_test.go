package compare

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/traces"
)

func threeWidths() *sweep {
	return newSweep("workload.n").
		add("heft", []int64{1}, 10, 20).add("heft", []int64{2}, 100, 200).add("heft", []int64{3}, failed, 2000).
		add("cpop", []int64{1}, 30, 50).add("cpop", []int64{2}, 90, 300).add("cpop", []int64{3}, 1000, missing).
		add("olb", []int64{1}, 5, failed).add("olb", []int64{2}, 400, 250).add("olb", []int64{3}, 3000, failed)
}

func means(g Group) []float64 { return each(g, func(b Broker) float64 { return *b.Shared.Mean }) }

func TestWhereKeepsOneOfTheValuesOfEachPath(t *testing.T) {
	r := threeWidths().compare(t, Options{Where: []string{"workload.n=1", "broker=cpop", "workload_n=2", "broker=heft"}})
	check(t, "brokers", []string{"heft", "cpop"}, names(r.Overall))
	check(t, "means", []float64{(10 + 20 + 100 + 200) / 4.0, (30 + 50 + 90 + 300) / 4.0}, means(r.Overall))
	check(t, "runs, and failures", []int{8, 0}, []int{r.Runs, len(r.Failures)})
	check(t, "the first warning", "the sweep is incomplete: it lacks 1 of its 18 runs; run it again to finish it", r.Warnings[0])

	r = threeWidths().compare(t, Options{Where: []string{"broker=olb", "broker=cpop", "workload.n=3"}})
	check(t, "the baseline", "cpop", r.Overall.Baseline)
	check(t, "failures", []Failure{{"olb", 17, "it broke", "simrun run again"}}, r.Failures)
	for _, format := range Formats() {
		var out strings.Builder
		want := map[string]string{"json": `"workload.n=3"`, "csv": "where,,,,,workload.n=3"}[format]
		if want == "" {
			want = "Only the runs with broker = olb or cpop, and workload.n = 3."
		}
		if err := r.Write(&out, format); err != nil || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("%s does not name the filter: %v\n%s", format, err, &out)
		}
	}
}

func TestWhereKeepsABrokerThatLacksTheParameter(t *testing.T) {
	s := newSweep("broker.k").add("pso", []int64{1}, 10).add("pso", []int64{2}, 20).add("pso", []int64{3}, 30).add("heft", []int64{0}, 40)
	s.manifest.Lacking, s.runs[3].Swept[0] = map[string][]string{"broker.k": {"heft"}}, traces.Cell{}
	r := s.compare(t, Options{Where: []string{"broker.k=2"}, By: []string{"broker.k"}})
	check(t, "groups", 1, len(r.Groups))
	check(t, "brokers", []string{"pso:k=2", "heft"}, names(r.Groups[0]))
	check(t, "means", []float64{20, 40}, means(r.Groups[0]))
	check(t, "all of a name", []float64{10, 20, 30}, means(s.compare(t, Options{Where: []string{"broker=pso"}}).Overall))
	check(t, "one of them", []float64{30}, means(s.compare(t, Options{Where: []string{"broker=pso:k=3"}}).Overall))
}

func TestWhereReadsUnits(t *testing.T) {
	s := newSweep("platform.bandwidth").add("heft", []int64{0}, 10).add("heft", []int64{0}, 20)
	s.manifest.Axes[0].Unit = "B/s"
	s.runs[0].Swept[0], s.runs[1].Swept[0] = traces.Cell{Kind: traces.Number, Number: 1e6}, traces.Cell{Kind: traces.Number, Number: 100e6 / 8}
	for _, value := range []string{"100Mbps", "12500000", "1.25e7"} {
		check(t, value, []float64{20}, means(s.compare(t, Options{Where: []string{"platform.bandwidth=" + value}}).Overall))
	}
}

func TestBadFilters(t *testing.T) {
	for where, want := range map[string]string{
		"workload.n":                        "PATH=VALUE",
		"workload.m=1":                      `did you mean "workload.n"`,
		"workload.n=4":                      "its values are 1, 2, 3",
		"broker=hetf":                       `did you mean "heft"`,
		"user=ann":                          "group by it",
		"broker=cpop workload.n=3 repeat=1": "no finished run has broker = cpop, and workload.n = 3, and repeat = 1",
	} {
		if _, err := threeWidths().try(Options{Where: strings.Fields(where)}); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", where, err, want)
		}
	}
}

func TestWhereIsAsIfNoOtherRunsWereMade(t *testing.T) {
	proptest.Check(t, 100, func(rt *rapid.T) {
		whole, some := newSweep("workload.n"), newSweep("workload.n")
		options := Options{By: []string{"workload.n"}}
		brokers := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 3, rapid.ID).Draw(rt, "brokers")
		widths := rapid.SliceOfNDistinct(rapid.Int64Range(0, 2), 1, 3, rapid.ID).Draw(rt, "widths")
		for _, broker := range []string{"a", "b", "c"} {
			for width := range int64(3) {
				whole.add(broker, []int64{width}, rapid.SliceOfN(rapid.SampledFrom([]float64{failed, 1, 2, 3, 4}), 4, 4).Draw(rt, "makespans")...)
			}
		}
		for i := range whole.runs {
			run := &whole.runs[i]
			if run.Makespan == 4 {
				run.Warnings = []traces.Warning{{Kind: traces.WarningKilled, Message: "in " + run.Broker}}
			}
			if slices.Contains(brokers, run.Broker) && slices.Contains(widths, run.Swept[0].Integer) {
				some.runs, some.manifest.Runs = append(some.runs, *run), some.manifest.Runs+1
			}
		}
		want := some.compare(t, options)
		for _, broker := range brokers {
			options.Where = append(options.Where, "broker="+broker)
		}
		for _, width := range widths {
			options.Where = append(options.Where, "workload.n="+strconv.FormatInt(width, 10))
		}
		got := whole.compare(t, options)
		got.Where = want.Where
		var a, b strings.Builder
		if want.Write(&a, "json") != nil || got.Write(&b, "json") != nil || a.String() != b.String() {
			rt.Fatalf("want %s\ngot %s", &a, &b)
		}
	})
}

func TestLossesAreTheWorstInstances(t *testing.T) {
	// The means are 20, 10 and 30. Runs 0-2 are a's, 3-5 b's and 6-8 c's.
	s := newSweep().add("a", nil, 10, 35, 15).add("b", nil, 11, 10, 9).add("c", nil, 35, 40, 15)
	losses := func(options Options) [][]Loss {
		return each(s.compare(t, options).Overall, func(b Broker) []Loss { return b.Losses })
	}
	check(t, "35-10; none; 40-10 and 35-10", [][]Loss{{{"b", 1, 4}}, nil, {{"b", 7, 4}, {"a", 6, 0}}}, losses(Options{}))
	check(t, "35-10; 40-10 and 35-10; none", [][]Loss{{{"c", 0, 6}}, {{"c", 4, 7}, {"a", 4, 1}}, nil}, losses(Options{Maximize: []string{"makespan"}}))
	check(t, "without repeat 1", [][]Loss{{{"b", 2, 5}}, nil, {{"b", 6, 3}, {"a", 6, 0}}}, losses(Options{Where: []string{"repeat=0", "repeat=2"}}))
}
