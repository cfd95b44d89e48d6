//go:build unix

package cli_test

import (
	"strings"
	"testing"
)

func TestFiguresForPapersOfAResultOfFormat1(t *testing.T) {
	t.Parallel()
	s := stored(t, "format1")
	plot := func(status int, args string) string {
		return s.expect(status, s.command("simrun", append([]string{"plot", "result"}, strings.Fields(args)...)...))
	}
	for args, want := range map[string]string{
		"cdf --label equal-split=Equal":     ">Equal<",
		"heatmap --by workload,repeat":      ">equal-split<",
		"table --metric makespan,energy":    `\begin{tabular}{lrr}`,
		"gantt --run 0 --color task":        "#77aadd",
		"gantt --run 0 --label nobody=Some": "renames nothing",
	} {
		if said := plot(0, args); !strings.Contains(said, want) || said != plot(0, args) {
			t.Errorf("%s: want %q, and the same twice; got:\n%.2000s", args, want, said)
		}
	}
	for args, want := range map[string]string{
		"gantt --run 0 --color kind": "entry of a mix",
		"queue --run 0 --color job":  "only with gantt",
		"responses --run 0":          "first release",
		"means --metric hit_ratio":   "no instance has hit_ratio",
		"heatmap":                    "--by A,B",
		"table --out table.pdf":      "format is tex",
		"table --width 5cm":          "does not go with table",
		"means --label heft":         "NAME=TEXT",
	} {
		if said := plot(2, args); !strings.Contains(said, want) {
			t.Errorf("%s: want %q, got:\n%s", args, want, said)
		}
	}
}

func TestAFilteredFigureSaysSoAndKeepsItsColours(t *testing.T) {
	t.Parallel()
	s := stored(t, "format1")
	simrun := func(status int, args string) string {
		return s.expect(status, s.command("simrun", strings.Fields(args)...))
	}
	const first, second = "#0072b2", "#d55e00"
	if svg := simrun(0, "plot result means --where broker=equal-split"); strings.Contains(svg, first) || !strings.Contains(svg, second) || strings.Contains(svg, "heft") {
		t.Errorf("want only the second broker, in the second colour; got:\n%.2000s", svg)
	}
	for _, args := range []string{"plot result means --out means.svg", "plot result table", "compare result"} {
		if said := simrun(0, args+" --where repeat=1"); !strings.Contains(said, "Only the runs with repeat = 1.") {
			t.Errorf("%s does not name its filter:\n%s", args, said)
		}
	}
	if said := simrun(2, "plot result gantt --run 0 --where repeat=1"); !strings.Contains(said, "--where does not go with gantt") {
		t.Error(said)
	}
}
