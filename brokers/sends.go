package brokers

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/network"
)

// A relay lists a broadcast's sends in the order in which they can start, so that the order
// of the plan keeps no send from a link that is free. Of those that can start together, the
// ones that have waited longest for a link go first, then those of the earlier hosts.
type relay struct {
	*evaluator
	broadcast *Broadcast
	segments  int
	senders   []sender
	next      pq.Queue[*line] // by a time before which none of their moves can start, and the first one's rank
	lines     map[fork]*line
	asked     int
}

type sender struct {
	receivers []int
	has, sent int   // segments; moves
	after     []int // the step of its last move
	move      *Move // its next, if that is queued
	own       line  // in which a move is alone, until it has to wait
}

// A line is moves that have all had to wait for the same resources. None can start until those
// are free, and that only gets later, so one look puts off the whole line.
type line struct {
	needs   []network.Resource
	senders pq.Queue[int] // by rank
	place   pq.Handle
}

// A fork leads from a line to the one that needs one more resource.
type fork struct {
	from *line // nil for a sender's own
	more network.Resource
}

// notAsked ranks a move behind all that have waited for a link.
const notAsked = math.MaxInt / 2

func (e *evaluator) newRelay(b *Broadcast, sends []Send, segments int) (*relay, error) {
	receivers, err := b.receivers(sends)
	if err != nil {
		return nil, err
	}
	r := &relay{evaluator: e, broadcast: b, segments: segments, senders: make([]sender, len(b.hosts)), lines: map[fork]*line{}}
	for i := range r.senders {
		r.senders[i].receivers = receivers[i]
	}
	r.senders[0].has = segments
	r.offer(0)
	return r, nil
}

// addSends adds all the moves to the plan. Each changes line at most once for each resource on its route.
func (r *relay) addSends() error {
	for r.next.Len() > 0 {
		first := r.next.Pop()
		l, start := first.Value, first.Key
		if free, _ := r.lastFree(l.needs); free > start {
			r.queue(l, free)
			continue
		}
		head := l.senders.Pop()
		r.queue(l, start)
		if r.routeFree(r.senders[head.Value].move) > start {
			r.divert(head, l)
		} else if err := r.send(head.Value); err != nil {
			return err
		}
	}
	return nil
}

// lastFree returns when some resources are all free, and the one that is last.
func (r *relay) lastFree(resources []network.Resource) (free float64, last network.Resource) {
	for _, resource := range resources {
		if at := max(r.run.ResourceFree(resource), r.busy[resource]); at > free {
			free, last = at, resource
		}
	}
	return free, last
}

// queue gives a line its place anew, unless it is empty.
func (r *relay) queue(l *line, start float64) {
	if l.place.Queued() {
		r.next.Remove(&l.place)
	}
	if l.senders.Len() > 0 {
		r.next.Push(pq.Item[*line]{Key: start, Tie: l.senders.First().Tie, Value: l, Handle: &l.place})
	}
}

// divert is for the move that routeFree has just found held up, by something that its line does not need.
func (r *relay) divert(head pq.Item[int], from *line) {
	free, last := r.lastFree(r.resources)
	way := fork{from, last}
	if head.Tie >= notAsked {
		head.Tie, r.asked, way.from = r.asked, r.asked+1, nil
	}
	to := r.lines[way]
	if to == nil {
		to = &line{needs: append(slices.Clip(from.needs), last)}
		r.lines[way] = to
	}
	to.senders.Push(head)
	r.queue(to, free)
}

// send adds a host's next move to the plan.
func (r *relay) send(host int) error {
	s := &r.senders[host]
	if err := r.add(Step{Move: s.move, After: s.after}); err != nil {
		return err
	}
	to := s.receivers[s.sent%len(s.receivers)]
	s.move, s.after, s.sent = nil, []int{len(r.plan) - 1}, s.sent+1
	r.senders[to].has++
	r.offer(host)
	r.offer(to)
	return nil
}

// offer queues a host's next move, if it has one and the segment for it.
func (r *relay) offer(host int) {
	s, hosts := &r.senders[host], r.broadcast.hosts
	if s.move != nil || s.sent == s.has*len(s.receivers) {
		return
	}
	s.move = &Move{Datum: r.broadcast.datum, From: hosts[host], To: hosts[s.receivers[s.sent%len(s.receivers)]], InTurn: true, Alone: r.Network() == network.Exclusive}
	if r.segments > 1 {
		s.move.Segment, s.move.Segments = s.sent/len(s.receivers), r.segments
	}
	start := r.available(s.move)
	if s.after != nil {
		start = max(start, r.ends[s.after[0]])
	}
	s.own.senders.Push(pq.Item[int]{Tie: notAsked + host, Value: host})
	r.queue(&s.own, start)
}
