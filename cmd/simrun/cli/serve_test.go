package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/internal/web/files"
	"github.com/gridloom/gridloom/internal/web/folders"
)

const (
	smallRun = "workload: bag:tasks=3\nbroker: mct\n"
	ownTasks = "tasks: [{id: secret, work: 1Gf}]\n"
)

func TestServeGate(t *testing.T) {
	t.Parallel()
	s := serve(t, "simrun", newFolder(t, nil))
	_, port, _ := strings.Cut(strings.TrimPrefix(s.origin, "http://"), ":")
	for _, route := range []string{"/", "/app.js", "/api/server", "/api/files", "/api/view/setup/x", "/api/figure", "/nowhere"} {
		for _, c := range []struct {
			header, value string
			status        int
		}{
			{"Authorization", "", 401}, {"Authorization", "Bearer " + s.token[1:], 401}, {"Host", "example.test:" + port, 403}, {"Host", "127.0.0.1", 403},
			{"Origin", "http://example.test", 403}, {"Origin", "null", 403}, {"Origin", "http://127.0.0.1", 403},
		} {
			request := s.request(route, nil)
			request.Header.Set(c.header, c.value)
			if c.header == "Host" {
				request.Host = c.value
			}
			s.send(request, c.status, `"error"`)
		}
	}
	request := s.request("/?token="+s.token, nil)
	request.Header = http.Header{"Origin": {s.origin}}
	_, header := s.send(request, 200, "app.js?token="+s.token)
	for name, part := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self';", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "X-Frame-Options": "DENY",
	} {
		if !strings.Contains(header.Get(name), part) {
			t.Errorf("%s is %q", name, header.Get(name))
		}
	}
	s.want("/api/server", nil, 200, `"upload_bytes":268435456`)
	s.want("/api/text", object{"path": "big.yaml", "text": strings.Repeat("x", 8<<20)}, 413, "limit of 8 MiB")
	s.want("/api/results", strings.NewReader("{"), 400, "cannot read the request")
	s.want("/api/results", object{"scenario": smallRun, "program": "serve"}, 400, "unknown field")
	for args, part := range map[string]string{"--port " + port: "choose another with --port", "nowhere": "cannot serve it", "--timeout 0": "above 0", "--memory 1kB": "at least"} {
		command := exec.CommandContext(t.Context(), "simrun", strings.Fields("serve "+args)...)
		if said, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), part) {
			t.Errorf("serve %s: %v: %s", args, command.ProcessState, said)
		}
	}
	s.end(os.Interrupt)
	s.wantEntries(".", "")
}

