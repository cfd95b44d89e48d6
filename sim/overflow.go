package sim

import (
	"math"
	"math/bits"
)

// An overflow stores events later than a horizon, unsorted, in buckets by the
// highest bit in which their time differs from it, as a radix heap does (Ahuja,
// Mehlhorn, Orlin and Tarjan, 1990). Every event in a bucket precedes all events
// in higher ones. Memory is read and written in order, which a heap cannot do.
type overflow struct {
	horizon int64
	count   int
	buckets [64]*block
	spare   *block
}

// A bucket is a list of blocks, of which only the first may have room.
type block struct {
	next   *block
	used   int
	events [blockEvents]event
}

const blockEvents = 255

func (a *overflow) push(e event) {
	bucket := &a.buckets[bits.Len64(uint64(e.timeBits^a.horizon))-1]
	if *bucket == nil || (*bucket).used == blockEvents {
		fresh := a.spare
		if fresh == nil {
			fresh = new(block)
		}
		a.spare, fresh.next, *bucket = fresh.next, *bucket, fresh
	}
	b := *bucket
	b.events[b.used] = e
	b.used++
	a.count++
}

// takeEarliest unlinks the earliest bucket and moves the horizon into it: to its
// end if it is one block, else to its start, so that the rest will spread over
// lower buckets. The horizon's higher bits stay, and so do the higher buckets.
func (a *overflow) takeEarliest() *block {
	i := 0
	for a.buckets[i] == nil {
		i++
	}
	bucket := a.buckets[i]
	a.buckets[i] = nil
	earliest, latest := int64(math.MaxInt64), int64(0)
	for b := bucket; b != nil; b = b.next {
		for _, e := range b.events[:b.used] {
			earliest, latest = min(earliest, e.timeBits), max(latest, e.timeBits)
		}
	}
	a.horizon = earliest
	if bucket.next == nil {
		a.horizon = latest
	}
	return bucket
}

// recycle takes back an unlinked block, and returns the one after it.
func (a *overflow) recycle(b *block) *block {
	next := b.next
	a.count -= b.used
	clear(b.events[:b.used])
	b.used, b.next, a.spare = 0, a.spare, b
	return next
}
