package batch

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const workStealingDetails = `A host starts its own tasks in order. A thief takes the last task that fits it. A steal
takes no time, and data move only once a task has left its queue.`

// newWorkStealing returns a broker that deals each task, as it becomes ready, to the next host that can run it. A host
// steals if it has a free core and no task of its own. Faster hosts steal first, and ties go to the earlier host. A
// task of several hosts is led by the one that starts it.
//
// A task takes O(log n + log m) for m hosts. A host that cannot help the longest queue costs O(m) in each turn.
func newWorkStealing(struct{}, *brokers.Env) (brokers.Broker, error) {
	return &workStealing{deques: map[*node]*deque{}, owners: map[*line]*deque{}}, nil
}

type workStealing struct {
	cluster
	next    int // the node whose turn it is
	deques  map[*node]*deque
	owners  map[*line]*deque
	longest pq.Queue[*deque] // those that are not empty
	toServe nodesToServe
}

// A deque is a node's queue, with a line for each kind of job. Jobs that name their hosts have lines of their own.
type deque struct {
	node   *node
	lines  []*line
	length int
	place  pq.Handle
}

// Decide implements [brokers.Broker].
func (w *workStealing) Decide(view *brokers.View) error {
	w.update(view)
	for _, j := range w.dropped {
		w.remove(j)
	}
	if len(w.ready)+w.longest.Len() == 0 {
		return nil
	}
	w.inspect()
	for _, j := range w.ready {
		w.admit(j)
		w.add(j, w.deal(j))
	}
	w.toServe.serve(&w.cluster, w.startOwn)
	for i := 0; i < len(w.pools) && w.longest.Len() > 0; i++ {
		w.stealFor(w.pools[i])
	}
	w.wake(w.nextLook)
	return nil
}

// deal returns the node to whose queue a job goes.
func (w *workStealing) deal(j *job) (n *node) {
	if j.named != nil {
		return w.nodeOf(j.named[0].Index())
	}
	for range w.nodes {
		n, w.next = &w.nodes[w.next], (w.next+1)%len(w.nodes)
		if j.task.CanRun(n.host) {
			break
		}
	}
	return n
}

func (w *workStealing) add(j *job, n *node) {
	if w.deques[n] == nil {
		w.deques[n] = &deque{node: n}
	}
	d := w.deques[n]
	at := slices.IndexFunc(d.lines, func(l *line) bool { return l.kind == j.kind && (l.first.named == nil) == (j.named == nil) })
	if at < 0 {
		at, d.lines = len(d.lines), append(d.lines, &line{lineKey: lineKey{kind: j.kind}})
		w.owners[d.lines[at]] = d
	}
	d.lines[at].add(j)
	w.count(d, +1)
	w.toServe.add(n)
}

func (w *workStealing) remove(j *job) {
	l := j.link.line
	d := w.owners[l]
	l.remove(j)
	if l.root == nil {
		d.lines = slices.DeleteFunc(d.lines, func(other *line) bool { return other == l })
		delete(w.owners, l)
	}
	w.count(d, -1)
	w.toServe.add(d.node) // the job may have held others up
}

func (w *workStealing) count(d *deque, change int) {
	if d.place.Queued() {
		w.longest.Remove(&d.place)
	}
	if d.length += change; d.length > 0 {
		w.longest.Push(pq.Item[*deque]{Key: -float64(d.length), Tie: d.node.host.Index(), Value: d, Handle: &d.place})
	}
}

// front returns the first job of a node's queue, or nil. One that it can no longer run, or that needs hosts that are down, holds up only its own kind.
func (w *workStealing) front(n *node) (first *job) {
	if d := w.deques[n]; d != nil {
		for _, l := range d.lines {
			if j := l.first; (first == nil || inOrder(j, first) < 0) && j.task.Estimate(n.host) < never && j.task.RunsOnHostsUp() {
				first = j
			}
		}
	}
	return first
}

// startOwn reports whether a job still waits in the node's queue.
func (w *workStealing) startOwn(n *node) bool {
	for j := w.front(n); j != nil && w.startOn(j, n); j = w.front(n) {
		w.remove(j)
	}
	return w.deques[n] != nil && w.deques[n].length > 0
}

// stealFor lets a pool's idle nodes steal. They are alike, so if one finds nothing, no other would.
func (w *workStealing) stealFor(p *pool) {
	for n := range p.vacant() {
		for n.free() > 0 && w.front(n) == nil {
			j := w.loot(n)
			if j == nil {
				return
			}
			victim := w.owners[j.link.line].node
			w.startOn(j, n)
			w.remove(j)
			w.startOwn(victim)
		}
	}
}

// loot returns the job that a node is to steal, or nil.
func (w *workStealing) loot(thief *node) (loot *job) {
	if w.longest.Len() == 0 {
		return nil
	} else if j := w.lastFor(thief, w.longest.First().Value); j != nil {
		return j
	}
	longest := 0
	for i := range w.nodes {
		if d := w.deques[&w.nodes[i]]; d != nil && d.length > longest {
			if j := w.lastFor(thief, d); j != nil {
				loot, longest = j, d.length
			}
		}
	}
	return loot
}

// lastFor returns the last job of a queue that a node can start now, or nil. It looks at the last of each kind.
func (w *workStealing) lastFor(thief *node, d *deque) (last *job) {
	for _, l := range d.lines {
		if j := l.last(); (last == nil || inOrder(last, j) < 0) && w.findOn(j, thief).start < never {
			last = j
		}
	}
	return last
}
