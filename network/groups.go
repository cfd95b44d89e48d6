package network

import "math"

// add enters a flow with so many bytes to go under the likeliest bottleneck; solve corrects a bad guess.
func (s *solver) add(f *Flow, bytes float64) {
	var guess *channel
	least := math.Inf(1)
	for i := range f.legs {
		c := f.legs[i].over
		c.tighten()
		if rate := max(c.share(c.load, c.own+c.risers+1), c.fastest); rate < least {
			guess, least = c, rate
		}
	}
	if !guess.isBottleneck() {
		guess.rising = true
	}
	s.join(f, guess, bytes)
	s.notifyRoute(f)
}

// remove forgets a flow that has left its group's pool.
func (s *solver) remove(f *Flow) {
	s.leave(f)
	s.notifyRoute(f)
}

// resize gives a channel another capacity, above 0. To the proof that is like a change in the channel's load.
// Allowances were shares of the old capacity, and are withdrawn.
func (s *solver) resize(c *channel, capacity float64) {
	if c.capacity == capacity {
		return
	}
	c.tighten()
	c.capacity = capacity
	if len(c.crossings) > 0 {
		s.notify(c, 1)
	}
}

func (s *solver) join(f *Flow, group *channel, bytes float64) {
	f.group = group
	group.members.Add(f, &f.member, bytes, f.serial)
	s.markChanged(group)
	for i := range f.legs {
		s.crossings.attach(&f.legs[i], group)
	}
}

func (s *solver) leave(f *Flow) {
	for i := range f.legs {
		s.crossings.detach(&f.legs[i])
	}
	if !f.group.isBottleneck() {
		f.group.rising = false
	}
	s.markChanged(f.group)
}

// capture moves the flows that would outrun a full channel into its group.
func (s *solver) capture(c *channel) {
	limit := c.members.Rate() * tie
	switch {
	case c.fastest <= limit && c.risers == 0:
	case c.fastest <= limit && len(s.changed) < len(c.crossings):
		// Only rising groups can outrun it, and they are among the changed.
		for _, from := range s.changed {
			if from.rising {
				if x := find(from, c); x != nil {
					s.takeOver(x)
				}
			}
		}
	default:
		c.fastest = 0
		// Backwards, since an emptied crossing is replaced by the last one.
		for i := len(c.crossings) - 1; i >= 0; i-- {
			switch x := c.crossings[i]; {
			case x.group == c:
			case x.group.rising || x.group.members.Rate() > limit:
				s.takeOver(x)
			default:
				c.fastest = max(c.fastest, x.group.members.Rate())
			}
		}
	}
}

// takeOver moves a crossing's flows into the group of the channel that they cross.
func (s *solver) takeOver(x *crossing) {
	from, to := x.group, x.over
	for x.group == from && x.over == to && x.legs > 0 { // until x is emptied, or reused
		f := x.first.flow
		left := from.members.Remove(&f.member)
		s.leave(f)
		s.join(f, to, left)
		s.notifyRoute(f)
	}
}

func (s *solver) notifyRoute(f *Flow) {
	for i := range f.legs {
		s.notify(f.legs[i].over, 1)
	}
}
