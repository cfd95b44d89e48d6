package verify

import (
	"cmp"
	"math"
	"slices"
)

// work is what a VM should have wanted and got during a stay, in flop.
type work struct {
	demanded, asked, lost float64
	served                doubt
	slack                 float64
	paces                 []pace // if it has tasks
	sample                int    // the last of its curve that has been passed
}

// A pace is the flop per second that each busy core of a VM gets from a time on.
type pace struct {
	from  float64
	speed doubt
	asked float64
}

// carried is what the VMs of a host should have made it do.
type carried struct {
	loads       []load  // they tile the run
	busy, unmet doubt   // core-seconds; seconds in which a VM got less than it wanted
	busyTime    float64 // the figure within busy that is nearest to its row
	busyAtMost  float64 // whichever VMs were suspended
	isContended bool
	isBounded   bool // a VM may have been suspended, so that only upper bounds hold
}

// A line is a figure at the start and at the finish of a span, and straight in between.
type line struct{ first, last float64 }

func (l line) at(along float64) float64 { return l.first + (l.last-l.first)*along }

func (l line) mean() float64 { return (l.first + l.last) / 2 }

func (l line) part(from, to float64) line { return line{l.at(from), l.at(to)} }

func (l line) plus(m line) line { return line{l.first + m.first, l.last + m.last} }

func (l line) times(x float64) line { return line{l.first * x, l.last * x} }

// crossing returns how far along the line passes a level, if it does.
func (l line) crossing(level float64) (along float64, crosses bool) {
	return (level - l.first) / (l.last - l.first), min(l.first, l.last) < level && level < max(l.first, l.last)
}

// above returns the share of the span for which the line is above a level.
func (l line) above(level float64) float64 {
	if low, high := min(l.first, l.last), max(l.first, l.last); high <= level {
		return 0
	} else if low < level {
		return (high - level) / (high - low)
	}
	return 1
}

// A claim is what a VM wants of its host while nothing changes there.
type claim struct {
	*vmStay
	wants        line
	most, spared float64 // that it could ask for; the share of that which migrating leaves
	ahead        float64 // what it wants at the next sample of any curve on the host
}

func (c *claim) asks(wants float64) float64 { return min(wants, c.most) * c.spared }

// replayCPU works out what a host's VMs are served, from one change or sample to the next.
// It takes time in those times the VMs that it has then.
func (a *audit) replayCPU(h *host) {
	waiting := slices.SortedStableFunc(slices.Values(h.vmStays), func(x, y *vmStay) int { return cmp.Compare(x.start, y.start) })
	var claims []claim
	for now := a.begin; now < a.end; {
		for ; len(waiting) > 0 && waiting[0].start <= now; waiting = waiting[1:] {
			claims = append(claims, claim{vmStay: waiting[0]})
		}
		claims = slices.DeleteFunc(claims, func(c claim) bool { return c.finish <= now })
		state := h.tracks[0].from(now)[0]
		next, sample := min(a.end, state.Finish), math.Inf(1)
		if len(waiting) > 0 {
			next = min(next, waiting[0].start)
		}
		speed := h.PState(int(state.PState)).Speed
		for i := range claims {
			change, ownSample := claims[i].begin(now, speed)
			next, sample = min(next, change, ownSample), min(sample, ownSample)
		}
		for i := range claims {
			if c := &claims[i]; c.vm.Demand != nil {
				c.wants, c.ahead = line{c.curveAt(now), c.curveAt(next)}, c.curveAt(min(sample, math.MaxFloat64))
			}
		}
		h.serve(claims, interval{now, next}, int(state.PState))
		now = next
	}
}

