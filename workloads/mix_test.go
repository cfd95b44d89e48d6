package workloads_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

func resolved(text string) (*scenario.Setup, error) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		return nil, err
	}
	r := scenario.NewResolver(catalog, nil)
	document, err := r.Load(scenario.Source{Text: text})
	if err != nil {
		return nil, err
	}
	return r.Resolve(document)
}

func jobsOfScenario(t *testing.T, text string) []entities.Job {
	t.Helper()
	setup, err := resolved(text)
	if err != nil {
		t.Fatal(err)
	}
	return firstJobs(t, math.MaxInt, setup.Workload, nil)
}

func TestAMixIsItsEntriesInOrderOfTime(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var entries []workloads.Entry
		type listed struct {
			name   string
			submit float64
		}
		var want []listed
		for e := range rapid.IntRange(1, 4).Draw(r, "entries") {
			var drafts []entities.Draft
			for i, submit := range slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, 3), 0, 5).Draw(r, "submits"))) {
				draft := entities.Draft{Name: fmt.Sprint("j", i)}
				draft.Add(entities.Task{Name: "t", Submit: float64(submit), Position: i})
				drafts, want = append(drafts, draft), append(want, listed{fmt.Sprintf("e%d/j%d", e, i), float64(submit)})
			}
			w, err := entities.WorkloadOf(drafts...)
			if err != nil {
				r.Fatal(err)
			}
			entries = append(entries, workloads.Entry{Name: fmt.Sprint("e", e), Workload: w})
		}
		slices.SortStableFunc(want, func(a, b listed) int { return cmp.Compare(a.submit, b.submit) })
		w, err := workloads.Mix(entries...)
		jobs := firstJobs(t, math.MaxInt, w, err)
		var got []listed
		for i, job := range jobs {
			got = append(got, listed{job.Name(), job.Submit()})
			if !strings.HasPrefix(job.Name(), job.Kind()+"/") || i > 0 && jobs[i-1].Submit() == job.Submit() && jobs[i-1].Tasks()[0].Position >= job.Tasks()[0].Position {
				r.Errorf("%s has kind %q and position %d", job.Name(), job.Kind(), job.Tasks()[0].Position)
			}
		}
		if !slices.Equal(got, want) {
			r.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAMixReadsOneJobAheadAndNamesWhatFails(t *testing.T) {
	read := 0
	failing := &entities.Workload{Jobs: func(yield func(entities.Job, error) bool) {
		for ; read < 3; read++ {
			job, err := entities.NewJob(fmt.Sprint(read), []entities.Task{{Name: "t", Cores: 1, Nodes: 1, Submit: float64(100 * read)}}, nil, nil)
			if !yield(job, err) {
				return
			}
		}
		yield(entities.Job{}, errors.New("torn"))
	}}
	endless, err := workloads.Bag{Tasks: 1e9, Pace: workloads.Pace{Interval: 1, Arrivals: "regular"}}.Generate(sim.NewKey(1), nil)
	if err != nil {
		t.Fatal(err)
	}
	w, err := workloads.Mix(workloads.Entry{Name: "a", Workload: endless}, workloads.Entry{Name: "b", Workload: failing})
	firstJobs(t, 50, w, err)
	if read != 1 {
		t.Errorf("it has read up to job %d", read)
	}
	for _, last := range w.Jobs {
		err = last
	}
	if err == nil || err.Error() != `mix entry "b": torn` {
		t.Error(err)
	}
}

func TestEntriesDrawOnTheirOwn(t *testing.T) {
	drawn := func(kind string, entries ...string) (figures []float64) {
		for _, job := range jobsOfScenario(t, "workload: {mix: ["+strings.Join(entries, ", ")+"]}") {
			if job.Kind() == kind {
				figures = append(figures, job.Submit(), job.Tasks()[0].Work)
			}
		}
		return figures
	}
	const bag = "use: bag, tasks: 5, interval: 10}"
	a, b := "{name: a, "+bag, "{name: b, "+bag
	alone := drawn("a", a)
	if len(alone) != 10 || !slices.Equal(alone, drawn("a", a, b)) || !slices.Equal(alone, drawn("a", "wien2k", b, a)) {
		t.Errorf("other entries change %v", alone)
	}
	for _, pair := range [][2][]float64{{alone, drawn("b", a, b)}, {drawn("bag", "{"+bag, "{"+bag), drawn("bag-2", "{"+bag, "{"+bag)}} {
		if pair[0][1] == pair[1][1] || pair[0][2] == pair[1][2] {
			t.Errorf("equal entries draw %v and %v", pair[0], pair[1])
		}
	}
}

func TestTheHostsThatAMixImplies(t *testing.T) {
	if s, err := resolved("workload: {mix: [bag, 'lublin:hosts=7', 'batch-jobs:hosts=7']}"); err != nil || len(s.Platform.Hosts()) != 7 {
		t.Errorf("entries that agree: %v", err)
	}
	if _, err := resolved("workload: {mix: ['lublin:hosts=7', batch-jobs]}"); err == nil || !strings.Contains(err.Error(), `mix entry "batch-jobs": it implies other hosts than "lublin"`) {
		t.Errorf("entries that differ: %v", err)
	}
}

func TestAMixInAFileIsSweptAndBlamesItsFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"mix.yaml": "mix:\n  - {name: a, use: list.csv, jobs: 2}\n  - {name: b, transfers: [{id: f, src: h1, dst: h2, bytes: 3}]}",
		"list.csv": "id,work,host,after\nx,1,h1,\ny,1,h2,x",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s := experiment.Scenario{Workload: filepath.Join(dir, "mix.yaml"), Set: []string{"platform.hosts=[{name: h, count: 2}]", "workload.mix.a.jobs=3"}}
	if run, err := experiment.Run(context.Background(), s, experiment.Options{}); err != nil || run.TasksDone != 6 || run.BytesMoved != 3 {
		t.Errorf("%+v, %v", run, err)
	}
	s.Set[0] = "platform.hosts=[{name: h1}, {name: h3}]"
	s.Set = append(s.Set, "workload.mix.b.transfers.f.dst=h3")
	if _, err := experiment.Run(context.Background(), s, experiment.Options{}); err == nil || !strings.Contains(err.Error(), `list.csv:3: mix entry "a": task "y": unknown host`) {
		t.Error(err)
	}
}

