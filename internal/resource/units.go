package resource

import "slices"

// Slots say, for each count of a need that is a share, which other shares it has its unit with: those in the
// same slot. A slot has a unit only while it is not empty, and any free unit will do for it, as for a whole amount.
// Nil slots leave the choice open.
type Slots []int

// AreValid reports whether all could be slots.
func (s Slots) AreValid() bool {
	return !slices.ContainsFunc(s, func(slot int) bool { return slot < 0 || slot > mostUnits })
}

func (s Slots) at(i int) int {
	if i >= len(s) {
		return anySlot
	}
	return s[i]
}

const anySlot = -1

// A tally is the use of one resource of one host at one time.
type tally struct {
	busy  int     // units, whole or shared
	slots []int64 // the parts in each; the last is not empty
}

func (t *tally) in(slot int) int64 {
	if slot < len(t.slots) {
		return t.slots[slot]
	}
	return 0
}

// admits is the rule for what fits in so many units. The slot counts only for a share.
func (t *tally) admits(c Count, slot, units int) bool {
	switch {
	case !c.isShare():
		return t.busy+int(c.Amount) <= units
	case t.in(slot) == 0:
		return t.busy < units
	default:
		return t.in(slot)+c.parts() <= unitParts
	}
}

// choose returns the wanted slot if it fits, or else the fullest slot that fits; the first wins a tie. It tries the given
// number of slots and one new one.
func (t *tally) choose(c Count, wanted, slots int, fits func(slot int) bool) (best int, found bool) {
	if !c.isShare() {
		return 0, fits(0)
	} else if wanted != anySlot && fits(wanted) {
		return wanted, true
	}
	best = slots
	for slot := range slots + 1 {
		if (!found || t.in(slot) > t.in(best)) && fits(slot) {
			best, found = slot, true
		}
	}
	return best, found
}

func (t *tally) add(c Count, slot, sign int) {
	if !c.isShare() {
		t.busy += sign * int(c.Amount)
		return
	}
	for len(t.slots) <= slot {
		t.slots = append(t.slots, 0)
	}
	if t.slots[slot] == 0 {
		t.busy++
	}
	if t.slots[slot] += int64(sign) * c.parts(); t.slots[slot] == 0 {
		t.busy--
	}
	for len(t.slots) > 0 && t.slots[len(t.slots)-1] == 0 {
		t.slots = t.slots[:len(t.slots)-1]
	}
}

func (t *tally) clone() tally { return tally{t.busy, slices.Clone(t.slots)} }

// Units are the countable resources of one host, and what is held of them now. Needs must be covered by the capacity.
type Units struct {
	capacity Counts
	pools    []unitPool // by resource
}

// A unitPool knows which units its tally counts.
type unitPool struct {
	tally
	taken  []bool // by unit; it grows as higher ones are used
	unitOf []int  // by slot that is not empty
}

// A Holding is the units of one resource that a task has on one host, numbered there from 0.
type Holding struct {
	Count
	Units []int
	slot  int
}

// NewUnits returns units that are all free.
func NewUnits(capacity Counts) *Units { return &Units{capacity, make([]unitPool, len(capacity))} }

// Clone returns units on which to try things out.
func (u *Units) Clone() *Units {
	clone := NewUnits(u.capacity)
	for i, s := range u.pools {
		clone.pools[i] = unitPool{s.clone(), slices.Clone(s.taken), slices.Clone(s.unitOf)}
	}
	return clone
}

func (u *Units) choose(c Count, wanted int) (s *unitPool, slot int, found bool) {
	i := u.capacity.index(c.Name)
	s = &u.pools[i]
	slot, found = s.choose(c, wanted, len(s.slots), func(slot int) bool { return s.admits(c, slot, int(u.capacity[i].Amount)) })
	return s, slot, found
}

// Fits reports whether there is room for a need now, in any slots that it is bound to.
func (u *Units) Fits(need Counts, bound Slots) bool {
	for i, c := range need {
		if _, slot, found := u.choose(c, bound.at(i)); !found || c.isShare() && bound.at(i) != anySlot && slot != bound.at(i) {
			return false
		}
	}
	return true
}

// Take gives out a need that fits. A share goes to the wanted slot if that has room, and otherwise to the fullest
// unit that has. Of free units the lowest go first.
func (u *Units) Take(need Counts, wanted Slots) []Holding {
	held := make([]Holding, len(need))
	for i, c := range need {
		s, slot, _ := u.choose(c, wanted.at(i))
		held[i] = (Holding{Count: c, slot: slot})
		if c.isShare() {
			held[i].Units = []int{s.unitFor(slot)}
		} else {
			held[i].Units = s.takeFree(int(c.Amount))
		}
		s.add(c, slot, +1)
	}
	return held
}

// Release frees what Take has given out.
func (u *Units) Release(held []Holding) {
	for _, h := range held {
		s := &u.pools[u.capacity.index(h.Name)]
		s.add(h.Count, h.slot, -1)
		if h.isShare() && s.in(h.slot) > 0 {
			continue
		}
		for _, unit := range h.Units {
			s.taken[unit] = false
		}
	}
}

func (s *unitPool) unitFor(slot int) int {
	for len(s.unitOf) <= slot {
		s.unitOf = append(s.unitOf, 0)
	}
	if s.in(slot) == 0 {
		s.unitOf[slot] = s.takeFree(1)[0]
	}
	return s.unitOf[slot]
}

func (s *unitPool) takeFree(count int) (units []int) {
	for unit := 0; len(units) < count; unit++ {
		if unit == len(s.taken) {
			s.taken = append(s.taken, false)
		}
		if !s.taken[unit] {
			s.taken[unit], units = true, append(units, unit)
		}
	}
	return units
}
