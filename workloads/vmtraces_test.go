package workloads_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/workloads"
)

// folderOf returns the archive of files that are each a name and a text.
func folderOf(t testing.TB, files ...string) []byte {
	var text bytes.Buffer
	archive := tar.NewWriter(&text)
	for ; len(files) > 0; files = files[2:] {
		if err := archive.WriteHeader(&tar.Header{Name: files[0], Size: int64(len(files[1]))}); err != nil {
			t.Fatal(err)
		}
		_, _ = archive.Write([]byte(files[1])) // Close tells
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func parquetText[Row any](t testing.TB, rows ...Row) string {
	var text strings.Builder
	if err := parquet.Write(&text, rows); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// vmsIn describes each VM of a file with its demand at some ages, and gives the notes.
func vmsIn(t *testing.T, format string, text []byte, ages ...float64) string {
	t.Helper()
	c, err := workloads.Parse("trace.csv", text, workloads.Options{})
	if err != nil || c.Format != format {
		t.Fatalf("%+v: %v", c, err)
	}
	var all []string
	for _, vm := range c.Workload.VMs {
		line := fmt.Sprintf("%s %dx%g %g from %g for %g:", vm.Name, vm.Cores, vm.Speed, vm.Memory, vm.Submit, vm.Lifetime)
		for _, age := range ages {
			line += fmt.Sprint(" ", math.Round(vm.Demand.At(age)*1e6)/1e6)
		}
		if err := vm.Check(); err != nil {
			t.Error(err)
		}
		all = append(all, line)
	}
	return strings.Join(append(all, fmt.Sprint(c.Skipped, " skipped ", c.Notes)), "\n")
}

const azureTable = "a/b=,s,d,600,4200,90,25,80,Interactive,2,3.5\nc,s,d,300,300,1,1,1,Unknown,>24,>64\nd,s,d,900,600,1,1,1,Unknown,1,2\n"

func TestAzuresTableOfVMs(t *testing.T) {
	const want = `a/b= 2x1e+09 3.5e+09 from 600 for 3600: 0.25
c 30x1e+09 7e+10 from 300 for 300: 0.01
2 skipped [cores >24 taken as 30 (line 2) memory >64 taken as 70 (line 2) life below 5 minutes taken as 5 minutes (line 2) VM that is deleted before it is created left out (line 3) row of totals left out (line 4)]`
	if got := vmsIn(t, "azure", []byte(azureTable+"Grand Total,,,1800,5100,92,27,82,,3,5.5\n"), 100); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAzuresRowsAreUsedOrCounted(t *testing.T) {
	const rows = "a,s,d,0,600,90,50,80,,2,4\nb,s,d,0,600,90,,80,Unknown,2,4\nc,s,d,0,600\n"
	const want = `a 2x1e+09 4e+09 from 0 for 600: 0.5
2 skipped [row without mean CPU left out (line 2) row without cores left out (line 3)]`
	if got := vmsIn(t, "azure", []byte(rows), 100); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAzuresTableAsASpreadsheetSavesIt(t *testing.T) {
	for _, rows := range []string{"My VMs,,,,,,,,,,\na,s,d,0,600,90.5,12.5,80.5,Unknown,2,1.75\n", "a;s;d;0;600;90,5;12,5;80,5;Unknown;2;1,75\n"} {
		if got := vmsIn(t, "azure", []byte(rows), 100); got != "a 2x1e+09 1.75e+09 from 0 for 600: 0.125\n0 skipped []" {
			t.Errorf("%q gives %s", rows, got)
		}
	}
}

func TestBitbrainsSamplesComeInAnyOrder(t *testing.T) {
	folder := folderOf(t, "vm.1.csv", bitbrainsHeader+"1300;1;1000;750;75;1\n1150;1;1000;;;1\n1000;1;1000;250;25;1\n")
	const want = `vm.1 1x1e+09 1024 from 0 for 600: 0.25 0.5 0.75
1 skipped [sample without CPU usage [MHZ] left out (line 3)]`
	if got := vmsIn(t, "bitbrains", folder, 0, 150, 300); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAMistypedTimeOfBitbrainsIsLeftOut(t *testing.T) {
	text := bitbrainsHeader
	for _, time := range []int{1376000000, 137000300, 1376000600, 1376000900, 1976001200, 1376001500, 1376001800, 1376100000, 1376100300} {
		text += fmt.Sprint(time, ";1;1000;250;25;1\n")
	}
	const want = `trace 1x1e+09 1024 from 0 for 100600:
2 skipped [sample of trace.csv whose time is far from all others left out (2 times, first on line 3) long gap between samples bridged by a straight line (line 9)]`
	if got := vmsIn(t, "bitbrains", []byte(text)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

const bitbrainsHeader = "Timestamp [ms];\tCPU cores;\tCPU capacity provisioned [MHZ];\tCPU usage [MHZ];\tCPU usage [%];\tMemory capacity provisioned [KB]\n"

// The second VM grows from one core to two, and its demand is a share of those.
func TestAFolderOfBitbrainsTraces(t *testing.T) {
	folder := folderOf(t, "2.csv", bitbrainsHeader+"1000600;\t1;\t2000;\t1000;\t50;\t1\n1000900;\t2;\t4000;\t3000;\t75;\t2\n1000900;\t2;\t4000;\t0;\t0;\t2\n",
		"1.csv", bitbrainsHeader+"1000000;\t1;\t2500.5;\t0;\t0;\t1024\n", "3.csv", bitbrainsHeader+"5;\t0;\t0;\t0;\t0;\t0\n")
	const want = `1 1x2.5005e+09 1.048576e+06 from 0 for 300: 0 0 0
2 2x2e+09 2048 from 600 for 600: 0.25 0.5 0.75
2 skipped [second sample of one time left out VM that never has cores or capacity left out]`
	if got := vmsIn(t, "bitbrains", folder, 0, 150, 400); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

type openDCTask struct {
	ID       int32   `parquet:"id"`
	Submit   int64   `parquet:"submission_time"`
	Duration int64   `parquet:"duration"`
	Cores    int32   `parquet:"cpu_count"`
	Capacity float64 `parquet:"cpu_capacity"`
	Memory   int64   `parquet:"mem_capacity"`
	Parents  []int32 `parquet:"parents,list"`
}

type openDCFragment struct {
	ID       int32   `parquet:"id"`
	Duration int64   `parquet:"duration"`
	Use      float64 `parquet:"cpu_usage"`
}

func TestAnOpenDCWorkload(t *testing.T) {
	tasks := []openDCTask{{1, 9_000, 60_000, 2, 4000, 500, nil}, {2, 4_000, 30_000, 1, 1000, 1, nil}, {3, 5_000, 1000, 1, 1000, 1, nil}}
	fragments := parquetText(t, openDCFragment{1, 10_000, 1000}, openDCFragment{2, 30_000, 1500}, openDCFragment{1, 50_000, 3000}, openDCFragment{7, 1000, 1})
	const want = `1 2x2e+09 500000 from 5 for 60: 0.25 0.5 0.75
2 1x1e+09 1000 from 0 for 30: 1 1 1
2 skipped [demand above a VM's capacity taken as all of it fragment of no task left out (line 4) task without fragments left out (line 3)]`
	if got := vmsIn(t, "opendc", folderOf(t, "fragments.parquet", fragments, "tasks.parquet", parquetText(t, tasks...)), 9.999, 10, 10.001); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	tasks[0].Parents = []int32{2, 3}
	c, err := workloads.Parse("w", folderOf(t, "a", fragments, "b", parquetText(t, tasks...)), workloads.Options{})
	if err != nil || c.Workload.VMs != nil || c.Workload.Tasks != 3 || c.Workload.Traits&entities.Dependencies == 0 {
		t.Fatalf("%+v: %v", c, err)
	}
	for job, err := range c.Workload.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		if task := job.Tasks()[0]; len(job.Inputs(0)) != 2 || task.Submit != 5 || task.Work != 60e9 || task.Cores != 2 {
			t.Errorf("the child is %+v", task)
		}
	}
}

func TestFaultsOfCloudTracesNameTheirCause(t *testing.T) {
	tasks := parquetText(t, openDCTask{ID: 1})
	for want, text := range map[string][]byte{
		`trace:4: deleted is "5 min"`:                             []byte(azureTable + "e,s,d,0,5 min,1,1,1,Unknown,1,2\n"),
		"no VM that can be used: row without memory":              []byte("e,s,d,0,300,1,1,1,Unknown,1\n"),
		`trace:1: column 10 is headed "memory"`:                   []byte("id,s,d,created,deleted,max,avg,p95,category,memory,cores\n" + azureTable),
		"trace: it has no column CPU cores":                       []byte(strings.Replace(bitbrainsHeader, "cores", "kernels", 1) + "1;1;1;1;1;1\n"),
		`trace: b.csv:2: CPU usage [MHZ] is "-1"`:                 folderOf(t, "b.csv", bitbrainsHeader+"1;1;1;-1;1;1\n"),
		"give the folder that has both its tasks and":             []byte(tasks),
		"trace: b: the Parquet file cannot be read":               folderOf(t, "a", tasks, "b", tasks[:len(tasks)/2]),
		"it needs two Parquet files":                              folderOf(t, "tasks.parquet", tasks),
		"no VM that can be used: task without cores, capacity or": folderOf(t, "a", tasks, "b", parquetText(t, openDCFragment{1, 1, 1})),
	} {
		if _, err := workloads.Parse("trace", text, workloads.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func FuzzCloudTraces(f *testing.F) {
	f.Add([]byte(azureTable))
	f.Add(folderOf(f, "1.csv", bitbrainsHeader+"1;1;1;1;1;1\n2;1;1;1;1;1\n"))
	f.Add(folderOf(f, "a", parquetText(f, openDCTask{1, 1, 1, 1, 1, 1, nil}), "b", parquetText(f, openDCFragment{1, 1, 1})))
	f.Fuzz(func(t *testing.T, text []byte) {
		if c, err := workloads.Parse("trace", text, workloads.Options{}); err == nil && c.Workload == nil && c.Hosts == nil && c.Platform == nil {
			t.Errorf("format %s gives nothing, and no error", c.Format)
		}
	})
}
