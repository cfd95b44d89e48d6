package resource

import "slices"

// A step's use holds until the next step.
type step struct {
	time float64
	use  Amounts
}

// A block is some neighbouring steps of a profile, at least one.
type block struct {
	steps []step
	shift int     // cores that each step has beyond its own
	most  Amounts // no step's own use is greater
	cuts  int     // since it was last tidied
}

const (
	mostSteps = 64 // in a block that has just been tidied
	mostCuts  = 8
)

// use returns all that is in use during a step.
func (b *block) use(index int) Amounts {
	own := b.steps[index].use
	return own.WithCores(own.Cores + b.shift)
}

// shifted returns the room for the steps' own use.
func (b *block) shifted(room Room) Room {
	room.Cores -= b.shift
	return room
}

// change adds to the steps from one up to another.
func (b *block) change(from, to int, by Amounts) {
	steps := b.steps[from:to]
	for i := range steps {
		steps[i].use.addBeside(by, b.shift)
		b.most.Raise(steps[i].use)
	}
}

// tidy drops the steps that change nothing. That waits for a few cuts, as a booking that is
// released is mostly held again.
func (b *block) tidy() {
	b.steps = slices.CompactFunc(b.steps, func(x, y step) bool { return x.use == y.use })
	b.cuts, b.most = 0, b.steps[0].use
	for _, s := range b.steps {
		b.most.Raise(s.use)
	}
}

// halve moves the later steps to a new block.
func (b *block) halve() block {
	half := len(b.steps) / 2
	later := block{steps: append(make([]step, 0, mostSteps+mostCuts), b.steps[half:]...), shift: b.shift}
	b.steps = b.steps[:half]
	b.tidy()
	later.tidy()
	return later
}
