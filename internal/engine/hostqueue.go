package engine

import (
	"slices"

	"github.com/gridloom/gridloom/internal/pq"
)

// A hostQueue has the runs that wait for a host, by serial. Mostly they join in that order,
// and go to the end of a list. The others go to a heap, and the first is the lesser of the two heads.
type hostQueue struct {
	list    []queued // from head on
	head    int32
	planned int32 // entries, void or not, whose runs are in a plan
	last    int   // the serial at the end of the list
	only    [1]queued
	woken   bool

	late  pq.Queue[queued]
	aside []*run // planned, and waiting for room here
}

type queued struct {
	run     *run
	ticket  int32 // it is void once the run has another
	planned bool
}

func (q *hostQueue) empty() bool { return len(q.list) == 0 && q.late.Len() == 0 }

// length counts void entries too.
func (q *hostQueue) length() int { return len(q.list) - int(q.head) + q.late.Len() }

// expect spares a queue that outgrows its first place the growing by steps. Runs may be far fewer than their cores.
func (q *hostQueue) expect(waitingCores int) {
	if len(q.list) == 1 && cap(q.list) == 1 {
		q.list = slices.Grow(q.list, min(waitingCores, 128))
	}
}

func (q *hostQueue) push(r *run) {
	entry := queued{r, r.ticket, r.placement.Booking != nil}
	if entry.planned {
		q.planned++
	}
	switch {
	case q.list == nil:
		q.list = q.only[:0]
	case len(q.list) > 0 && r.serial < q.last:
		q.late.Push(pq.Item[queued]{Tie: r.serial, Value: entry})
		return
	case len(q.list) == cap(q.list) && int(q.head) >= len(q.list)/2:
		kept := copy(q.list, q.list[q.head:])
		clear(q.list[kept:])
		q.list, q.head = q.list[:kept], 0
	}
	q.list, q.last = append(q.list, entry), r.serial
}

// lateIsFirst is for a queue that is not empty.
func (q *hostQueue) lateIsFirst() bool {
	return q.late.Len() > 0 && (len(q.list) == 0 || q.late.First().Tie < q.list[q.head].run.serial)
}

// first returns the run at the head of the queue, or nil.
func (q *hostQueue) first() *run {
	for ; !q.empty(); q.pop() {
		var entry queued
		if q.lateIsFirst() {
			entry = q.late.First().Value
		} else {
			entry = q.list[q.head]
		}
		if entry.ticket == entry.run.ticket {
			return entry.run
		}
	}
	return nil
}

func (q *hostQueue) pop() {
	var entry queued
	if q.lateIsFirst() {
		entry = q.late.Pop().Value
	} else {
		entry, q.list[q.head] = q.list[q.head], queued{}
		if q.head++; int(q.head) == len(q.list) {
			q.list, q.head = q.list[:0], 0
		}
	}
	if entry.planned {
		q.planned--
	}
}
