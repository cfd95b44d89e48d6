package engine

import (
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
)

// A hostQueue has the attempts that wait for a host, by serial. Mostly they join in that order,
// and go to the end of a list. The others go to a heap, and the first is the lesser of the two heads.
type hostQueue struct {
	list    []queued // from head on
	head    int32
	planned int32 // entries, void or not, whose attempts keep the order of a plan
	last    int   // the serial at the end of the list
	woken   bool

	late  pq.Queue[queued]
	aside []attemptRef // planned, and waiting for room here
}

type queued struct {
	attempt *attempt
	shared  *state.Task // the attempt's, to be prefetched with it
	ticket  int32       // it is void once the attempt has another
	planned bool
}

func (e queued) isVoid() bool { return e.ticket != e.attempt.ticket }

func (q *hostQueue) empty() bool { return len(q.list) == 0 && q.late.Len() == 0 }

func (q *hostQueue) push(a *attempt) {
	entry := queued{a, a.task.Task, a.ticket, a.placement.InOrder()}
	if entry.planned {
		q.planned++
	}
	switch {
	case len(q.list) > 0 && a.serial < q.last:
		q.late.Push(pq.Item[queued]{Tie: a.serial, Value: entry})
		return
	case len(q.list) == cap(q.list) && int(q.head) >= len(q.list)/2:
		kept := copy(q.list, q.list[q.head:])
		clear(q.list[kept:])
		q.list, q.head = q.list[:kept], 0
	}
	q.list, q.last = append(q.list, entry), a.serial
}

// prefetchEntry asks for what prefetch reads.
func (q *hostQueue) prefetchEntry() {
	if len(q.list) > 0 {
		prefetch.Value(&q.list[q.head])
	}
}

// prefetch asks for the attempt that is likely to be next.
func (q *hostQueue) prefetch() {
	if len(q.list) > 0 {
		prefetch.Value(q.list[q.head].attempt)
		prefetch.Value(q.list[q.head].shared)
	}
}

// lateIsFirst is for a queue that is not empty. A void entry at the head of the list comes first, as its serial is lost.
func (q *hostQueue) lateIsFirst() bool {
	return q.late.Len() > 0 && (len(q.list) == 0 || !q.list[q.head].isVoid() && q.late.First().Tie < q.list[q.head].attempt.serial)
}

// first returns the attempt at the head of the queue, or nil.
func (q *hostQueue) first() *attempt {
	for ; !q.empty(); q.pop() {
		var entry queued
		if q.lateIsFirst() {
			entry = q.late.First().Value
		} else {
			entry = q.list[q.head]
		}
		if !entry.isVoid() {
			return entry.attempt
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
