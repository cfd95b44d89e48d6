package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/workloads"
)

const swfLog = `; Computer: a small one
;MaxNodes: 2
; maxprocs:  8 (6 2)

1 100 5 60   4 -1  2  3 90 10 1  7 1 1 1 1 -1 -1
2 110 0 30.5 -1 -1 -1 1 -1 -1 0 -1 1 1 2 1 -1 -1
3 120 0 0    1 -1 -1  1 10 -1 5  7 1 1 1 1 -1 -1
4 160 0 50   8 -1 -1  8 40 -1 1 ann 1 1 1 2 -1 -1 {1,2} long
5 130 0 10   1 -1 -1  1 20  4 5  9 1 1 2 2 -1 -1
`

func swfJob(number, submit, runTime, cores, status string) string {
	return fmt.Sprintf("%s %s -1 %s %s -1 -1 -1 -1 -1 %s -1 -1 -1 -1 -1 -1 -1\n", number, submit, runTime, cores, status)
}

func TestSWF(t *testing.T) {
	want := []string{
		"swf", "node1 4x1Gf", "node2 4x1Gf",
		"1 at 100: 60s x4 spread limit 90 by 7", "2 at 110: 30.5s x1", "5 at 130: 10s x1 limit 20 by 9", "4 at 160: 50s x8 spread limit 40 by ann",
		"job without a positive run time skipped (line 7)", "job submitted before an earlier line's put in order (line 9)",
	}
	for _, text := range []string{
		swfLog, strings.ReplaceAll(swfLog, "\n", "\r\n"), strings.ReplaceAll(swfLog, "\n", "\r"), strings.ReplaceAll(swfLog, " ", "\t"), strings.TrimSpace(swfLog),
	} {
		expect(t, text, workloads.Options{}, want...)
	}
	c := parse(t, swfLog, workloads.Options{})
	if w := c.Workload; w.Tasks != 4 || c.Skipped != 1 || w.Traits != entities.MultiCore|entities.MultiHost {
		t.Errorf("%d tasks, %d skipped, with %v", w.Tasks, c.Skipped, w.Traits)
	}
	if traits := parse(t, swfLog, workloads.Options{Widths: []string{"1"}}).Workload.Traits; traits != 0 {
		t.Errorf("jobs of one core have %v", traits)
	}
}

func TestSWFOddLines(t *testing.T) {
	expect(t, "id\tsubmit\twait\n"+swfJob("7", "0", "9", "1", "1")+swfJob("7", "0", "4", "1", "2")+swfJob("7", "1", "3", "1", "0")+
		swfJob("3", "2", "1", "1", "3")+swfJob("3", "2", "2", "1", "1")+swfJob("8", "-1", "1", "1", "1")+swfJob("9", "3", "NaN", "1", "1")+swfJob("10", "3", "1x", "1", "1")+
		swfJob("11", "3", "1", "0", "1")+swfJob("12", "3", "1", "1.5", "1")+"13 3 0 1 1 -1 -1 1 1 1 1 1 1 1 1 1 12 0\n14 3 0 1 1", workloads.Options{},
		"swf", "7 at 0: 9s x1", "7.2 at 1: 3s x1", "3 at 2: 1s x1", "3.2 at 2: 2s x1", "13 at 3: 1s x1 limit 1 by 1",
		"line that begins with no job number skipped (line 1)", "partial run of a job that is already listed skipped (line 3)",
		"repeated job number given a suffix (2 times, first on line 4)", "job without a submit time skipped (line 7)",
		"job with a malformed figure skipped (2 times, first on line 8)", "job without processors skipped (line 10)",
		"job with an impossible number of processors skipped (line 11)", "preceding job and think time left out (line 12)", "line of fewer than 18 fields skipped (line 13)")
}

