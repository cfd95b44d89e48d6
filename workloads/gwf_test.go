package workloads_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

const gwfTrace = `WorkflowID, JobID, SubmitTime, RunTime, NProcs, ReqNProcs, Dependencies
8 , 1 , 30 , 11 , 1  , 1 ,
8 , 2 , 45 , 2.5, 2  , 1 , 1
3 , 1 , 10 , 7  , -1 , 4 ,
8 , 4 , 60 , 0  , 1  , 1 , 3 2 2
8 , 3 , 45 , 9  , 1  , 1 , 1
5 , 9 , 50 , -1 , -1 , -1, -1
`

func TestGWF(t *testing.T) {
	for _, text := range []string{
		gwfTrace, strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n", "ID", "id").Replace(gwfTrace), strings.ReplaceAll(gwfTrace, ",", "\t"),
		strings.Replace(gwfTrace, "8 , 1 ,", "8.0 , 1.0 ,", 1),
	} {
		expect(t, text, workloads.Options{}, "gwf",
			"1 at 10: 7s x4", "1 at 30: 11s x1", "2 at 45: 2.5s x2 <1", "4 at 60: 0s x1 <3 <2", "3 at 45: 9s x1 <1", "9 at 50: 0s x1",
			"negative run time taken as 0 (line 7)", "unknown number of processors taken as 1 (line 7)")
	}
	expect(t, "Site,Dependencies,RunTime,SubmitTime,JobID,WorkflowID,NProcs\nx,,1,2,a,w,1\ny,a,1,-1,b,w,1\n", workloads.Options{ReferenceSpeed: 3e9}, "gwf",
		"a at 2: 3s x1", "b at 2: 3s x1 <a", `column "Site" left out (line 1)`, "negative submit time taken as that of the workflow (line 3)")
}

func TestGWFOptions(t *testing.T) {
	clean := gwfTrace[:strings.LastIndex(gwfTrace, "5 , 9")]
	expect(t, clean, workloads.Options{Load: 2, Rebase: true}, "gwf",
		"1 at 0: 7s x4", "1 at 10: 11s x1", "2 at 25: 2.5s x2 <1", "4 at 40: 0s x1 <3 <2", "3 at 25: 9s x1 <1")
	expect(t, clean, workloads.Options{IDs: []string{"8"}, Submits: "together", EdgeBytes: new(units.Bytes(6))}, "gwf",
		"1 at 30: 11s x1", "2 at 30: 2.5s x2 <1=6", "4 at 30: 0s x1 <3=6 <2=6", "3 at 30: 9s x1 <1=6")
	for shape, want := range map[string]string{"1": "3@10 5@50", "1-k-1": "8@30", "a-2-a": "8@30"} {
		if got := arrivals(t, gwfTrace, workloads.Options{Shape: shape}); got != want {
			t.Errorf("shape %s gives %s, want %s", shape, got, want)
		}
	}
	if got := arrivals(t, gwfTrace, workloads.Options{From: 20, Count: 1}); got != "8@30" {
		t.Errorf("the slice has %s", got)
	}
	refuses(t, gwfTrace, workloads.Options{Shape: "1-k-k"}, "the options leave none")
	refuses(t, gwfTrace, workloads.Options{Shape: "1--1"}, "write it like 1-k-1-k-1")
}

func TestGWFRefusals(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"3 2 2", "9", ":5: JobID 4 depends on 9, which is not in its workflow, 8"},
		{"8 , 3", "8 , 2", ":6: workflow 8 already has a JobID 2, on line 3"},
		{"11 , 1  , 1 ,", "11 , 1 , 1 , 4", "cycle"},
		{"2.5", "soon", `:3: runtime: "soon" is not a number`},
		{", -1 , -1, -1\n", "", ":7: the row ends after 4 of 7 columns"},
		{", 50 ,", ", -1 ,", ":7: no task of workflow 5 has a submit time"},
		{"Dependencies", "Parents", ":1: the header has no column dependencies"},
		{strings.SplitN(gwfTrace, "\n", 2)[1], "", ":1: no rows follow the header"},
	} {
		refuses(t, strings.Replace(gwfTrace, c.old, c.replacement, 1), workloads.Options{}, c.want)
	}
}

func FuzzParseGWF(f *testing.F) { fuzz(f, workloads.Options{Load: 3, Shape: "1-k-1"}, gwfTrace) }
