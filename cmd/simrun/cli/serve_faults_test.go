package cli_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/traces"
)

func TestServeSurvivesARun(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, nil)
	s := serve(t, "wildrun", dir, "--memory", "100MB")
	for fault, cause := range map[string]string{"panic": "oops", "exit": "exit status 3", "hog": "out of memory: it passed the limit of 100 MB"} {
		s.finish(object{"scenario": "workload: bag\nbroker: wild:fault=" + fault, "name": fault}, "failed", cause)
	}
	s.finish(object{"scenario": "workload: bag\nbroker: wild", "name": "well"}, "done", "")
	s.end(os.Interrupt)
	s.wantEntries(".", ".simrun-serve exit.yaml hog.yaml panic.yaml well well.yaml")
	serve(t, "wildrun", dir).want("/api/result?dir=hog", nil, 200, `"state":"failed","cause":"out of memory`)
}

func TestServeLimits(t *testing.T) {
	thorough.Only(t, "waits for timeouts")
	t.Parallel()
	s := serve(t, "wildrun", newFolder(t, nil), "--timeout", "3s")
	for _, scenario := range []string{"workload: bag\nbroker: wild:fault=spin", "workload: wild:fault=spin", "workload: wild:fault=spin\nrepeats: 2"} {
		s.finish(object{"scenario": scenario}, "failed", "timed out")
	}
	if sweep := s.finish(object{"scenario": "workload: bag\nbroker: wild\nsweep: {broker.fault: [spin, none]}"}, "done", "run 0: timed out"); sweep.Failed != 1 {
		t.Errorf("the sweep is %+v", sweep)
	}
	// On a busy machine, that timeout could come before the limit of memory.
	s = serve(t, "wildrun", newFolder(t, nil), "--memory", "250MB")
	s.finish(object{"scenario": "workload: wild:fault=hog\nrepeats: 2"}, "failed", "out of memory")
	sweep := s.finish(object{"scenario": "workload: bag\nbroker: wild\nsweep: {broker.fault: [none, hog, exit, panic, recurse]}"}, "done", "out of memory")
	result, err := traces.Open(filepath.Join(s.dir, sweep.Dir))
	s.must(err)
	causes := []string{"", "out of memory", "exit status 3", "oops", "fatal error"}
	for run, err := range result.Runs() {
		s.must(err)
		if (run.Error == nil) != (run.RunID == 0) || run.Error != nil && !strings.Contains(*run.Error, causes[run.RunID]) {
			t.Errorf("run %d has the error %v", run.RunID, *run.Error)
		}
	}
	if sweep.Finished != 5 || sweep.Failed != 4 || !sweep.Resumable {
		t.Errorf("the sweep is %+v", sweep)
	}
	// Each of these fits alone.
	if sweep = s.finish(object{"scenario": "workload: bag\nbroker: wild:fault=half\nrepeats: 4"}, "done", ""); sweep.Failed > 0 {
		t.Errorf("the sweep is %+v", sweep)
	}
	s = serve(t, "simrun", newFolder(t, nil), "--disk", "100kB")
	s.finish(object{"scenario": "workload: bag:tasks=1e9,interval=1h"}, "failed", "serve --disk")
	s.wantEntries(".", ".simrun-serve result-1.yaml")
}

const preview = "/api/view/setup/preview"

func draft(workload string) object { return object{"path": "s.yaml", "text": "workload: " + workload} }

func TestServeSurvivesAPreview(t *testing.T) {
	t.Parallel()
	s := serve(t, "wildrun", newFolder(t, map[string]string{"../out.yaml": ownTasks}), "--memory", "100MB")
	s.want(preview, draft("../out.yaml"), 200, "outside the served folder")
	s.want(preview, draft("wild:fault=hog"), 502, "out of memory")
	s.want(preview, draft("wild:fault=exit"), 502, "exit status 3")
	s.want(preview, draft("bag"), 200, `"runs":1`)
}

// The viewer that is left with a loop ends, and the question that it had beside that is put again.
func TestServeDropsAPreview(t *testing.T) {
	thorough.Only(t, "waits for timeouts")
	pids := t.TempDir()
	t.Setenv("PIDS", pids)
	s := serve(t, "wildrun", newFolder(t, nil))
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		if response, err := http.DefaultClient.Do(s.request(preview, draft("wild:fault=spin")).WithContext(ctx)); err == nil {
			_ = response.Body.Close()
		}
	}()
	until(t, func() bool { _, err := os.Stat(filepath.Join(s.dir, "spinning")); return err == nil })
	s.want(preview, draft("bag"), 200, `"runs":1`)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		s.want(preview, draft("wild:fault=wait"), 200, "EOF")
	}()
	leave()
	s.must(os.Remove(filepath.Join(pids, strconv.Itoa(s.server.Process.Pid))))
	until(t, func() bool { started, _ := os.ReadDir(pids); return len(started) == 2 })
	s.must(os.WriteFile(filepath.Join(s.dir, "go"), nil, 0o666))
	<-answered

	s = serve(t, "wildrun", s.dir, "--view-timeout", "3s")
	s.want(preview, draft("wild:fault=spin"), 504, "serve --view-timeout")
	s.want(preview, draft("bag"), 200, `"runs":1`)
}

const waitingSweep = "workload: bag\nbroker: wild\nsweep: {broker.fault: [none, wait]}"

func hasOneRun(r folders.Result) bool { return r.Finished == 1 && r.State == "running" }

