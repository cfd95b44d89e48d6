package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

type wildParams struct {
	Fault string `default:"none" choices:"none,panic,spin,recurse,exit,hog,wait,half"`
}

var hoard [][]byte

// misbehave returns for none; for wait, once the working folder has a file called go; and for half, after holding 150 MB.
func (p wildParams) misbehave() {
	if p.Fault == "spin" {
		_ = os.WriteFile("spinning", nil, 0o666) // a test may wait for it
	}
	switch p.Fault {
	case "panic":
		panic("oops")
	case "spin":
		for { //nolint:revive,staticcheck // it is meant never to end
		}
	case "recurse":
		fmt.Println(recurse(0))
	case "exit":
		os.Exit(3)
	case "hog":
		for {
			hoard = append(hoard, make([]byte, 16<<20))
			time.Sleep(time.Millisecond)
		}
	case "half":
		held := make([]byte, 150e6)
		time.Sleep(300 * time.Millisecond)
		held[len(held)-1]++
		runtime.KeepAlive(held)
	case "wait":
		for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// wildRun is a user's simrun whose broker and generator misbehave on request. Each process notes its id where PIDS says.
func wildRun() {
	if folder := os.Getenv("PIDS"); folder != "" {
		_ = os.WriteFile(filepath.Join(folder, fmt.Sprint(os.Getpid())), nil, 0o666) // the test counts them
	}
	cli.Main(brokers.Define("wild", "", func(p wildParams, env *brokers.Env) (brokers.Broker, error) {
		p.misbehave()
		return env.Broker("mct")
	}), define.Workload("wild", "", func(p wildParams, _ sim.Key, _ *workloads.Target) (*entities.Workload, error) {
		p.misbehave()
		return nil, io.EOF
	}))
}

// hungryProgram is a program for --program that holds 200 MB.
func hungryProgram() {
	hoard = append(hoard, bytes.Repeat([]byte{1}, 200e6))
	time.Sleep(time.Second) // so that it is found out before it answers
	testprogram.Serve(nil)
}

// A site is a running `serve`.
type site struct {
	*testing.T
	dir, origin, token string
	server             *exec.Cmd
}

// serve starts a program on a folder, in the folder above it.
func serve(t *testing.T, program, dir string, flags ...string) *site {
	t.Helper()
	s := &site{T: t, dir: dir, server: exec.Command(program, append([]string{"serve", filepath.Base(dir), "--port", "0", "--json"}, flags...)...)}
	s.server.Dir, s.server.Stderr = filepath.Dir(dir), os.Stderr
	stdout, err := s.server.StdoutPipe()
	s.must(err)
	s.must(s.server.Start())
	t.Cleanup(func() { s.end(os.Interrupt) })
	var printed map[string]string
	s.must(json.NewDecoder(stdout).Decode(&printed))
	var found bool
	if s.origin, s.token, found = strings.Cut(printed["url"], "/?token="); !found || len(printed) != 1 || !strings.HasPrefix(s.origin, "http://127.0.0.1:") {
		t.Fatalf("it printed %v", printed)
	}
	return s
}

func (s *site) end(signal os.Signal) {
	if s.server.Process.Signal(signal) != nil {
		_ = s.server.Process.Kill() // it has ended, or this is Windows
	}
	_ = s.server.Wait()
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// newFolder returns the folder "served", with files that are named from there.
func newFolder(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "served")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type object = map[string]any

// request makes one with the token. A body that is no reader goes as JSON.
func (s *site) request(route string, body any) *http.Request {
	s.Helper()
	method, content := http.MethodPost, io.Reader(nil)
	switch body := body.(type) {
	case nil:
		method = http.MethodGet
	case io.Reader:
		content = body
	default:
		text, err := json.Marshal(body)
		s.must(err)
		content = strings.NewReader(string(text))
	}
	request, err := http.NewRequestWithContext(s.Context(), method, s.origin+route, content)
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	return request
}

func (s *site) send(request *http.Request, status int, part string) (string, http.Header) {
	s.Helper()
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	text, err := io.ReadAll(response.Body)
	s.must(errors.Join(err, response.Body.Close()))
	if response.StatusCode != status || !strings.Contains(string(text), part) {
		s.Errorf("%s %s: %d %.600s\nwant %d with %q", request.Method, request.URL.RequestURI(), response.StatusCode, text, status, part)
	}
	return string(text), response.Header
}

// want requires a status, and an answer that has a part.
func (s *site) want(route string, body any, status int, part string) string {
	s.Helper()
	text, _ := s.send(s.request(route, body), status, part)
	return text
}

func (s *site) result(route string, body any) (result folders.Result) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.want(route, body, http.StatusOK, `"state"`)), &result))
	return result
}

func until(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it does not come about")
		}
	}
}

func (s *site) await(dir string, condition func(folders.Result) bool) (result folders.Result) {
	s.Helper()
	until(s.T, func() bool {
		result = s.result("/api/result?dir="+url.QueryEscape(dir), nil)
		return condition(result)
	})
	return result
}

func hasEnded(r folders.Result) bool { return r.State != "queued" && r.State != "running" }

// finish starts a scenario, and requires its last state, and a cause that has a part.
func (s *site) finish(order object, state, cause string) folders.Result {
	s.Helper()
	result := s.await(s.result("/api/results", order).Dir, hasEnded)
	if result.State != state || !strings.Contains(result.Cause, cause) {
		s.Errorf("%v: %+v\nwant %s, with %q", order, result, state, cause)
	}
	return result
}

// terminal runs a command in the served folder.
func (s *site) terminal(line string) string {
	s.Helper()
	words := strings.Fields(line)
	command := exec.CommandContext(s.Context(), words[0], words[1:]...)
	command.Dir = s.dir
	said, err := command.CombinedOutput()
	if err != nil {
		s.Errorf("%s: %v\n%s", line, err, said)
	}
	return string(said)
}

func (s *site) link(name, target string) {
	if err := os.Symlink(target, filepath.Join(s.dir, name)); err != nil {
		s.Skip("this system makes no links:", err)
	}
}

// wantEntries requires the names in a folder, which is named from the served one.
func (s *site) wantEntries(dir, want string) {
	s.Helper()
	entries, err := os.ReadDir(filepath.Join(s.dir, dir))
	s.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		s.Errorf("%s has %q, want %q", dir, got, want)
	}
}
