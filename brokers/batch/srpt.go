package batch

import "github.com/gridloom/gridloom/brokers"

// newSRPT returns a [preemptive] that goes by the shortest remaining processing time (Schrage and Miller, 1966). That is what is left of a
// task's estimate on the host that suits it best, wherever it runs, and counts the cost of resuming.
func newSRPT(struct{}, *brokers.Env) (brokers.Broker, error) {
	p := newPreemptive(func(j *job) float64 { return brokers.Rounded(j.estimate) }, nil)
	p.countsDown = true
	return p, nil
}