func TestAMixThatIsWrittenReadsTheSame(t *testing.T) {
	setup, err := resolved("workload: {offered_load: 0.5, mix: ['wien2k:n=2,jobs=3,interval=5,deadline_factor=2', 'bag:tasks=4,interval=4,user=ann']}")
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if _, err = workloads.Write(&text, setup.Workload, "yaml"); err != nil {
		t.Fatal(err)
	}
	describe := func(jobs []entities.Job) (all []string) {
		for _, job := range jobs {
			terms := job.Tasks()[0].TermsOrNone()
			all = append(all, fmt.Sprintln(job.Name(), job.Kind(), job.Submit(), len(job.Tasks()), terms.User, terms.Deadline))
		}
		return all
	}
	want := describe(firstJobs(t, math.MaxInt, setup.Workload, nil))
	if got := describe(jobsOfScenario(t, "workload:\n "+strings.ReplaceAll(text.String(), "\n", "\n "))); len(want) != 7 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTermsReplaceThoseOfTasks(t *testing.T) {
	// Only the slow host is open to ann, so b could end at 3 + 4.
	const text = `
platform: {hosts: [{name: slow}, {name: fast, speed: 4Gf, users: [bo]}]}
workload:
  tasks: [{id: a, work: 2Gf, submit: 10, user: bo, budget: 7, priority: 3}, {id: b, times: {slow: 4, fast: 1}, submit: 13, after: [a], budget: 7}]
  user: ann
  priority: 0
  budget: 5
  deadline_factor: 2`
	budget := 0.0
	for _, task := range jobsOfScenario(t, text)[0].Tasks() {
		budget += task.Terms.Budget
		if task.Terms.User != "ann" || task.Terms.Priority != 0 || task.Terms.Deadline != 10+2*7 {
			t.Errorf("%+v", task.Terms)
		}
	}
	if budget != 5 {
		t.Errorf("the budget is %v", budget)
	}
}