func TestServeFiles(t *testing.T) {
	t.Parallel()
	s := serve(t, "simrun", newFolder(t, map[string]string{
		"a.yaml": "old", "sub/b.bin": "\x00", ".env": "hidden", "out/manifest.json": `{"program_version": "1"}`, "out/runs/part-000000000.parquet": "", "../outside.yaml": ownTasks,
	}), "--upload-limit", "10B")
	s.link("away", "..")
	s.link("away.yaml", "../outside.yaml")
	s.link("table", "out/runs")
	var list files.List
	s.must(json.Unmarshal([]byte(s.want("/api/files", nil, 200, "")), &list))
	if len(list.Files) != 2 || list.Files[0].Path != "a.yaml" || list.Files[1].Path != "sub/b.bin" {
		t.Errorf("the files are %+v", list)
	}
	for name, part := range map[string]string{
		"../outside.yaml": "not a path within", s.dir + "/a.yaml": "not a path within", "away.yaml": "outside the served", "away/outside.yaml": "outside the served",
		"away/absent.yaml": "outside the served", "sub/b.bin": "not UTF-8", "": "names no file",
	} {
		s.want("/api/text?path="+url.QueryEscape(name), nil, 400, part)
	}
	s.want("/api/text?path=.env", nil, 403, "hidden")
	s.want("/api/text?path=absent", nil, 404, "absent")

	var old files.Text
	s.must(json.Unmarshal([]byte(s.want("/api/text?path=a.yaml", nil, 200, `"old"`)), &old))
	s.want("/api/text", object{"path": "a.yaml", "text": "lost"}, 409, "exists")
	s.want("/api/text", object{"path": "a.yaml", "text": "new", "replaces": old.Version}, 200, "new")
	s.want("/api/text", object{"path": "a.yaml", "text": "lost", "replaces": old.Version}, 409, "has changed")

	upload := func(query, content string, status int, part string) {
		t.Helper()
		s.want("/api/files?path="+query, io.MultiReader(strings.NewReader(content)), status, part) // of unknown length
	}
	upload("a.yaml", "lost", 409, "exists")
	upload("a.yaml&replace=true", "eleven byte", 413, "limit of 10 B")
	s.want("/api/files?path=c.csv", strings.NewReader("eleven byte"), 413, "limit of 10 B")
	s.want("/api/text?path=a.yaml", nil, 200, `"new"`)
	upload("data/c.csv", "ten bytes.", 200, `"size":10`)
	upload("data/c.csv&replace=true", "x", 200, `"size":1,`)
	upload("../c.csv", "x", 400, "not a path within")
	upload("sub&replace=true", "x", 400, "cannot write")
	for name, part := range map[string]string{
		"out/runs/x.parquet": "part of a result", "out/notes": "part of a result", "table/x.parquet": "link", "away/x": "link", "away.yaml": "link",
		"sub/manifest.json": "marks a result", ".git/config": "hidden", "numpy.py": "no programs", "a%0Ab": "plain text",
	} {
		upload(name+"&replace=true", "x", 403, part)
	}
	s.wantEntries(".", ".env a.yaml away away.yaml data out sub table")
	s.wantEntries("..", "outside.yaml served")
}

func TestServeResults(t *testing.T) {
	t.Parallel()
	s := serve(t, "simrun", newFolder(t, map[string]string{"sub/tasks.yaml": ownTasks, "result-1.yaml": "mine", "site/manifest.json": `{"name": "an app"}`}))
	run := s.finish(object{"scenario": smallRun}, "done", "")
	if run.Dir != "result-2" || run.Kind != "run" || !run.Decisions || run.Resumable || run.Command != "simrun run result-2.yaml --out result-2 --decisions" {
		t.Errorf("the run is %+v", run)
	}
	sweep := s.finish(object{"scenario": "workload: tasks.yaml\nsweep: {broker: [mct, olb]}\nrepeats: 2", "folder": "sub", "name": "--overwrite"}, "done", "")
	if sweep.Kind != "sweep" || sweep.Runs != 4 || sweep.Finished != 4 || !sweep.Tables || sweep.Scenario != "sub/--overwrite.yaml" {
		t.Errorf("the sweep is %+v", sweep)
	}
	s.terminal("simrun verify sub/--overwrite")
	if said := s.terminal(sweep.Command); !strings.Contains(said, "resuming: 4 of 4") {
		t.Errorf("its command says %s", said)
	}
	s.finish(object{"scenario": "broker: nobody\nworkload: bag", "name": "-h"}, "failed", `-h.yaml:1: unknown broker "nobody"`)
	s.want("/api/results", object{"scenario": "workload: bag\nbrokr: mct"}, 400, `"line":2`)
	s.want("/api/results", object{"scenario": smallRun, "name": "sub"}, 409, "exists")
	s.want("/api/results", object{"scenario": smallRun, "name": "result-1"}, 409, "exists")
	s.want("/api/results", object{"scenario": smallRun, "folder": "result-2"}, 403, "part of a result")
	s.want("/api/results", object{"scenario": smallRun, "name": "../x"}, 400, "not a path within")
	s.want("/api/result/resume", object{"dir": "result-2"}, 409, "cannot be resumed")
	s.want("/api/result?dir=site", nil, 404, "no result")
	s.wantListed("-h run failed", "sub/--overwrite sweep done", "result-2 run done")

	s.want("/api/scenario?dir=sub/--overwrite&run=3", nil, 200, "sub/tasks.yaml")
	s.want("/api/scenario?dir=sub/--overwrite&run=4", nil, 400, "no run 4")
	_, header := s.send(s.request("/api/figure?dir=result-2&figure=gantt&download=true&x-label=--out", nil), 200, "--out")
	if header.Get("Content-Type") != "image/svg+xml" || header.Get("Content-Disposition") != "attachment; filename=gantt.svg" {
		t.Errorf("the figure comes with %v", header)
	}
	s.want("/api/figure?dir=result-2&figure=--out=x.svg", nil, 400, "unknown figure")
	for _, option := range []string{"out", "overwrite", "profile", "program", "json"} {
		s.want("/api/figure?dir=result-2&figure=gantt&"+option+"=x", nil, 400, "unknown option")
		s.want("/api/report?dir=result-2&"+option+"=x", nil, 400, "unknown option")
	}
	s.wantEntries(".", "-h.yaml .simrun-serve result-1.yaml result-2 result-2.yaml site sub")
}

