package batch

import "github.com/gridloom/gridloom/brokers"

const srptDetails = `The remaining time is by estimate on the task's best host, and counts lost work and the cost of
resuming. Source: Schrage and Miller, 1966.`

// newSRPT returns a [preemptive] that goes by the shortest remaining processing time, wherever a task runs.
func newSRPT(struct{}, *brokers.Env) (brokers.Broker, error) {
	p := newPreemptive(func(j *job) float64 { return brokers.Rounded(j.estimate) }, nil)
	p.countsDown = true
	return p, nil
}
