package workloads_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads"
)

// frame returns a file that the scripts beside it have written.
func frame(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/frames/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestDataFramesAsTheyAreSavedByDefault(t *testing.T) {
	const index, logged = "unnamed column 1 left out", `column "logged" left out`
	inText := []string{index + " (line 1)", logged + " (line 1)"}
	fromR := append(slices.Clone(inText), "NA without quotes taken as no user (line 3)")
	for name, notes := range map[string][]string{
		"pandas.csv": inText, "pandas-lists.csv": inText, "duckdb.csv": inText[1:], "r.csv": fromR, "r-semicolons.csv": fromR,
		"pandas.parquet": {logged}, "pandas-range.parquet": {logged}, "pandas-lists.parquet": {index, logged},
		"pyarrow.parquet": {logged}, "duckdb.parquet": {logged}, "r.parquet": {logged},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, frame(t, name), workloads.Options{}, append([]string{"csv-tasks",
				"1 at 0: 1s x2 spread limit 5400 by 7", "2 at 0: 2.5s x1 limit 86400.5 <1", "3 at 0: 3s x4 by 8 <2"}, notes...)...)
		})
	}
}

func TestParquetHoldsListsAndMaps(t *testing.T) {
	expect(t, frame(t, "nested.parquet"), workloads.Options{}, "csv-tasks",
		"z at 0: 0s x1 by NA h=1.5 in{f 1 h} in{g 2 k}", "a at 60: 0s x1 k=2", "c at 120: 0s x1 h=3 k=4 <z=5 <a=6")
}

func TestParquetRefusals(t *testing.T) {
	refuses(t, frame(t, "dated.parquet"), workloads.Options{}, `f:1: submit: "2024-01-02T00:00:00Z" is not a valid time`)
	refuses(t, frame(t, "empty.parquet"), workloads.Options{}, "has no tasks")
	refuses(t, frame(t, "curves.parquet"), workloads.Options{}, "needs a column id")
	refuses(t, frame(t, "pandas.parquet")[:900], workloads.Options{}, "truncated or damaged")
}

func TestDamagedParquetIsNoCrash(t *testing.T) {
	whole := frame(t, "nested.parquet")
	for i := 0; i < len(whole); i += 7 {
		data := []byte(whole)
		data[i] ^= 0x15
		if _, err := workloads.Parse("f", data, workloads.Options{}); err != nil && !input.IsError(err) {
			t.Errorf("a change at %d gives %v", i, err)
		}
	}
}

func TestCurvesFromDataFrames(t *testing.T) {
	const list = "name,count,speed,demand\nweb,2,1Gf,load.csv\n"
	index := []string{"in f:load.csv, unnamed column 1 left out"}
	for curve, notes := range map[string][]string{
		frame(t, "curve.parquet"): nil, ",time,load\n0,0,0.25\n1,60,0.5\n": index, ",load\n0,0.25\n60,0.5\n": nil, "load,time\n0.25,0\n0.5,60\n": nil,
		"\"\";\"t\";\"load\"\n\"1\";0;0,25\n\"2\";60;0,5\n":    index,
		"remark,demand,time\nx,0.25,00:00:00\n,0.5,00:01:00\n": {`in f:load.csv, column "remark" left out`},
	} {
		expectVMs(t, list, withFile(curve), append([]string{"web1 1x1000MIPS 0MB 60s {[0 60] [0.25 0.5]}", "web2 1x1000MIPS 0MB 60s {[0 60] [0.25 0.5]}"}, notes...)...)
	}
	for curves, notes := range map[string][]string{frame(t, "curves.parquet"): nil, "\"\",\"time\",\"web1\",\"web2\"\n\"1\",0,0,0.5\n\"2\",30,1,NA\n\"3\",60,NA,0.25\n": index} {
		expectVMs(t, list, withFile(curves), append([]string{"web1 1x1000MIPS 0MB 30s {[0 30] [0 1]}", "web2 1x1000MIPS 0MB 60s {[0 60] [0.5 0.25]}"}, notes...)...)
	}
	refuses(t, list, withFile("0,0\n1,000,0.5\n"), "load.csv:2: demand: the row has 3 cells, not 2")
}

func TestNumbersThatAreNames(t *testing.T) {
	expect(t, "id,work,after\n100000,0,\n2.0,0,1e+05\n2.1,0,2\n", workloads.Options{}, "csv-tasks", "100000 at 0: 0s x1", "2.0 at 0: 0s x1 <100000", "2.1 at 0: 0s x1 <2.0")
	expect(t, "id,work,user\na,0,1.0\nb,0,1.1\nc,0,\nd,0,\"NA\"\n", workloads.Options{}, "csv-tasks",
		"a at 0: 0s x1 by 1.0", "b at 0: 0s x1 by 1.1", "c at 0: 0s x1", "d at 0: 0s x1 by NA")
}

func TestOwnColumnsDoNotChangeWhatATableIs(t *testing.T) {
	for text, want := range map[string]string{
		"id,name,work,cores,submit\n1,a,10,2,0\n":                                     "csv-tasks",
		"id,work,src\n1,1,caf\xe9\n":                                                  "csv-tasks",
		"id,work" + strings.Repeat(",own", 16) + "\n1,1" + strings.Repeat(",-1", 16):  "csv-tasks",
		"id,name,cores,speed,memory\n1,a,4,1e9,8e9\n":                                 "csv-hosts",
		";name;cores;speed;memory\n0;a;4;1e9;8e9\n":                                   "csv-hosts",
		"name,power_supply,site.room,power.idle,power.busy\na,redundant,cellar,1,2\n": "csv-hosts",
		"id,vm,cores\n1,a,2\n":                                                        "csv-vms",
	} {
		if c := parse(t, text, workloads.Options{}); c.Format != want || !strings.Contains(c.Notes[0], "left out") {
			t.Errorf("%q is %s with %q, want %s", text, c.Format, c.Notes, want)
		}
	}
}

func TestAColumnThatIsNearlyAKeyIsRefused(t *testing.T) {
	for column, want := range map[string]string{
		"walltme": `did you mean "walltime"?`, "Wall time": `did you mean "walltime"?`, "coers": `did you mean "cores"?`, "time.h": `did you mean "times"?`,
		"Memory (GB)": `call it "memory"`, "memory_mb": `call it "memory"`, "walltime..s.": `call it "walltime"`, "Work": "appears twice",
	} {
		refuses(t, "id,work,"+column+"\na,1,1\n", workloads.Options{}, want)
	}
	refuses(t, "name,power.idel\na,1\n", workloads.Options{}, `did you mean "power.idle"?`)
	refuses(t, "id,work,remarks\na,1,5,NA\n", workloads.Options{}, `:2: the cell "NA" is in column 4`)
	refuses(t, "id,work,cores,remarks\na,1,5\n", workloads.Options{}, ":2: the row ends after 3 of 4 columns")
}

func FuzzParquet(f *testing.F) {
	fuzz(f, workloads.Options{}, frame(f, "r.parquet"), frame(f, "duckdb.parquet"), frame(f, "nested.parquet"))
}

// BenchmarkCSVTasks reads the bag of the race against SimGrid.
func BenchmarkCSVTasks(b *testing.B) {
	text := []byte("id,work,submit\n")
	for i := range 100_000 {
		text = fmt.Appendf(text, "%d,%d000000,0\n", i, 10_000+9*i)
	}
	for b.Loop() {
		if _, err := workloads.Parse("tasks.csv", text, workloads.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
