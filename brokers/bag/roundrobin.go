package bag

import "github.com/gridloom/gridloom/brokers"

const roundRobinDetails = `Uses no estimate, and ignores whether the task is ready or the host busy. A task of several
hosts takes the next several.`

// roundRobin takes tasks in listed order. The zero value starts at the first host. It takes constant time for each host
// that it takes or passes over.
type roundRobin struct{ next int }

func newRoundRobin(struct{}, *brokers.Env) (brokers.Broker, error) {
	return brokers.OnArrival(new(roundRobin).place), nil
}

func (r *roundRobin) place(view *brokers.View, task brokers.Task) {
	view.IgnoreWalltimes()
	for !task.CanRun(view.Host(r.next)) {
		r.next = (r.next + 1) % view.NumHosts()
	}
	last := view.Host(r.next)
	if task.MultiHost() {
		shares := view.SharesFrom(task, last)
		view.AssignShares(task, shares)
		last = shares[len(shares)-1].Host
	} else {
		view.Assign(task, last)
	}
	if r.next = last.Index() + 1; r.next == view.NumHosts() {
		r.next = 0
	}
}
