package workloads_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/internal/analysis/inventory"
	"github.com/gridloom/gridloom/workloads"
)

func TestFormatsThatLookAlikeAreToldApart(t *testing.T) {
	for _, c := range []struct{ format, text string }{
		{"wfformat", `{"name": "nb_res", "jobs": 1, "workflow": {"tasks": [{"name": "subtime", "runtime": 1}]}}`},
		{"csv-tasks", "# digraph {\nid,work\na,1\n"},
		{"csv-tasks", "digraph\nid,work\na,1\n"},
		{"dot", "digraph {\nid\nname\n}"},
		{"etc", "1 2 0\n3\n0\n"},
		{"stg", "1 2\n0 3 0\n"},
		{"stg", "# id\n1\n0\t3\t0\n"},
		{"swf", "2013\n1 0 15 5 1 -1 -1 1 9 -1 1 1 1 1 1 1 -1 -1\n"},
	} {
		if got := parse(t, c.text, workloads.Options{}).Format; got != c.format {
			t.Errorf("%q is taken as %s, want %s", c.text, got, c.format)
		}
	}
}

func TestDOTReadsBack(t *testing.T) {
	for name, w := range samples(t) {
		text, _ := written(t, w, "dot")
		c := parse(t, string(text), workloads.Options{})
		ignored := cmpopts.IgnoreFields(inventory.TaskSummary{}, "Jobs", "CoreSeconds", "MostCores")
		if diff := cmp.Diff(figures(t, w), figures(t, c.Workload), ignored, cmpopts.EquateApprox(1e-12, 0)); diff != "" || len(c.Notes) > 0 {
			t.Errorf("%s has the notes %q and the figures (-written +read):\n%s", name, c.Notes, diff)
		}
	}
	text, _ := written(t, awkward(t), "dot")
	read := jobsIn(t, parse(t, string(text), workloads.Options{}).Workload)[0].Tasks()
	for i, task := range jobsIn(t, awkward(t))[0].Tasks() {
		if read[i].Name != task.Name {
			t.Errorf("%q is read back as %q", task.Name, read[i].Name)
		}
	}
}