func (s *site) wantListed(want ...string) {
	s.Helper()
	var list folders.List
	s.must(json.Unmarshal([]byte(s.want("/api/results", nil, 200, "")), &list))
	var got []string
	for _, r := range list.Results {
		got = append(got, r.Dir+" "+r.Kind+" "+r.State)
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		s.Errorf("the results are %q, want %q", got, want)
	}
}

func TestServeResultsOfOthers(t *testing.T) {
	thorough.Only(t, "makes a study")
	t.Parallel()
	s := serve(t, "simrun", newFolder(t, map[string]string{"s.yaml": "workload: bag:tasks=3\nsweep: {broker: [mct, olb]}\nrepeats: 3"}))
	s.must(os.CopyFS(filepath.Join(s.dir, "old"), os.DirFS("testdata/format1")))
	s.terminal("simrun reproduce reordering --quick --out study")
	s.terminal("simrun sweep s.yaml --shard 0/2 --out half")
	s.terminal("simrun run s.yaml --out broken")
	s.must(os.WriteFile(filepath.Join(s.dir, "broken/runs/part-000000000.parquet"), []byte("PAR1"), 0o666))
	old := s.result("/api/result?dir=old/result", nil)
	s.wantListed("broken run failed", "half sweep stopped", "study study done", "old/result "+old.Kind+" done")
	s.must(os.Remove(filepath.Join(s.dir, "s.yaml")))
	s.result("/api/result/resume", object{"dir": "half"})
	if half := s.await("half", hasEnded); half.State != "done" || half.Finished != 6 || half.Tables {
		t.Errorf("the resumed sweep is %+v", half)
	}
	s.want("/api/figure?dir=half&figure=means&format=pdf&label=mct=MCT", nil, 200, "%PDF-")
	s.want("/api/figure?dir=half&figure=table&label=mct=Quickest", nil, 200, "Quickest")
	s.want("/api/figure?dir=half&figure=means&width=wide", nil, 400, "give a length")
	s.want("/api/report?dir=half", nil, 200, `content="Gridloom `)
	until(t, func() bool { // it is told to ask again while the runs are read
		response, err := http.DefaultClient.Do(s.request("/api/view/story/gap?dir=half&a=0&b=3", nil))
		s.must(err)
		s.must(response.Body.Close())
		return response.StatusCode != http.StatusAccepted
	})
	s.want("/api/view/story/gap?dir=half&a=0&b=3", nil, 200, `"has_decisions":true`)
	s.wantEntries("half", ".lock groups manifest.json runs")

	piped := exec.CommandContext(t.Context(), "simrun", "run", "--workload", "-", "--out", "piped")
	piped.Dir, piped.Stdin = s.dir, strings.NewReader(ownTasks)
	s.must(piped.Run())
	s.finish(object{"scenario": s.want("/api/scenario?dir=piped", nil, 200, "piped/input-")}, "done", "")

	// Its input is beside it, and so outside.
	inner := serve(t, "simrun", filepath.Join(s.dir, "old", "result"))
	inner.wantListed(". " + old.Kind + " done")
	inner.want("/api/scenario?dir=.", nil, 200, "is outside the served folder")
	inner.want("/api/scenario?dir=.&exact=true", nil, 400, "is outside the served folder")
	inner.want("/api/report?dir=.", nil, 200, `content="Gridloom `)
	inner.want("/api/figure?dir=.&figure=gantt&run=0", nil, 200, "<svg")
	inner.want("/api/files?path=runs/x.parquet", strings.NewReader("x"), 403, "part of a result")
	inner.finish(object{"scenario": smallRun}, "done", "")
}

