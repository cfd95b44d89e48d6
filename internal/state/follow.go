package state

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// A Step is a legal step of a plan. With neither Run nor Move it is a barrier.
type Step struct {
	Run      *Placement
	Move     *decisions.Move
	Producer *Task // of the datum that moves
	After    []int
	Passing  bool // as its plan is
}

func (q *Queue) follow(plan *decisions.Plan) (err error) {
	if plan == nil {
		return errors.New("it followed no plan")
	}
	c := planChecker{run: q.run, tasks: make([]*Task, len(plan.Tasks)), passing: plan.Passing}
	for i, id := range plan.Tasks {
		if c.tasks[i], err = q.owed(id); err != nil {
			return err
		}
		c.tasks[i].SetMark(i)
	}
	if slices.ContainsFunc(plan.Steps, func(s decisions.Step) bool { return s.Move != nil }) {
		c.ran, c.moved = make(map[ranOn]bool, len(plan.Steps)), make(map[datumAt]bool, 2*len(plan.Steps))
	}
	steps := make([]Step, len(plan.Steps))
	for i := range plan.Steps {
		if steps[i], err = c.step(i, &plan.Steps[i], plan.Slots[i]); err != nil {
			return fmt.Errorf("step %d of its plan: %w", i, err)
		}
	}
	if c.partial > 0 {
		return errors.New("its plan takes only some segments of a datum to a host; take all or none")
	}
	for _, t := range c.tasks {
		if !t.placed {
			return fmt.Errorf("its plan leaves out task %q; a plan runs every task of its problem", t.Name())
		}
	}
	q.noteFollowed(plan)
	q.run.effects.Plans, q.run.effects.Acted = append(q.run.effects.Plans, steps), true
	return nil
}

// planChecker checks steps in order, and places their tasks.
type planChecker struct {
	run      *Run
	tasks    []*Task
	passing  bool
	bookings []Booking      // not used yet
	cleared  map[*Task]bool // tasks outside the plan that wait for none of its tasks without a step

	// Where earlier steps put data; kept only for a plan with moves.
	ran      map[ranOn]bool
	moved    map[datumAt]bool
	segments map[datumAt]*segmentSet
	partial  int // how many of those lack some
}

type ranOn struct {
	task *Task
	host int
}

type datumAt struct {
	producer        *Task
	datum, endpoint int32
}

// anyStore stands for an endpoint in the key that says that a datum's write is settled.
const anyStore = -1

func (d datumAt) at(endpoint int) datumAt { return datumAt{d.producer, d.datum, int32(endpoint)} }

func (c *planChecker) has(t *Task) bool { return t.Mark() < len(c.tasks) && c.tasks[t.mark] == t }

func (c *planChecker) step(index int, step *decisions.Step, slots decisions.Slots) (checked Step, err error) {
	for _, other := range step.After {
		if other < 0 || other >= index {
			return checked, fmt.Errorf("it waits for step %d, which is not an earlier one", other)
		}
	}
	checked.After, checked.Passing = slices.Clone(step.After), c.passing
	switch {
	case step.Run != nil && step.Move != nil:
		err = errors.New("it has both a Run and a Move")
	case step.Run != nil:
		checked.Run, err = c.place(step.Run, slots)
	case step.Move != nil:
		checked.Move = step.Move
		checked.Producer, err = c.move(step.Move)
	}
	return checked, err
}

func (c *planChecker) place(run *decisions.Run, slots decisions.Slots) (*Placement, error) {
	if run.Task < 0 || run.Task >= len(c.tasks) {
		return nil, fmt.Errorf("there is no task %d in a problem of %d", run.Task, len(c.tasks))
	}
	t := c.tasks[run.Task]
	if parent := c.unplacedAncestor(t); parent != nil {
		return nil, fmt.Errorf("task %q needs task %q, which no earlier step runs", t.Name(), parent.Name())
	}
	booking := c.newBooking()
	booking.passing = c.passing
	if c.passing { // they suit only the order that was planned
		slots = nil
	}
	if span := run.Planned; span != nil {
		if !(0 <= span.Start && span.Start <= span.Finish) || math.IsInf(span.Finish, 1) {
			return nil, fmt.Errorf("task %q is expected to run from %v to %v", t.Name(), span.Start, span.Finish)
		}
		booking.timed, booking.span = true, *span
	}
	shares, err := c.number(t, run.Cores, booking)
	if err != nil {
		return nil, err
	}
	placement, err := c.run.checkAndPlace(t, shares, booking, &run.Manner, slots)
	if err == nil && c.ran != nil {
		err = c.noteInputs(t, placement.Lead())
	}
	return placement, err
}

// unplacedAncestor returns a task of the plan that has no step yet, and for which a task waits: as its parent, or
// through tasks outside the plan.
func (c *planChecker) unplacedAncestor(t *Task) *Task {
	for _, d := range t.Inputs() {
		parent := &t.job.tasks[d.Parent]
		if c.has(parent) {
			if !parent.placed {
				return parent
			}
		} else if parent.Orders() && !c.cleared[parent] {
			if found := c.unplacedAncestor(parent); found != nil {
				return found
			} else if c.cleared == nil {
				c.cleared = map[*Task]bool{}
			}
			c.cleared[parent] = true
		}
	}
	return nil
}

// newBooking allocates for many at once, but not for all, as each keeps the others in memory.
func (c *planChecker) newBooking() *Booking {
	if len(c.bookings) == 0 {
		c.bookings = make([]Booking, min(len(c.tasks), 128))
	}
	b := &c.bookings[0]
	c.bookings, b.cores = c.bookings[1:], b.core[:0]
	return b
}

// number groups cores into shares, the lead's first, and numbers them platform-wide.
func (c *planChecker) number(t *Task, cores []decisions.Core, booking *Booking) ([]entities.Share, error) {
	if len(cores) > 1 {
		lead := cores[0].Host
		key := func(core decisions.Core) int {
			if core.Host == lead {
				return math.MinInt
			}
			return core.Host
		}
		cores = slices.SortedFunc(slices.Values(cores), func(a, b decisions.Core) int { return cmp.Or(cmp.Compare(key(a), key(b)), a.Index-b.Index) })
	}
	r := c.run
	r.shares = r.shares[:0]
	for i, core := range cores {
		switch {
		case r.checkHost(core.Host) != nil || core.Index < 0 || core.Index >= r.hosts[core.Host].Cores:
			return nil, fmt.Errorf("task %q was given core %d of host %d, which does not exist", t.Name(), core.Index, core.Host)
		case i > 0 && core == cores[i-1]:
			return nil, fmt.Errorf("task %q was given core %d of host %q twice", t.Name(), core.Index, r.hosts[core.Host].Name)
		case i == 0 || core.Host != cores[i-1].Host:
			r.shares = append(r.shares, entities.Share{Host: core.Host})
		}
		r.shares[len(r.shares)-1].Cores++
		booking.cores = append(booking.cores, r.platform.FirstCore(core.Host)+core.Index)
	}
	return r.shares, nil
}
