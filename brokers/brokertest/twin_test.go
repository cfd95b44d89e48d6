package brokertest

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/testkit/testprogram"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
	"github.com/gridloom/gridloom/program"
	"github.com/gridloom/gridloom/sim"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		serveRestless(os.Args[2])
	}
	m.Run()
}

type object = testprogram.Object

// A world is a run as a broker knows it: through the view, or pieced together from messages. Tasks go by job and name.
type world interface {
	news() (all string, ended []string)
	hosts() []testprogram.Host
	tasks() (unplaced, ready []string)
	coresIfNarrow(task string) int // or 0
	pendingVMs() []int
	ask(question object) (value any)
	decide(decision object)
}

// restless decides at random, and writes down all that it sees.
type restless struct {
	*rand.Rand
	diary   io.Writer
	regrets int
}

func newRestless(seed uint64, diary io.Writer) *restless {
	return &restless{Rand: rand.New(rand.NewPCG(seed, 0)), diary: diary, regrets: 6}
}

func (r *restless) note(what string, value any) { fmt.Fprintf(r.diary, "%s %s\n", what, jsonOf(value)) }

func (r *restless) ask(w world, question object, into any) {
	value := w.ask(question)
	r.note(jsonOf(question), value)
	fromJSON(jsonOf(value), into)
}

func (r *restless) turn(w world, now float64) {
	news, ended := w.news()
	r.note(fmt.Sprint("turn at ", now), news)
	for _, task := range ended {
		r.ask(w, object{"what": "estimates", "task": task}, new(any))
	}
	r.note("hosts", w.hosts())
	unplaced, ready := r.tasks(w)
	r.placeVMs(w)
	r.regret(w, now)
	r.fiddle(w)
	left := unplaced
	for _, task := range unplaced {
		if !slices.Contains(left, task) {
			continue
		}
		if slices.Contains(ready, task) && r.IntN(40) == 0 {
			w.decide(object{"kind": "decline", "task": task})
			left, _ = r.tasks(w)
		} else if slices.Contains(ready, task) || r.IntN(4) == 0 {
			r.assign(w, task)
			if r.IntN(10) == 0 && r.regrets > 0 {
				r.regrets--
				w.decide(object{"kind": "unassign", "task": task})
			}
		}
	}
	if hosts := len(w.hosts()); r.IntN(2) == 0 {
		r.ask(w, object{"what": "transfer_time", "from": r.IntN(hosts), "to": r.IntN(hosts), "bytes": 1e9}, new(any))
		r.note("hosts", w.hosts())
		r.tasks(w)
	}
}

func (r *restless) tasks(w world) (unplaced, ready []string) {
	unplaced, ready = w.tasks()
	r.note("unplaced", unplaced)
	r.note("ready", ready)
	return unplaced, ready
}

func (r *restless) assign(w world, task string) {
	if host, cores := r.hostFor(w, task), w.coresIfNarrow(task); cores > 0 && r.IntN(3) == 0 {
		w.decide(object{"kind": "assign", "task": task, "shares": []object{{"host": host, "cores": cores}}})
	} else {
		w.decide(object{"kind": "assign", "task": task, "host": host})
	}
}

func (r *restless) fiddle(w world) {
	hosts := w.hosts()
	host := hosts[r.IntN(len(hosts))]
	if host.PStates > 1 {
		w.decide(object{"kind": "scale", "host": host.Index, "pstate": r.IntN(host.PStates)})
	}
	if len(host.Rests) > 0 && host.Load == 0 && r.IntN(3) == 0 {
		w.decide(object{"kind": "switch", "host": host.Index, "mode": append([]string{"on"}, host.Rests...)[r.IntN(len(host.Rests)+1)]})
	}
}

