package batch

import "github.com/gridloom/gridloom/brokers"

// orderParams is the parameters of the brokers that reserve nothing.
type orderParams struct {
	Strict bool `default:"true" doc:"a job that must wait holds up all behind it; if false, any that fits starts"`
}

func (o orderParams) queue(rank func(*job) float64) *queue {
	if o.Strict {
		return &queue{rule: nonePass, rank: rank}
	}
	return &queue{rule: allPass, rank: rank}
}

const fcfsDetails = `A job comes when it becomes ready. Nothing is reserved.`

// newFCFS returns a broker that gives ties to the job listed first. A job takes O(log n) in a queue of n, and each turn
// a look at every sort of host.
func newFCFS(order orderParams, _ *brokers.Env) (brokers.Broker, error) { return order.queue(nil), nil }

const lengthDetails = `A job's length is its estimate on the host that suits it best.`

// newSJF is [newFCFS] with the shortest job first.
func newSJF(order orderParams, _ *brokers.Env) (brokers.Broker, error) {
	return order.queue(shortestFirst), nil
}

func shortestFirst(j *job) float64 { return j.estimate }

// newLJF is [newSJF] with the longest job first.
func newLJF(order orderParams, _ *brokers.Env) (brokers.Broker, error) {
	return order.queue(func(j *job) float64 { return -j.estimate }), nil
}
