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
//
// If its transfer is cut off it begins anew, from whichever host has the datum then. It ends undelivered once nobody wants it.
type move struct {
	steps.Step
	Transfer // dst is set from the first, and is negative for a write that may go to any store
	job      *job
	producer *state.Task
	source   Copy      // that it is to come from; nil for the first to finish
	relay    *move     // or the move that brings it to src
	segments *segments // if the datum comes in those
	next     *move     // of the same datum to another host

	datum           int32
	reader          int32 // the first to ask; negative if a plan did, or it is a write
	segment         int32 // negative for the whole
	disk            int32 // of dst, once it is delivered
	preferredDst    int32 // if it is a write: dst, until a store is chosen
	readers, relays int32 // attempts, and further moves, that wait for it

	writes, delivered bool
	fetches           bool // it keeps the lease of the host that it is to come from
}

func (m *move) isUnderWay() bool { return m.flow != nil }

// hasBrought reports whether the move has delivered its datum, and that is still there.
func (m *move) hasBrought() bool { return m.delivered && m.job.mover.survives(replica{m.dst, m.disk}) }

// takeFrom makes the move wait for a copy of its producer, or if that is nil, for any.
func (m *move) takeFrom(source Copy) {
	j, graph := m.job, m.job.mover.graph
	m.releaseSource()
	m.source, m.fetches = source, true
	m.holdSource(+1)
	own := &j.outputs[m.producer.Index()]
	if source != nil {
		graph.Wait(&m.Step, source.End())
	} else if !own.everProduced && !m.producer.State().Ended() {
		graph.Join(&m.Step, &own.readers)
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

// leaveLostSource is for a move whose producer is done. It may be nil.
func (m *move) leaveLostSource() {
	if m != nil && m.fetches && m.source != nil && m.source.End().Ended() && !m.source.Delivers() {
		m.holdSource(-1)
		m.source = nil
		m.holdSource(+1)
	}
}

func (m *move) takeAfter(relay *move) {
	m.relay = relay
	relay.relays++
	m.job.mover.graph.Wait(&m.Step, &relay.Step)
}

func (m *move) releaseRelay() {
	if relay := m.relay; relay != nil {
		m.relay = nil
		relay.relays--
		relay.dropIfUnwanted()
	}
}

// Begin implements [steps.Action].
func (m *move) Begin() {
	mover := m.job.mover
	switch {
	case m.isWhole(): // it ends early if a part is not delivered
		m.deliver()
	case m.readersAreLost() || m.isRead() && !m.relay.delivered:
		m.drop()
	case !m.writes && !mover.transfers.IsUp(int(m.dst)):
		if m.whole().readers > 0 {
			mover.awaitRepair(&m.Step)
		} else { // any moves that it was to serve find another source
			m.drop()
		}
	case !m.findSource():
	case m.writes:
		mover.stores.start(m)
	case mover.transfers.isFree(int(m.src), int(m.dst)):
		m.deliver()
	default:
		m.send()
	}
}

func (m *move) isRead() bool { return m.relay != nil && m.relay.writes }

// findSource reports whether it has set src. Otherwise the move waits, or has ended.
func (m *move) findSource() bool {
	j, mover := m.job, m.job.mover
	switch {
	case m.relay != nil && m.relay.hasBrought() && mover.transfers.IsUp(int(m.relay.dst)):
		m.src = m.relay.dst
		return true
	case m.source != nil && m.source.Delivers() && mover.transfers.IsUp(m.source.Lead()) && j.isHeldOn(m.producer, noDatum, m.source.Lead()):
		m.src = int32(m.source.Lead())
		return true
	}
	source, exists := j.pickSource(m.producer, int(m.datum), int(m.dst), m.describedBytes())
	own := &j.outputs[m.producer.Index()]
	switch m.src = int32(source); {
	case source >= 0:
		return true
	case own.everProduced && !m.isWanted() || !exists && m.producer.State().Ended():
		m.drop()
	case exists:
		mover.awaitRepair(&m.Step)
	default: // the copy that it was to come from is lost, or the datum is being made again
		m.takeFrom(nil)
		if !m.Blocked() {
			mover.graph.Join(&m.Step, &own.readers)
		}
	}
	return false
}

func (m *move) send() {
	mover, src, dst := m.job.mover, int(m.src), int(m.dst)
	if !mover.transfers.Send(&m.Transfer, src, dst, m.size(), m) {
		mover.fail(mover.run.NoRoute(m.anyReader(), src, dst))
	}
}

// Cargo implements [Owner].
func (m *move) Cargo() events.Transfer {
	e := events.Transfer{Cargo: events.Datum, Task: m.producer.Event(), Datum: int(m.datum), Reader: int(m.reader)}
	if m.isSegment() {
		e.Segment, e.Segments = int(m.segment), len(m.segments.parts)
	}
	return e
}

// Delivered implements [Owner].
func (m *move) Delivered(route []network.Hop) {
	m.job.mover.transfers.Finish(&m.Transfer, route, m)
	if m.writes {
		m.job.mover.stores.noteWritten(&m.job.stored[m.datum])
	}
	m.deliver()
}

// CutOff implements [Owner].
func (m *move) CutOff() {
	if m.writes {
		m.job.mover.stores.abandon(m)
	}
	m.job.mover.graph.BeginAgain(&m.Step)
}

func (m *move) deliver() {
	m.delivered, m.disk = true, m.job.mover.replicaOn(int(m.dst)).disk
	if m.job.stored == nil { // or it is never passed on
		m.job.mover.noteHolding(int(m.dst), m.producer)
	}
	m.end()
}

func (m *move) end() {
	j, mover := m.job, m.job.mover
	m.releaseSource()
	mover.graph.End(&m.Step)
	mover.writer.Unpin(j.Job)
	m.releaseRelay()
	if j.stored != nil {
		mover.stores.ended(m)
	}
}

// isWanted reports whether an attempt waits for the move, be it through others. A write is for all readers of its datum.
func (m *move) isWanted() bool {
	if m.writes {
		datum := &m.job.stored[m.datum]
		return datum.reads > 0 || datum.unplaced > 0 && m.job.outputs[m.producer.Index()].everProduced
	}
	return m.readers+m.relays > 0 || m.isSegment() && !m.whole().Ended() && m.whole().isWanted()
}

// dropIfUnwanted gives a transfer that is under way until [Mover.Settle] to find another reader.
func (m *move) dropIfUnwanted() {
	switch {
	case m.Ended() || m.isWanted():
	case m.isUnderWay():
		m.job.mover.doubtful = append(m.job.mover.doubtful, m)
	default:
		m.drop()
	}
}

func (m *move) settle() {
	if !m.Ended() && !m.isWanted() {
		m.drop()
	}
}

// drop ends the move undelivered.
func (m *move) drop() {
	wasUnderWay := m.isUnderWay()
	m.job.mover.transfers.Cancel(&m.Transfer, m)
	m.end()
	switch {
	case m.writes && wasUnderWay:
		m.job.mover.stores.abandon(m)
	case m.isSegment() && !m.whole().Ended():
		m.whole().drop()
	case m.isWhole():
		for _, part := range m.segments.parts {
			part.dropIfUnwanted()
		}
	}
}

// hasten has a move that has not begun wait for no plan, but only for its datum.
func (m *move) hasten() {
	switch graph := m.job.mover.graph; {
	case m.Ended() || !m.Blocked():
	case m.isWhole():
		for _, part := range m.segments.parts {
			part.hasten()
		}
	case m.isRead():
		graph.StartOver(&m.Step)
		m.relay.hasten()
		graph.Wait(&m.Step, &m.relay.Step)
		graph.Unblock(&m.Step)
	default:
		graph.StartOver(&m.Step)
		m.releaseRelay()
		m.takeFrom(nil)
		graph.Unblock(&m.Step)
	}
}

// readersAreLost reports whether none of the tasks that read the datum will run. It
// looks at them only if the first will not, which is rare.
func (m *move) readersAreLost() bool {
	lost := func(task int) bool {
		s := m.job.Task(task).State()
		return s == entities.Failed || s == entities.Rejected
	}
	if !m.job.Lossy() || m.whole().readers > 0 || m.reader >= 0 && !lost(int(m.reader)) {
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

func (m *move) describedBytes() float64 { return m.job.Spec().Data()[m.datum].Bytes }

// size returns the true bytes.
func (m *move) size() float64 {
	bytes := float64(m.describedBytes() * m.job.mover.noise.OfDatum(*m.job.Spec(), int(m.datum)))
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
	run, bytes := m.job.mover.run, m.describedBytes()
	from, to := m.producer.Host(), int(m.dst)
	switch {
	case m.isUnderWay():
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
