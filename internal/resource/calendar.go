package resource

import (
	"slices"
	"sort"
)

// A Calendar is what a [Profile] is for cores and memory: the use that is booked of one host's countable
// resources. A share must stay in one slot for its whole run, so it cannot be summed with others as those are.
// A search takes time in proportion to the changes that it passes, and for a share also to the slots.
// Needs must be covered by the capacity.
type Calendar struct {
	capacity Counts
	tracks   []track // by resource
}

// A track is the use of one resource. Its first entry has begun, and its last is idle.
type track struct {
	entries []entry
	units   int
	slots   int // no later one has ever been used
}

// An entry holds until the next.
type entry struct {
	time float64
	tally
}

// NewCalendar returns a calendar on which nothing is booked.
func NewCalendar(capacity Counts) *Calendar {
	c := &Calendar{capacity, make([]track, len(capacity))}
	for i := range c.tracks {
		c.tracks[i] = track{entries: []entry{{}}, units: int(capacity[i].Amount)}
	}
	return c
}

func (c *Calendar) trackOf(count Count) *track { return &c.tracks[c.capacity.index(count.Name)] }

// Advance forgets the past.
func (c *Calendar) Advance(now float64) {
	for i := range c.tracks {
		t := &c.tracks[i]
		t.entries = t.entries[t.locate(now):]
		t.entries[0].time = now
	}
}

// Earliest returns the first start, from one time up to the latest, of so long a run with a need, in any
// slots that it is bound to; or +Inf.
func (c *Calendar) Earliest(from, latest, length float64, need Counts, bound Slots) float64 {
	for i, agreed := 0, 0; agreed < len(need) && from < never; i = (i + 1) % len(need) {
		start := c.trackOf(need[i]).earliest(from, latest, length, need[i], bound.at(i))
		agreed++
		if start > from {
			from, agreed = start, 1
		}
	}
	return from
}

// EarliestBeside is Earliest for a run during which the room must also hold the use of a profile.
func (c *Calendar) EarliestBeside(p *Profile, from, latest, length float64, room Room, need Counts, bound Slots) float64 {
	for {
		start := p.Earliest(from, latest, length, room)
		if from = c.Earliest(start, latest, length, need, bound); from == start || from == never {
			return from
		}
	}
}

// Choose returns the slots for a run, as [Units.Take] would at its start, among those that have room to its end.
// A share for which there is no room gets a slot of its own.
func (c *Calendar) Choose(start, end float64, need Counts, wanted Slots) Slots {
	if !need.anyShare() {
		return nil
	}
	slots := make(Slots, len(need))
	for i, count := range need {
		t := c.trackOf(count)
		during := t.entries[t.locate(start):]
		during = during[:max(1, sort.Search(len(during), func(i int) bool { return during[i].time >= end }))]
		slots[i], _ = during[0].choose(count, wanted.at(i), t.slots, func(slot int) bool {
			return !slices.ContainsFunc(during, func(e entry) bool { return !e.admits(count, slot, t.units) })
		})
	}
	return slots
}

// Add books a need in the slots that were chosen, or with the sign -1 takes back what is left of such a booking.
func (c *Calendar) Add(from, until float64, need Counts, slots Slots, sign int) {
	for i, count := range need {
		t := c.trackOf(count)
		first := t.cut(from)
		end := t.cut(until)
		if end <= first {
			continue
		}
		for at := first; at < end; at++ {
			t.entries[at].add(count, slots.at(i), sign)
		}
		t.slots = max(t.slots, slots.at(i)+1)
		t.join(end)
		t.join(first)
	}
}

// locate returns the entry that holds at a time, or the first.
func (t *track) locate(time float64) int {
	return max(0, sort.Search(len(t.entries), func(i int) bool { return t.entries[i].time > time })-1)
}

// cut has an entry begin at a time, unless that is past, and returns it.
func (t *track) cut(time float64) int {
	at := t.locate(time)
	if t.entries[at].time >= time {
		return at
	}
	t.entries = slices.Insert(t.entries, at+1, entry{time, t.entries[at].clone()})
	return at + 1
}

// join drops an entry that changes nothing.
func (t *track) join(at int) {
	if e := t.entries; at > 0 && e[at].busy == e[at-1].busy && slices.Equal(e[at].slots, e[at-1].slots) {
		t.entries = slices.Delete(e, at, at+1)
	}
}

func (t *track) earliest(from, latest, length float64, count Count, bound int) float64 {
	if !count.isShare() || bound != anySlot {
		return t.earliestIn(bound, from, latest, length, count)
	}
	best := never
	for slot := 0; slot <= t.slots && best > from; slot++ {
		best = min(best, t.earliestIn(slot, from, min(latest, best), length, count))
	}
	return best
}

func (t *track) earliestIn(slot int, start, latest, length float64, count Count) float64 {
	for at := t.locate(start); start <= latest && start < never; at++ {
		next := never
		if at+1 < len(t.entries) {
			next = t.entries[at+1].time
		}
		if !t.entries[at].admits(count, slot, t.units) {
			start = next
		} else if next >= EndOf(start, length) {
			return start
		}
	}
	return never
}
