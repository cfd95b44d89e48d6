package resource

import (
	"math"
	"slices"
)

// A Profile is the use that is booked on a host, or a pool of hosts, from now on. It is steps, of which the
// first has begun and the last is idle. They lie in blocks, and a change or a search passes
// over a whole block at once where it can. A B-tree cannot, and loses in BenchmarkProfile.
type Profile struct {
	now       float64
	present   Amounts
	blocks    []block
	mixed     bool    // more than cores has been booked
	lastStart float64 // of any booking so far: after that the use only falls
	frontiers frontiers
}

var never = math.Inf(1)

// EndOf returns when a run ends. One of no length still needs its resources for an instant.
func EndOf(start, length float64) float64 {
	if end := start + length; end > start {
		return end
	}
	return math.Nextafter(start, never)
}

// NewProfile returns a profile on which nothing is booked.
func NewProfile(now float64) Profile {
	return Profile{now: now, blocks: []block{{steps: []step{{time: now}}}}}
}

// Now returns the time at which the profile begins.
func (p *Profile) Now() float64 { return p.now }

// Present returns the use at that time.
func (p *Profile) Present() Amounts { return p.present }

// NextStep returns a later time before which that use does not change; or +Inf.
func (p *Profile) NextStep() float64 {
	if first := p.blocks[0].steps; len(first) > 1 {
		return first[1].time
	} else if len(p.blocks) > 1 {
		return p.blocks[1].steps[0].time
	}
	return never
}

// Advance forgets the past.
func (p *Profile) Advance(now float64) {
	p.now = now
	if first := p.blocks[0].steps; len(first) > 1 && first[1].time > now {
		return
	}
	at, index := p.locate(now)
	p.blocks = p.blocks[at:]
	b := &p.blocks[0]
	b.steps = slices.Delete(b.steps, 0, index)
	p.present = p.blocks[0].use(0)
}

// locate returns the block and the index of the step that holds at a time.
func (p *Profile) locate(time float64) (at, index int) {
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
func (p *Profile) from(time float64) (at, index int) {
	if time <= p.now {
		return 0, 0
	}
	return p.locate(time)
}

// cut has a step begin at a time, unless that is the present, and returns where it is.
func (p *Profile) cut(time float64) (at, index int) {
	at, index = p.from(time)
	if b := &p.blocks[at]; time > p.now && b.steps[index].time < time {
		index, b.cuts = index+1, b.cuts+1
		b.steps = append(b.steps, step{})
		copy(b.steps[index:], b.steps[index-1:])
		b.steps[index].time = time
	}
	return at, index
}

// Add books amounts from one time until a later one, or with the sign -1 takes back what is left of such a booking.
// The amounts have at least one core.
func (p *Profile) Add(from, until float64, amounts Amounts, sign int) {
	if until <= p.now {
		return
	}
	change := amounts.times(sign)
	p.mixed = p.mixed || !change.OnlyCores()
	if sign < 0 {
		p.frontiers.forget()
	} else {
		p.lastStart = max(p.lastStart, from)
	}
	first, index := p.cut(from)
	last, end := p.cut(until)
	for at := first; at < last; at, index = at+1, 0 {
		b := &p.blocks[at]
		if index == 0 && !p.mixed {
			b.shift += change.Cores
		} else {
			b.change(index, len(b.steps), change)
		}
	}
	p.blocks[last].change(index, end, change)
	p.tidy(last)
	p.tidy(first)
	p.present = p.blocks[0].use(0)
}

func (p *Profile) tidy(at int) {
	if b := &p.blocks[at]; b.cuts >= mostCuts {
		b.tidy()
		if len(b.steps) > mostSteps {
			later := b.halve()
			p.blocks = slices.Insert(p.blocks, at+1, later)
		}
	}
}
