package workloads_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

func parse(t *testing.T, text string, options workloads.Options) *workloads.Contents {
	t.Helper()
	c, err := workloads.Parse("f", []byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func jobsIn(t *testing.T, w *entities.Workload) (jobs []entities.Job) {
	t.Helper()
	for job, err := range w.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// expect compares a file with its format, and a line for each host, task and note.
func expect(t *testing.T, text string, options workloads.Options, want ...string) {
	t.Helper()
	c := parse(t, text, options)
	got, hosts, jobs := []string{c.Format}, c.Hosts, []entities.Job(nil)
	if c.Workload != nil {
		hosts, jobs = c.Workload.Hosts, jobsIn(t, c.Workload)
	}
	for _, h := range hosts {
		got = append(got, fmt.Sprintf("%s %dx%vGf", h.Name, h.Cores, h.Speed/1e9)+unlessZero(" at", h.Site)+unlessZero(" with", h.Memory)+unlessZero("", strings.Join(h.Tags, ",")))
	}
	for _, job := range jobs {
		for i := range job.Tasks() {
			got = append(got, describe(job, i))
		}
	}
	if diff := cmp.Diff(want, append(got, c.Notes...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func describe(job entities.Job, i int) string {
	task := job.Tasks()[i]
	terms := task.TermsOrNone()
	line := fmt.Sprintf("%s at %v: %vs x%d", task.Name, task.Submit, task.Work/1e9, task.Cores)
	if terms.Spread {
		line += " spread"
	}
	line += unlessZero(" limit", terms.Walltime) + unlessZero(" by", terms.User)
	for k, host := range terms.Times.Hosts {
		line += fmt.Sprintf(" %s=%v", host, terms.Times.Seconds[k])
	}
	for _, d := range job.Inputs(i) {
		line += " <" + job.Tasks()[d.Parent].Name
		if d.Datum != entities.NoDatum {
			line += fmt.Sprint("=", job.Data()[d.Datum].Bytes)
		}
	}
	for _, file := range terms.StageIn {
		line += fmt.Sprint(" in", file)
	}
	for _, file := range terms.StageOut {
		line += fmt.Sprint(" out", file)
	}
	return line
}

func unlessZero[T comparable](label string, value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(label, " ", value)
}

// arrivals returns each job's name and submit time.
func arrivals(t *testing.T, text string, options workloads.Options) string {
	t.Helper()
	var list []string
	for _, job := range jobsIn(t, parse(t, text, options).Workload) {
		list = append(list, fmt.Sprint(job.Name(), "@", job.Submit()))
	}
	return strings.Join(list, " ")
}

func refuses(t *testing.T, text string, options workloads.Options, want string) {
	t.Helper()
	if _, err := workloads.Parse("f", []byte(text), options); !input.IsError(err) || !strings.HasPrefix(err.Error(), "f:") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// fuzz checks that any text gives an error that names the file, or jobs that are as declared.
func fuzz(f *testing.F, options workloads.Options, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	large := regexp.MustCompile(`\d{5}|(?i)count`)
	f.Fuzz(func(t *testing.T, text string) {
		if large.MatchString(text) {
			t.Skip("it may rightly ask for millions of hosts")
		}
		c, err := workloads.Parse("f", []byte(text), options)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Fatalf("the error does not name the file: %v", err)
		} else if err != nil || c.Workload == nil {
			return
		}
		tasks, traits, now := 0, entities.Traits(0), 0.0
		for _, job := range jobsIn(t, c.Workload) {
			if job.Submit() < now {
				t.Fatalf("job %s arrives at %v, after one at %v", job.Name(), job.Submit(), now)
			}
			tasks, traits, now = tasks+len(job.Tasks()), traits|job.Traits(), job.Submit()
		}
		if tasks != c.Workload.Tasks || traits != c.Workload.Traits {
			t.Fatalf("%d tasks with %v, but it declares %d with %v", tasks, traits, c.Workload.Tasks, c.Workload.Traits)
		}
	})
}

func TestOptionsOfAnotherFormatAreRefused(t *testing.T) {
	refuses(t, swfLog, workloads.Options{Home: "h"}, "home does not apply to this file, which is swf; it is for wfformat, dax")
	refuses(t, stagedDAX, workloads.Options{EdgeBytes: new(units.Bytes)}, "edge_bytes does not apply")
	refuses(t, gwfTrace, workloads.Options{Walltime: "logged"}, "walltime does not apply")
	refuses(t, etcMatrix, workloads.Options{ReferenceSpeed: 1e9}, "reference_speed does not apply")
	refuses(t, "id,work\na,1\n", workloads.Options{Count: 1}, "count does not apply")
	refuses(t, plainMachines, workloads.Options{Hosts: 1}, "hosts does not apply")
}

const stagedDAX = `<adag>
<job id="a" runtime="1"><uses file="raw" link="input"/><uses file="mid" link="output" size="2"/><uses file="log" link="output" size="3"/></job>
<job id="b" runtime="1"><uses file="raw" link="input" size="5"/><uses file="mid" link="input"/><uses file="log" link="output" size="4"/>
  <uses file="raw" link="input" size="5"/></job>
<job id="c" runtime="1"><uses file="raw" link="input" size="6"/><uses file="db" link="inout" size="7"/><uses file="note" link="output"/></job>
<child ref="b"><parent ref="a"/></child></adag>`

func TestAHomeStagesInputsAndResults(t *testing.T) {
	expect(t, stagedDAX, workloads.Options{}, "dax", "a at 0: 1s x1", "b at 0: 1s x1 <a=2", "c at 0: 1s x1")
	expect(t, stagedDAX, workloads.Options{Home: "h"}, "dax",
		"a at 0: 1s x1 in{raw 5 h} out{log 3 h}", "b at 0: 1s x1 <a=2 in{raw 5 h} out{log 4 h}", "c at 0: 1s x1 in{raw 5 h} in{db 7 h} out{db 7 h} out{note 0 h}",
		"input with two sizes taken at the first (line 5)", "missing file size taken as 0 (line 5)")
}

func TestWfFormatKeepsStagedFiles(t *testing.T) {
	w := parse(t, stagedDAX, workloads.Options{Home: "h"}).Workload
	text, said := written(t, w, "wfformat")
	expect(t, string(text), workloads.Options{Home: "k"}, "wfformat",
		"a at 0: 1s x1 in{raw 5 k} out{log 3 k}", "b at 0: 1s x1 <a=2 in{raw 5 k} out{log.3 4 k}", "c at 0: 1s x1 in{raw 5 k} in{db 7 k} out{db.5 7 k} out{note 0 k}")
	if _, lost := written(t, w, "dot"); !strings.Contains(said, "the homes of staged files") || !strings.Contains(lost, "staged in or out") {
		t.Errorf("the warnings are %q and %q", said, lost)
	}
	if _, said := written(t, parse(t, swfLog, workloads.Options{}).Workload, "wfformat"); !strings.Contains(said, "users") || !strings.Contains(said, "implies is not written") {
		t.Errorf("the warnings for a log are %q", said)
	}
}
