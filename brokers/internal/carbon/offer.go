package carbon

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// An offer is a way to run a task, on hosts from one lead.
type offer struct {
	shares []brokers.Share
	delay  float64 // from when it is assigned until it starts
	length float64
	due    float64 // when the run must be over
	draws  []draw  // nil if its carbon is not known
	stays  bool    // its hosts will be there whenever it comes

	free []brokers.Span
}

// A draw is the watts that a task adds, at one intensity.
type draw struct {
	watts     float64
	intensity *power.Series
}

func isRated(host brokers.Host) bool {
	return host.Tariff().Carbon != nil && host.PState(host.RestingPState()).Power != nil
}

// wakeTime returns the most time that a host may need to come on.
func wakeTime(host brokers.Host, now float64) float64 {
	longest := finite(max(0, host.OnAt()-now))
	for _, mode := range [...]power.Mode{power.Off, power.Asleep} {
		if rest, has := host.Rest(mode); has && rest.After != nil {
			longest = max(longest, rest.Enter.Seconds+rest.Leave.Seconds)
		}
	}
	return longest
}

// offerFrom also reports whether the task's data can get to the lead.
func (c *broker) offerFrom(s *shifted, lead brokers.Host) (o offer, reachable bool) {
	task := s.task
	in, out := task.StagingTimes(lead)
	for input := range task.Inputs() {
		if from, placed := input.Producer().Host(); placed && !input.IsOn(lead) {
			in += c.view.TransferTime(from, lead, input.Bytes())
		}
	}
	o = offer{shares: c.view.SharesFrom(task, lead), stays: true}
	wake, rated := 0.0, true
	for _, share := range o.shares {
		o.length, o.stays = max(o.length, finite(task.EstimateIfUp(share.Host))), o.stays && !share.Host.Expires()
		machine := share.Host.Carrier()
		wake, rated = max(wake, wakeTime(share.Host, c.view.Now())), rated && isRated(machine)
		idle, busy := machine.Power()
		part := float64(min(share.Cores, share.Host.Cores())) / float64(machine.Cores()) * min(1, share.Host.Speed()/machine.Speed())
		o.add(draw{float64(max(0, busy-idle) * part), machine.Tariff().Carbon})
	}
	if !rated {
		o.draws = nil
	}
	o.delay, o.due = max(finite(in), task.DispatchTime())+wake, s.due-finite(out)-float64(c.Margin*o.length)
	return o, !math.IsInf(in, 1)
}

func (o *offer) add(d draw) {
	if last := len(o.draws) - 1; last >= 0 && o.draws[last].intensity == d.intensity {
		o.draws[last].watts += d.watts
	} else {
		o.draws = append(o.draws, d)
	}
}

// offers returns those from the eligible leads that pass a test. It leaves out any that a task's data cannot reach, unless that is all.
func (c *broker) offers(s *shifted, passes func(lead brokers.Host) bool) []offer {
	var reached, others []offer
	all := true
	for lead := range c.view.Eligible(s.task) {
		if !passes(lead) {
			all = false
		} else if o, reachable := c.offerFrom(s, lead); reachable {
			reached = append(reached, o)
		} else {
			others = append(others, o)
		}
	}
	if reached == nil && all {
		return others
	}
	return reached
}

func anyLead(brokers.Host) bool { return true }

// isLike reports whether two offers differ only in their hosts and when those are free.
func (o *offer) isLike(other *offer) bool {
	return o.length == other.length && o.delay == other.delay && o.due == other.due && o.stays == other.stays && slices.Equal(o.draws, other.draws)
}

// carbon returns that of running between two times, in joules times intensity; +Inf if it is not known.
func (o *offer) carbon(from, until float64) (sum float64) {
	if o.draws == nil {
		return math.Inf(1)
	}
	for _, d := range o.draws {
		sum += float64(d.watts * d.intensity.Integral(from, until))
	}
	return sum
}

// rate returns the carbon of a second at a time.
func (o *offer) rate(time float64) (sum float64) {
	for _, d := range o.draws {
		sum += float64(d.watts * d.intensity.At(time))
	}
	return sum
}

// mostSteps bounds a search through a series that repeats. A year in steps of 5 minutes has fewer.
const mostSteps = 1 << 17

// steps returns the times inside a span at which the rate changes.
func (o *offer) steps(span brokers.Span) (times []float64) {
	for time := span.Start; len(times) < mostSteps; {
		next := math.Inf(1)
		for _, d := range o.draws {
			next = min(next, d.intensity.Next(time))
		}
		if next >= span.Finish {
			break
		}
		time, times = next, append(times, next)
	}
	return times
}
