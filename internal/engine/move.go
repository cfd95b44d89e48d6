package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/network"
)

// A move is the step that brings a datum to a host. Each datum has at most one
// for each host, even where it was produced: that one just costs nothing, unless
// the platform has a loopback. With stores they are all reads, and one more move is the write.
type move struct {
	step
	staging     *staging
	producer    *task
	reader      *task   // the first to ask; nil if a plan did, or it is a write
	source      *run    // the copy that it comes from; nil for the first to finish
	relay       *move   // or the move that brings it to src
	split       *split  // if the datum comes in segments
	start, sent float64 // once it is sent: when, and how many bytes
	segment     int32   // if so, which this is; negative for the whole

	datum, src, dst          int32 // dst is negative for a write that may go to any store
	writes, begun, delivered bool
	holds                    bool // the lease of its source
}

// takeFrom makes the move wait for a copy of its producer, or if nil, for any.
func (m *move) takeFrom(source *run) {
	m.hold(false)
	m.source = source
	m.hold(true)
	if source != nil {
		m.staging.steps.wait(&m.step, &source.step)
	} else if !m.producer.State.Ended() {
		m.staging.steps.join(&m.step, &m.producer.readers)
	}
}

// hold notes whether the move keeps the lease of the host that it is to come from.
func (m *move) hold(holds bool) {
	if m.holds == holds {
		return
	}
	m.holds = holds
	change := -1
	if holds {
		change = 1
	}
	if m.source != nil {
		m.staging.switches.holdOutputs(m.source.placement.Lead(), change)
	} else {
		m.staging.switches.holdOutputsOf(m.producer, change)
	}
}

func (m *move) takeAfter(relay *move) {
	m.relay = relay
	m.staging.steps.wait(&m.step, &relay.step)
}

func (m *move) begin() {
	s := m.staging
	switch {
	case m.split != nil && !m.isSegment():
		m.delivered = !m.split.any(func(part *move) bool { return !part.delivered })
		m.end()
		return
	case m.relay != nil && m.relay.delivered:
		m.src = m.relay.dst
	case m.relay != nil && m.relay.writes: // nobody wanted it written
		m.end()
		return
	case m.source != nil && !m.source.killed && !m.source.cancelled:
		m.src = int32(m.source.placement.Lead())
	case !m.producer.State.Ended(): // the named copy was killed or lost, but another may do
		m.takeFrom(nil)
		return
	default:
		m.src = m.producer.Host
	}
	switch m.begun = true; {
	case m.producer.State != entities.Done || m.unwanted():
		m.end()
	case m.writes:
		s.stores.start(m)
	case s.carrier.isFree(int(m.src), int(m.dst)):
		m.delivered = true
		m.end()
	default:
		m.send()
	}
}

func (m *move) send() {
	s, src, dst := m.staging, int(m.src), int(m.dst)
	m.start, m.sent = s.kernel.Now(), m.bytes()
	if s.carrier.send(src, dst, m.sent, m.producer.job, m) != nil {
		s.fail(s.board.NoRoute(m.anyReader().Task, src, dst))
	}
}

// Delivered implements [network.Receiver].
func (m *move) Delivered(route []network.Hop) {
	s := m.staging
	m.delivered = true
	if s.carrier.delivered(int(m.src), int(m.dst), m.sent, m.start, route); s.recorder.rows != nil {
		s.recorder.rows.move(m, route)
	}
	m.end()
}

func (m *move) end() {
	m.hold(false)
	if m.staging.steps.end(&m.step); m.producer.job.stored != nil {
		m.staging.stores.ended(m)
	}
}

// dropIfIdle forgets a move that has not begun and that no step waits for any more. The
// output of a task that is done is written all the same, but no longer in the order of a plan.
func (m *move) dropIfIdle() {
	if m.ended || m.begun || m.waiters.anyLeft() {
		return
	}
	if m.split != nil && m.split.any(func(part *move) bool { return part.begun }) {
		return
	}
	if !m.writes && !m.isSegment() {
		m.producer.job.moves.remove(m)
	}
	if m.end(); m.writes && m.producer.State == entities.Done {
		m.staging.stores.writeIfClaimed(m.producer, int(m.datum))
	} else if m.split != nil && !m.isSegment() {
		for _, part := range m.split.parts { // even those that other moves queue behind
			part.end()
		}
	}
}

// unwanted reports whether the move was made for readers of which none will run. It
// looks at them only if the first will not, which is rare.
func (m *move) unwanted() bool {
	j := m.producer.job
	lost := func(t *board.Task) bool { return t.State == entities.Failed || t.State == entities.Rejected }
	if !j.lossy || m.reader != nil && !lost(m.reader.Task) {
		return false
	}
	return !slices.ContainsFunc(j.Spec.Outputs(int(m.producer.Index)), func(d entities.Dependency) bool {
		return d.Datum == int(m.datum) && !lost(&j.Tasks[d.Child])
	})
}

// anyReader returns the reader that the move was made for, or else the first.
func (m *move) anyReader() *task {
	if m.reader != nil {
		return m.reader
	}
	j := m.producer.job
	outputs := j.Spec.Outputs(int(m.producer.Index))
	return &j.tasks[outputs[slices.IndexFunc(outputs, func(d entities.Dependency) bool { return d.Datum == int(m.datum) })].Child]
}

func (m *move) bytes() float64 {
	job := &m.producer.job.Spec
	bytes := float64(job.Data()[m.datum].Bytes * m.staging.noise.OfDatum(*job, int(m.datum)))
	if m.isSegment() {
		bytes /= float64(len(m.split.parts))
	}
	return bytes
}

func (m *move) name() string {
	if name := m.producer.job.Spec.Data()[m.datum].Name; name != "" {
		return name
	}
	return m.producer.Spec.Name + "->" + m.anyReader().Spec.Name
}
