package data

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// implied returns the move after which a reader's input is on a host.
func (j *job) implied(producer *state.Task, datum int, reader *state.Task, host int) *move {
	m := j.moves.find(datum, host)
	if m == nil {
		m = j.bring(producer, datum, host, nil, host)
		m.reader = int32(reader.Index())
		j.mover.graph.Unblock(&m.Step)
	}
	return m
}

// Planned returns the step for a move that a plan spells out, still blocked once.
func (m *Mover) Planned(producer *state.Task, plan *decisions.Move) *steps.Step {
	j := m.jobOf(producer)
	if j.Ended() {
		return m.graph.NewBarrier()
	}
	earlier, writes := j.moves.find(plan.Datum, plan.To), plan.To >= m.run.NumHosts()
	if writes {
		earlier = j.stored[plan.Datum].write
	}
	switch {
	case plan.Segments > 1 && (earlier == nil || earlier.segments != nil && earlier.segments.made < len(earlier.segments.parts)):
		return &j.segment(producer, earlier, plan).Step
	case earlier != nil: // by an earlier decision
		done := m.graph.NewBarrier()
		m.graph.Wait(done, &earlier.Step)
		return done
	case writes:
		write := j.newWrite(producer, plan.Datum, plan.To)
		write.takeFrom(m.copyOn(producer, plan.From))
		return &write.Step
	default:
		return &j.bring(producer, plan.Datum, plan.From, j.moves.find(plan.Datum, plan.From), plan.To).Step
	}
}

// bring returns a new move to a host, blocked once. It comes from the store if there are any. Otherwise it comes from the
// producer's copy on the host from, or else by the relay, or else from the first copy to finish.
func (j *job) bring(producer *state.Task, datum, from int, relay *move, to int) *move {
	var source Copy
	if j.stored != nil {
		relay = j.written(producer, datum)
		j.stored[datum].reads++
	} else {
		source = j.mover.copyOn(producer, from)
	}
	m := j.newMove(producer, datum, to)
	j.moves.add(m)
	if source != nil || relay == nil {
		m.takeFrom(source)
	} else {
		m.takeAfter(relay)
	}
	return m
}

// written returns the move that puts a datum into a store.
func (j *job) written(producer *state.Task, datum int) *move {
	m := j.stored[datum].write
	if m == nil {
		m = j.newWrite(producer, datum, -1)
		m.takeFrom(nil)
		j.mover.graph.Unblock(&m.Step)
	}
	return m
}

func (j *job) writeIfClaimed(producer *state.Task, datum int) {
	if j.stored[datum].unplaced > 0 {
		j.written(producer, datum)
	}
}

func (j *job) newWrite(producer *state.Task, datum, endpoint int) *move {
	m := j.newMove(producer, datum, endpoint)
	m.writes, m.preferredDst, j.stored[datum].write = true, int32(endpoint), m
	return m
}

func (j *job) newMove(producer *state.Task, datum, dst int) *move {
	m := j.moves.blank(len(j.Spec().Data()))
	m.job, m.producer, m.datum, m.dst, m.reader = j, producer, int32(datum), int32(dst), -1
	j.add(m)
	return m
}

func (j *job) add(m *move) {
	j.mover.graph.Add(&m.Step, m)
	j.mover.writer.Pin(j.Job)
}

// A moveSet is the moves of one job to hosts. Most data go to one, and need no map.
type moveSet struct {
	first   []*move // by datum; the others follow it
	further map[[2]int32]*move
	unused  []move
	made    int
}

// blank returns a new move. They are allocated for many data at once, but never for several
// jobs: each would keep the one before from being forgotten.
func (s *moveSet) blank(data int) *move {
	if len(s.unused) == 0 {
		s.unused = make([]move, min(max(data-s.made, s.made/8, 1), 256))
		s.made += len(s.unused)
	}
	m := &s.unused[0]
	s.unused = s.unused[1:]
	return m
}

// firstOf returns the first of the moves of a datum, which may be none. Some may have ended undelivered.
func (s *moveSet) firstOf(datum int) *move {
	if s.first == nil || datum < 0 {
		return nil
	}
	return s.first[datum]
}

// prefetch is for the outputs of a task that has ended, whose moves may have been made long before.
func (s *moveSet) prefetch(outputs []entities.Dependency) {
	for _, d := range outputs {
		if m := s.firstOf(d.Datum); m != nil {
			prefetch.Value(m)
		}
	}
}

// find returns the move that brings a datum to a host, or has and it is still there; or nil.
func (s *moveSet) find(datum, host int) *move {
	m := s.firstOf(datum)
	if m != nil && s.further != nil && (int(m.dst) != host || !m.counts()) {
		m = s.further[[2]int32{int32(datum), int32(host)}]
	}
	if m == nil || int(m.dst) != host || !m.counts() {
		return nil
	}
	return m
}

func (m *move) counts() bool { return !m.Ended() || m.hasBrought() }

func (s *moveSet) add(m *move) {
	if s.first == nil {
		s.first = make([]*move, len(m.job.Spec().Data()))
	}
	first := s.first[m.datum]
	if first == nil {
		s.first[m.datum] = m
		return
	} else if s.further == nil {
		s.further = map[[2]int32]*move{}
	}
	key := [2]int32{m.datum, m.dst}
	for link := &first.next; s.further[key] != nil && *link != nil; { // failures could make the list ever longer
		if other := *link; other.counts() {
			link = &other.next
		} else {
			*link = other.next
		}
	}
	s.further[key], m.next, first.next = m, first.next, m
}
