package data

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// A replica is data that have come to a host. They are there until that loses its disk.
type replica struct {
	host int32
	disk int32 // how many the host had lost before
}

func (m *Mover) replicaOn(endpoint int) replica {
	if endpoint >= len(m.disksLost) {
		return replica{host: int32(endpoint)}
	}
	return replica{int32(endpoint), m.disksLost[endpoint]}
}

func (m *Mover) survives(r replica) bool { return r == m.replicaOn(int(r.host)) }

// AnyLost reports whether a host has ever lost its data.
func (m *Mover) AnyLost() bool { return m.disksLost != nil }

// Produced notes that a copy of a task has left its outputs on a host.
func (m *Mover) Produced(t *state.Task, host int) {
	j := m.jobOf(t)
	if j == nil {
		return
	}
	m.noteHolding(host, t)
	own := &j.outputs[t.Index()]
	if !own.everProduced {
		own.everProduced, own.first = true, m.replicaOn(host)
		return
	} else if j.copies == nil {
		j.copies = map[int][]replica{}
	}
	left := slices.DeleteFunc(j.copies[t.Index()], func(r replica) bool { return !m.survives(r) })
	j.copies[t.Index()] = append(left, m.replicaOn(host))
	m.Retry()
}

// noDatum asks for the hosts that have all of a task's outputs, and so the files that it stages out.
const noDatum = -1

// holders yields the hosts that have a datum and may send it, up or not: where it was produced first, where
// it was by other copies, and without stores where it has been brought.
func (j *job) holders(producer *state.Task, datum int) iter.Seq[int] {
	return func(yield func(int) bool) {
		own := &j.outputs[producer.Index()]
		if !own.everProduced || j.mover.survives(own.first) && !yield(int(own.first.host)) {
			return
		}
		for _, r := range j.copies[producer.Index()] {
			if j.mover.survives(r) && !yield(int(r.host)) {
				return
			}
		}
		for m := j.moves.firstOf(datum); m != nil && j.stored == nil; m = m.next {
			if m.hasBrought() && !yield(int(m.dst)) {
				return
			}
		}
	}
}

// pickSource returns the host that sends a datum to an endpoint. It prefers the host that first produced the datum, and then
// the host whose copy would arrive first. The source is negative if no host that is up has the datum.
func (j *job) pickSource(producer *state.Task, datum, dst int, bytes float64) (source int, exists bool) {
	m, own := j.mover, &j.outputs[producer.Index()]
	if first := int(own.first.host); own.everProduced && m.survives(own.first) && m.transfers.IsUp(first) {
		return first, true
	}
	source, soonest := -1, math.Inf(1)
	for host := range j.holders(producer, datum) {
		exists = true
		if !m.transfers.IsUp(host) {
			continue
		}
		seconds := 0.0
		if dst >= 0 {
			seconds = m.run.Path(host, dst).Time(bytes)
		}
		if source < 0 || seconds < soonest {
			source, soonest = host, seconds
		}
	}
	return source, exists
}

func (j *job) isHeldOn(producer *state.Task, datum, host int) bool {
	for holder := range j.holders(producer, datum) {
		if holder == host {
			return true
		}
	}
	return false
}

// Has reports whether a datum is on a host: a move has brought it, or without stores a copy has produced it there.
func (m *Mover) Has(producer *state.Task, datum, host int) bool {
	j := m.jobOf(producer)
	if brings := j.moves.find(datum, host); brings != nil && brings.hasBrought() {
		return true
	}
	return j.stored == nil && j.isHeldOn(producer, noDatum, host)
}

// DatumArrival implements [state.Replicas].
func (m *Mover) DatumArrival(producer *state.Task, datum, host int) (at float64, sent bool) {
	switch brings := m.jobOf(producer).moves.find(datum, host); {
	case brings != nil && brings.hasBrought():
		return m.run.Now(), true
	case brings != nil && brings.isUnderWay():
		return max(m.run.Now(), brings.arrival()), true
	}
	return 0, false
}

// FileArrival implements [state.Replicas].
func (m *Mover) FileArrival(t *state.Task, i, host int) (at float64, sent bool) {
	homes, _ := t.Homes()
	switch s := m.jobOf(t).staged[stagedFile{t.Terms().StageIn[i].Name, homes[i], host}]; {
	case s != nil && s.delivered && m.survives(s.brought):
		return m.run.Now(), true
	case s != nil && s.flow != nil:
		return max(m.run.Now(), s.arrival()), true
	}
	return 0, false
}

// Exists reports whether a datum that has been produced can still be had, be it only after a repair.
func (m *Mover) Exists(producer *state.Task, datum int) bool {
	j := m.jobOf(producer)
	if j.stored != nil && j.stored[datum].write != nil && j.stored[datum].write.delivered {
		return true
	}
	_, exists := j.pickSource(producer, datum, -1, 0)
	return exists
}

// MayLoseResults reports whether a failure could take files that a task has yet to send home.
func (m *Mover) MayLoseResults() bool { return m.unsent > 0 && m.holdings != nil }

// HasLostResults reports whether files that a task has yet to send home exist no more.
func (m *Mover) HasLostResults(t *state.Task) bool {
	j := m.jobOf(t)
	if j == nil || j.outputs[t.Index()].unsent == 0 {
		return false
	}
	_, exist := j.pickSource(t, noDatum, -1, 0)
	return !exist
}
