package workloads_test

import (
	"bytes"
	"compress/gzip"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

func firstJob(t *testing.T, w *entities.Workload, err error) entities.Job {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for job, err := range w.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		return job
	}
	t.Fatal("there is no job")
	return entities.Job{}
}

func wien2k(t *testing.T, params workloads.WIEN2K) entities.Job {
	w, err := params.Generate(sim.NewKey(1), nil)
	return firstJob(t, w, err)
}

func TestWIEN2KShape(t *testing.T) {
	job := wien2k(t, workloads.WIEN2K{N: 2, Iterations: 2})
	parents := map[string]string{}
	for i, task := range job.Tasks()[:10] {
		for _, d := range job.Inputs(i) {
			parents[task.Name] += job.Tasks()[d.Parent].Name + " "
		}
	}
	want := map[string]string{
		"LAPW1_1": "LAPW0 ", "LAPW1_2": "LAPW0 ", "LAPW2_FERMI": "LAPW1_1 LAPW1_2 ",
		"LAPW2_1": "LAPW2_FERMI LAPW1_1 ", "LAPW2_2": "LAPW2_FERMI LAPW1_2 ",
		"SUMPARA": "LAPW2_1 LAPW2_2 ", "LCORE": "SUMPARA ", "MIXER": "LCORE ", "LAPW0.2": "MIXER ",
	}
	if diff := cmp.Diff(want, parents); diff != "" || len(job.Tasks()) != 18 {
		t.Errorf("%d tasks (-want +got):\n%s", len(job.Tasks()), diff)
	}
}

func TestWIEN2KTimesHaveTheFittedMoments(t *testing.T) {
	const n = 20_000
	tasks := wien2k(t, workloads.WIEN2K{N: n, Iterations: 1}).Tasks()
	for stage, want := range map[int][2]float64{1: {119.43, 94.38}, n + 2: {49.38, 120.43}} {
		var seconds []float64
		for _, task := range tasks[stage : stage+n] {
			seconds = append(seconds, task.Work/1e9)
		}
		if mean, deviation := stat.MeanStdDev(seconds, nil); math.Abs(mean-want[0]) > 4*want[1]/math.Sqrt(n) || math.Abs(deviation/want[1]-1) > 0.1 {
			t.Errorf("%s: mean %v and deviation %v, want %v", tasks[stage].Name, mean, deviation, want)
		}
	}
	if narrow := wien2k(t, workloads.WIEN2K{N: 3, Iterations: 1}).Tasks(); !slices.Equal(narrow[:4], tasks[:4]) {
		t.Error("a wider workflow has other first tasks")
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "id,work,after\nžluť,1.5,\nb,2,žluť:3\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, errWrite := zipper.Write([]byte(clean))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil || errWrite != nil || zipper.Close() != nil {
		t.Fatal(err, errWrite)
	}
	for name, text := range map[string]string{
		"clean": clean, "gzip": zipped.String(), "UTF-16": wide, "BOM": "\ufeff" + clean,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons":    "id;work;after\nžluť;1,5;\nb;2;žluť:3\n",
		"tabs":          "id\twork\tafter\nžluť\t1,5\t\nb\t2\tžluť:3",
		"untidy":        "My tasks,,\n\n ID , Work,After,\n\nžluť, 1.5 f,,\n,,,\n\"b\",2,\"{žluť: 3}\",\n",
		"old Mac":       strings.ReplaceAll(clean, "\n", "\r"),
		"comments":      "# id, work, and so on\n" + clean + "# c comes later\n",
		"commas within": "id;work;after\nžluť;1,5;\nb;2;žluť:3,0B\n",
		"named column":  "ID,Work,After.žluť\nžluť,1.5,\nb,2,3\n",
	} {
		contents, err := workloads.Parse(name, []byte(text), workloads.Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		job := firstJob(t, contents.Workload, nil)
		if tasks := job.Tasks(); len(tasks) != 2 || !strings.HasPrefix(tasks[0].Name, "žlu") || tasks[0].Work != 1.5 || job.Data()[0].Bytes != 3 {
			t.Errorf("%s: got %+v and %+v", name, tasks, job.Data())
		}
	}
}

func TestARowOfTotalsIsPointedOut(t *testing.T) {
	refuses(t, "name;cores;price\na;2;0,5\nb;3;\nTotal;5;0,5\n", workloads.Options{}, ":4: this row is the sum of those above")
	contents, err := workloads.Parse("f", []byte("name,cores\na,2\nb,3\nTotal,4\n"), workloads.Options{})
	if err != nil || len(contents.Notes) != 1 || !strings.Contains(contents.Notes[0], "a sum (line 4)") {
		t.Errorf("got %+v, %v", contents, err)
	}
}

func TestACommaIsNotDecimalBesideAPoint(t *testing.T) {
	for _, rows := range []string{"a;2.5Gf;1,200", "a;1;1,200\nb;2.5Gf;0"} {
		refuses(t, "id;work;submit\n"+rows, workloads.Options{}, `:2: a mark in "1,200" may be for decimals or thousands`)
	}
}

func FuzzParseCSV(f *testing.F) {
	f.Add("id,work,after,cores\na,1Gf,,2\nb,2,a:3MB,1\n")
	f.Add("name;speed;power.idle;power.busy;tags\nh;1,5Gf;1;2;[a]\n")
	f.Add("id\tsrc\tdst\tbytes\nf\ta\tb\t1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "count") {
			t.Skip("it may rightly take gigabytes")
		}
		if _, err := workloads.Parse("f", []byte(text), workloads.Options{}); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
