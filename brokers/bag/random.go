package bag

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// newRandom returns the broker that gives each task, on arrival, to the host of a core
// drawn evenly from those of its eligible hosts, busy or not.
//
// For m hosts a task takes O(log m) time if most are eligible, and otherwise O(m).
func newRandom(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
	return brokers.OnArrival((&randomBroker{random: env.Rand("hosts")}).place), nil
}

type randomBroker struct {
	random    *rand.Rand
	hosts     []brokers.Host // the broker's
	coresUpTo []int          // by host, with its own
}

func (r *randomBroker) place(view *brokers.View, task brokers.Task) {
	if r.hosts == nil {
		view.IgnoreWalltimes()
		cores := 0
		for host := range view.Hosts() {
			cores += host.Cores()
			r.hosts, r.coresUpTo = append(r.hosts, host), append(r.coresUpTo, cores)
		}
	}
	view.Assign(task, r.draw(view, task))
}

func (r *randomBroker) draw(view *brokers.View, task brokers.Task) (drawn brokers.Host) {
	const blindTries = 4
	for range blindTries {
		host, _ := slices.BinarySearch(r.coresUpTo, 1+r.random.IntN(r.coresUpTo[len(r.coresUpTo)-1]))
		if task.CanRun(r.hosts[host]) {
			return r.hosts[host]
		}
	}
	cores := 0
	for host := range view.Eligible(task) {
		if cores += host.Cores(); r.random.IntN(cores) < host.Cores() {
			drawn = host
		}
	}
	return drawn
}
