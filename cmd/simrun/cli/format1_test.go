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

// The first release made testdata/format1/result. If a test here fails, mend the code: users have such results too.
func format1(t *testing.T) study {
	s := study{t, t.TempDir()}
	if err := os.CopyFS(s.dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAResultOfFormat1StillServes(t *testing.T) {
	t.Parallel()
	s := format1(t)
	for command, want := range map[string]string{
		"verify result": "no violations",
		"compare result --metric energy --by workload":     "12 runs of 2 brokers on 6 instances",
		"plot result gantt --run 0":                        "</svg>",
		"export result --format perfetto --run 0":          "traceEvents",
		"run result --run 0":                               "4 of 4 done",
		"report result --out sweep.html && cat sweep.html": "equal-split",
		"report result --run 0 && cat result/report*.html": `"a1","right"`,
	} {
		if said := s.expect(0, s.command("sh", "-c", "simrun "+command)); !strings.Contains(said, want) {
			t.Errorf("%s: want %q, got:\n%.2000s", command, want, said)
		}
	}
}

func TestAScenarioOfFormat1StillGivesItsFigures(t *testing.T) {
	t.Parallel()
	s := format1(t)
	// Its hosts went on sending while they were down.
	s.expect(0, s.command("simrun", "sweep", "scenario.yaml", "--set", "recovery.data=kept", "--trace", "--out", "again"))
	stored, err := promises.Columns(filepath.Join(s.dir, "result"))
	if err != nil {
		t.Fatal(err)
	}
	// Later builds may add columns, and take another time or number of events.
	tables := map[string][]string{}
	for _, line := range stored {
		table, column, _ := strings.Cut(strings.Fields(line)[0], ".")
		if !slices.Contains([]string{"plan_seconds", "wall_seconds", "events"}, column) && !slices.Contains(tables[table], column) {
			tables[table] = append(tables[table], column)
		}
	}
	if len(tables) != 10 {
		t.Fatalf("format 1 has 10 tables; found %v", slices.Sorted(maps.Keys(tables)))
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
