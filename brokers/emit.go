package brokers

import (
	"cmp"
	"slices"
)

// Plan returns the bookings as steps, in order of start, then finish, then
// topological order. Copies that turn out to serve no task are left out, which may
// let others start sooner than they were booked.
func (s *Schedule) Plan() (Plan, error) {
	p := s.problem
	rank := make([]int32, len(p.tasks))
	for i, task := range p.order {
		rank[task] = int32(2 * i)
		if s.latest[task] == none {
			s.fail("task %q was never booked", s.name(task))
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	type entry struct {
		Span
		rank, index int32 // of a booking, or beyond those, of a move
	}
	var unused []bool // like an entry's index; nil if all are used
	if s.links != nil && len(s.bookings) > len(p.tasks) {
		unused = s.links.unused()
	}
	entries := make([]entry, 0, len(s.bookings))
	for i := range s.bookings {
		b := &s.bookings[i]
		e := entry{Span{b.Start, b.Finish}, rank[b.Task], int32(i)}
		if s.skipGaps && s.links == nil { // a run of no length waits for what was booked before it, and not for less
			e.rank = 0
		}
		if unused == nil || !unused[i] {
			entries = append(entries, e)
		}
	}
	for i := 0; s.links != nil && i < len(s.links.moves); i++ {
		m, index := &s.links.moves[i], len(s.bookings)+i
		if s.links.isImplied(m) || unused != nil && unused[index] {
			continue
		}
		after := int32(-1)
		if m.parent != none {
			after = rank[m.parent] + 1
		}
		entries = append(entries, entry{m.span, after, int32(index)})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.Start != b.Start {
			return cmp.Compare(a.Start, b.Start)
		}
		return cmp.Or(cmp.Compare(a.Finish, b.Finish), int(a.rank-b.rank), int(a.index-b.index))
	})

	plan, runs, cores := make(Plan, len(entries)), make([]Run, 0, len(s.bookings)), make([]Core, len(s.bookings))
	for i := range entries {
		e := &entries[i]
		if move := int(e.index) - len(s.bookings); move >= 0 {
			m := &s.links.moves[move]
			plan[i].Move = &Move{Datum: m.datum, From: m.from, To: m.to, Alone: true, Planned: &e.Span}
			continue
		}
		b := &s.bookings[e.index]
		run := Run{Task: b.Task, Cores: b.cores, Manner: b.Manner(), Planned: &e.Span, Note: s.notes[int(e.index)], slots: s.slots[taskHost{b.Task, b.Host}]}
		if s.links != nil && p.run.HasStores() { // the one whose links are booked
			run.Store = s.links.chosenStore(b.Slot)
		}
		if run.Cores == nil {
			cores[e.index] = Core{b.Host, b.core}
			run.Cores = cores[e.index : e.index+1 : e.index+1]
		}
		runs = append(runs, run)
		plan[i].Run = &runs[len(runs)-1]
	}
	switch {
	case unused != nil:
		return plan, p.retime(plan)
	case s.links != nil || len(runs) == len(p.tasks):
		return plan, nil
	}
	return p.Sequence(runs)
}
