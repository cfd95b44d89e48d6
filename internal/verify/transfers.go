package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
)

// A transfer is a row with sound figures, between devices that have a route.
type transfer struct {
	*traces.Transfer
	src, dst         *device
	sender, receiver *device // whose ports it uses: for a VM, its host
	job              *job    // nil if it names none of the workload
	links            *linkChanges
	movingFor        float64 // how long before its finish, at least, its first byte moved
	overhead         float64 // of its ends, which its latency includes
	price            doubt   // at both its ends
	size             float64 // what it would have moved, had it not been cancelled
	goesHome         bool    // it is a file that is staged out
	isPart           bool    // of a shared file that comes from several sources
	passage
}

// isCancelled reports whether the transfer has ended short, be it with the run.
func (t *transfer) isCancelled() bool {
	return orEmpty(t.Status) == traces.TransferCancelled || t.isUnfinished()
}

// endsShort reports whether something other than its own last byte may have ended the transfer.
func (t *transfer) endsShort() bool { return t.isCancelled() || t.isPart }

// carries reports whether the transfer moves so many bytes, or if it is cancelled no more. If so, that is its size.
func (t *transfer) carries(bytes, slack float64) bool {
	if t.isCancelled() && !exceeds(t.Bytes, bytes, slack) {
		t.size = bytes
		return true
	}
	return !differs(t.Bytes, bytes, slack)
}

// byteSlack is the rounding of what a cancelled transfer has moved, which follows from its size.
func (t *transfer) byteSlack() float64 {
	if t.endsShort() {
		return relativeSlack * t.size
	}
	return 0
}

// takes reports whether a transfer that has a passage to itself would last as long as this one, and move its bytes.
func (t *transfer) takes(p passage) bool {
	if t.links.anyChanges(p.route) {
		v := t.judge(p)
		return !v.isEarly && !v.isLate && !v.endsStalled
	}
	length, slack := t.Finish-t.Start, clockSlack(t.Finish, 0)+t.byteSlack()/p.bottleneck
	return !differs(length, p.latency+t.Bytes/p.bottleneck, slack) || t.endsShort() && t.Bytes == 0 && length < p.latency
}

// A passage is what a route offers a transfer that has it alone.
type passage struct {
	route               []network.Hop
	latency, bottleneck float64 // with every link at its best
}

func (t *transfer) String() string {
	if t.Job == nil {
		return fmt.Sprintf("transfer %q from %q to %q", t.Transfer.Transfer, t.Src, t.Dst)
	}
	return fmt.Sprintf("transfer %q of job %q from %q to %q", t.Transfer.Transfer, *t.Job, t.Src, t.Dst)
}

func (a *audit) readTransfers(rows []traces.Transfer) {
	jobNamed := map[string]*job{}
	for _, j := range a.jobs {
		if len(rows) > 0 {
			jobNamed[j.Name()] = j
		}
	}
	for i := range rows {
		row := &rows[i]
		t := &transfer{Transfer: row, links: &a.links, size: row.Bytes, src: a.deviceNamed[row.Src], dst: a.deviceNamed[row.Dst]}
		if row.Job != nil {
			t.job = jobNamed[*row.Job]
		}
		switch {
		case t.src == nil || t.dst == nil:
			a.report(Route, "%v names a host or store that is not in the platform", t)
		case !isSpan(t.Start, t.Finish) || !isAmount(t.Bytes):
			a.report(Accounting, "%v moves %v bytes from %v to %v", t, t.Bytes, t.Start, t.Finish)
		case row.Status != nil && *row.Status != traces.TransferDone && !t.isCancelled():
			a.report(Accounting, "%v has the unknown status %q", t, *row.Status)
		case !t.hasSoundSegment():
			a.report(Transfer, "%v at %v has a segment that it cannot have", t, t.Start)
		case a.readRoute(t):
			a.book(t)
		}
	}
}

func (a *audit) book(t *transfer) {
	if t.VM != nil {
		a.readRound(t)
	}
	a.transfers = append(a.transfers, t)
	if t.src != t.dst {
		t.src.bytesOut += t.Bytes
		t.dst.bytesIn += t.Bytes
	}
	for _, end := range [...]*device{t.src, t.dst} {
		if end.isStore {
			a.storeAt(end).transfers = append(a.storeAt(end).transfers, t)
		}
	}
}

