package batch

import "slices"

// A profile is the load that is booked on some hosts, from now on. It is steps, of which the
// first has begun and the last is idle. They lie in blocks, and a change or a search passes
// over a whole block at once where it can.
type profile struct {
	now       float64
	present   load
	blocks    []block
	hasMemory bool    // some has been booked
	lastStart float64 // of any booking so far: after that the load only falls
	frontiers frontiers
}

func newProfile(now float64) profile {
	return profile{now: now, blocks: []block{{steps: []step{{time: now}}}}}
}

// advance forgets the past.
func (p *profile) advance(now float64) {
	p.now = now
	if first := p.blocks[0].steps; len(first) > 1 && first[1].time > now {
		return
	}
	at, index := p.locate(now)
	p.blocks = p.blocks[at:]
	b := &p.blocks[0]
	b.steps = slices.Delete(b.steps, 0, index)
	p.notePresent()
}

func (p *profile) notePresent() {
	b := &p.blocks[0]
	p.present = load{b.steps[0].cores + b.shift, b.steps[0].memory}
}

// locate returns the block and the index of the step that holds at a time.
func (p *profile) locate(time float64) (at, index int) {
	for n := len(p.blocks); n > 1; n -= n / 2 {
		if p.blocks[at+n/2].steps[0].time <= time {
			at += n / 2
		}
	}
	steps := p.blocks[at].steps
	for n := len(steps); n > 1; n -= n / 2 {
		if steps[index+n/2].time <= time {
			index += n / 2
		}
	}
	return at, index
}

// from is locate for a time that is often the present.
func (p *profile) from(time float64) (at, index int) {
	if time <= p.now {
		return 0, 0
	}
	return p.locate(time)
}

// cut has a step begin at a time, unless that is the present, and returns where it is.
func (p *profile) cut(time float64) (at, index int) {
	at, index = p.from(time)
	if b := &p.blocks[at]; time > p.now && b.steps[index].time < time {
		index, b.cuts = index+1, b.cuts+1
		b.steps = append(b.steps, step{})
		copy(b.steps[index:], b.steps[index-1:])
		b.steps[index].time = time
	}
	return at, index
}

// add books a load from one time until a later one, or with its negative takes back what is left of such a booking.
func (p *profile) add(from, until float64, change load) {
	if until <= p.now {
		return
	}
	if p.hasMemory = p.hasMemory || change.memory != 0; change.cores < 0 {
		p.frontiers.forget()
	} else {
		p.lastStart = max(p.lastStart, from)
	}
	first, index := p.cut(from)
	last, end := p.cut(until)
	for at := first; at < last; at, index = at+1, 0 {
		if b := &p.blocks[at]; index == 0 && !p.hasMemory {
			b.shift += change.cores
		} else {
			b.change(index, len(b.steps), change)
		}
	}
	p.blocks[last].change(index, end, change)
	p.tidy(last)
	p.tidy(first)
	p.notePresent()
}

func (p *profile) tidy(at int) {
	if b := &p.blocks[at]; b.cuts >= mostCuts {
		if b.tidy(); len(b.steps) > mostSteps {
			later := b.halve()
			p.blocks = slices.Insert(p.blocks, at+1, later)
		}
	}
}

// peak returns the most cores, and the most memory, in use from one time until a later one. It
// may give up once they are beyond the limit.
func (p *profile) peak(from, until float64, limit load) load {
	at, index := p.from(from)
	most := p.blocks[at].steps[index].load
	most.cores += p.blocks[at].shift
	for ; at < len(p.blocks) && p.blocks[at].steps[index].time < until; at, index = at+1, 0 {
		b := &p.blocks[at]
		if b.most.within(b.shifted(most)) {
			continue
		}
		for _, s := range b.steps[index:] {
			if s.time >= until || !most.within(limit) {
				return most
			}
			most.raise(load{s.cores + b.shift, s.memory})
		}
	}
	return most
}

// earliest returns the first start, from one time up to the latest, of so long a run
// during which the load stays within the limit; or never.
func (p *profile) earliest(from, latest, length float64, limit load) float64 {
	if len(p.blocks) <= 2 || latest < never || !p.frontiers.areWorthKeeping() {
		return p.scan(from, latest, length, limit)
	}
	start := p.scan(max(from, p.frontiers.before(limit, length)), latest, length, limit)
	if from <= p.now && start < never {
		p.frontiers.note(limit, length, start)
	}
	return start
}

func (p *profile) scan(from, latest, length float64, limit load) float64 {
	at, index := p.from(from)
	return p.scanFrom(at, index, from, latest, length, limit)
}

// scanFrom takes up a scan at a step, with the start of the run that is under way there.
func (p *profile) scanFrom(at, index int, start, latest, length float64, limit load) float64 {
	end := endOf(start, length) // both never while the load is too great
	for ; at < len(p.blocks); at, index = at+1, 0 {
		b := &p.blocks[at]
		own := b.shifted(limit)
		if start < never && b.most.within(own) {
			if last := b.steps[len(b.steps)-1].time; last >= end || last >= p.lastStart && !p.hasMemory { // sums of memory are rounded
				return start
			}
			continue
		}
		for steps := b.steps[index:]; len(steps) > 0; steps = steps[1:] {
			switch s := &steps[0]; {
			case s.time >= end:
				return start
			case !s.within(own):
				if s.time >= latest {
					return never
				}
				start, end = never, never
			case start == never:
				if s.time > latest {
					return never
				}
				start, end = s.time, endOf(s.time, length)
			}
		}
	}
	return start
}
