package network

import (
	"errors"

	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/sim"
)

// A Model says how transfers on the same link affect each other.
type Model uint8

const (
	// Fair shares each link by max-min fairness, with equal weights.
	Fair Model = iota
	// Ideal gives every transfer the bandwidth of its route's narrowest link.
	Ideal
	// Exclusive has a transfer hold its links, its sender's port and its receiver's
	// port while it moves. Others wait, and go in the order they came.
	Exclusive
)

// ErrNoRoute is returned for a transfer between endpoints that nothing connects.
var ErrNoRoute = errors.New("no route")

// A Receiver is told when its transfer has ended.
type Receiver interface {
	// Delivered may start further transfers. The route is valid during the call.
	Delivered(route []Hop)
}

// A Network carries one run's transfers. Each waits for the latency of its
// route, and then moves at the rate that the model gives it.
type Network struct {
	kernel   *sim.Kernel
	topology *Topology
	model    Model
	rates    sim.Hook
	solver   solver
	arbiter  arbiter
	channels channelTable
	changes  changes
	starting []*Flow // past their latency since the rates were last set
	flows    pool.Pool[Flow]
	legs     pool.Pool[leg]
	hops     pool.Pool[Hop]
	started  int
	remote   Path // between any two endpoints, if the topology is uniform and one has been used

	// Scratch.
	route   []Hop
	crossed []*channel
}

// A Flow is a transfer under way. It is valid until it is delivered or cancelled.
type Flow struct {
	network    *Network
	receiver   Receiver
	route      []Hop
	bytes      float64
	serial     int
	alone      float64 // how long it moves with its route to itself; with a course, only its overheads
	atFullRate float64 // the same without overheads
	due        float64 // when the timer ends it
	timer      sim.Timer
	moving     bool // the timer ends it, and not its latency

	course *course // if a link of its route may change

	locks []*lock // under Exclusive

	// Under Fair.
	legs     []leg    // where it competes for bandwidth
	group    *channel // its bottleneck
	member   pq.Handle
	lastRate float64 // 0 until it is through
}

// New returns a network without transfers. It sets rates in a kernel hook, which
// runs after any hooks made earlier.
func New(kernel *sim.Kernel, topology *Topology, model Model) *Network {
	n := &Network{kernel: kernel, topology: topology, model: model}
	n.channels.finish = n.finish
	n.rates = kernel.NewHook(n.setRates)
	return n
}

// Send starts a transfer of a finite number of bytes. The receiver hears of its
// end in a later event, even if it takes no time.
func (n *Network) Send(src, dst int, bytes float64, receiver Receiver) error {
	_, err := n.Start(src, dst, bytes, receiver)
	return err
}

// Start is Send for a transfer that may have to be cancelled.
func (n *Network) Start(src, dst int, bytes float64, receiver Receiver) (*Flow, error) {
	return n.startLate(src, dst, bytes, receiver, 0)
}

// startLate is Start for a transfer that has waited so many seconds of its latency already.
func (n *Network) startLate(src, dst int, bytes float64, receiver Receiver, waited float64) (*Flow, error) {
	route, found := n.topology.AppendRoute(n.route[:0], src, dst)
	if !found {
		return nil, ErrNoRoute
	}
	f := n.newFlow()
	n.started, n.route = n.started+1, route
	f.receiver, f.bytes, f.serial, f.lastRate = receiver, bytes, n.started, 0
	f.route = n.hops.Resized(f.route, len(route))
	copy(f.route, route)
	f.legs, f.locks = f.legs[:0], f.locks[:0]
	path := n.pathOf(route, src, dst)
	f.atFullRate = bytes / path.Bandwidth
	f.alone = f.atFullRate
	if n.model == Exclusive {
		n.arbiter.prepare(f, n.topology, src, dst)
	} else if n.model == Fair && f.alone > 0 {
		n.crossed = n.channels.appendCrossed(n.crossed[:0], route, n.topology, n.kernel)
		f.legs = n.legs.Resized(f.legs, len(n.crossed))
		for i, c := range n.crossed {
			f.legs[i] = leg{flow: f, over: c}
			c.flows++
		}
	}
	f.course = nil
	if n.topology.Changes(route) {
		f.course, f.alone = newCourse(f, src, dst), 0
	}
	overhead := n.topology.Overhead(src, dst)
	if len(f.locks) > 0 {
		f.alone += overhead
	} else {
		path.Latency += overhead
	}
	if waited > 0 {
		path.Latency = max(0, path.Latency-waited)
	}
	if f.course != nil && len(f.locks) == 0 {
		f.course.beginAfter(path.Latency)
		return f, nil
	}
	if f.moving = len(f.legs)+len(f.locks) == 0; f.moving {
		f.moveFor(path.Time(bytes))
		return f, nil
	}
	if path.Latency > 0 {
		f.timer.After(path.Latency)
	} else {
		n.start(f)
	}
	return f, nil
}

