package comm

import "github.com/gridloom/gridloom/brokers"

const sdshDetails = `Messages go by falling time, each into the first step with room; the paper does not say how it
packs. Source: Chen et al., "A Compound Scheduling Strategy for Irregular Array Redistribution in Cluster Based
Parallel System", 2010.`

// sdsh (the synchronization delay-aware scheduling heuristic) keeps the copies inside hosts for the last step. Ties go
// to the earlier message. First fit gives the paper's example. For n messages in s steps it takes O(n·(s + log n))
// time.
type sdsh struct{}

// Plan implements [brokers.Planner].
func (sdsh) Plan(p *brokers.Problem) (brokers.Plan, error) { return planInSteps(p, sdshSteps) }

func sdshSteps(messages []message) [][]message {
	var local, remote []message
	for _, m := range sortedBy(messages, func(m message) float64 { return -brokers.Rounded(m.time) }) {
		if m.from == m.to {
			local = append(local, m)
		} else {
			remote = append(remote, m)
		}
	}
	return append(firstFit(remote), firstFit(local)...)
}

func firstFit(messages []message) (steps [][]message) {
	busy := map[[2]int]bool{} // by step and port
	for _, m := range messages {
		step, ends := 0, m.ends()
		for busy[[2]int{step, ends[0]}] || busy[[2]int{step, ends[1]}] {
			step++
		}
		if step == len(steps) {
			steps = append(steps, nil)
		}
		steps[step], busy[[2]int{step, ends[0]}], busy[[2]int{step, ends[1]}] = append(steps[step], m), true, true
	}
	return steps
}
