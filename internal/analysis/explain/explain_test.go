package explain_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	. "github.com/gridloom/gridloom/internal/analysis/explain" //nolint:revive // the causes read better bare
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// own are two brokers that place ready tasks on the first host: one from time 3 on, and one in reverse.
func own() []brokers.Definition {
	define := func(name string, decide func(*brokers.View)) brokers.Definition {
		return brokers.Define(name, "For a test.", func(struct{}, *brokers.Env) (brokers.Broker, error) {
			return brokers.Func(func(v *brokers.View) error { decide(v); return nil }), nil
		})
	}
	return []brokers.Definition{
		define("late", func(v *brokers.View) {
			if v.Now() < 3 {
				v.WakeAt(3)
				v.Note("no decision follows this in its turn")
				return
			}
			for task := range v.Ready() {
				if task.Name() == "b" {
					v.Note("why not")
				}
				v.Assign(task, v.Host(0))
			}
		}),
		define("reverse", func(v *brokers.View) {
			for task := range v.Ready() {
				defer v.Assign(task, v.Host(0)) // the last goes first
			}
		}),
	}
}

func try(dir, text, broker string, decisions bool, set ...string) (*Run, error) {
	options := experiment.Options{Brokers: own(), Out: dir, Decisions: decisions, Warn: func(string) {}}
	if _, err := experiment.Run(context.Background(), experiment.Scenario{Text: text, Broker: broker, Set: set}, options); err != nil {
		return nil, err
	}
	catalog, err := scenario.NewCatalog(own())
	if err != nil {
		return nil, err
	}
	result, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	return Open(result, 0, catalog)
}