// moveFor has the timer end a flow whose rate is fixed.
func (f *Flow) moveFor(seconds float64) {
	f.moving, f.due = true, f.network.kernel.Now()+seconds
	f.timer.At(f.due)
}

// Cancel ends a flow at once, and frees its links. Its receiver is not told. It returns the bytes that
// have moved, and the route, which is valid until another flow starts.
func (f *Flow) Cancel() (moved float64, route []Hop) {
	n := f.network
	switch {
	case f.course != nil && f.course.begun:
		moved = f.course.cancel()
		n.arbiter.release(f)
	case f.member.Queued():
		moved = max(0, f.bytes-f.group.members.Remove(&f.member))
		n.solver.remove(f)
	case f.moving:
		if left := f.due - n.kernel.Now(); left < f.atFullRate { // any latency and overhead come first
			moved = f.bytes * (1 - left/f.atFullRate)
		}
		n.arbiter.release(f)
	case !f.timer.Pending(): // it waits in a list, and is reused once it has left that
		f.receiver = nil
		return 0, f.route
	}
	f.timer.Stop()
	n.rates.Request()
	n.recycle(f)
	return moved, f.route
}

func (f *Flow) isCancelled() bool { return f.receiver == nil }

func (n *Network) recycle(f *Flow) {
	for i := range f.legs {
		f.legs[i].over.flows--
	}
	f.receiver = nil
	n.flows.GiveBack(f)
}

// pathOf sums up only one route of a uniform topology. That promises nothing of loopbacks and attachments.
func (n *Network) pathOf(route []Hop, src, dst int) Path {
	if src == dst || !n.topology.uniform || n.topology.attached {
		return n.topology.Path(route)
	} else if n.remote.Bandwidth == 0 {
		n.remote = n.topology.Path(route)
	}
	return n.remote
}

func (n *Network) newFlow() *Flow {
	f := n.flows.Take()
	if f.network == nil { // it has not been used before
		f.network, f.timer = n, *n.kernel.NewTimerFor(f)
	}
	return f
}

// Fire implements [sim.Handler].
func (f *Flow) Fire() {
	if f.moving {
		f.network.arrive(f)
	} else {
		f.network.start(f)
	}
}

// arrive ends a flow that the solver does not have.
func (n *Network) arrive(f *Flow) {
	if len(f.locks) > 0 {
		n.arbiter.release(f)
		n.rates.Request()
	}
	n.deliver(f)
}

func (n *Network) start(f *Flow) {
	if n.model == Exclusive {
		n.arbiter.ask(f)
	} else {
		n.starting = append(n.starting, f)
	}
	n.rates.Request()
}

func (n *Network) setRates() {
	if len(n.changes.changed)+len(n.changes.due) > 0 {
		n.applyChanges()
	}
	for _, f := range n.starting {
		if f.isCancelled() {
			n.recycle(f)
		} else {
			n.solver.add(f, f.bytes)
		}
	}
	n.starting = n.starting[:0]
	n.solver.solve()
	n.arbiter.grant()
}

func (n *Network) finish(f *Flow) {
	f.lastRate = f.group.members.Rate()
	n.solver.remove(f)
	if f.course != nil {
		f.course.leaveLinks()
	}
	n.rates.Request()
	n.deliver(f)
}

func (n *Network) deliver(f *Flow) {
	f.receiver.Delivered(f.route)
	n.recycle(f)
}
