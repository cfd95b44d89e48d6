package compare

import (
	"testing"

	"github.com/gridloom/gridloom/traces"
)

func TestOnlyWindowsThatShareNoJobAreDraws(t *testing.T) {
	for scenario, want := range map[string]bool{
		`{"workload": {"count": 10}, "sweep": {"workload.skip": [20, 0, 10]}}`:           true,
		`{"workload": {"count": 10}, "sweep": {"workload.skip": [19, 0, 10]}}`:           false,
		`{"workload": {}, "sweep": {"workload.skip": [0, 10]}}`:                          false,
		`{"workload": {"count": 10}, "sweep": {"workload.skip": [0, 10]}, "repeats": 2}`: false,
		`{"workload": {"count": 10}}`:                                                    false,
	} {
		check(t, scenario, want, sweepsDisjointWindows(&traces.Manifest{Scenario: []byte(scenario)}))
	}
}
