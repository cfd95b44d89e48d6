package bag

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const randomDetails = `Every eligible core is equally likely, busy or not. It uses no estimate.`

// newRandom returns a broker that takes O(log m) time for a task if most of the m hosts are eligible, and otherwise
// O(m).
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
