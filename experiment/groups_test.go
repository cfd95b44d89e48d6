package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

// One core serves the jobs in turn: w 0-4, a1 4-14, b 14-19, a2 19-21 and n 21-22.
// Their response times are 4, 13, 17, 18 and 18.
const queueOfUsers = `
platform: {hosts: [{name: h, speed: 1}]}
workload:
  tasks:
    - {id: w, user: ann, work: 4}
    - {id: a1, user: ann, work: 10, submit: 1, deadline: 15}
    - {id: b, user: "=b_&<i>", work: 5, submit: 2}
    - {id: a2, user: ann, work: 2, submit: 3, deadline: 20}
    - {id: n, work: 1, submit: 4}
sweep: {broker: [fcfs], warmup: [0, 0.5]}
`

func TestAStreamIsComparedByResponseTime(t *testing.T) {
	for text, want := range map[string]string{queueOfUsers: "mean_response_time", oneTask + "sweep: {workload.tasks.t.count: [3]}": "makespan"} {
		comparison, err := experiment.Compare(sweepOf(t, text, experiment.SweepOptions{}).Dir, experiment.CompareOptions{})
		if err != nil || comparison.Metric != want {
			t.Errorf("got %+v and %v, want %s", comparison, err, want)
		}
	}
}

func TestCompareByUser(t *testing.T) {
	dir := sweepOf(t, queueOfUsers, experiment.SweepOptions{}).Dir
	for metric, ann := range map[string][2]float64{
		"":                  {(4 + 13 + 18) / 3.0, (13 + 18) / 2.0},
		"p50_response_time": {13, 13},
		"p99_response_time": {18, 18},
		"mean_job_slowdown": {(1 + 1.3 + 9) / 3, (1.3 + 9) / 2},
		"job_deadlines_met": {0.5, 0.5},
		"jobs_done":         {3, 3},
	} {
		comparison, err := experiment.Compare(dir, experiment.CompareOptions{Metric: metric, By: []string{"warmup", "user"}})
		if err != nil || len(comparison.Groups) != 6 {
			t.Fatalf("got %+v and %v, want 6 groups", comparison, err)
		}
		got := map[string]string{}
		for _, g := range comparison.Groups {
			mean := g.Brokers[0].Metric.Mean
			if metric == "" || g.Values[1].Text == "ann" {
				got[fmt.Sprint(g.Values)] = fmt.Sprintf("%.9g", *mean)
			}
		}
		want := map[string]string{"[0 ann]": fmt.Sprintf("%.9g", ann[0]), "[0.5 ann]": fmt.Sprintf("%.9g", ann[1])}
		if metric == "" {
			want["[0 =b_&<i>]"], want["[0.5 =b_&<i>]"], want["[0 ]"], want["[0.5 ]"] = "17", "17", "18", "18"
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", metric, diff)
		}
	}
	comparison, _ := experiment.Compare(dir, experiment.CompareOptions{By: []string{"user"}})
	for format, want := range map[string]string{"csv": "group,'=b_&<i>,", "markdown": `user = =b\_\&\<i\>`, "latex": `=b\_\&`, "text": "user = (none)"} {
		var out strings.Builder
		if err := comparison.Write(&out, format); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s lacks %s, or gave %v:\n%s", format, want, err, &out)
		}
	}
	for want, options := range map[string]experiment.CompareOptions{
		"makespan is a figure of a whole run":  {Metric: "makespan", By: []string{"user"}},
		"no finished run has jobs with a kind": {By: []string{"kind"}},
	} {
		if _, err := experiment.Compare(dir, options); !experiment.IsInputError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Each job has a host to itself, so its response time is its work.
func TestGroupsOfAMix(t *testing.T) {
	result := sweepOf(t, `
platform: {hosts: [{name: h, count: 3, speed: 1}]}
broker: fcfs
workload:
  mix:
    - {name: long, user: ann, tasks: [{id: t, work: 10}]}
    - {name: short, user: ann, tasks: [{id: t, work: 2}]}
    - {name: other, user: bo, tasks: [{id: t, work: 5}]}
`, experiment.SweepOptions{Trace: true})
	var got []string
	for _, g := range collect(t, result.Groups()) {
		name := func(s *string) string {
			if s == nil {
				return "-"
			}
			return *s
		}
		got = append(got, fmt.Sprintln(g.By, name(g.User), name(g.Kind), g.Jobs, *g.MeanResponseTime))
	}
	want := "user ann - 2 6\nuser bo - 1 5\nkind - long 1 10\nkind - other 1 5\nkind - short 1 2\n" +
		traces.ByUserAndKind + " ann long 1 10\nuser,kind ann short 1 2\nuser,kind bo other 1 5\n"
	if diff := cmp.Diff(want, strings.Join(got, "")); diff != "" {
		t.Errorf("groups (-want +got):\n%s", diff)
	}
	if err := experiment.Verify(t.Context(), result.Dir); err != nil {
		t.Error(err)
	}
}