func run(t *testing.T, text, broker string, set ...string) *Run {
	t.Helper()
	r, err := try(filepath.Join(t.TempDir(), "out"), text, broker, true, set...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func compared(t *testing.T, text, a, b, metric string, set ...string) *Comparison {
	t.Helper()
	c, err := Compare(run(t, text, a, set...), run(t, text, b, set...), metric)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func story(t *testing.T, text, broker, task string, set ...string) *Story {
	t.Helper()
	stories, err := Stories([]*Run{run(t, text, broker, set...)}, "", task)
	if err != nil {
		t.Fatal(err)
	}
	return stories[0]
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Input{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Round-robin runs a on fast from 0 to 2, sends its output until 8, and runs b on slow until 12. HEFT runs both on fast, until 4.
const chain = `
platform: {bandwidth: 1, hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload: {tasks: [{id: a, work: 4}, {id: b, work: 4, after: {a: 6}}]}
`

// FCFS runs x from 0 to 10, y until 15 and z until 19; a core is idle from 2 to 10 while z waits. EASY runs z from 2 to 6.
const queue = `
platform: {hosts: [{name: h, cores: 2, speed: 1}]}
workload: {tasks: [{id: x, work: 10}, {id: y, work: 5, cores: 2, submit: 1}, {id: z, work: 4, submit: 2}]}
`

const pair = `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, work: 4}, {id: b, work: 1}]}
`

func TestGapsWorkedByHand(t *testing.T) {
	type sides = map[Cause][2]float64
	for name, c := range map[string]struct {
		text, a, b, metric string
		set                []string
		want               sides
	}{
		"a transfer":      {chain, "round-robin", "heft", "", nil, sides{Computing: {6, 4}, Transfers: {6, 0}}},
		"its job's chain": {chain, "round-robin", "heft", ResponseTime, nil, sides{Computing: {6, 4}, Transfers: {6, 0}}},
		// Under round-robin, b is dispatched while its input moves.
		"dispatch":  {chain, "round-robin", "heft", "", []string{"dispatch.delay=1"}, sides{Computing: {6, 4}, Transfers: {6, 0}, Dispatch: {1, 2}}},
		"a delay":   {chain, "late", "heft", "", nil, sides{Computing: {4, 4}, Broker: {3, 0}}},
		"the order": {pair, "round-robin", "reverse", "", nil, sides{Computing: {1, 4}, Cores: {4, 1}}},
		// On fast, b is lost from 2 to 3, waits until 8, and runs until 10.
		"a failure": {chain, "round-robin", "heft", "", []string{"failures=[{host: fast, at: 3, repair: 5}]", "workload.tasks.b.host=fast"},
			sides{Computing: {4, 4}, Failed: {1, 1}, Repairs: {5, 5}}},
		"a failure in a job": {chain, "round-robin", "heft", ResponseTime, []string{"failures=[{host: fast, at: 3, repair: 5}]", "workload.tasks.b.host=fast"},
			sides{Computing: {4, 4}, Failed: {1, 1}, Repairs: {5, 5}}},
		"backfilling": {queue, "fcfs", "easy", "", nil, sides{Computing: {19. / 3, 19. / 3}, Cores: {14. / 3, 3}, Broker: {8. / 3, 0}}},
		// By 16 FCFS has done x and y, whose mean is 12. With z, EASY's is 28/3.
		"until":           {queue, "fcfs", "easy", "", []string{"until=16"}, sides{Computing: {7.5, 7.5}, Cores: {4.5, 4.5}, OtherJobs: {0, 28./3 - 12}}},
		"no path":         {queue, "fcfs", "easy", Makespan, []string{"until=16"}, sides{Untraced: {16, 15}}},
		"a warm-up":       {queue, "fcfs", "easy", "", []string{"warmup=2"}, sides{Computing: {4, 4}, Cores: {5, 0}, Broker: {8, 0}}},
		"a rejected task": {queue, "fcfs", "easy", "", []string{"workload.tasks.y.cores=3"}, sides{Computing: {7, 7}}},
	} {
		t.Run(name, func(t *testing.T) {
			got := sides{}
			for _, part := range compared(t, c.text, c.a, c.b, c.metric, c.set...).Parts {
				got[part.Cause] = [2]float64{part.A, part.B}
			}
			same(t, c.want, got)
		})
	}
}

// FCFS runs x from 0 to 10, y until 15, and z from 10. Cores never lack, so z waits for the broker unless it needs what x holds.
func TestScarceResourcesAreNotTheBrokersFault(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, cores: 4, speed: 1, memory: 8GB, resources: {gpu: 2}}]}
workload: {tasks: [{id: x, work: 10, memory: 6GB, resources: {gpu: 1}}, {id: y, work: 5, memory: 6GB, submit: 1}, {id: z, work: 1, submit: 2}]}
`
	same(t, []Span{{Memory, 1, 10}}, story(t, text, "fcfs", "y").Attempts[0].Waits)
	for need, cause := range map[string]Cause{"memory=2GB": Broker, "resources={gpu: 1}": Broker, "resources={gpu: 2}": Resources} {
		same(t, []Span{{cause, 2, 10}}, story(t, text, "fcfs", "z", "workload.tasks.z."+need).Attempts[0].Waits)
	}
	// With a share of a GPU in use, sums do not tell whether there is room.
	same(t, []Span{{OtherWait, 2, 10}}, story(t, text, "fcfs", "z", "workload.tasks.x.resources={gpu: 0.5}", "workload.tasks.z.resources={gpu: 2}").Attempts[0].Waits)
	// EASY starts z at once.
	same(t, []Part{{Computing, 16. / 3, 16. / 3, 0}, {Memory, 3, 3, 0}, {Broker, 8. / 3, 0, 8. / 3}}, compared(t, text, "fcfs", "easy", ResponseTime).Parts)
}

// The host has the memory for one task at a time, and each needs another amount. Task i waits i seconds.
func TestManyDifferentNeeds(t *testing.T) {
	var tasks []string
	for i := range 21 {
		tasks = append(tasks, fmt.Sprintf("{id: t%d, work: 1, memory: %d}", i, 51+i))
	}
	text := "platform: {hosts: [{name: h, cores: 2, speed: 1, memory: 100}]}\nworkload: {tasks: [" + strings.Join(tasks, ", ") + "]}"
	same(t, []Part{{Computing, 1, 1, 0}, {Memory, 10, 10, 0}}, compared(t, text, "fcfs", "olb", ResponseTime).Parts)
}

// One core runs 600 tasks of 1 s in turn, so the last waits through several chunks of attempts.
func TestALongWaitForCores(t *testing.T) {
	r := run(t, "platform: {hosts: [{name: h, speed: 1}]}\nworkload: {tasks: [{id: t, count: 599, work: 1}, {id: last, work: 1, submit: 300}]}", "fcfs")
	stories, err := Stories([]*Run{r}, "", "last")
	if err != nil {
		t.Fatal(err)
	}
	same(t, []Span{{Cores, 300, 599}}, stories[0].Attempts[0].Waits)
}

// From time 1, a would run into the reservation, so it waits until 10.
func TestAReservationIsNotTheBrokersFault(t *testing.T) {
	const reservation = "reservations=[{id: r, start: 5, duration: 5, hosts: [h]}]"
	same(t, []Span{{Broker, 0, 1}, {Reservations, 1, 10}}, story(t, pair, "late", "a", reservation, "workload={tasks: [{id: a, work: 4}]}").Attempts[0].Waits)
}

// The broker places the task at 3, and the host then takes 2 s to boot or wake.
func TestBoots(t *testing.T) {
	for _, host := range []string{"rental: {price: 1, boot: 2}", "power: {idle: 1, busy: 2}, sleep: {watts: 0, leave_time: 2, after: 1}"} {
		text := "workload: {tasks: [{id: a, work: 4}]}\nplatform: {hosts: [{name: h, speed: 1, " + host + "}]}"
		same(t, []Span{{Broker, 0, 3}, {Boots, 3, 5}}, story(t, text, "late", "a").Attempts[0].Waits)
	}
}

func TestVerdicts(t *testing.T) {
	for want, c := range map[string]*Comparison{
		"B wins: its makespan is 8 s shorter (66.7%), mostly because the critical path of A spends 6 s more waiting for transfers.": compared(t, chain, "round-robin", "heft", ""),
		"A wins: its mean response time is 3 s shorter (42.9%), mostly because the mean job under B spends 3 s more waiting for the broker while its hosts have room.": compared(
			t, chain, "heft", "late", ResponseTime),
		"A and B tie, with a makespan of 4 s.":                                           compared(t, chain, "mct", "heft", ""),
		"B wins: its makespan is 1 s shorter (6.25%), for causes that cannot be traced.": compared(t, queue, "fcfs", "easy", Makespan, "until=16"),
	} {
		same(t, want, c.Verdict("A", "B"))
	}
}

func TestFirstDifferences(t *testing.T) {
	c := compared(t, chain, "round-robin", "mct", "")
	job := c.FirstStart.Job
	same(t, &Fork{
		A: &Decision{Decision: "assign", Job: job, Task: "b", Hosts: []string{"slow"}},
		B: &Decision{Decision: "plan", Job: job, Task: "b", Hosts: []string{"fast"}, Note: "expected to finish at 4 s; next best is slow, at 12 s"},
	}, c.FirstDecision)
	same(t, &StartFork{job, "b", &Start{8, []string{"slow"}}, &Start{2, []string{"fast"}}}, c.FirstStart)

	fork := compared(t, queue, "fcfs", "easy", "").FirstDecision
	same(t, []any{"z", 15.0, "first in the queue", "z", 2.0, "backfilled: it does not delay y, which is reserved for 10 s"},
		[]any{fork.A.Task, fork.A.Time, fork.A.Note, fork.B.Task, fork.B.Time, fork.B.Note})

	fork = compared(t, pair, "round-robin", "reverse", "").FirstDecision
	same(t, []any{true, "a", "b"}, []any{fork.Order, fork.A.Task, fork.B.Task})

	if c = compared(t, chain, "mct", "heft", ""); c.FirstDecision != nil || c.FirstStart != nil {
		t.Errorf("both run all on the fast host, but differ in %v and %v", c.FirstDecision, c.FirstStart)
	}
}

func TestWithoutDecisionsNoWaitIsTheBrokers(t *testing.T) {
	bare, err := try(filepath.Join(t.TempDir(), "out"), chain, "heft", false)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Compare(run(t, chain, "late"), bare, "")
	if err != nil || c.HasDecisions || c.FirstDecision != nil {
		t.Fatal(c, err)
	}
	same(t, []Part{{Computing, 4, 4, 0}, {OtherWait, 3, 0, 3}}, c.Parts)
}

func TestOtherInstancesAreRefused(t *testing.T) {
	for set, words := range map[string]string{"seed=2": "in seed,", "platform.bandwidth=2": "in platform,", "repeat=1": "in repeat,", "until=3": "in until,"} {
		if _, err := Compare(run(t, chain, "heft"), run(t, chain, "mct", set), ""); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("with %s: %v", set, err)
		}
	}
}

func TestStories(t *testing.T) {
	s := story(t, chain, "round-robin", "b")
	same(t, "a", s.LastParent)
	same(t, []Attempt{{
		Waits: []Span{{Parents, 0, 2}, {Transfers, 2, 8}}, Hosts: []string{"slow"}, Start: 8, Finish: 12, Status: "done",
		Inputs: []Input{{Name: "a->b", Producer: "a", Bytes: 6, From: []string{"fast"}, Arrived: new(8.0)}},
	}}, s.Attempts)

	same(t, []Span{{Broker, 2, 10}, {Cores, 10, 15}}, story(t, queue, "fcfs", "z").Attempts[0].Waits)

	// The datum is written from 2 to 8, and read until 14.
	s = story(t, chain, "round-robin", "b", "platform.stores=[{name: disk}]")
	same(t, []Span{{Parents, 0, 2}, {Transfers, 2, 14}}, s.Attempts[0].Waits)
	same(t, []string{"fast", "disk"}, s.Attempts[0].Inputs[0].From)

	s = story(t, pair, "heft", "a", "platform={bandwidth: 1, hosts: [{name: h, speed: 1}, {name: far}]}",
		"workload={files: [{name: f, bytes: 5, at: [far]}], tasks: [{id: a, work: 1, host: h, reads: [f]}]}")
	same(t, []Span{{Transfers, 0, 5}}, s.Attempts[0].Waits)
	same(t, []Input{{Name: "f", Bytes: 5, From: []string{"far"}, Arrived: new(5.0)}}, s.Attempts[0].Inputs)

	s = story(t, queue, "fcfs", "y", "workload.tasks.y.cores=3")
	same(t, []any{"rejected", "no-fit", 0}, []any{s.Status, s.Cause, len(s.Attempts)})
}

// The link carries a byte a second, so the datum's true size is the length of the wait for it.
func TestAnInputHasTheSizeThatMoved(t *testing.T) {
	for _, seed := range []string{"seed=1", "seed=2", "seed=3", "seed=4"} {
		a := story(t, chain, "round-robin", "b", "noise=0.3", seed).Attempts[0]
		same(t, a.Waits[1].Finish-a.Waits[1].Start, a.Inputs[0].Bytes)
	}
}

func TestANoteGoesWithTheNextDecisionOfItsTurn(t *testing.T) {
	same(t, "", story(t, pair, "late", "a").Decisions[0].Note)
	same(t, "why not", story(t, pair, "late", "b").Decisions[0].Note)
	// The mean times are 3 s each, and the datum takes 6 s.
	same(t, "b-level 12 s; expected to finish at 2 s; next best is slow, at 4 s", story(t, chain, "heft", "a").Decisions[0].Note)
}
