package simgrid

import (
	"slices"
	"sync/atomic"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/network"
)

// shortestPaths is Floyd or Dijkstra routing: a chain of declared routes with the
// fewest links. The two differ only in ties.
//
// Both search from a source when it is first asked for, in O(e log n) time for n
// members and e routes, and keep a bounded number of the results.
type shortestPaths struct {
	floyd     bool
	legs      []*leg
	out       [][]int32 // by member: the legs that leave it
	mentioned []int     // by member: its place in the order that routes first name them
	trees     []atomic.Pointer[tree]
}

// A tree holds the paths from one member.
type tree struct {
	root int
	via  []int32 // by member: the last leg of the path to it, or noLeg
}

const noLeg = -1

// index prepares the search, once the zone is complete.
func (s *shortestPaths) index(z *zone) {
	const mostCachedEntries = 32 << 20
	n := len(z.members)
	s.legs, s.out, s.mentioned = z.routes.list, make([][]int32, n), make([]int, n)
	s.trees = make([]atomic.Pointer[tree], min(n, 1+mostCachedEntries/(n+1)))
	for i, l := range slices.Backward(s.legs) {
		s.mentioned[l.to.index] = 2*i + 1
		s.mentioned[l.from.index] = 2 * i
		if l.from != l.to {
			s.out[l.from.index] = append(s.out[l.from.index], int32(i))
		}
	}
}

func (s *shortestPaths) appendRoute(route []network.Hop, members ends, src, dst *point) ([]network.Hop, bool) {
	// A member with one way out shares the tree of its neighbour, so that the hosts
	// on a switch need one search between them.
	root := members.from
	var first *leg
	if out := s.out[root.index]; len(out) == 1 {
		first = s.legs[out[0]]
		root = first.to
	}
	t := s.treeFrom(root.index)
	path := make([]*leg, 0, 32) // on the stack
	for at := members.to; at != root; at = path[len(path)-1].from {
		if t.via[at.index] == noLeg {
			return route, false
		}
		path = append(path, s.legs[t.via[at.index]])
	}
	if first != nil {
		path = append(path, first)
	}
	slices.Reverse(path)
	return appendLegs(route, src, dst, path...)
}

// treeFrom needs no lock: callers that race compute the same tree.
func (s *shortestPaths) treeFrom(root int) *tree {
	slot := &s.trees[root%len(s.trees)]
	t := slot.Load()
	if t == nil || t.root != root {
		t = s.search(root)
		slot.Store(t)
	}
	return t
}

// search is Dijkstra's algorithm. It takes equally distant members in the order that
// routes mention them, as SimGrid's does.
func (s *shortestPaths) search(root int) *tree {
	t := &tree{root, slices.Repeat([]int32{noLeg}, len(s.out))}
	links := make([]int, len(s.out))
	var queue pq.Queue[int]
	queue.Push(pq.Item[int]{Value: root})
	for queue.Len() > 0 {
		item := queue.Pop()
		at := item.Value
		if item.Key > float64(links[at]) {
			continue
		}
		for _, i := range s.out[at] {
			next, length := s.legs[i].to.index, links[at]+len(s.legs[i].hops)
			switch {
			case next == root:
			case t.via[next] == noLeg || length < links[next]:
				t.via[next], links[next] = i, length
				queue.Push(pq.Item[int]{Key: float64(length), Tie: s.mentioned[next], Value: next})
			case s.floyd && length == links[next] && s.floydPrefers(t, links, at, s.before(t, next)):
				t.via[next] = i
			}
		}
	}
	return t
}

func (s *shortestPaths) before(t *tree, member int) int { return s.legs[t.via[member]].from.index }

// floydPrefers reports whether the Floyd-Warshall algorithm would go on from member
// a rather than b, where both ways are equally long.
//
// It admits members as stopovers in the order declared, and keeps a path until it
// finds a shorter one. So of two paths it has the one whose last-declared member,
// among those that they do not share, was declared earlier.
func (s *shortestPaths) floydPrefers(t *tree, links []int, a, b int) bool {
	lastA, lastB := -1, -1
	for a != b {
		if links[a] > links[b] {
			lastA, a = max(lastA, a), s.before(t, a)
		} else {
			lastB, b = max(lastB, b), s.before(t, b)
		}
	}
	return lastA < lastB
}