// begin brings the claim up to a time, and returns when it next changes and has a sample.
func (c *claim) begin(now, hostSpeed float64) (change, sample float64) {
	v := c.vm
	c.spared, change = v.spared.at(now)
	c.most, sample = float64(v.Cores)*hostSpeed, math.Inf(1)
	if v.Demand == nil {
		demand, next := v.guest.demand.at(now)
		cores := min(demand, float64(v.Cores))
		wants := cores * min(cmp.Or(v.Speed, hostSpeed), hostSpeed)
		c.wants, c.most = line{wants, wants}, cores*hostSpeed
		return min(change, next, c.finish), sample
	}
	for times := v.Demand.Times; c.work.sample+1 < len(times); c.work.sample++ {
		if next := c.start + (times[c.work.sample+1] - c.age); next > now {
			return min(change, c.finish), next
		}
	}
	return min(change, c.finish), sample
}

// curveAt returns the flop per second that the VM wants at a time up to its next sample.
func (s *vmStay) curveAt(time float64) float64 {
	times, shares := s.vm.Demand.Times[s.work.sample:], s.vm.Demand.Shares[s.work.sample:]
	share := shares[0]
	if len(times) > 1 {
		along := (s.age + (time - s.start) - times[0]) / (times[1] - times[0])
		share = line{shares[0], shares[1]}.at(max(0, min(1, along)))
	}
	return share * float64(s.vm.Cores) * s.vm.Speed
}

// at returns the level at a time, and when it next changes.
func (p profile) at(time float64) (level, next float64) {
	i, found := slices.BinarySearchFunc(p, time, func(s step, time float64) int { return cmp.Compare(s.from, time) })
	if found {
		i++
	}
	if i == len(p) {
		return p[i-1].level, math.Inf(1)
	}
	return p[i-1].level, p[i].from
}

// checkCPU compares the work of a host's stays with the replay.
func (a *audit) checkCPU(h *host) {
	a.replayCPU(h)
	isShort := func(s *vmStay) bool { return exceeds(s.work.served.least, *s.row.WorkServed, s.work.slack) }
	// A VM that was suspended got less than its share, and may have left the others more.
	h.carried.isBounded = a.maySuspend && (h.carried.isContended || slices.ContainsFunc(h.vmStays, isShort) || slices.ContainsFunc(h.vmStays, losesLess))
	var total, slack float64
	for _, s := range h.vmStays {
		w, row := &s.work, s.row
		served, lost := w.served, doubt{w.lost, w.lost}
		if h.carried.isBounded {
			served, lost.least = doubt{0, w.asked}, 0
		}
		if differs(*row.WorkDemanded, w.demanded, w.slack) {
			a.report(CPU, "%v has work_demanded %v, but the VM wants %v", s, *row.WorkDemanded, w.demanded)
		}
		if !lost.admits(*row.WorkLost, w.slack) {
			a.report(CPU, "%v has work_lost %v, but its migrations cost %v", s, *row.WorkLost, lost)
		}
		if !served.admits(*row.WorkServed, w.slack) {
			a.report(CPU, "%v has work_served %v, but its share is %v", s, *row.WorkServed, served)
		}
		total, slack = total+*row.WorkServed, slack+w.slack
	}
	a.checkBusy(h, total, slack)
}

func losesLess(s *vmStay) bool { return exceeds(s.work.lost, *s.row.WorkLost, s.work.slack) }

// checkBusy checks the work that a host has served in all, and narrows its busy time by that.
func (a *audit) checkBusy(h *host, served, slack float64) {
	speeds, busy := doubt{math.Inf(1), 0}, &h.carried.busy
	for _, s := range h.tracks[0].states {
		speed := h.PState(int(s.PState)).Speed
		speeds = doubt{min(speeds.least, speed), max(speeds.most, speed)}
	}
	if h.carried.isBounded {
		*busy, h.carried.unmet.least = doubt{0, h.carried.busyAtMost}, 0
	}
	if exceeds(served, busy.most*speeds.most, slack) {
		a.report(CPU, "host %q serves %v flop, but its capacity and its VMs' demand allow %v", h.Name, served, busy.most*speeds.most)
		return
	}
	*busy = doubt{max(busy.least-slack/speeds.least, (served-slack)/speeds.most), min(busy.most+slack/speeds.least, (served+slack)/speeds.least)}
}
