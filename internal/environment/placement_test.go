package environment_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/scenario"
)

const mixedCluster = `
platform:
  hosts:
    - {name: small, count: 3, cores: 4, speed: 2Gf, memory: 8GB, resources: {gpu: 1}, power: {idle: 50, busy: 100}}
    - {name: large, count: 2, cores: 8, speed: 3Gf, memory: 32GB, resources: {gpu: 4}, power: {idle: 120, busy: 300}}
failures: [{mtbf: 2000, repair: 50}]
`

// drawnRequests returns 60 entries of a list, each of which a format makes of a number and four small ones.
func drawnRequests(format string) string {
	random, list := rand.New(rand.NewPCG(1, 2)), ""
	for i := range 60 {
		list += fmt.Sprintf("    - "+format+"\n", i, 1+random.IntN(3), 1+random.IntN(6), 1+random.IntN(3), 1+random.IntN(9))
	}
	return list
}

func TestGreedyPlacementsOfVMsAreTheFits(t *testing.T) {
	vms := drawnRequests("{name: v%d, submit: %[1]d0, cores: %d, memory: %dGB, speed: %dGf, lifetime: %d00, demand: 0.5}")
	for _, whenFull := range []string{"wait", "reject"} {
		text := mixedCluster + "workload:\n  when_full: " + whenFull + "\n  vms:\n" + vms
		for broker, pick := range map[string]hostPicker{"first-fit": firstLegalHost, "best-fit": leastInColumn(2, 1), "worst-fit": leastInColumn(2, -1)} {
			placingAgent{"placement", "overcommit_cpu: false", pick}.expectTwin(t, text, broker+":overcommit_cpu=false")
		}
		placingAgent{"placement", "overcommit_cpu: false, hosts: 1", anyAction}.expectTwin(t, text, "first-fit:overcommit_cpu=false")
	}
}

func TestFirstLegalHostIsFirstFitOfTasks(t *testing.T) {
	plain := brokers.Define("plain", "Gives each task the first host with room.", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		return brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				for host := range view.Eligible(task) {
					if task.NeedsPlace() && host.HasRoom(task, task.Cores()) {
						view.Assign(task, host)
					}
				}
			}
			return nil
		}), nil
	})
	tasks := drawnRequests("{id: t%d, submit: %[1]d, cores: %d, memory: %dGB, work: %d00Gf, resources: {gpu: 0.%d}}")
	placingAgent{"placement", "", firstLegalHost}.expectTwin(t, mixedCluster+"workload:\n  tasks:\n"+tasks, "plain", plain)
	// Equal demands come again in one turn, between others that take their room.
	bursts := drawnRequests("{id: t%d, count: %d, submit: %d0, work: %d00Gf, resources: {gpu: 0.%d}}")
	placingAgent{"placement", "", firstLegalHost}.expectTwin(t, mixedCluster+"workload:\n  tasks:\n"+bursts, "plain", plain)
}

func TestPlacementShowsRoom(t *testing.T) {
	e := placingAgent{"placement", "wait: false", inTurn(0, 0)}.mustPlay(t, `
platform:
  hosts:
    - {name: small, cores: 4, speed: 1Gf, memory: 8GB, resources: {gpu: 1}, power: {idle: 50, busy: 100}}
    - {name: large, cores: 8, speed: 1Gf, memory: 32GB, resources: {gpu: 4}, power: {idle: 120, busy: 200}}
workload:
  tasks:
    - {id: a, work: 3600Gf, cores: 1, memory: 2GB, resources: {gpu: 0.75}}
    - {id: b, work: 3600Gf, cores: 1, memory: 4GB, resources: {gpu: 0.5}}
    - {id: c, work: 3600Gf, cores: 1, resources: {gpu: 4}}
`)
	expectFigures(t, "the choice for b", e.choices[1].fields, map[string][][]float32{
		"hosts":   {{0, 1, 0, 3. / 8, 6. / 32, 0.25 / 4, 0.5, 1, 0}, {1, 0, 7. / 8, 1, 1, 1, 1, 1, (120 + 80./8) / 200}},
		"request": {{1. / 8, 4. / 32, 0.5 / 4, 0.5, 0.5, 1. / 3}},
	})
	// b breaks into the four GPUs that c needs. Each task that is placed earns its share of the five.
	expectFigures(t, "the returns", e.returns, []float64{0, 0.75 / 5, 1.25 / 5})
}

func TestPlacementOvercommitsOnlyWhenAllAreFull(t *testing.T) {
	e := placingAgent{"placement", "", inTurn(1, 0, 1)}.mustPlay(t, `
platform: {hosts: [{name: h, count: 2, speed: 1Gf}]}
workload: {vms: [{name: v, count: 3, speed: 1Gf, demand: 1, lifetime: 10}]}
`)
	expectFigures(t, "the masks", [][]bool{e.choices[1].mask, e.choices[2].mask}, [][]bool{{true, false}, {true, true}})
}

func TestPlacementChargesEnergyAsItGoes(t *testing.T) {
	e := placingAgent{"placement", "", firstLegalHost}.mustPlay(t, `
platform: {hosts: [{name: h, count: 2, speed: 1Gf, power: {idle: 50, busy: 100}}]}
workload:
  vms:
    - {name: a, speed: 1Gf, demand: 1, lifetime: 10}
    - {name: b, speed: 1Gf, demand: 1, lifetime: 10, submit: 20}
    - {name: c, speed: 1Gf, demand: 1, lifetime: 10, submit: 40}
`)
	expectFigures(t, "the returns", e.returns, []float64{0, -1000, -2000, -3000})
}

func TestPlacementRefusesAnObjectiveWithoutAFigure(t *testing.T) {
	for objective, want := range map[string]string{"energy": "needs hosts with power", "gpu_utilization": "needs hosts with the resource gpu"} {
		_, err := placingAgent{"placement", "objective: " + objective, firstLegalHost}.play(scenario.Source{Text: smallFork})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that says it %s", objective, err, want)
		}
	}
}
