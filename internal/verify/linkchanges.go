package verify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
)

// linkChanges are what the scenario says of its links over time.
type linkChanges struct {
	topology  *network.Topology
	failures  []entities.Failure
	outages   map[int][]interval // of each link that may fail: rising, and apart
	stepsLeft int                // bounds the stretches of routes that are worked out
}

// splitFailures returns a setup that has all failures of hosts, the platform's own too, and none of links.
func splitFailures(setup *scenario.Setup) (*scenario.Setup, linkChanges) {
	ofHosts := *setup
	ofHosts.Disruptions.Failures = nil
	links := linkChanges{topology: setup.Platform.Topology(), outages: map[int][]interval{}, stepsLeft: usualEffort / 4}
	for _, f := range slices.Concat(setup.Disruptions.Failures, setup.Platform.Failures()) {
		if len(f.Links) == 0 {
			ofHosts.Disruptions.Failures = append(ofHosts.Disruptions.Failures, f)
			continue
		}
		links.failures = append(links.failures, f)
		for _, id := range f.Links {
			links.outages[id] = nil
		}
	}
	return &ofHosts, links
}

func (a *audit) findLinkOutages() {
	all := a.links.outages
	for _, failure := range a.links.failures {
		for o := failure.Outages(a.begin); o.Down <= a.end && a.spendStep(); o.Next() {
			for _, id := range failure.Links {
				all[id] = append(all[id], interval{o.Down, o.Up})
			}
		}
	}
	for id, outages := range all {
		all[id] = joined(outages)
	}
	for _, t := range a.transfers {
		if len(all) > 0 && a.links.anyChanges(t.route) { // the outages may tell which hosts its VMs were on
			a.findEnds(t)
		}
	}
}

// joined sorts outages, joins those that touch, and drops those of no length.
func joined(outages []interval) (apart []interval) {
	slices.SortFunc(outages, func(x, y interval) int { return cmp.Compare(x.start, y.start) })
	for _, o := range outages {
		if n := len(apart); n > 0 && o.start <= apart[n-1].finish {
			apart[n-1].finish = max(apart[n-1].finish, o.finish)
		} else if o.start < o.finish {
			apart = append(apart, o)
		}
	}
	return apart
}

func (a *audit) checkLinkOutages(rows []traces.Outage) {
	type outage struct {
		link string
		interval
	}
	missing, wanted := map[outage]int{}, []outage(nil)
	for id, outages := range a.links.outages {
		for _, o := range outages {
			if want := (outage{a.links.topology.Link(id).Name, interval{max(o.start, a.begin), min(o.finish, a.end)}}); want.start < want.finish {
				missing[want], wanted = missing[want]+1, append(wanted, want)
			}
		}
	}
	for _, row := range rows {
		if row.Link == nil {
			continue
		}
		listed := outage{*row.Link, interval{row.Start, row.Finish}}
		if missing[listed]--; missing[listed] < 0 || row.Host != "" {
			a.report(Outages, "link %q has an outage from %v to %v, which is not one of the scenario, or has a row already", listed.link, row.Start, row.Finish)
		}
	}
	slices.SortFunc(wanted, func(x, y outage) int { return cmp.Or(cmp.Compare(x.start, y.start), cmp.Compare(x.link, y.link)) })
	for _, want := range wanted {
		if missing[want] > 0 {
			a.report(Outages, "link %q is down from %v to %v, but no row says so", want.link, want.start, want.finish)
		}
	}
}

func (c *linkChanges) changes(hop network.Hop) bool {
	_, mayFail := c.outages[hop.Link]
	return mayFail || c.topology.Link(hop.Link).Series != nil
}

func (c *linkChanges) anyChanges(route []network.Hop) bool {
	return (len(c.outages) > 0 || !c.topology.IsFixed()) && slices.ContainsFunc(route, c.changes)
}

// A timeline is one link over time.
type timeline struct {
	network.Link
	outages []interval
}

func (c *linkChanges) timelineOf(hop network.Hop) *timeline {
	return &timeline{c.topology.Link(hop.Link), c.outages[hop.Link]}
}

// at returns what the link carries at a time, and until when at least.
func (l *timeline) at(time float64) (bandwidth, until float64) {
	until = math.Inf(1)
	if i := sort.Search(len(l.outages), func(i int) bool { return l.outages[i].finish > time }); i < len(l.outages) {
		if l.outages[i].start <= time {
			return 0, l.outages[i].finish
		}
		until = l.outages[i].start
	}
	if l.Series != nil {
		until = min(until, l.Series.Next(time))
	}
	return l.BandwidthAt(time), until
}

// A stretch is a time in which a route's narrowest link keeps its bandwidth.
type stretch struct {
	interval
	rate float64
}

