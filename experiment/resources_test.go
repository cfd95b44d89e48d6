package experiment_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

// It takes many tasks for a share to find room early in a unit that its plan keeps for a later one.
func TestAPlanOfManySharesHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := "broker: heft\nplatform: {hosts: [{name: h, count: 2, cores: 32, resources: {gpu: 8}}]}\nworkload:\n  tasks:\n"
	for i := range 600 {
		text += fmt.Sprintf("    - {id: t%d, work: %dGf, resources: {gpu: %v}}\n", i, 10+random.IntN(990), []float64{0.25, 0.3, 0.5, 1, 2, 4}[random.IntN(6)])
	}
	var detail traces.Detail
	if _, err := experiment.Run(t.Context(), experiment.Scenario{Text: text}, experiment.Options{Detail: &detail}); err != nil || len(detail.Tasks) != 600 {
		t.Fatalf("%d rows, and the error %v", len(detail.Tasks), err)
	}
	for _, row := range detail.Tasks {
		if *row.Start != *row.PlannedStart {
			t.Fatalf("task %s starts at %v, but was planned for %v", row.Task, *row.Start, *row.PlannedStart)
		}
	}
}
