package energy

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const ladDetails = `It sets no P-state, and is meant for the ondemand governor. Load is the cores that a host's tasks
ask for, over those that it has. Source: the text, not the listing, of Hsu, Chen, Li, Chang and Wang, "Power
Consumption Optimization of MPI Programs on Multi-Core Clusters", InfoScale 2009. They read the load from the operating
system.`

// lad gives ties to the host that has gone longest without being given a task, whose load as a system measures it would
// be the lowest, and then to the earlier host. So with one task under way at a time it is round robin.
//
// The paper's listing sends one frame to each core in order of load. A task takes O(log m) time, or O(m) if it cannot
// use the least loaded host, or that has tasks of several hosts or of another broker.
type lad struct {
	given   int                           // tasks so far
	tallies []tally                       // by host
	byOwn   pq.Queue[brokers.Host]        // in the order of preference, were there no load but the own
	own     map[brokers.Task]brokers.Host // the tasks of one host that it has placed
}

type tally struct {
	lastGiven int // the count at the host's last task; before its first, negative and rising with the host
	cores     int // of own tasks
	handle    pq.Handle
}

// Decide implements [brokers.Broker].
func (l *lad) Decide(view *brokers.View) error {
	if l.own == nil {
		view.IgnoreWalltimes()
		l.own, l.tallies = map[brokers.Task]brokers.Host{}, make([]tally, view.NumHosts())
		for host := range view.Hosts() {
			l.tallies[host.Index()].lastGiven = host.Index() - view.NumHosts()
			l.count(host, 0)
		}
	}
	for task := range view.Interrupted() {
		l.forget(task)
	}
	for task := range view.Ended() {
		l.forget(task)
	}
	for task := range view.Ready() {
		best, cores := l.choose(view, task), 0
		view.Assign(task, best)
		if !task.MultiHost() {
			l.own[task], cores = best, task.Cores()
		}
		l.given++
		l.tallies[best.Index()].lastGiven = l.given
		l.count(best, cores)
	}
	return nil
}

// choose uses that no host has less load than the broker's own tasks make. So the first
// by those is the first of all, if it has no other.
func (l *lad) choose(view *brokers.View, task brokers.Task) (best brokers.Host) {
	if first := l.byOwn.First().Value; first.Load() == l.tallies[first.Index()].cores && task.CanRun(first) {
		return first
	}
	for host := range view.Eligible(task) {
		if best == (brokers.Host{}) || l.prefers(host, best) {
			best = host
		}
	}
	return best
}

func (l *lad) forget(task brokers.Task) {
	if host, isOwn := l.own[task]; isOwn {
		delete(l.own, task)
		l.count(host, -task.Cores())
	}
}

// count adds to a host's own load, and puts it in its place.
func (l *lad) count(host brokers.Host, cores int) {
	t := &l.tallies[host.Index()]
	t.cores += cores
	if t.handle.Queued() {
		l.byOwn.Remove(&t.handle)
	}
	l.byOwn.Push(pq.Item[brokers.Host]{Key: float64(t.cores) / float64(host.Cores()), Tie: t.lastGiven, Value: host, Handle: &t.handle})
}

func (l *lad) prefers(a, b brokers.Host) bool {
	if mine, theirs := a.Load()*b.Cores(), b.Load()*a.Cores(); mine != theirs {
		return mine < theirs
	}
	return l.tallies[a.Index()].lastGiven < l.tallies[b.Index()].lastGiven
}
