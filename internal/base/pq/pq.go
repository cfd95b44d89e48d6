// Package pq is a priority queue whose order is stored inline, so that
// comparing calls nothing and pushing boxes nothing.
package pq

import (
	"github.com/gridloom/gridloom/internal/base/pool"
)

// A Handle follows an item through a queue, so that it can be moved or removed.
// The zero value is in no queue.
type Handle struct{ position int32 } // index + 1

// Queued reports whether the item is in a queue.
func (h *Handle) Queued() bool { return h.position != 0 }

// An Item is a value with its place in the order: by Key, then by Tie.
type Item[T any] struct {
	Key    float64
	Tie    int
	Value  T
	Handle *Handle // optional
}

func (a *Item[T]) before(b *Item[T]) bool {
	return a.Key < b.Key || a.Key == b.Key && a.Tie < b.Tie
}

// A Queue is a binary min-heap: no item comes before its parent. Changes take
// O(log n). The zero value is empty.
type Queue[T any] struct{ items []Item[T] }

// Use has an empty queue keep its items in storage, until they outgrow it.
func (q *Queue[T]) Use(storage []Item[T]) { q.items = storage[:0] }

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// First returns the least item of a queue that is not empty. The pointer is
// valid until the queue changes.
func (q *Queue[T]) First() *Item[T] { return &q.items[0] }

// Push adds an item.
func (q *Queue[T]) Push(item Item[T]) {
	q.items = pool.Append(q.items, item)
	q.rise(len(q.items)-1, item)
}

// Pop removes and returns the least item.
func (q *Queue[T]) Pop() Item[T] { return q.removeAt(0) }

// Remove takes a queued item out.
func (q *Queue[T]) Remove(h *Handle) Item[T] { return q.removeAt(int(h.position - 1)) }

// Key returns the key of a queued item.
func (q *Queue[T]) Key(h *Handle) float64 { return q.items[h.position-1].Key }

// Lower reduces the key of a queued item to at most key.
func (q *Queue[T]) Lower(h *Handle, key float64) {
	i := int(h.position - 1)
	if item := q.items[i]; key < item.Key {
		item.Key = key
		q.rise(i, item)
	}
}

func (q *Queue[T]) removeAt(i int) Item[T] {
	removed, n := q.items[i], len(q.items)-1
	last := q.items[n]
	q.items[n] = Item[T]{}
	q.items = q.items[:n]
	if i < n {
		// The last item mostly belongs near the bottom: move the hole all the
		// way down, at one comparison a level, and let the item rise from there.
		for child := 2*i + 1; child < n; child = 2*i + 1 {
			if child+1 < n && q.items[child+1].before(&q.items[child]) {
				child++
			}
			q.put(i, q.items[child])
			i = child
		}
		q.rise(i, last)
	}
	if removed.Handle != nil {
		removed.Handle.position = 0
	}
	return removed
}

func (q *Queue[T]) rise(i int, item Item[T]) {
	for i > 0 && item.before(&q.items[(i-1)/2]) {
		q.put(i, q.items[(i-1)/2])
		i = (i - 1) / 2
	}
	q.put(i, item)
}

func (q *Queue[T]) put(i int, item Item[T]) {
	q.items[i] = item
	if item.Handle != nil {
		item.Handle.position = int32(i + 1)
	}
}
