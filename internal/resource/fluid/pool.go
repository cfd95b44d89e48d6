// Package fluid serves many activities at one common rate: the tasks of a
// time-shared host, or the transfers that one link holds back.
package fluid

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/sim"
)

// A Pool keeps a virtual clock: how much each member would have been served had
// it been there all along. A member is done when that clock reaches its tag, so
// a change of rate touches no member, and rounding does not grow with their
// number. Changes take O(log n).
//
// After any change, and after any member is done, the owner must call Rearm
// before simulated time moves on.
type Pool[T any] struct {
	rate         float64
	served, asOf float64 // the virtual clock, and when it was read
	due, dueTag  float64 // when the timer fires, and the tag it was set for

	members pq.Queue[T] // keyed by tag
	kernel  *sim.Kernel
	timer   sim.Timer
	done    func(T)
}

// Init prepares the pool, at rate 0; it must not be copied afterwards. It calls done for
// each member that has been served in full; done must not add to the pool.
func (p *Pool[T]) Init(kernel *sim.Kernel, done func(T)) {
	p.kernel, p.done = kernel, done
	p.timer = *kernel.NewTimerFor(p)
	p.due = math.Inf(1)
}

// Use has an empty pool keep its members in storage, until they outgrow it.
func (p *Pool[T]) Use(storage []pq.Item[T]) { p.members.Use(storage) }

// Len returns the number of members.
func (p *Pool[T]) Len() int { return p.members.Len() }

// First returns the member that will be done first, of a pool that is not empty.
func (p *Pool[T]) First() T { return p.members.First().Value }

// Rate returns how fast each member is served.
func (p *Pool[T]) Rate() float64 { return p.rate }

// SetRate changes the rate from now on.
func (p *Pool[T]) SetRate(rate float64) {
	p.advance()
	p.rate = rate
}

// Add starts serving amount to a member. Members that are done at one time leave
// in the order of their serials.
func (p *Pool[T]) Add(member T, handle *pq.Handle, amount float64, serial int) {
	p.advance()
	if p.members.Len() == 0 {
		p.served = 0 // a small clock keeps small amounts exact
	}
	p.members.Push(pq.Item[T]{Key: p.served + amount, Tie: serial, Value: member, Handle: handle})
}

// Remove takes a member out and returns the amount that it was not served.
func (p *Pool[T]) Remove(handle *pq.Handle) float64 {
	p.advance()
	return max(0, p.members.Remove(handle).Key-p.served)
}

// Left returns the amount that a member has not been served yet.
func (p *Pool[T]) Left(handle *pq.Handle) float64 {
	return max(0, p.members.Key(handle)-p.served-float64(p.rate*(p.kernel.Now()-p.asOf)))
}

// Due returns when a member would be done at the present rate.
func (p *Pool[T]) Due(handle *pq.Handle) float64 { return p.timeOf(p.members.Key(handle)) }

// Rearm sets the timer for the next member to be done.
func (p *Pool[T]) Rearm() {
	due := math.Inf(1)
	if p.members.Len() > 0 {
		p.dueTag = p.members.First().Key
		due = max(p.timeOf(p.dueTag), p.kernel.Now())
	}
	if due != p.due || !p.timer.Pending() {
		p.due = due
		p.timer.At(due)
	}
}

func (p *Pool[T]) timeOf(tag float64) float64 {
	if tag <= p.served {
		return p.asOf
	}
	return p.asOf + (tag-p.served)/p.rate
}

func (p *Pool[T]) advance() {
	now := p.kernel.Now()
	switch now {
	case p.asOf:
	case p.due: // exact, where multiplying back could fall short by a rounding
		p.served = max(p.served, p.dueTag)
	default:
		p.served += float64(p.rate * (now - p.asOf))
	}
	p.asOf = now
}

// Fire implements [sim.Handler].
func (p *Pool[T]) Fire() {
	p.advance()
	for p.members.Len() > 0 && p.timeOf(p.members.First().Key) <= p.asOf {
		p.done(p.members.Pop().Value)
	}
}
