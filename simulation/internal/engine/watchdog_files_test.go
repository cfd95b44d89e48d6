package engine_test

import (
	"errors"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/simulation"
)

// Host w is up for 3 s at a time. The small file comes anew each time, and the large one never does.
func TestAFileThatComesAgainIsNoProgress(t *testing.T) {
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: `
network: ideal
platform: {bandwidth: 1, hosts: [{name: home}, {name: w}]}
workload:
  files: [{name: small, bytes: 1, at: [home]}, {name: large, bytes: 9, at: [home]}]
  tasks: [{id: t, work: 1Gf, host: w, reads: [small, large]}]
failures: [{host: w, mtbf: 3, shape: inf, repair: 1, repair_shape: inf}]
`}, experiment.Options{})
	if !errors.Is(err, simulation.ErrFailsTooOften) {
		t.Errorf("the run ends with %v", err)
	}
}

// The second copy is cut off every 4 s, over 10,000 times, while one task runs elsewhere, and as often before the next comes.
func TestACopyThatNeverArrivesStopsNoRun(t *testing.T) {
	result, err := experiment.Run(t.Context(), experiment.Scenario{Text: `
replication: {min_copies: 2}
platform: {bandwidth: 1, hosts: [{name: home, speed: 1}, {name: w, cache: 9}]}
workload:
  files: [{name: large, bytes: 9, at: [home]}]
  tasks: [{id: t, work: 50000, host: home}, {id: u, work: 1, host: home, submit: 100000}]
failures: [{host: w, mtbf: 3, shape: inf, repair: 1, repair_shape: inf}]
`}, experiment.Options{})
	if err != nil || result.Makespan != 100001 {
		t.Errorf("the run ends with %v after %v s", err, result.Makespan)
	}
}

// The task goes from one host to the other. The small datum is written anew for each read by the far one, and the large one never arrives.
func TestADatumThatIsStoredAgainIsNoProgress(t *testing.T) {
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: `
platform:
  hosts: [{name: near, tags: [x]}, {name: far, tags: [x]}, {name: safe}]
  stores: [{name: d}]
  links: [{between: [near, d], bandwidth: 1000}, {between: [far, d], bandwidth: 0.001}, {between: [safe, d], bandwidth: 1e9}]
workload:
  tasks:
    - {id: a, work: 1Gf, host: safe}
    - {id: c, work: 1Gf, needs: [x], after: [{a: {small: 1, large: 1e9}}]}
failures: [{host: near, mtbf: 10, repair: 1}, {host: far, mtbf: 10, repair: 1}]
`}, experiment.Options{})
	if !errors.Is(err, simulation.ErrFailsTooOften) {
		t.Errorf("the run ends with %v", err)
	}
}
