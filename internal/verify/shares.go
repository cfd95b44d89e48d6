package verify

import (
	"cmp"
	"math"
	"slices"
)

// Demand counts as unmet if it is above the capacity by the first factor, and may by the second.
const (
	surelyAbove = 1 + 10*relativeSlack
	maybeAbove  = 1 + 1e-14
)

// serve shares a host among claims that are straight lines for a span.
func (h *host) serve(claims []claim, span interval, state int) {
	speed, length := h.PState(state).Speed, span.finish-span.start
	capacity, rounding := speed*float64(h.Cores), clockSlack(span.finish, 0)
	var tasks float64
	var curves doubt // any mean of them up to the next sample

	cuts := append(make([]float64, 0, 8), 0, 1)
	for i := range claims {
		c := &claims[i]
		c.work.demanded += c.wants.mean() * length
		c.work.slack += float64(c.vm.Cores) * max(c.vm.Speed, speed) * rounding
		if c.vm.Demand == nil {
			tasks += c.asks(c.wants.first)
		} else {
			curves = curves.plus(between(c.asks(c.wants.first), c.asks(c.ahead)))
		}
		if along, crosses := c.wants.crossing(c.most); crosses {
			cuts = append(cuts, along)
		}
	}
	share := doubt{1, 1} // of what they ask for, that VMs with tasks get
	if tasks > 0 {
		share = doubt{min(1, capacity/(tasks+curves.most)), min(1, capacity/(tasks+curves.least))}
	}
	for i := range claims {
		if c := &claims[i]; c.vm.Demand == nil {
			asked := min(cmp.Or(c.vm.Speed, speed), speed) * c.spared
			c.work.paces = append(c.work.paces, pace{span.start, doubt{asked * share.least, asked * share.most}, asked})
		}
	}
	slices.Sort(cuts)
	for i, to := range cuts[1:] {
		from := cuts[i]
		seconds := (to - from) * length
		var asked line
		var capped doubt // the share of the time in which a VM wants more than its cores could get
		for i := range claims {
			c := &claims[i]
			wants := c.wants.part(from, to)
			if c.vm.Demand != nil {
				asked = asked.plus(line{c.asks(wants.first), c.asks(wants.last)})
			}
			capped.most = max(capped.most, wants.above(c.most*maybeAbove))
			if c.spared > 0 {
				capped.least = max(capped.least, wants.above(c.most*surelyAbove))
			}
		}
		// The more the tasks get, the less room the curves have.
		least, most := weightsOf(asked, capacity-tasks*share.most), weightsOf(asked, capacity-tasks*share.least)
		for i := range claims {
			c := &claims[i]
			wants := c.wants.part(from, to)
			could := line{min(wants.first, c.most), min(wants.last, c.most)}
			own := could.times(c.spared * seconds)
			c.work.asked, c.work.lost = c.work.asked+own.mean(), c.work.lost+could.mean()*(1-c.spared)*seconds
			if c.vm.Demand == nil {
				c.work.served = c.work.served.plus(doubt{own.first * share.least, own.first * share.most})
			} else {
				c.work.served = c.work.served.plus(doubt{least.weigh(own), most.weigh(own)})
			}
		}
		unmet := doubt{max(capped.least, asked.above(capacity*surelyAbove-tasks)), max(capped.most, asked.above(capacity*maybeAbove-tasks))}
		if share.most*surelyAbove < 1 {
			unmet.least = 1
		}
		if share.least*maybeAbove < 1 {
			unmet.most = 1
		}
		loadWith := func(share float64) line { return asked.plus(line{tasks * share, tasks * share}).times(1 / capacity) }
		l := load{interval{span.start + from*length, span.finish - (1-to)*length}, state, loadWith(share.least), loadWith(share.most), loadWith(1)}
		h.carried.add(l, unmet, seconds, h.Cores)
		h.carried.isContended = h.carried.isContended || share.least < 1 || asked.above(capacity-tasks) > 0
	}
}

func (c *carried) add(l load, unmet doubt, seconds float64, cores int) {
	c.loads = append(c.loads, l)
	c.unmet = c.unmet.plus(unmet.times(seconds))
	c.busy = c.busy.plus(doubt{meanUpToOne(l.least), meanUpToOne(l.most)}.times(seconds * float64(cores)))
	c.busyAtMost += meanUpToOne(l.asked) * seconds * float64(cores)
}

func meanUpToOne(l line) float64 { return weightsOf(l, 1).weigh(l) }

// weights give the mean of what is served of a straight demand, from its two ends.
type weights struct{ first, last float64 }

func (w weights) weigh(l line) float64 { return w.first*l.first + w.last*l.last }

// weightsOf integrates (1 − x)·f and x·f for x from 0 to 1, where f = min(1, room / all).
func weightsOf(all line, room float64) weights {
	if all.first > all.last {
		w := weightsOf(line{all.last, all.first}, room)
		return weights{w.last, w.first}
	}
	over := all.above(room)
	if over == 0 {
		return weights{0.5, 0.5}
	} else if room <= 0 {
		return weights{}
	}
	// Over the last part, f = room / base / (1 + rise·y) for y from 0 to 1.
	under, base := 1-over, max(room, all.first)
	rise := all.last/base - 1
	moment := 1.0/2 - rise/3 + rise*rise/4 - rise*rise*rise/5 // of y / (1 + rise·y)
	if rise > 1e-3 {
		moment = (rise - math.Log1p(rise)) / (rise * rise)
	}
	area := 1 - rise*moment
	scale := over * room / base
	last := under*under/2 + scale*(under*area+over*moment)
	return weights{under + scale*area - last, last}
}