func TestTheGridWorkloadsArchiveIsNamed(t *testing.T) {
	job := "1 100 5 60 2 -1 -1 2 90 -1 1 U7 G1 X1 Q1 -1 3 3 BoT 12" + strings.Repeat(" -1", 9) + "\n" // from site 3, which is no preceding job
	for _, separator := range []string{"\t", " ", ","} {
		expect(t, "# a grid\n"+strings.ReplaceAll(job, " ", separator), workloads.Options{}, "swf", "1 at 100: 60s x2 spread limit 90 by U7",
			"GWF of the Grid Workloads Archive read as SWF, whose first 16 fields it shares: its sites, bags, workflows and requests for platforms, networks and disks left out (line 2)")
	}
	expect(t, "; a log\n"+job, workloads.Options{}, "swf", "1 at 100: 60s x2 spread limit 90 by U7", "preceding job and think time left out (line 2)")
}

func TestSWFFromSpreadsheets(t *testing.T) {
	job := swfJob("1", "0", "2.5", "2", "1")
	for _, saved := range []string{
		"\"; MaxProcs: 2\",,,\n,,,\n" + strings.ReplaceAll(job, " ", ","), "sep=;\n; MaxProcs: 2;;\n" + strings.NewReplacer(" ", ";", ".", ",").Replace(job),
		"; MaxProcs: 2\t\t\n" + strings.NewReplacer(" ", "\t", ".", ",").Replace(job), "; MaxProcs: 2\n" + strings.ReplaceAll(job, "1 ", "1.0 "),
	} {
		expect(t, saved, workloads.Options{}, "swf", "node1 1x1Gf", "node2 1x1Gf", "1 at 0: 2.5s x2 spread")
	}
	refuses(t, swfJob("1", "0", "1,200", "1", "1"), workloads.Options{}, `:1: a mark in "1,200" may be for decimals or thousands`)
}

// Job 1 has only its runs, of 3 + 4 + 5 s. Job 2 has a line for the whole too.
func TestSWFPartialRunsAddUp(t *testing.T) {
	log := "; MaxPartitions: 2\n" + swfJob("1", "0", "3", "1", "2") + swfJob("1", "-1", "4", "1", "2") + swfJob("2", "1", "9", "1", "1") +
		swfJob("2", "1", "2", "1", "2") + swfJob("2", "-1", "7", "1", "3") + swfJob("1", "-1", "5", "1", "4")
	expect(t, log, workloads.Options{}, "swf", "1 at 0: 12s x1", "2 at 1: 9s x1", "partitions left out, so a job may run on any host (line 1)",
		"job listed as partial runs given their summed time, without a break (line 2)", "partial run of a job that is already listed skipped (4 times, first on line 3)")
	if got := arrivals(t, log, workloads.Options{Status: []string{"failed"}}); got != "1@0" {
		t.Errorf("the failed jobs are %s", got)
	}
}

func TestSWFHeaderImpliesAPlatform(t *testing.T) {
	for header, want := range map[string]string{
		"; MaxProcs: 3": "3 of 1", "; MaxNodes: 5": "5 of 1", "; MaxNodes: 2\n; MaxProcs: 3": "3 of 1", "; MaxProcs: 6\n; MaxNodes: 3(2 1)": "3 of 2",
		"; MaxProcs: -1": "", "; MaxProcs: 99999999": "", "; Note: MaxProcs: 4": "",
	} {
		got := ""
		if hosts := parse(t, header+"\n"+swfJob("1", "0", "1", "1", "1"), workloads.Options{ReferenceSpeed: 5}).Workload.Hosts; hosts != nil && hosts[0].Speed == 5 {
			got = fmt.Sprint(len(hosts), " of ", hosts[0].Cores)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", header, got, want)
		}
	}
}

func TestSWFExcerpts(t *testing.T) {
	words := strings.Fields
	for _, c := range []struct {
		options workloads.Options
		want    string
	}{
		{workloads.Options{IDs: words("1 4-")}, "1@100 5@130 4@160"},
		{workloads.Options{From: 10, To: 60}, "2@110 5@130"},
		{workloads.Options{From: 20, Users: words("8-9 ann")}, "5@130 4@160"},
		{workloads.Options{Skip: 1, Count: 2, Rebase: true}, "2@0 5@20"},
		{workloads.Options{Load: 2}, "1@100 2@105 5@115 4@130"},
		{workloads.Options{From: 30, Load: 0.5, Rebase: true}, "5@0 4@60"},
		{workloads.Options{Users: words("-1")}, "2@110"},
		{workloads.Options{Queues: words("2"), Partitions: words("2")}, "5@130"},
		{workloads.Options{Status: words("failed 5")}, "2@110 5@130"},
		{workloads.Options{Widths: words("2-4")}, "1@100"},
	} {
		if got := arrivals(t, swfLog, c.options); got != c.want {
			t.Errorf("%+v gives %s, want %s", c.options, got, c.want)
		}
	}
}