func TestServeStaysInItsFolder(t *testing.T) {
	t.Parallel()
	const outside = "outside the served folder"
	s := serve(t, "simrun", newFolder(t, map[string]string{
		"../out.yaml": ownTasks, "../out.csv": "0,1\n", "in.yaml": ownTasks, "traces/a": "1\n",
		"platform.xml": `<?xml version="1.0"?><platform version="4.1"><zone id="z" routing="Full"><host id="h" speed="1Gf" speed_file="../out.csv"/></zone></platform>`,
	}))
	s.link("away", "..")
	s.link("traces/b", "../../out.csv")
	cases := [][2]string{
		{"workload: ../out.yaml", outside}, {"workload: away/out.yaml", outside}, {`workload: "-"`, "no standard input"}, {"workload: bag\nplatform: platform.xml", outside},
	}
	if thorough.On() {
		cases = append(cases, [][2]string{
			{"workload: ../absent.yaml", outside}, {"workload: away/absent.yaml", outside}, {"workload: " + filepath.Dir(s.dir) + "/out.yaml", outside},
			{"workload: /dev/stdin", "no standard input"}, {"workload: /dev/fd/1", outside}, {"workload: ./traces", outside},
			{"workload: {mix: [../out.yaml]}", outside}, {"workload: bag\nsweep: {workload: [in.yaml, ../out.yaml]}", outside},
		}...)
		s.finish(object{"scenario": "workload: " + s.dir + "/in.yaml"}, "done", "")
		s.finish(object{"scenario": "sweep: {workload: " + s.dir + "/i?.yaml}"}, "done", "")
	}
	for _, c := range cases {
		s.finish(object{"scenario": c[0]}, "failed", c[1])
	}
	s.want("/api/results", object{"scenario": "sweep: {workload: ../*.yaml}"}, 400, outside)
	s.want("/api/results", object{"scenario": "sweep: {workload: away/*.yaml}"}, 400, "no file matches")
	s.want("/api/results", object{"scenario": smallRun, "folder": "away"}, 403, "link")

	s.terminal("simrun run --workload in.yaml --out ../result")
	for _, route := range []string{"/api/result?", "/api/scenario?", "/api/figure?figure=gantt&"} {
		s.want(route+"dir=away/result", nil, 400, outside)
	}
	if thorough.On() {
		s.terminal("simrun sweep --workload in.yaml --set repeats=2 --shard 0/2 --out half")
		s.must(os.Remove(filepath.Join(s.dir, "half", ".lock")))
		s.link("half/.lock", "../../lock")
		s.result("/api/result/resume", object{"dir": "half"})
		if half := s.await("half", hasEnded); half.State != "failed" || !strings.Contains(half.Cause, outside) {
			t.Errorf("the resumed sweep is %+v", half)
		}
	}
	s.wantEntries("..", "out.csv out.yaml result served")
}
