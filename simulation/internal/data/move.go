package data

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// A move is the step that brings a datum to a host. Each datum has at most one for each host, even where it
// was produced: that one just costs nothing, unless the platform has a loopback. With stores they are all
// reads, and one more move is the write.
type move struct {
	steps.Step
	Transfer // dst is set from the first, and is negative for a write that may go to any store
	job      *job
	producer *state.Task
	source   Copy      // that it comes from; nil for the first copy to finish
	relay    *move     // or the move that brings it to src
	segments *segments // if the datum comes in those

	datum   int32
	reader  int32 // the first to ask; negative if a plan did, or it is a write
	segment int32 // negative for the whole

	writes, begun, delivered bool
	fetches                  bool // it keeps the lease of the host that it is to come from
}

// takeFrom makes the move wait for a copy of its producer, or if that is nil, for any.
func (m *move) takeFrom(source Copy) {
	j, graph := m.job, m.job.mover.graph
	m.releaseSource()
	m.source, m.fetches = source, true
	m.holdSource(+1)
	if source != nil {
		graph.Wait(&m.Step, source.End())
	} else if !m.producer.State().Ended() {
		graph.Join(&m.Step, &j.outputs[m.producer.Index()].readers)
	}
}

func (m *move) holdSource(change int) {
	if m.source != nil {
		m.job.mover.holdOutputs(m.source.Lead(), change)
	} else {
		m.job.countUnfetched(m.producer, change)
	}
}

func (m *move) releaseSource() {
	if m.fetches {
		m.fetches = false
		m.holdSource(-1)
	}
}

func (m *move) takeAfter(relay *move) {
	m.relay = relay
	m.job.mover.graph.Wait(&m.Step, &relay.Step)
}

// Begin implements [steps.Action].
func (m *move) Begin() {
	switch {
	case m.isWhole():
		m.delivered = !m.segments.any(func(part *move) bool { return !part.delivered })
		m.end()
		return
	case m.relay != nil && m.relay.delivered:
		m.src = m.relay.dst
	case m.relay != nil && m.relay.writes: // nobody wanted it written
		m.end()
		return
	case m.source != nil && m.source.Delivers():
		m.src = int32(m.source.Lead())
	case !m.producer.State().Ended(): // the named copy was killed or lost, but another may do
		m.takeFrom(nil)
		return
	default:
		m.src = int32(m.producer.Host())
	}
	switch m.begun = true; {
	case m.producer.State() != entities.Done || m.unwanted():
		m.end()
	case m.writes:
		m.job.mover.stores.start(m)
	case m.job.mover.transfers.isFree(int(m.src), int(m.dst)):
		m.delivered = true
		m.end()
	default:
		m.send()
	}
}

func (m *move) send() {
	mover, src, dst := m.job.mover, int(m.src), int(m.dst)
	if !mover.transfers.Send(&m.Transfer, src, dst, m.size(), m) {
		mover.fail(mover.run.NoRoute(m.anyReader(), src, dst))
	}
}

// Delivered implements [network.Receiver].
func (m *move) Delivered(route []network.Hop) {
	m.delivered = true
	e := events.Transfer{Cargo: events.Datum, Task: m.producer.Event(), Datum: int(m.datum), Reader: int(m.reader)}
	if m.isSegment() {
		e.Segment, e.Segments = int(m.segment), len(m.segments.parts)
	}
	m.job.mover.transfers.Finish(&m.Transfer, route, e)
	m.end()
}

func (m *move) end() {
	j, mover := m.job, m.job.mover
	m.releaseSource()
	mover.graph.End(&m.Step)
	mover.writer.Unpin(j.Job)
	if j.stored != nil {
		mover.stores.ended(m)
	}
}

// DropIfIdle forgets a step if it is a move that has not begun, and that no other waits for any more. The
// output of a task that is done is written all the same, but no longer in the order of a plan.
func DropIfIdle(s *steps.Step) {
	m, isMove := s.Action().(*move)
	if !isMove || m.Ended() || m.begun || m.Awaited() || m.segments != nil && m.segments.any(func(part *move) bool { return part.begun }) {
		return
	}
	if !m.writes && !m.isSegment() {
		m.job.moves.remove(m)
	}
	m.end()
	if m.writes && m.producer.State() == entities.Done {
		m.job.writeIfClaimed(m.producer, int(m.datum))
	} else if m.isWhole() {
		for _, part := range m.segments.parts { // even those that other moves queue behind
			part.end()
		}
	}
}

// unwanted reports whether the move was made for readers of which none will run. It
// looks at them only if the first will not, which is rare.
func (m *move) unwanted() bool {
	lost := func(task int) bool {
		s := m.job.Task(task).State()
		return s == entities.Failed || s == entities.Rejected
	}
	if !m.job.Lossy() || m.reader >= 0 && !lost(int(m.reader)) {
		return false
	}
	return !slices.ContainsFunc(m.producer.Outputs(), func(d entities.Dependency) bool { return d.Datum == int(m.datum) && !lost(d.Child) })
}

// anyReader returns the reader that the move was made for, or else the first.
func (m *move) anyReader() *state.Task {
	if m.reader >= 0 {
		return m.job.Task(int(m.reader))
	}
	outputs := m.producer.Outputs()
	return m.job.Task(outputs[slices.IndexFunc(outputs, func(d entities.Dependency) bool { return d.Datum == int(m.datum) })].Child)
}

// size returns the true bytes.
func (m *move) size() float64 {
	job := m.job.Spec()
	bytes := float64(job.Data()[m.datum].Bytes * m.job.mover.noise.OfDatum(*job, int(m.datum)))
	if m.isSegment() {
		bytes /= float64(len(m.segments.parts))
	}
	return bytes
}

func (m *move) name() string {
	return events.DatumName(m.job.Spec(), m.producer.Index(), int(m.datum), int(m.reader))
}

// arrival estimates when a move to a host will end, once its producer is done.
func (m *move) arrival() float64 {
	run, bytes := m.job.mover.run, m.job.Spec().Data()[m.datum].Bytes
	from, to := m.producer.Host(), int(m.dst)
	switch {
	case m.begun:
		return m.start + run.Path(int(m.src), to).Time(bytes)
	case m.job.stored == nil:
		return run.Now() + run.Path(from, to).Time(bytes)
	}
	store := run.Endpoint(run.StoreOf(m.producer))
	seconds := run.Path(store, to).Time(bytes)
	if !m.relay.Ended() {
		seconds += run.Path(from, store).Time(bytes)
	}
	return run.Now() + seconds
}
