package verify_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// governed is a host of 4, 2 and 1 flop/s, and another whose task makes the run last 20 s.
func governed(keys, tasks string) string {
	return fmt.Sprintf(`
platform: {hosts: [{name: h, pstates: [{speed: 4}, {speed: 2}, {speed: 1}], %s}, {name: other, speed: 1}]}
workload: {tasks: [%s, {id: long, work: 20, host: other}]}`, keys, tasks)
}

// A switchTo is a time, and the state from then on.
type switchTo struct {
	time  float64
	state int32
}

func (tr *trace) setSwitches(switches []switchTo) {
	tr.PStates = []traces.PState{{Host: "h", PState: 2, Speed: 1, Finish: 20}}
	for i, s := range switches {
		tr.PStates[i].Finish = s.time
		tr.PStates = append(tr.PStates, traces.PState{Host: "h", PState: s.state, Speed: []float64{4, 2, 1}[s.state], Start: s.time, Ready: s.time, Finish: 20})
	}
}

func TestSamplingGovernors(t *testing.T) {
	const (
		ondemand     = "governor: ondemand, ondemand: {period: 1}"
		conservative = "governor: conservative, conservative: {period: 1, step: 0.25}"
	)
	for name, c := range map[string]struct {
		keys, tasks string
		honest      []switchTo
		forged      map[string][]switchTo // by what the audit must say
	}{
		// a ends at 2.5. A load of 0.5 aims at 2.5 flop/s, and one of 0 at 1.
		"ondemand": {ondemand, "{id: a, work: 7, host: h}", []switchTo{{1, 0}, {3, 1}, {4, 2}}, map[string][]switchTo{
			"0 to 2 at 3, but ondemand finds a load of 0.5": {{1, 0}, {3, 2}},
			"0 to 0 at 3, but ondemand finds a load of 0.5": {{1, 0}, {4, 2}},
			"2 to 1 at 1, but ondemand finds a load of 1":   {{1, 1}, {4, 2}},
		}},
		// a ends at 2, and the next period is idle.
		"ondemand takes no steps": {ondemand, "{id: a, work: 5, host: h}", []switchTo{{1, 0}, {3, 2}}, map[string][]switchTo{
			"0 to 1 at 3, but ondemand finds a load of 0": {{1, 0}, {3, 1}, {4, 2}},
		}},
		"unless asked to": {"governor: ondemand, ondemand: {period: 1, down: step}", "{id: a, work: 5, host: h}", []switchTo{{1, 0}, {3, 1}, {4, 2}}, map[string][]switchTo{
			"0 to 2 at 3, but ondemand finds a load of 0": {{1, 0}, {3, 2}},
		}},
		// A load of 1/6 aims at 1.5 flop/s, halfway between two states.
		"a tie": {"governor: ondemand, ondemand: {period: 6}", "{id: a, work: 1, host: h}", []switchTo{{6, 1}, {12, 2}}, map[string][]switchTo{
			"2 to 2 at 6, but ondemand finds a load of 0.166666667": nil,
		}},
		// One core works until 0.5, and the other from 0.4 to 0.9.
		"a package has the load of its busiest core": {
			ondemand + ", cores: 2, frequency: package", "{id: a, work: 0.5, host: h}, {id: b, work: 0.5, submit: 0.4, host: h}",
			[]switchTo{{1, 1}, {2, 2}}, map[string][]switchTo{"2 to 0 at 1, but ondemand finds a load of 0.5": {{1, 0}, {2, 2}}},
		},
		// The target is 2 at 1, 3 at 2 and 4 at 3. a ends at 4.5, so it is still 4 at 5, then 3, 2 and 1.
		"conservative": {conservative, "{id: a, work: 11, host: h}", []switchTo{{1, 1}, {3, 0}, {7, 1}, {8, 2}}, map[string][]switchTo{
			"1 to 0 at 2, but conservative finds a load of 1":   {{1, 1}, {2, 0}, {7, 1}, {8, 2}},
			"0 to 1 at 5, but conservative finds a load of 0.5": {{1, 1}, {3, 0}, {5, 1}, {8, 2}},
			"0 to 1 at 6, but conservative finds a load of 0":   {{1, 1}, {3, 0}, {6, 1}, {8, 2}},
			"0 to 0 at 7, but conservative finds a load of 0":   {{1, 1}, {3, 0}},
		}},
		// In steps of 0.2 the target is 2 at 5, far from any change of work. a ends at 6, when it is 2.2. It is 1 at 12.
		"conservative in small steps": {"governor: conservative, conservative: {period: 1}", "{id: a, work: 7, host: h}", []switchTo{{5, 1}, {12, 2}}, map[string][]switchTo{
			"2 to 2 at 5, but conservative finds a load of 1":  nil,
			"1 to 1 at 12, but conservative finds a load of 0": {{5, 1}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			tr := simulate(t, governed(c.keys, c.tasks))
			var got []switchTo
			for _, row := range tr.PStates[1:] {
				got = append(got, switchTo{row.Start, row.PState})
			}
			if !slices.Equal(got, c.honest) {
				t.Errorf("the simulator switches %v, want %v", got, c.honest)
			}
			tr.setSwitches(c.honest)
			expectNone(t, tr.audit())
			for words, switches := range c.forged {
				tr.setSwitches(switches)
				expect(t, tr.audit(), verify.Governor, words)
			}
		})
	}
}
