package environment_test

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
)

var earliestFinish = leastInColumn(1, 1)

func inTurn(actions ...int) hostPicker {
	return func(*brokers.Env) func(hostChoice) int {
		step := -1
		return func(hostChoice) int {
			step++
			return actions[step]
		}
	}
}

// The mean times are 3, 6 and 3 s, so the unit is 4 s. The edges take 2 s and 0 s, so the b-levels are 11, 6 and 3 s.
const smallFork = `
platform:
  bandwidth: 1MBps
  latency: 0
  hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 2Gf}]
workload:
  tasks:
    - {id: a, work: 4Gf}
    - {id: c, work: 4Gf, after: [a]}
    - {id: b, work: 8Gf, after: {a: 2MB}}
`

func TestWorkflowShowsTheGraph(t *testing.T) {
	e := placingAgent{"workflow", "tasks: 4", inTurn(0, 1, 1)}.mustPlay(t, smallFork)
	// At 4 s, a is done on the slow host. There b would take 8 s; on the fast one it would wait 2 s for its input, and take 4 s.
	expectFigures(t, "the choice for b", e.choices[1].fields, map[string][][]float32{
		"hosts": {{1, 2. / 6, 8. / 12, 8. / 12, 0, 0, 0.5, 1}, {1, 0, 6. / 10, 4. / 8, 2. / 6, 0, 1, 1}},
		"tasks": {{0, 1, 0, 0, 6. / 10, 6. / 11, 0, 0.5, 0}, {0, 0, 0, 1, 3. / 7, 1, 0, 0.5, 0.5}, {0, 1, 0, 0, 3. / 7, 3. / 11, 0, 0.5, 0}, make([]float32, 9)},
		"edges": {{0, 0, 0, 0}, {1 + 2./6, 0, 1, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}},
	})
	expectFigures(t, "b, once it is placed", e.choices[2].fields["tasks"][2], []float32{0, 0, 1, 0, 6. / 10, 6. / 11, 6. / 10, 0.5, 1})
	// c is expected to follow b, but runs while b waits for its input. The last step makes up for that.
	expectFigures(t, "the returns", e.returns, []float64{0, -4, -10, -10})
}

func TestWorkflowShowsTheNearestTasksAndTheBestHosts(t *testing.T) {
	e := placingAgent{"workflow", "tasks: 2, hosts: 1", firstLegalHost}.mustPlay(t, smallFork)
	expectFigures(t, "the choice for a", e.choices[0].fields, map[string][][]float32{
		"hosts": {{1, 0, 2. / 6, 2. / 6, 0, 0, 1, 1}},
		"tasks": {{0, 1, 0, 0, 3. / 7, 1, 0, 0.5, 0}, {1, 0, 0, 0, 3. / 7, 3. / 11, 0, 0.5, 0}},
		"edges": {{0, 1}, {0, 0}},
	})
}

func TestWorkflowShowsNoTrueTimes(t *testing.T) {
	a := placingAgent{"workflow", "", firstLegalHost}
	exact, noisy := a.mustPlay(t, smallFork), a.mustPlay(t, smallFork+"noise: {runtime: 0.5}")
	if exact.Makespan == noisy.Makespan {
		t.Fatal("the noise has no effect")
	}
	expectFigures(t, "the first choice", noisy.choices[0].fields, exact.choices[0].fields)
}

func TestWorkflowMasksHostsThatWillNotDo(t *testing.T) {
	e := placingAgent{"workflow", "", inTurn(2, 2)}.mustPlay(t, `
platform:
  hosts: [{name: plain}, {name: near, tags: [x]}, {name: home}, {name: island, tags: [x]}]
  links: [{between: [plain, home]}, {between: [near, home]}]
workload:
  tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, needs: [x], after: {a: 1MB}}]
`)
	expectFigures(t, "the mask", e.choices[1].mask, []bool{false, true, false, false})
	if e.TasksDone != 2 {
		t.Errorf("%d tasks are done, want both: an illegal action counts as the first legal one", e.TasksDone)
	}
}

func TestEarliestFinishIsMCTAndHEFTOnBags(t *testing.T) {
	bag := `
platform: {hosts: [{name: slow, count: 2, cores: 3, speed: 1Gf}, {name: fast, count: 3, cores: 2, speed: 2.3Gf}]}
workload:
  tasks:
` + drawnRequests("{id: t%d, work: %d%d%d.%dGf}")
	placingAgent{"workflow", "order: ready", earliestFinish}.expectTwin(t, bag, "mct")
	placingAgent{"workflow", "", earliestFinish}.expectTwin(t, bag, "heft")
	placingAgent{"workflow", "hosts: 1", firstLegalHost}.expectTwin(t, bag, "heft")
}

func TestATaskThatItsInputsCannotReachIsRejected(t *testing.T) {
	for _, name := range []string{"workflow", "placement"} {
		e := placingAgent{name, "", inTurn(2)}.mustPlay(t, `
platform:
  hosts: [{name: home}, {name: near, tags: [x]}, {name: island}]
  links: [{between: [near, home]}]
workload:
  tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, needs: [x], after: {a: 1MB}}]
`)
		if len(e.choices) != 1 || e.TasksDone != 1 {
			t.Errorf("%s asked %d times, and %d tasks are done; want only a, on the island", name, len(e.choices), e.TasksDone)
		}
	}
}
