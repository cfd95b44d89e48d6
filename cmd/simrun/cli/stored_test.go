//go:build unix

package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/promises"
)

// Earlier builds made testdata/format1/result and format2/result. If a test here fails, mend the code: users have such results too.
func stored(t *testing.T, format string) study {
	s := study{t, t.TempDir()}
	if err := os.CopyFS(s.dir, os.DirFS("testdata/"+format)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAStoredResultStillServes(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"format1", "format2"} {
		s := stored(t, format)
		for command, want := range map[string]string{
			"verify result": "no violations\n",
			"compare result --metric energy --by workload":     "12 runs of 2 brokers on 6 instances",
			"plot result gantt --run 0":                        "</svg>",
			"export result --format perfetto --run 0":          "traceEvents",
			"export result tasks --format swf --run 0":         "MaxProcs",
			"explain result --run 0 --run 2":                   "computing",
			"explain result --run 0 --task join":               "split",
			"inspect result":                                   "hosts",
			"run result --run 0":                               " done",
			"report result --out sweep.html && cat sweep.html": "equal-split",
			"report result --run 0 && cat result/report*.html": `"join"`,
		} {
			if said := s.expect(0, s.command("sh", "-c", "simrun "+command)); !strings.Contains(said, want) {
				t.Errorf("%s: %s: want %q, got:\n%.2000s", format, command, want, said)
			}
		}
	}
}

func TestAStoredScenarioStillGivesItsFigures(t *testing.T) {
	t.Parallel()
	// In the first release, hosts went on sending while they were down.
	stored(t, "format1").mustRepeat(10, "--set", "recovery.data=kept", "--trace")
	stored(t, "format2").mustRepeat(17, "--decisions")
}

// mustRepeat makes the stored sweep again, and compares its tables, of which there are so many.
func (s study) mustRepeat(count int, flags ...string) {
	t := s.T
	s.expect(0, s.command("simrun", append([]string{"sweep", "scenario.yaml", "--out", "again"}, flags...)...))
	columns, err := promises.Columns(filepath.Join(s.dir, "result"))
	if err != nil {
		t.Fatal(err)
	}
	// Later builds may add columns, and take another time or number of events.
	tables := map[string][]string{}
	for _, line := range columns {
		table, column, _ := strings.Cut(strings.Fields(line)[0], ".")
		if !slices.Contains([]string{"plan_seconds", "wall_seconds", "events"}, column) && !slices.Contains(tables[table], column) {
			tables[table] = append(tables[table], column)
		}
	}
	if len(tables) != count {
		t.Fatalf("want %d tables; found %v", count, slices.Sorted(maps.Keys(tables)))
	}
	for table, columns := range tables {
		then, now := s.roundedRows("result", table, columns), s.roundedRows("again", table, columns)
		if len(then) == 0 || len(then) != len(now) {
			t.Errorf("%s had %d rows, and now has %d", table, len(then), len(now))
			continue
		}
		for i := range then {
			if then[i] != now[i] {
				t.Errorf("%s has changed, first in this row:\nthen %s\nnow  %s", table, then[i], now[i])
				break
			}
		}
	}
}

// roundedRows returns a table's rows, sorted. Figures have nine digits, as processors may differ in the last.
func (s study) roundedRows(result, table string, columns []string) (rows []string) {
	var cells []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(s.expect(0, s.command("simrun", "export", result, table, "--json"))), &cells); err != nil {
		s.Fatal(err)
	}
	for _, row := range cells {
		var text strings.Builder
		for _, column := range columns {
			cell, found := row[column]
			if !found {
				s.Fatalf("%s of %s is exported without %s", table, result, column)
			}
			var figure *float64
			if json.Unmarshal(cell, &figure) == nil && figure != nil {
				if math.Abs(*figure) < 1e-9 {
					*figure = 0
				}
				cell = fmt.Appendf(nil, "%.9g", *figure)
			}
			fmt.Fprintf(&text, "%s=%s ", column, cell)
		}
		rows = append(rows, text.String())
	}
	slices.Sort(rows)
	return rows
}