// stretchesOf returns those in which a route carries anything between two times. It reports false if that takes too much effort.
func (c *linkChanges) stretchesOf(route []network.Hop, from, to float64) (stretches []stretch, complete bool) {
	const mostStretches = 1 << 22
	links := make([]*timeline, len(route))
	for i, hop := range route {
		links[i] = c.timelineOf(hop)
	}
	for now := max(0, from); now < to; {
		if c.stepsLeft -= len(links); c.stepsLeft < 0 || len(stretches) > mostStretches {
			return nil, false
		}
		rate, next, back := math.Inf(1), to, now
		for _, l := range links {
			bandwidth, until := l.at(now)
			rate, next = min(rate, bandwidth), min(next, until)
			if bandwidth == 0 {
				back = max(back, until)
			}
		}
		if rate > 0 {
			stretches = append(stretches, stretch{interval{now, next}, rate})
		}
		now = max(next, back)
	}
	return stretches, true
}

// shareOverTime returns the share of its capacity that a lane has while it has flows; or nil, if that is fixed or takes too much effort.
func (c *linkChanges) shareOverTime(l *lane) profile {
	if l.changing == nil {
		return nil
	}
	last := slices.MaxFunc(l.flows, func(x, y *flow) int { return cmp.Compare(x.Finish, y.Finish) })
	stretches, complete := c.stretchesOf([]network.Hop{l.hop}, l.flows[0].begin, last.Finish)
	if !complete {
		return nil
	}
	share := profile{{}}
	for _, s := range stretches {
		share = share.set(s.start, s.rate/l.capacity).set(s.finish, 0)
	}
	return share
}

// bytesWithin returns the bytes that stretches can move between two times, and whether any of them lies in that time.
func bytesWithin(stretches []stretch, from, to float64) (bytes float64, isUp bool) {
	for _, s := range stretches {
		if length := min(s.finish, to) - max(s.start, from); length > 0 {
			bytes, isUp = bytes+s.rate*length, true
		}
	}
	return bytes, isUp
}

// A verdict compares a transfer with what its changing route would do for it alone.
type verdict struct {
	stretches                    []stretch
	could                        float64 // bytes, in its time
	isKnown                      bool
	isEarly, isLate, endsStalled bool
}

func (t *transfer) judge(p passage) (v verdict) {
	begin, slack := t.Start+p.latency, clockSlack(t.Finish, 0)
	if v.stretches, v.isKnown = t.links.stretchesOf(p.route, min(begin, t.Finish)-slack, t.Finish+slack); !v.isKnown {
		return v
	}
	v.could, _ = bytesWithin(v.stretches, begin, t.Finish)
	most, _ := bytesWithin(v.stretches, begin-slack, t.Finish+slack)
	least, hadTime := bytesWithin(v.stretches, begin+slack, t.Finish-slack)
	_, isUpAtEnd := bytesWithin(v.stretches, t.Finish-slack, t.Finish+slack)
	v.isEarly = exceeds(t.Bytes, most, t.byteSlack()) || !t.endsShort() && exceeds(begin-t.Start, t.Finish-t.Start, slack)
	v.isLate = hadTime && exceeds(least, t.Bytes, t.byteSlack())
	v.endsStalled = !t.endsShort() && !isUpAtEnd
	return v
}

// checkChangingRoute checks that a transfer moves no more than its narrowest link allows at each time, and so nothing while
// one is down. It notes since when, at the latest, the transfer has been moving.
func (a *audit) checkChangingRoute(t *transfer, mayBeLate bool) {
	v := t.judge(t.passage)
	switch {
	case !v.isKnown:
		a.notReplayed++
		return
	case v.endsStalled:
		a.report(LinkDown, "%v ends at %v, when link %q carries nothing", t, t.Finish, a.stalledLink(t))
	case v.isEarly || v.isLate && !mayBeLate:
		a.report(TransferTime, "%v has %v bytes, but alone on its changing route it moves %v from %v to %v, after a latency of %v s", t, t.Bytes, v.could, t.Start, t.Finish, t.latency)
	}
	// Leaving out the rounding keeps it from reaching back over an outage.
	left := t.Bytes*(1-relativeSlack) - t.byteSlack()
	t.movingFor = 0
	for _, s := range slices.Backward(v.stretches) {
		if left <= 0 {
			break
		}
		t.movingFor = max(0, t.Finish-max(s.start, s.finish-left/s.rate))
		left -= s.rate * (s.finish - s.start + clockSlack(t.Finish, 0))
	}
}

// stalledLink names a link that carries nothing as a transfer ends.
func (a *audit) stalledLink(t *transfer) string {
	for _, hop := range t.route {
		l := a.links.timelineOf(hop)
		if bandwidth, _ := l.at(t.Finish); bandwidth == 0 {
			return l.Name
		}
	}
	return ""
}
