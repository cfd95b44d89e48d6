package batch

import (
	"math/bits"
	"slices"
)

// A changeLog lists the nodes that have changed of late.
type changeLog struct {
	nodes     []int32
	forgotten int // the changes before those
}

// add forgets old changes once reading them would cost more than a look at every node.
func (l *changeLog) add(node int32, nodes int) {
	if len(l.nodes) >= 2*nodes {
		l.nodes, l.forgotten = slices.Delete(l.nodes, 0, nodes), l.forgotten+nodes
	}
	l.nodes = append(l.nodes, node)
}

// A ranking is a tournament of the nodes' offers for one demand.
type ranking struct {
	offers []offer // the root is 1, the children of i are 2i and 2i+1, and the second half is the nodes
	nodes  int
	seen   int // changes
}

const unseen = -1

func newRanking(nodes int) *ranking {
	return &ranking{slices.Repeat([]offer{{score: noRoom}}, 2<<bits.Len(uint(max(1, nodes)-1))), nodes, unseen}
}

// catchUp asks anew for the offers of the nodes that have changed.
func (r *ranking) catchUp(log *changeLog, offerOf func(node int) offer) {
	leaves := len(r.offers) / 2
	play := func(at int) { r.offers[at].score = max(r.offers[2*at].score, r.offers[2*at+1].score) }
	if from := r.seen - log.forgotten; from < 0 || len(log.nodes)-from >= r.nodes {
		for node := range r.nodes {
			r.offers[leaves+node] = offerOf(node)
		}
		for at := leaves - 1; at > 0; at-- {
			play(at)
		}
	} else {
		for i, node := range log.nodes[from:] {
			if i > 0 && node == log.nodes[from+i-1] {
				continue
			}
			r.offers[leaves+int(node)] = offerOf(int(node))
			for at := (leaves + int(node)) / 2; at > 0; at /= 2 {
				play(at)
			}
		}
	}
	r.seen = log.forgotten + len(log.nodes)
}

func (r *ranking) isFull() bool { return r.offers[1].score == noRoom }

// best returns the first node with the highest offer among those that admit a task. Its score is noRoom if there is none.
func (r *ranking) best(admits func(node int) bool) (node int, top offer) {
	top.score = noRoom
	var descend func(at int)
	descend = func(at int) {
		switch leaves := len(r.offers) / 2; {
		case r.offers[at].score <= top.score:
		case at < leaves:
			descend(2 * at)
			descend(2*at + 1)
		case admits(at - leaves):
			node, top = at-leaves, r.offers[at]
		}
	}
	descend(1)
	return node, top
}
