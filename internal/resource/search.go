package resource

import "math"

// At returns the use at a time.
func (p *Profile) At(time float64) Amounts {
	at, index := p.from(time)
	return p.blocks[at].use(index)
}

// Peak returns the most of each resource that is in use from one time until a later one. It
// may give up once that is beyond the room.
func (p *Profile) Peak(from, until float64, room Room) Amounts {
	at, index := p.from(from)
	most := p.blocks[at].use(index)
	for ; at < len(p.blocks) && p.blocks[at].steps[index].time < until; at, index = at+1, 0 {
		b := &p.blocks[at]
		if b.shifted(Room(most)).Holds(b.most) {
			continue
		}
		for _, s := range b.steps[index:] {
			if s.time >= until || !room.Holds(most) {
				return most
			}
			most.Raise(s.use.WithCores(s.use.Cores + b.shift))
		}
	}
	return most
}

// FewestCores returns the fewest cores that are in use from one time until a later one.
func (p *Profile) FewestCores(from, until float64) int {
	least := math.MaxInt
	for at, index := p.from(from); at < len(p.blocks); at, index = at+1, 0 {
		b := &p.blocks[at]
		for _, s := range b.steps[index:] {
			if s.time >= until {
				return least
			}
			least = min(least, s.use.Cores+b.shift)
		}
	}
	return least
}

// Earliest returns the first start, from one time up to the latest, of so long a run
// during which the room holds the use; or +Inf. No run starts before the profile does.
func (p *Profile) Earliest(from, latest, length float64, room Room) float64 {
	if from == never {
		return never
	} else if from < p.now {
		from = p.now
	}
	if len(p.blocks) <= 2 || latest < never || !p.frontiers.areWorthKeeping() {
		at, index := p.from(from)
		return p.scan(at, index, from, latest, length, room)
	}
	start := max(from, p.frontiers.before(room, length))
	at, index := p.from(start)
	start = p.scan(at, index, start, latest, length, room)
	if from == p.now && start < never {
		p.frontiers.note(room, length, start)
	}
	return start
}

// EarliestAround is Earliest from a time, or if the room holds the use then, from when it began to.
func (p *Profile) EarliestAround(time, latest, length float64, room Room) float64 {
	at, index := p.from(time)
	return p.scan(at, index, p.roomSince(at, index, room), latest, length, room)
}

// roomSince returns since when the room has held the use, up to and at a step; or never.
func (p *Profile) roomSince(at, index int, room Room) float64 {
	for since := never; ; at, index = at-1, len(p.blocks[at-1].steps)-1 {
		b := &p.blocks[at]
		for own := b.shifted(room); index >= 0; index-- {
			if !own.Holds(b.steps[index].use) {
				return since
			}
			since = b.steps[index].time
		}
		if at == 0 {
			return p.now
		}
	}
}

// scan searches from a step on, given the start of the run that is under way there.
func (p *Profile) scan(at, index int, start, latest, length float64, room Room) float64 {
	end := EndOf(start, length) // both never while the use is too great
	for ; at < len(p.blocks); at, index = at+1, 0 {
		b := &p.blocks[at]
		own := b.shifted(room)
		if start < never && own.Holds(b.most) {
			if last := b.steps[len(b.steps)-1].time; last >= end || last >= p.lastStart && !p.mixed { // only sums of cores are exact
				return start
			}
			continue
		}
		for steps := b.steps[index:]; len(steps) > 0; steps = steps[1:] {
			switch s := &steps[0]; {
			case s.time >= end:
				return start
			case !own.Holds(s.use):
				if s.time >= latest {
					return never
				}
				start, end = never, never
			case start == never:
				if s.time > latest {
					return never
				}
				start, end = s.time, EndOf(s.time, length)
			}
		}
	}
	return start
}
