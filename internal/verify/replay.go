package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// Effort is counted in visits to a link.
const (
	usualEffort = 300_000_000 // a few seconds
	queueVisits = 8           // cost as much as a turn in the queue
)

// A replayer gives flows their max-min fair rates, by progressive filling, while
// they come and go as recorded. So it never predicts a finish, and an error in
// one flow does not grow in the later ones.
type replayer struct {
	pipes   []pipe
	streams []stream
	round   int
	visits  int
	reached []int // the pipes that this round's changes can reach

	resizings pq.Queue[struct{}] // the next change of each pipe that is followed, which is the tie
}

// A pipe is a lane as it is at one moment.
type pipe struct {
	capacity float64
	streams  []int
	round    int
	spare    float64
	rising   int // streams whose rate is not yet fixed

	changing   *timeline // or nil
	isFollowed bool
}

// A stream is a flow as it is at one moment.
type stream struct {
	pipes              []int
	round              int
	rate, since, moved float64
	stages             int
	rising             bool
}

// replay checks that each flow, of those in order of their beginning, moves just
// its bytes. It returns the flows that it had not the effort to see to their end.
func (a *audit) replay(lanes []lane, flows []*flow) (rest []*flow) {
	r := newReplayer(lanes, flows)
	ending := make([]int, len(flows))
	for i := range ending {
		ending[i] = i
	}
	slices.SortFunc(ending, func(i, j int) int { return cmp.Or(cmp.Compare(flows[i].Finish, flows[j].Finish), i-j) })
	for next := 0; len(ending) > 0 && r.visits < a.effort; {
		now := flows[ending[0]].Finish
		if next < len(flows) {
			now = min(now, flows[next].begin)
		}
		if r.resizings.Len() > 0 {
			now = min(now, r.resizings.First().Key)
		}
		r.round++
		for r.resizings.Len() > 0 && r.resizings.First().Key == now {
			r.follow(r.resizings.Pop().Tie, now)
		}
		for ; next < len(flows) && flows[next].begin == now; next++ {
			r.join(next, now)
		}
		for ; len(ending) > 0 && flows[ending[0]].Finish == now; ending = ending[1:] {
			f, s := flows[ending[0]], &r.streams[ending[0]]
			s.setRate(0, now)
			if differs(s.moved, f.Bytes, f.bottleneck*clockSlack(now, s.stages)+f.byteSlack()) {
				a.report(FairShare, "%v has %v bytes, but its max-min fair rates move %v from %v to %v", f.transfer, f.Bytes, s.moved, f.begin, now)
			}
			r.touch(s)
		}
		r.spread(func(stream int) bool { return flows[stream].Finish <= now })
		r.fill(now)
	}
	for _, i := range ending {
		rest = append(rest, flows[i])
	}
	return rest
}

func newReplayer(lanes []lane, flows []*flow) *replayer {
	r := &replayer{pipes: make([]pipe, len(lanes)), streams: make([]stream, len(flows))}
	for i := range lanes {
		r.pipes[i].capacity, r.pipes[i].changing = lanes[i].capacity, lanes[i].changing
	}
	for i, f := range flows {
		narrowest := math.Inf(1)
		for _, l := range f.lanes {
			narrowest = min(narrowest, lanes[l].capacity)
		}
		r.streams[i].pipes = f.lanes
		if f.bottleneck < narrowest { // an unshared link is a pipe of the stream's own
			r.streams[i].pipes = append(slices.Clip(f.lanes), len(r.pipes))
			r.pipes = append(r.pipes, pipe{capacity: f.bottleneck})
		}
		for _, gate := range f.gates {
			r.streams[i].pipes = append(slices.Clip(r.streams[i].pipes), len(r.pipes))
			r.pipes = append(r.pipes, pipe{changing: gate})
		}
	}
	return r
}

func (s *stream) setRate(rate, now float64) {
	if rate != s.rate {
		s.moved += s.rate * (now - s.since)
		s.rate, s.since, s.stages = rate, now, s.stages+1
	}
}

func (r *replayer) join(stream int, now float64) {
	for _, i := range r.streams[stream].pipes {
		p := &r.pipes[i]
		p.streams = append(p.streams, stream)
		if p.changing != nil && !p.isFollowed {
			r.follow(i, now)
		}
	}
	r.touch(&r.streams[stream])
}

// follow gives a pipe that changes its present capacity, for as long as it has streams.
func (r *replayer) follow(i int, now float64) {
	p := &r.pipes[i]
	if p.isFollowed = len(p.streams) > 0; p.isFollowed {
		var until float64
		p.capacity, until = p.changing.at(now)
		r.resizings.Push(pq.Item[struct{}]{Key: until, Tie: i})
		r.visits += queueVisits
		r.reach(i)
	}
}

func (r *replayer) touch(s *stream) {
	r.visits += len(s.pipes)
	for _, i := range s.pipes {
		r.reach(i)
	}
}

func (r *replayer) reach(i int) {
	if p := &r.pipes[i]; p.round != r.round {
		p.round, r.reached = r.round, append(r.reached, i)
	}
}

// spread drops the streams that have ended from the pipes touched so far, and then
// finds all that is joined to those pipes.
func (r *replayer) spread(hasEnded func(stream int) bool) {
	for _, i := range r.reached {
		r.pipes[i].streams = slices.DeleteFunc(r.pipes[i].streams, hasEnded)
	}
	for next := 0; next < len(r.reached); next++ { //nolint:intrange // the list grows
		p := &r.pipes[r.reached[next]]
		p.spare, p.rising = p.capacity, len(p.streams)
		for _, i := range p.streams {
			if s := &r.streams[i]; s.round != r.round {
				s.round, s.rising = r.round, true
				r.touch(s)
			}
		}
	}
}

func (p *pipe) level() float64 { return p.spare / float64(p.rising) }

// fill raises the rates of the reached streams together, and fixes each when one
// of its pipes is full. A pipe's level only rises, so a stale key is too low, and
// is put right when it comes up.
func (r *replayer) fill(now float64) {
	var queue pq.Queue[struct{}]
	if tightest := r.tightest(); tightest != nil { // often the only one that fills
		r.fix(tightest, now)
	}
	for _, i := range r.reached {
		if p := &r.pipes[i]; p.rising > 0 {
			queue.Push(pq.Item[struct{}]{Key: p.level(), Tie: i})
		}
	}
	for queue.Len() > 0 {
		item := queue.Pop()
		r.visits += queueVisits
		switch p := &r.pipes[item.Tie]; {
		case p.rising == 0:
		case p.level() > item.Key:
			queue.Push(pq.Item[struct{}]{Key: p.level(), Tie: item.Tie})
		default:
			r.fix(p, now)
		}
	}
	r.reached = r.reached[:0]
}

func (r *replayer) tightest() (tightest *pipe) {
	least := math.Inf(1)
	for _, i := range r.reached {
		if p := &r.pipes[i]; p.rising > 0 && p.level() < least {
			tightest, least = p, p.level()
		}
	}
	return tightest
}

// fix shares what a pipe has to spare among its rising streams.
func (r *replayer) fix(full *pipe, now float64) {
	rate := full.level()
	for _, i := range full.streams {
		if s := &r.streams[i]; s.rising {
			s.rising = false
			s.setRate(rate, now)
			for _, crossed := range s.pipes {
				r.pipes[crossed].spare -= rate
				r.pipes[crossed].rising--
			}
		}
	}
}
