package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
)

// A moveSet is the moves of one job to hosts. Most data go to one, and need no map.
type moveSet struct {
	first   []*move // by datum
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

func (s *moveSet) find(datum, host int) *move {
	if s.first == nil {
		return nil
	}
	if m := s.first[datum]; m != nil && int(m.dst) == host {
		return m
	} else if s.further == nil {
		return nil
	}
	return s.further[[2]int32{int32(datum), int32(host)}]
}

func (s *moveSet) add(m *move) {
	if s.first == nil {
		s.first = make([]*move, len(m.producer.job.Spec.Data()))
	}
	if s.first[m.datum] == nil {
		s.first[m.datum] = m
		return
	} else if s.further == nil {
		s.further = map[[2]int32]*move{}
	}
	s.further[[2]int32{m.datum, m.dst}] = m
}

func (s *moveSet) remove(m *move) {
	if delete(s.further, [2]int32{m.datum, m.dst}); s.first[m.datum] == m {
		s.first[m.datum] = nil
	}
}

// staging gets data to the hosts of their readers.
type staging struct{ *world }

// implied returns the step after which a reader's input is on a host.
func (s *staging) implied(producer *task, datum int, reader *task, host int) *step {
	m := producer.job.moves.find(datum, host)
	if m == nil {
		m = s.bring(producer, datum, producer.copyOn(host), nil, host)
		m.reader = reader
		s.steps.unblock(&m.step)
	}
	return &m.step
}

// planned returns the step for a move that a plan spells out, still blocked once.
func (s *staging) planned(plan *board.Move) *step {
	done := new(step)
	if j := s.lifecycle.jobs[plan.Producer.Job.Slot]; j != nil && &j.Job == plan.Producer.Job {
		producer, writes := &j.tasks[plan.Producer.Index], plan.To >= len(s.board.Hosts)
		earlier := j.moves.find(plan.Datum, plan.To)
		if writes {
			earlier = j.stored[plan.Datum].write
		}
		switch {
		case plan.Segments > 1 && (earlier == nil || earlier.split != nil && earlier.split.made < len(earlier.split.parts)):
			return &s.segment(producer, earlier, plan).step
		case earlier != nil: // by an earlier decision
			s.steps.wait(done, &earlier.step)
		case writes:
			return &s.newWrite(producer, plan.Datum, producer.copyOn(plan.From), plan.To).step
		default:
			return &s.bring(producer, plan.Datum, producer.copyOn(plan.From), j.moves.find(plan.Datum, plan.From), plan.To).step
		}
	}
	s.steps.add(done)
	return done
}

// bring returns a new move to a host, blocked once: from the store if there are any, or
// else from a copy of the producer, a relay, or the first copy to finish.
func (s *staging) bring(producer *task, datum int, source *run, relay *move, host int) *move {
	if j := producer.job; j.stored != nil {
		source, relay = nil, s.written(producer, datum)
		j.stored[datum].reads++
	}
	m := s.newMove(producer, datum, host)
	if producer.job.moves.add(m); source != nil || relay == nil {
		m.takeFrom(source)
	} else {
		m.takeAfter(relay)
	}
	return m
}

// written returns the move that puts a datum into a store.
func (s *staging) written(producer *task, datum int) *move {
	m := producer.job.stored[datum].write
	if m == nil {
		m = s.newWrite(producer, datum, nil, -1)
		s.steps.unblock(&m.step)
	}
	return m
}

func (s *staging) newWrite(producer *task, datum int, source *run, endpoint int) *move {
	m := s.newMove(producer, datum, endpoint)
	m.writes, producer.job.stored[datum].write = true, m
	m.takeFrom(source)
	return m
}

func (s *staging) newMove(producer *task, datum, dst int) *move {
	s.recovery.lodgers.abandon()
	m := producer.job.moves.blank(len(producer.job.Spec.Data()))
	m.staging, m.producer, m.datum, m.dst = s, producer, int32(datum), int32(dst)
	m.action = m
	s.steps.add(&m.step)
	return m
}

// arrival estimates when the last input of a run whose task is ready will have reached its lead.
func (s *staging) arrival(r *run) float64 {
	t, lead, now := r.task, r.placement.Lead(), s.kernel.Now()
	at := now
	for _, d := range t.job.Spec.Inputs(int(t.Index)) {
		if d.Datum == entities.NoDatum {
			continue
		}
		m, from := t.job.moves.find(d.Datum, lead), int(t.job.Tasks[d.Parent].Host)
		switch bytes := t.job.Spec.Data()[d.Datum].Bytes; {
		case m == nil || m.ended:
		case m.begun:
			at = max(at, m.start+s.board.Paths.Between(int(m.src), lead).Time(bytes))
		case t.job.isStored():
			store := s.board.Endpoint(s.board.StoreOf(&t.job.Tasks[d.Parent]))
			seconds := s.board.Paths.Between(store, lead).Time(bytes)
			if !m.relay.ended {
				seconds += s.board.Paths.Between(from, store).Time(bytes)
			}
			at = max(at, now+seconds)
		default:
			at = max(at, now+s.board.Paths.Between(from, lead).Time(bytes))
		}
	}
	homes, _ := t.Homes()
	for i, home := range homes {
		file := &t.Spec.Terms.StageIn[i]
		if e := t.job.staged[stagedFile{file.Name, home, lead}]; !e.ended {
			at = max(at, e.start+s.board.Paths.Between(home, lead).Time(file.Bytes))
		}
	}
	return at
}

// copyOn returns the task's first run that the host leads, or nil.
func (t *task) copyOn(host int) (found *run) {
	for r := t.runs; r != nil; r = r.nextCopy {
		if r.placement.Lead() == host {
			found = r
		}
	}
	return found
}