func (r *restless) hostFor(w world, task string) int {
	var hosts []int
	if r.ask(w, object{"what": "room", "task": task}, &hosts); len(hosts) == 0 || r.IntN(2) == 0 {
		var times []*float64
		r.ask(w, object{"what": "estimates", "task": task}, &times)
		for host, time := range times {
			if time != nil {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts[r.IntN(len(hosts))]
}

func (r *restless) placeVMs(w world) {
	for _, vm := range w.pendingVMs() {
		var hosts []int
		if r.ask(w, object{"what": "room", "vm": vm}, &hosts); len(hosts) > 0 {
			w.decide(object{"kind": "place-vm", "vm": vm, "host": hosts[r.IntN(len(hosts))]})
		}
	}
	var running []struct {
		Index, Host int
		Target      *int
	}
	r.ask(w, object{"what": "running_vms"}, &running)
	for _, vm := range running {
		var hosts []int
		r.ask(w, object{"what": "room", "vm": vm.Index}, &hosts)
		if len(hosts) > 0 && hosts[0] != vm.Host && vm.Target == nil && r.regrets > 0 {
			r.regrets--
			w.decide(object{"kind": "migrate", "vm": vm.Index, "host": hosts[0]})
		}
	}
}

func (r *restless) regret(w world, now float64) {
	var running []struct{ Task string }
	r.ask(w, object{"what": "running"}, &running)
	for _, one := range running {
		if r.regrets == 0 || r.IntN(5) > 0 {
			continue
		}
		if r.regrets--; r.IntN(2) == 0 {
			w.decide(object{"kind": "preempt", "task": one.Task})
			w.decide(object{"kind": "wake", "time": now + 0.5})
		} else {
			w.decide(object{"kind": "move", "task": one.Task, "host": r.hostFor(w, one.Task)})
		}
	}
}

// The diaries show that the program's picture is right in every turn, and the tables that its decisions are applied as Go's are.
func TestAProgramEqualsItsGoTwin(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "diary")
	remote, err := program.Start(t.Context(), []string{os.Args[0], "serve", path}, program.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer remote.Close()
	var diary, all strings.Builder
	for i := range thorough.Cases(1200) {
		drawn := drawNth(i, sim.NewKey(1).Indexed(i).Rand(), 0)
		if drawn.broker.name = "restless"; len(drawn.vms) > 0 && i%12 == 5 {
			drawn.broker.name = "restless-vms"
		} else if len(drawn.vms) == 0 && i%4 == 0 {
			drawn.broker.name = "two-level:local=restless"
		}
		diary.Reset()
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		want, wantErr := runOnce(t, drawn, restlessTwins(&diary))
		got, gotErr := runOnce(t, drawn, remote.Brokers())
		written, err := os.ReadFile(path)
		switch {
		case err != nil || string(written) != diary.String():
			t.Fatalf("the diaries differ (%v, %v; -Go +program):\n%s\n%s", err, gotErr, cmp.Diff(strings.Split(diary.String(), "\n"), strings.Split(string(written), "\n")), drawn.yaml())
		case fmt.Sprint(gotErr) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got.run, want.run) || !reflect.DeepEqual(got.detail, want.detail):
			t.Fatalf("the tables differ (%v; in Go %v):\n%s", gotErr, wantErr, drawn.yaml())
		case gotErr == nil:
			all.Write(written)
		case !drawn.excuses(gotErr) && !errors.As(gotErr, new(refusal)):
			t.Errorf("%v:\n%s", gotErr, drawn.yaml())
		}
	}
	for _, met := range []string{"interrupted ", "again ", "killed", "rejected", `"failed"`, `"asleep"`, `"off"`, `"booting"`, `"vm":`, `"target":0`} {
		if !strings.Contains(all.String(), met) {
			t.Errorf("no run that ended has %s", met)
		}
	}
}

func runOnce(t *testing.T, s sample, own []brokers.Definition) (outcome, error) {
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		t.Fatal(err)
	}
	return judge{resolver: scenario.NewResolver(catalog, nil), timeout: time.Minute, repetitions: 1, plansHold: func(sample) bool { return false }}.audit(s)
}