// readRoute reports whether the platform has a route for the transfer.
func (a *audit) readRoute(t *transfer) (exists bool) {
	topology := a.setup.Platform.Topology()
	if !a.findEnds(t) {
		a.report(Route, "%v has no route", t)
		return false
	}
	names := make([]string, len(t.route))
	for i, hop := range t.route {
		names[i] = hopName(topology.Link(hop.Link), hop)
	}
	if !slices.Equal(t.Links, names) {
		a.report(Route, "%v crosses %q, but its route is %q", t, t.Links, names)
	}
	return true
}

// findEnds fills in what follows from the transfer's ends, and reports whether they have a route.
func (a *audit) findEnds(t *transfer) bool {
	topology := a.setup.Platform.Topology()
	src, dst := a.endsOf(t)
	route, exists := topology.AppendRoute(nil, src, dst)
	if !exists {
		return false
	}
	t.overhead = a.overheadOf(src, dst)
	t.sender, t.receiver = a.deviceNamed[a.setup.Platform.EndpointName(src)], a.deviceNamed[a.setup.Platform.EndpointName(dst)]
	t.passage = passageOf(topology, route)
	t.latency += t.overhead
	t.movingFor = t.Bytes / t.bottleneck
	return true
}

func (a *audit) overheadOf(src, dst int) (seconds float64) {
	if src != dst && src < len(a.hosts) {
		seconds = a.hosts[src].SendOverhead
	}
	if src != dst && dst < len(a.hosts) {
		seconds += a.hosts[dst].ReceiveOverhead
	}
	return seconds
}

func passageOf(topology *network.Topology, route []network.Hop) passage {
	p := passage{route: route, bottleneck: math.Inf(1)}
	for _, hop := range route {
		link := topology.Link(hop.Link)
		p.latency, p.bottleneck = p.latency+link.Latency, min(p.bottleneck, link.Bandwidth)
	}
	return p
}

func hopName(link network.Link, hop network.Hop) string {
	switch {
	case link.Sharing != network.Duplex:
		return link.Name
	case hop.Reverse:
		return link.Name + ":down"
	default:
		return link.Name + ":up"
	}
}

func (t *transfer) isListed() bool { return t.Job == nil && t.VM == nil && t.File == nil }

// checkListedTransfers matches the transfers that belong to no job with the workload's.
func (a *audit) checkListedTransfers() {
	listed := a.setup.Workload.Transfers
	named, last := make(map[string]int, len(listed)), make([]*transfer, len(listed))
	for i := range listed {
		named[listed[i].Name] = i
	}
	for _, t := range a.transfers {
		if !t.isListed() {
			continue
		}
		i, known := named[t.Transfer.Transfer]
		if !known || t.Producer != nil || t.Task != nil {
			a.report(Accounting, "%v has a row, but is not in the workload", t)
			continue
		}
		want := &listed[i]
		bytes := want.Bytes * a.setup.Noise.OfTransfer(want.Name)
		due := want.Start
		if last[i] != nil {
			due = last[i].Finish
		}
		if last[i] != nil && !last[i].isCancelled() {
			a.report(Accounting, "%v has more than one row", t)
		} else if t.Src != want.Src || t.Dst != want.Dst || !a.startsWhenDue(t, due) || !t.carries(bytes, 0) {
			a.report(Transfer, "%v moves %v bytes at %v, but the workload has %v bytes from %q to %q at %v", t, t.Bytes, t.Start, bytes, want.Src, want.Dst, due)
		}
		last[i] = t
	}
	for i := range listed {
		t := last[i]
		switch {
		case a.isTooLate(listed[i].Start):
			if t != nil {
				a.report(Until, "%v has a row, but is not due before until", t)
			}
		case t == nil:
			a.report(Accounting, "transfer %q has no row", listed[i].Name)
		case t.isCancelled() && !t.isUnfinished() && !a.mayBeGone(t.src) && !a.mayBeGone(t.dst):
			a.report(Cutoff, "%v is given up at %v, but neither end is down for good", t, t.Finish)
		}
	}
}
