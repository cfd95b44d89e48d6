package program_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/program"
	"github.com/gridloom/gridloom/traces"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		testprogram.Serve(os.Args[2:])
	}
	m.Run()
}

func command(args ...string) []string { return append([]string{os.Args[0], "serve"}, args...) }

func start(t *testing.T, timeout time.Duration, args ...string) *program.Program {
	t.Helper()
	p, err := program.Start(t.Context(), command(args...), program.Options{Timeout: timeout, Stderr: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// chain takes 2 + 4 s on the slow host, and half of that on the fast one.
const chain = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 2Gf}]}
workload: {tasks: [{id: a, work: 2Gf}, {id: b, work: 4Gf, after: [a]}]}
broker: faulty
`

func run(ctx context.Context, p *program.Program, set ...string) (experiment.Result, error) {
	return experiment.Run(ctx, experiment.Scenario{Text: chain, Set: set}, experiment.Options{Brokers: p.Brokers(), Warn: func(string) {}})
}

func mustWork(t *testing.T, p *program.Program, set ...string) {
	t.Helper()
	if result, err := run(t.Context(), p, append(set, "broker.host=1")...); err != nil || result.Makespan != 3 {
		t.Errorf("%v: a makespan of %v, want 3 (%v)", set, result.Makespan, err)
	}
}

func mustSay(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got: %.3000v", want, err)
		}
	}
}

func TestParametersAreTyped(t *testing.T) {
	t.Parallel()
	p := start(t, 0)
	_, err := run(t.Context(), p, "broker.fault=params", "broker.slack=2.5", "broker.bold=no")
	mustSay(t, err, `"bold":false, "fault":"params", "host":0, "reply":"", "slack":2.5}`)
	for set, want := range map[string]string{"broker.host=1.5": "not a whole number", "broker.slak=1": `did you mean "slack"`, "broker.bold=7": "neither true nor false"} {
		if _, err = run(t.Context(), p, set); !experiment.IsInputError(err) {
			t.Errorf("%s: %v does not blame the input", set, err)
		}
		mustSay(t, err, want)
	}
}

func TestDefaultsComeBackAsTheyWere(t *testing.T) {
	t.Parallel()
	p := start(t, 0, "-hello", `{"protocol": 1, "brokers": [{"name": "faulty", "refuses": ["multi_core"], "params": [`+
		`{"name": "fault", "type": "string"}, {"name": "a", "type": "string", "default": "null"}, {"name": "b", "type": "string", "default": " [\"é\\\\\n"},`+
		`{"name": "c", "type": "float", "default": 1e300}]}]}`)
	_, err := run(t.Context(), p, "broker.fault=params")
	mustSay(t, err, `{"a":"null", "b":" [\"é\\\\\n", "c":1e+300,`)
	_, err = run(t.Context(), p)
	mustSay(t, err, "fault")
	_, err = run(t.Context(), p, "workload.tasks.a.cores=2")
	mustSay(t, err, "cannot serve tasks of several cores")
}

func TestABadHelloIsRefused(t *testing.T) {
	t.Parallel()
	broker := func(keys string) string { return `{"protocol": 1, "brokers": [{"name": "a", ` + keys + `}]}` }
	for hello, want := range map[string]string{
		`Welcome!`:                "not a JSON object: `Welcome!`",
		`{"protocol": 2}`:         "has protocol 2",
		`{"protocol": 1}`:         "no brokers",
		`{"error": "no licence"}`: "no licence",
		`{"protocol": 1, "brokers": [{"name": "a b"}]}`:                     `not "a b"`,
		broker(`"doc": ""}, {"name": "a"`):                                  "two brokers are called a",
		broker(`"colour": 1`):                                               `unknown key "colour"`,
		broker(`"refuses": ["vm"]`):                                         `did you mean "vms"`,
		broker(`"params": [{"name": "use", "type": "int"}]`):                "use is taken",
		broker(`"params": [{"name": "x,y", "type": "int"}]`):                `not "x,y"`,
		broker(`"params": [{"name": "x", "type": "list"}]`):                 `not "list"`,
		broker(`"params": [{"name": "x", "type": "int", "default": 0.5}]`):  "is no int",
		broker(`"environment": {"name": "maze"}`):                           `no environment "maze"`,
		broker(`"environment": {"name": "queue", "options": {"slots": 0}}`): "at least 2",
	} {
		pids := t.TempDir()
		_, err := program.Start(t.Context(), command("-hello", hello, "-pids", pids), program.Options{})
		mustSay(t, err, want)
		testprogram.MustBeGone(t, pids, 2)
	}
}

func TestAFaultFailsOnlyItsRun(t *testing.T) {
	decide := func(keys string) string { return `reply='{"decisions": [{` + keys + `}]}'` }
	ask := func(keys string) string { return `reply='{"ask": {` + keys + `}}'` }
	const kept, replaced = 1, 2 // processes
	for _, c := range []struct {
		set, want string
		processes int
	}{
		{"fault=raise", testprogram.Traceback, kept},
		{"fault=die", "did not reply to turn before it ended (exit status 3)\nthe end of its standard error:\nchatter\n", replaced},
		{"fault=die", "chatter\nlast words", replaced},
		{"fault=endless", "no end of line after 128 MiB", replaced},
		{"reply=hi", "its reply to turn is not a JSON object: `hi`", replaced},
		{`reply="null"`, "not a JSON object", replaced},
		{`reply='{"decisions": [}'`, "is not valid JSON", replaced},
		{`reply="{}\n{}"`, "more than one line", replaced},
		{`reply='{"decision": []}'`, `unknown key "decision"`, replaced},
		{decide(`"kind": "assign", "task": 0, "host": "fast"`), "wrong type at /decisions/0/host", replaced},
		{decide(`"kind": "assign", "task": 0, "host": 2`), "names host 2, but there are only 0 to 1", replaced},
		{decide(`"kind": "assign", "task": 0, "shares": [{"host": -1, "cores": 1}]`), "names host -1", replaced},
		{decide(`"kind": "assign", "task": 0`), "has no host", replaced},
		{decide(`"kind": "assign", "host": 0`), "has no task", replaced},
		{decide(`"kind": "decline", "task": 9`), "names task 9, which has not arrived", replaced},
		{decide(`"kind": "decline", "task": 0`), "names task 0, which has ended", replaced},
		{decide(`"kind": "migrate", "vm": 0, "host": 0`), "names VM 0", replaced},
		{decide(`"kind": "switch", "host": 0, "mode": "failed"`), "not on, off or asleep", replaced},
		{decide(`"kind": "pray"`), `unknown kind "pray"`, replaced},
		{ask(`"what": "estimates", "task": -1`), "names task -1", replaced},
		{ask(`"what": "transfer_time", "from": 0, "to": 5, "bytes": 1`), "names host 5", replaced},
		{ask(`"what": "truth"`), `unknown "truth"`, replaced},
		{decide(`"kind": "assign", "task": 0, "shares": [{"host": 0, "cores": -3}]`), `task "a"`, kept},
		{decide(`"kind": "switch", "host": 0, "mode": "asleep"`), `switched host "slow" to asleep`, kept},
		{decide(`"kind": "scale", "host": 1, "pstate": 4`), `set host "fast" to P-state 4`, kept},
		{decide(`"kind": "wake", "time": -1`), "ask for a later", kept},
	} {
		t.Run(c.set, func(t *testing.T) {
			t.Parallel()
			pids := t.TempDir()
			p := start(t, 0, "-pids", pids)
			_, err := run(t.Context(), p, "broker."+c.set)
			mustSay(t, err, c.want)
			if experiment.IsInputError(err) {
				t.Errorf("%v blames the input", err)
			}
			mustWork(t, p)
			p.Close()
			testprogram.MustBeGone(t, pids, 2*c.processes)
		})
	}
}

func TestAProgramThatHangsIsKilled(t *testing.T) {
	for fault, want := range map[string]string{
		"hang":    "did not reply to turn within 1s; see that it flushes each line, or raise --program-timeout\nthe end of its standard error:\nhanging",
		"deaf":    "did not read the message turn within 1s",
		"half":    "did not end the line of its reply to turn",
		"curious": "did not finish its turn within 1s",
		"close":   "did not reply to turn",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			pids := t.TempDir()
			p := start(t, time.Second, "-pids", pids)
			_, err := run(t.Context(), p, "broker.fault="+fault, "workload={use: bag, tasks: 2000}") // more than a pipe holds
			mustSay(t, err, want)
			testprogram.MustBeGone(t, pids, 2)
		})
	}
}

func TestATurnThatPlacesTasksMayOutlastTheTimeout(t *testing.T) {
	t.Parallel()
	if _, err := run(t.Context(), start(t, time.Second), "broker.fault=slow", "workload={use: bag, tasks: 25}"); err != nil {
		t.Error(err)
	}
}

func TestWhatARunLeavesDoesNotFailTheNext(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"quit", "reply-to-end"} {
		p := start(t, 0)
		mustWork(t, p, "broker.fault="+fault)
		time.Sleep(200 * time.Millisecond)
		mustWork(t, p)
	}
}

type writerFunc func()

func (f writerFunc) Write(text []byte) (int, error) { f(); return len(text), nil }

func TestCancellingKillsTheProcess(t *testing.T) {
	t.Parallel()
	pids := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	p, err := program.Start(t.Context(), command("-pids", pids), program.Options{Timeout: -1, Stderr: writerFunc(cancel)})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := run(ctx, p, "broker.fault=hang"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testprogram.MustBeGone(t, pids, 2)
	p.Close()
	_, err = run(t.Context(), p)
	mustSay(t, err, "has been closed")
}

func sweep(t *testing.T, p *program.Program, out string) (experiment.SweepResult, error) {
	return experiment.Sweep(t.Context(), experiment.Scenario{Text: chain + "sweep: {broker.host: [0, 1]}\nrepeats: 20"}, experiment.SweepOptions{Brokers: p.Brokers(), Out: out, Jobs: 3})
}

func TestASweepReusesItsProcesses(t *testing.T) {
	t.Parallel()
	pids := t.TempDir()
	if result, err := sweep(t, start(t, 0, "-pids", pids), t.TempDir()); err != nil || result != (experiment.SweepResult{Runs: 40, Finished: 40}) {
		t.Errorf("got %+v, %v", result, err)
	}
	if started, _ := os.ReadDir(pids); len(started) > 2*3 {
		t.Errorf("%d processes, with their children, served 3 workers", len(started))
	}
}

func TestResumingGoesByTheDigest(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	for _, c := range []struct {
		args    []string
		resumes bool
	}{{[]string{"-digest", "1", "a"}, true}, {[]string{"-digest", "1", "b"}, true}, {[]string{"-digest", "2", "a"}, false}} {
		_, err := sweep(t, start(t, 0, c.args...), out)
		if !c.resumes {
			mustSay(t, err, "a broker's program")
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestWithoutADigestTheCommandsFilesCount(t *testing.T) {
	t.Parallel()
	out, script := t.TempDir(), filepath.Join(t.TempDir(), "script")
	write := func(text string) {
		if err := os.WriteFile(script, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	old := start(t, 0, script)
	if _, err := sweep(t, start(t, 0, script), out); err != nil {
		t.Fatal(err)
	} else if _, err := sweep(t, start(t, 0, script), out); err != nil {
		t.Fatal(err)
	}
	write("new")
	_, err := sweep(t, start(t, 0, script), out)
	mustSay(t, err, "cannot resume")
	_, err = run(t.Context(), old, "broker.fault=die")
	mustSay(t, err, "exit status 3")
	_, err = run(t.Context(), old)
	mustSay(t, err, "has changed since it was first started")
}

func TestAPolicyMakesAnEnvironmentsChoices(t *testing.T) {
	t.Parallel()
	p := start(t, 0)
	const queue = `workload={tasks: [{id: a, work: 1Gf}, {id: b, work: 2Gf}, {id: c, work: 4Gf}]}`
	s := experiment.Scenario{Text: chain, Broker: "last-slot", Set: []string{queue, "platform={hosts: [{name: h, speed: 1Gf}]}"}}
	var detail traces.Detail
	if _, err := experiment.Run(t.Context(), s, experiment.Options{Brokers: p.Brokers(), Detail: &detail}); err != nil {
		t.Fatal(err)
	}
	finishes := map[string]float64{}
	for _, row := range detail.Tasks {
		finishes[row.Task] = *row.Finish
	}
	if want := map[string]float64{"c": 4, "b": 6, "a": 7}; !reflect.DeepEqual(finishes, want) {
		t.Errorf("got %v, want %v", finishes, want)
	}
	for _, reply := range []string{`'{}'`, `'{"action": 4}'`} {
		_, err := experiment.Run(t.Context(), experiment.Scenario{Text: chain, Broker: "last-slot", Set: append(s.Set, "broker.reply="+reply)}, experiment.Options{Brokers: p.Brokers()})
		mustSay(t, err, "needs an action from 0 to 3")
	}
}

func TestItsBrokersConform(t *testing.T) {
	t.Parallel()
	for _, broker := range start(t, 0).Brokers() {
		brokertest.Config{Scenarios: 40}.Check(t, broker)
	}
}
