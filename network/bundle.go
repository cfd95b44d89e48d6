package network

import (
	"math"

	"github.com/gridloom/gridloom/sim"
)

// A Strand is what one of several sources sends of the same bytes. All strands of those end together.
type Strand struct {
	bundle   *bundle
	src      int
	receiver Receiver // nil once it has been cancelled
	route    []Hop
	flow     *Flow   // of its present portion, or nil between two
	portion  float64 // in bytes
	moved    float64 // before that
	rate     float64 // at the end of its last portion
}

// A bundle gives each strand a portion of the bytes. When one is through, it shares what is left out again, by the strands' present rates.
// No strand runs dry before the end, so the whole is exact whatever the rates do, and it takes one such round for each change of those.
type bundle struct {
	network *Network
	strands []Strand
	dst     int
	bytes   float64
	start   float64
	timer   *sim.Timer
}

// StartTogether starts a transfer that draws on several sources at once, each with a receiver of its own. It is not for the exclusive model.
func (n *Network) StartTogether(srcs []int, dst int, bytes float64, receivers []Receiver) ([]Strand, error) {
	b := &bundle{network: n, strands: make([]Strand, len(srcs)), dst: dst, bytes: bytes, start: n.kernel.Now()}
	b.timer = n.kernel.NewTimer(b.shareOut)
	for i, src := range srcs {
		route, found := n.topology.AppendRoute(nil, src, dst)
		if !found {
			return nil, ErrNoRoute
		}
		b.strands[i] = Strand{bundle: b, src: src, receiver: receivers[i], route: route}
	}
	for i := range b.strands {
		b.strands[i].send(bytes / float64(len(srcs)))
	}
	return b.strands, nil
}

func (s *Strand) send(portion float64) {
	b := s.bundle
	s.portion = portion
	s.flow, _ = b.network.startLate(s.src, b.dst, portion, (*portionReceiver)(s), b.network.kernel.Now()-b.start) // it has a route
}

// Moved returns the bytes that a strand has carried, once it has been delivered.
func (s *Strand) Moved() float64 { return s.moved }

type portionReceiver Strand

// Delivered implements [Receiver]. The solver cannot take new flows during the call.
func (s *portionReceiver) Delivered([]Hop) {
	s.rate, s.moved, s.flow = s.flow.rate(), s.moved+s.portion, nil
	s.bundle.timer.After(0)
}

// rate returns how fast a flow moves, or did as it was delivered.
func (f *Flow) rate() float64 {
	switch {
	case f.member.Queued():
		return f.group.members.Rate()
	case len(f.legs) > 0:
		return f.lastRate
	case f.course != nil:
		return f.course.rate
	case f.atFullRate == 0 && f.due <= f.network.kernel.Now():
		return math.Inf(1)
	case f.due-f.network.kernel.Now() <= f.atFullRate: // its latency has passed
		return f.bytes / f.atFullRate
	default:
		return 0
	}
}

func (s *Strand) halt() {
	if s.flow != nil {
		s.rate = s.flow.rate()
		moved, _ := s.flow.Cancel()
		s.moved, s.flow = s.moved+moved, nil
	}
}

// Cancel is that of a [Flow]. The other strands take its bytes over.
func (s *Strand) Cancel() (moved float64, route []Hop) {
	s.halt()
	s.receiver, s.rate = nil, 0
	return s.moved, s.route
}

func (b *bundle) shareOut() {
	// Less than this much of the bytes, or of the clock, is rounding.
	const ofBytes, ofClock = 1e-12, 1e-15
	var fastest *Strand
	left, rate := b.bytes, 0.0
	for i := range b.strands {
		s := &b.strands[i]
		s.halt()
		left, rate = left-s.moved, rate+s.rate
		if s.receiver != nil && (fastest == nil || s.rate > fastest.rate) {
			fastest = s
		}
	}
	if fastest == nil {
		return
	}
	// A strand that stands still gets a crumb, so that its end tells when it moves again.
	crumb := float64(ofBytes*b.bytes) / float64(2*len(b.strands))
	isOver := left <= float64(ofBytes*b.bytes) || left/rate <= float64(ofClock*b.network.kernel.Now())
	if isOver {
		fastest.moved = max(0, fastest.moved+left)
	}
	for i := range b.strands {
		switch s := &b.strands[i]; {
		case s.receiver == nil:
		case isOver:
			s.receiver.Delivered(s.route)
		case rate == 0:
			s.send(left / float64(len(b.strands)))
		default:
			s.send(max(crumb, left*(s.rate/rate)))
		}
	}
}
