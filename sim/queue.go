package sim

import (
	"slices"
)

// eventQueue is the heap, and an overflow for when the heap outgrows the
// processor's cache and every level would cost a miss. While the overflow holds
// anything, the heap holds just the events up to its horizon.
//
// Cancelling only marks an event as stale. It is dropped when it surfaces, or
// when half of all are stale, which bounds memory at constant amortised cost.
type eventQueue struct {
	near    eventHeap
	far     overflow
	stale   int
	spillAt int // the heap's size, beyond cachedEvents, at which to spill again

	foresee  func([]Handler) // or nil
	handlers []Handler       // scratch
}

const cachedEvents = 2048

func (q *eventQueue) dropFirst() { q.near.dropFirst() }

// mayHave reports false only if no event is at the present time. It leaves a vacant root
// for the event that a hook is likely to push.
func (q *eventQueue) mayHave(now float64) bool {
	events := q.near.events
	if !q.near.vacant || len(events) < 5 {
		return true
	}
	return min(events[1].timeBits, events[2].timeBits, events[3].timeBits, events[4].timeBits) <= bitsOf(now)
}

// first returns the earliest live event, valid until the next call, or nil.
func (q *eventQueue) first() *event {
	for {
		switch next := q.near.first(); {
		case next == nil && q.far.count == 0:
			return nil
		case next == nil:
			bucket := q.far.takeEarliest()
			// Looking at the timers that fire next together overlaps their cache misses.
			isNext := bucket.next == nil
			q.refile(bucket, isNext)
			if isNext && q.foresee != nil {
				q.foresee(q.nearHandlers())
			}
		case next.live():
			return next
		default:
			q.near.dropFirst()
			q.stale--
		}
	}
}

func (q *eventQueue) nearHandlers() []Handler {
	q.handlers = q.handlers[:0]
	for _, e := range q.near.events {
		q.handlers = append(q.handlers, e.timer.handler)
	}
	return q.handlers
}

func (q *eventQueue) push(e event) {
	if q.stale > 64 && q.stale > (len(q.near.events)+q.far.count)/2 {
		q.rebuild(q.far.count > 0)
	}
	if q.far.count > 0 && e.timeBits > q.far.horizon {
		q.far.push(e)
		return
	}
	q.near.push(e)
	if len(q.near.events) > cachedEvents+q.spillAt {
		q.far.horizon = q.near.first().timeBits
		q.rebuild(true)
		// A rebuild costs O(n), so the heap must grow in proportion before the next.
		q.spillAt = 2*len(q.near.events) + q.far.count/8
	}
}

// rebuild drops every stale event, and files the others by the horizon anew.
func (q *eventQueue) rebuild(useOverflow bool) {
	buckets := q.far.buckets
	clear(q.far.buckets[:])
	for _, bucket := range buckets {
		q.refile(bucket, true)
	}
	q.near.keep(func(e event) bool {
		late := useOverflow && e.timeBits > q.far.horizon
		if late && e.live() {
			q.far.push(e)
		}
		return !late && e.live()
	})
	q.stale = 0
}

func (q *eventQueue) refile(bucket *block, dropStale bool) {
	for ; bucket != nil; bucket = q.far.recycle(bucket) {
		events := bucket.events[:bucket.used]
		if dropStale {
			events = slices.DeleteFunc(events, func(e event) bool { return !e.live() })
			q.stale -= bucket.used - len(events)
		}
		for _, e := range events {
			if e.timeBits > q.far.horizon {
				q.far.push(e)
			} else {
				q.near.push(e)
			}
		}
	}
}
