package carbon

import (
	"cmp"
	"math"
	"slices"
)

func byDue(a, b *shifted) int { return cmp.Or(cmp.Compare(a.due, b.due), a.serial-b.serial) }

// plan books tasks, or has them queue.
func (c *broker) plan(tasks []*shifted) {
	slices.SortFunc(tasks, byDue)
	var crowdedOut []*shifted
	for _, s := range tasks {
		c.view.StopIfCancelled()
		if math.IsInf(s.due, 1) {
			continue
		}
		c.book(s, c.search(s, cleanest))
		if s.pieces == nil && isWithin(c.view.Now(), c.latestStart(s)) {
			crowdedOut = append(crowdedOut, s)
		}
	}
	if crowdedOut != nil && c.mayRebook() {
		tasks = append(tasks, c.makeRoom(crowdedOut)...)
	}
	for _, s := range tasks {
		if s.pieces == nil {
			s.await(&c.queue, s.due)
		}
	}
}

// mayRebook reports whether [Params.Rebookings] allows for another try. Under overload nearly every arrival
// finds no time, and would have all that wait booked anew.
func (c *broker) mayRebook() bool {
	const headStart = 256 // tasks, so that a small run is never held back
	if c.rebooked < c.Rebookings*(c.arrivals+headStart) {
		return true
	} else if !c.hasWarned {
		c.hasWarned = true
		c.view.Warn("so many tasks find no time that not all have had room made for them; a higher rebookings may keep more deadlines, but is slower")
	}
	return false
}

// makeRoom books all that wait anew, and returns them: first as early as can be, and then from the last to the first as
// cleanly as the others allow. If no fewer tasks would be late for that, it changes nothing.
func (c *broker) makeRoom(crowdedOut []*shifted) []*shifted {
	all, latest := append(c.booked(), crowdedOut...), map[*shifted]float64{}
	c.rebooked += len(all)
	for _, s := range all {
		latest[s] = c.latestStart(s)
	}
	// The first order is the best on one core. On many, a long task must often start before short ones that are due sooner.
	bySlack := func(a, b *shifted) int { return cmp.Or(cmp.Compare(latest[a], latest[b]), byDue(a, b)) }
	slices.SortFunc(all, byDue)
	best, fewest := c.release(all), len(crowdedOut)
	for _, order := range []func(a, b *shifted) int{byDue, bySlack} {
		slices.SortFunc(all, order)
		late := c.pack(all, fewest)
		packed := c.release(all)
		if late < fewest {
			best, fewest = packed, late
		}
		if fewest == 0 {
			break
		}
	}
	for _, b := range best {
		c.book(b.task, b.pieces)
	}
	for i := len(best) - 1; i >= 0 && fewest < len(crowdedOut); i-- {
		if s, early := best[i].task, best[i].pieces; early != nil {
			c.book(s, nil)
			c.book(s, c.search(s, cleanest))
			if s.pieces == nil {
				c.book(s, early)
			}
		}
	}
	return all
}

// A booking is the pieces that a task has had.
type booking struct {
	task   *shifted
	pieces []piece
}

// release takes back the pieces of tasks, and returns them.
func (c *broker) release(tasks []*shifted) []booking {
	had := make([]booking, len(tasks))
	for i, s := range tasks {
		had[i] = booking{s, s.pieces}
		c.book(s, nil)
	}
	return had
}

// pack books tasks in turn as early as can be, and returns how many find no time. It gives up at a limit.
func (c *broker) pack(tasks []*shifted, limit int) (late int) {
	for _, s := range tasks {
		c.view.StopIfCancelled()
		c.book(s, c.search(s, soonest))
		if s.pieces == nil {
			late++
		}
		if late == limit {
			break
		}
	}
	return late
}