func TestServeStopsAndResumes(t *testing.T) {
	thorough.Only(t, "waits for runs that do not stop")
	pids, dir := t.TempDir(), newFolder(t, map[string]string{"s.yaml": waitingSweep})
	t.Setenv("PIDS", pids)
	wantState := func(r folders.Result, state string, finished int64) {
		t.Helper()
		if r.State != state || r.Finished != finished || r.Resumable != (state == "stopped") {
			t.Errorf("%+v, want it %s with %d runs", r, state, finished)
		}
	}
	s := serve(t, "wildrun", dir)
	for _, name := range []string{"a", "b", "c"} {
		s.result("/api/results", object{"scenario": waitingSweep, "name": name})
	}
	s.await("a", hasOneRun)
	s.await("b", hasOneRun)
	wantState(s.result("/api/result?dir=c", nil), "queued", 0)
	s.want("/api/files?path=c/notes", strings.NewReader("x"), 403, "part of a result")
	s.want("/api/result/resume", object{"dir": "a"}, 409, "running")
	s.finish(object{"scenario": smallRun}, "done", "")
	wantState(s.result("/api/result/stop", object{"dir": "c"}), "stopped", 0)
	wantState(s.result("/api/result/stop", object{"dir": "./a/"}), "stopped", 1)
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		s.result("/api/results", object{"scenario": "workload: bag\nbroker: wild:fault=wait", "name": signal.String()})
		s.end(signal)
		started, err := os.ReadDir(pids)
		s.must(err)
		testprogram.MustBeGone(t, pids, len(started))
		s = serve(t, "wildrun", dir)
		wantState(s.result("/api/result?dir=b", nil), "stopped", 1)
		wantState(s.result("/api/result?dir="+signal.String(), nil), "stopped", 0)
		wantState(s.result("/api/result/resume", object{"dir": "b"}), "running", 1)
	}

	other := exec.CommandContext(t.Context(), "wildrun", "sweep", "s.yaml", "--out", "d")
	other.Dir = dir
	s.must(other.Start())
	until(t, func() bool { return strings.Contains(s.want("/api/results", nil, 200, ""), `"dir":"d"`) })
	s.await("d", hasOneRun)
	s.want("/api/result/stop", object{"dir": "d"}, 409, "not started here")

	s.must(os.WriteFile(filepath.Join(dir, "go"), nil, 0o666))
	s.must(other.Wait())
	for _, name := range []string{"a", "c", "killed"} {
		s.result("/api/result/resume", object{"dir": name})
	}
	for name, runs := range map[string]int64{"a": 2, "b": 2, "c": 2, "d": 2, "killed": 1} {
		wantState(s.await(name, hasEnded), "done", runs)
	}
	s.terminal("wildrun verify b")
}

// The second broker has runs before the first has had all of its own, and the tables are in order all the same.
func TestServeLetsBrokersTakeTurns(t *testing.T) {
	thorough.Only(t, "waits for a run that does not end")
	t.Setenv("SLURM_CPUS_PER_TASK", "1")
	s := serve(t, "wildrun", newFolder(t, nil))
	s.result("/api/results", object{"scenario": "workload: bag:tasks=3\nsweep: {broker: [mct, olb, 'wild:fault=wait']}\nrepeats: 5", "name": "a"})
	if got := s.await("a", func(r folders.Result) bool { return r.Finished >= 2 }); got.Finished != 2 {
		t.Errorf("%d runs came before the third broker's first", got.Finished)
	}
	s.must(os.WriteFile(filepath.Join(s.dir, "go"), nil, 0o666))
	s.await("a", hasEnded)
	s.terminal("wildrun sweep a.yaml --out plain --decisions")
	for _, table := range []string{"tasks", "decisions"} {
		if s.terminal("wildrun export a "+table) != s.terminal("wildrun export plain "+table) {
			t.Errorf("the table %s differs from that of a plain sweep", table)
		}
	}
}

func TestServePrograms(t *testing.T) {
	thorough.Only(t, "starts many programs")
	t.Parallel()
	dir := newFolder(t, map[string]string{"policy": ""})
	pids := filepath.Join(filepath.Dir(dir), "pids")
	if err := os.Mkdir(pids, 0o777); err != nil {
		t.Fatal(err)
	}
	s := serve(t, "simrun", dir, "--program", "serve -pids pids -digest=served/policy")
	run := s.finish(object{"scenario": "workload: bag:tasks=2\nbroker: faulty"}, "done", "")
	if !strings.Contains(run.Command, "--program 'serve -pids "+pids) {
		t.Errorf("its command is %s", run.Command)
	}
	s.finish(object{"scenario": "workload: bag:tasks=2\nbroker: faulty\nsweep: {broker.fault: [none, raise]}"}, "done", "ZeroDivisionError")
	s.want("/api/files?path=policy&replace=true", strings.NewReader("x"), 403, "no programs")
	s.result("/api/results", object{"scenario": "workload: bag:tasks=2\nbroker: faulty:fault=hang"})
	s.end(os.Kill)
	started, err := os.ReadDir(pids)
	s.must(err)
	testprogram.MustBeGone(t, pids, len(started))

	if lists, _ := filepath.Glob("/proc/self/task/*/children"); lists != nil {
		s = serve(t, "simrun", dir, "--program", "hungry", "--memory", "150MB")
		s.want(preview, draft("bag"), 502, "out of memory")
		s.want("/api/results", nil, 200, `"result-1"`)
	}
}
