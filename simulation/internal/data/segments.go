package data

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// segments are the equal parts in which a datum comes to a host. Each is a move of its own, and
// the move of the whole only waits for them.
type segments struct {
	whole *move
	parts []*move
	made  int
}

func (m *move) isSegment() bool { return m.segments != nil && m.segment >= 0 }
func (m *move) isWhole() bool   { return m.segments != nil && m.segment < 0 }

// whole returns the move of all of a segment's datum; any other move is its own.
func (m *move) whole() *move {
	if m.segments == nil {
		return m
	}
	return m.segments.whole
}

// segment returns the move of one segment, blocked once, given that of the whole if an
// earlier segment has made it.
func (j *job) segment(producer *state.Task, whole *move, plan *decisions.Move) *move {
	if whole == nil {
		whole = &move{job: j, producer: producer, datum: int32(plan.Datum), reader: -1, segment: -1, segments: &segments{parts: make([]*move, plan.Segments)}}
		whole.dst, whole.segments.whole = int32(plan.To), whole
		j.moves.add(whole)
	}
	m := j.newMove(producer, plan.Datum, plan.To)
	m.segments, m.segment, whole.segments.parts[plan.Segment] = whole.segments, int32(plan.Segment), m
	switch source, relay := j.mover.copyOn(producer, plan.From), j.moves.find(plan.Datum, plan.From); {
	case source != nil || relay == nil:
		m.takeFrom(source)
	case relay.segments != nil && len(relay.segments.parts) == plan.Segments:
		m.takeAfter(relay.segments.parts[plan.Segment])
	default:
		m.takeAfter(relay)
	}
	j.mover.graph.Wait(&whole.Step, &m.Step)
	if whole.segments.made++; whole.segments.made == plan.Segments {
		j.add(whole)
		j.mover.graph.Unblock(&whole.Step)
	}
	return m
}