func TestSWFWalltimeAndMemory(t *testing.T) {
	for _, c := range []struct {
		options          workloads.Options
		walltime, memory float64
	}{
		{workloads.Options{Walltime: "logged", Memory: "none"}, 90, 0},
		{workloads.Options{Walltime: "exact", Memory: "requested"}, 60, 10 * 1024},
		{workloads.Options{Walltime: "none", Memory: "used"}, 0, 2 * 1024},
	} {
		if terms := firstJob(t, parse(t, swfLog, c.options).Workload, nil).Tasks()[0].Terms; terms.Walltime != c.walltime || terms.Memory != c.memory {
			t.Errorf("%+v gives %+v", c.options, terms)
		}
	}
}

func TestRoundingKillsNoJobAtItsExactWalltime(t *testing.T) {
	const speed = 2.554e9 / 3
	var log strings.Builder
	for i := 1; i <= 2000; i++ {
		log.WriteString(swfJob(fmt.Sprint(i), "0", fmt.Sprint(float64(i)/7), "1", "1"))
	}
	for _, job := range jobsIn(t, parse(t, log.String(), workloads.Options{Walltime: "exact", ReferenceSpeed: speed}).Workload) {
		if task := job.Tasks()[0]; task.Work/speed > task.Terms.Walltime || task.Work/speed < task.Terms.Walltime*(1-1e-15) {
			t.Fatalf("job %s takes %v of %v", task.Name, task.Work/speed, task.Terms.Walltime)
		}
	}
}

func TestSWFRefusals(t *testing.T) {
	refuses(t, "; MaxProcs: 4\n", workloads.Options{}, "no jobs follow the header")
	refuses(t, swfJob("1", "0", "-1", "1", "1"), workloads.Options{}, "no usable job: job without a positive run time")
	refuses(t, swfLog, workloads.Options{Skip: 4}, "the options leave none")
	refuses(t, swfLog, workloads.Options{From: 50, To: 20}, "the options leave none")
	refuses(t, swfLog, workloads.Options{Skip: -1}, "must not be negative")
	refuses(t, swfLog, workloads.Options{IDs: []string{"5-1"}}, `ids: "5-1" is neither`)
	refuses(t, swfLog, workloads.Options{Users: []string{"1..5"}}, `users: "1..5" is neither`)
	refuses(t, swfLog, workloads.Options{Widths: []string{"wide"}}, `widths: "wide" is neither`)
	refuses(t, swfLog, workloads.Options{Queues: []string{}}, "queues lists nothing")
	refuses(t, swfLog, workloads.Options{Status: []string{"canceled"}}, `did you mean "cancelled"`)
	refuses(t, swfLog, workloads.Options{Walltime: "exakt"}, `did you mean "exact"`)
}

func TestAWideListOfOursIsNoLog(t *testing.T) {
	header := "id"
	for i := range 20 {
		header += fmt.Sprintf("\ttimes.h%d", i)
	}
	if format := parse(t, header+"\n1"+strings.Repeat("\t2", 20), workloads.Options{}).Format; format != "csv-tasks" {
		t.Errorf("it is taken as %s", format)
	}
}

func FuzzParseSWF(f *testing.F) {
	fuzz(f, workloads.Options{Memory: "used", Load: 3}, swfLog, "title\n"+swfJob("1", "0", "1e3", "2", "2"))
}

func BenchmarkSWF(b *testing.B) {
	log := []byte("; MaxProcs: 64\n")
	for i := range 100_000 {
		log = append(log, swfJob(fmt.Sprint(i), fmt.Sprint(10*i), "3600", fmt.Sprint(1+i%8), "1")...)
	}
	b.ReportAllocs()
	for b.Loop() {
		c, err := workloads.Parse("log", log, workloads.Options{})
		if err == nil {
			_, err = inventory.Of(c)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
