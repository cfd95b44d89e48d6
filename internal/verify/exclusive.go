package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/network"
)

// A tenancy is the last part of a transfer under the exclusive model, in which it
// holds its links and ports.
type tenancy struct {
	*transfer
	begin float64
}

// A facility is something that one transfer holds at a time.
type facility struct {
	kind string
	name string
	hop  network.Hop // tells apart links of one name
}

func (f facility) String() string { return fmt.Sprintf("%s %q", f.kind, f.name) }

// checkExclusive finds two transfers that hold one link or port at once.
func (a *audit) checkExclusive() {
	var facilities []facility // in order of first use, so that reports keep their order
	tenancies := map[facility][]tenancy{}
	for _, t := range a.transfers {
		for _, f := range a.facilitiesOf(t) {
			if tenancies[f] == nil {
				facilities = append(facilities, f)
			}
			tenancies[f] = append(tenancies[f], tenancy{t, t.Finish - t.movingFor - t.overhead})
		}
	}
	for _, f := range facilities {
		a.checkTurns(f, tenancies[f])
	}
}

func (a *audit) facilitiesOf(t *transfer) []facility {
	if len(t.route) == 0 || t.isCancelled() && t.Bytes == 0 { // that may never have had its turn
		return nil
	}
	var held []facility
	// A loopback does not tell which host it is of, if VMs have just moved or have none.
	if t.sender != t.receiver || len(a.placesOf(t.src, t.Start)) == 1 || len(a.placesOf(t.dst, t.Start)) == 1 {
		held = []facility{{kind: "the send port of " + t.sender.kind(), name: t.sender.name}, {kind: "the receive port of " + t.receiver.kind(), name: t.receiver.name}}
	}
	for _, hop := range t.route {
		link := a.setup.Platform.Topology().Link(hop.Link)
		hop.Reverse = hop.Reverse && link.Sharing == network.Duplex
		f := facility{"link", hopName(link, hop), hop}
		if link.Sharing != network.Unshared && !slices.Contains(held, f) { // a route may cross a shared link twice
			held = append(held, f)
		}
	}
	return held
}

// checkTurns lets a tenancy of no length touch the end of another, but not lie inside it.
func (a *audit) checkTurns(f facility, tenancies []tenancy) {
	slices.SortStableFunc(tenancies, func(x, y tenancy) int { return cmp.Compare(x.begin, y.begin) })
	holder := tenancies[0] // of those begun, the last to finish
	for _, next := range tenancies[1:] {
		if min(holder.Finish-next.begin, next.Finish-holder.begin) > max(holder.slack(), next.slack()) {
			a.report(Exclusive, "%v is held by %v from %v to %v, and by %v from %v to %v",
				f, holder.transfer, holder.begin, holder.Finish, next.transfer, next.begin, next.Finish)
		}
		if next.Finish > holder.Finish {
			holder = next
		}
	}
}

// slack is the doubt about the beginning, which is worked out and not recorded.
func (t tenancy) slack() float64 {
	return clockSlack(t.Finish, 0) + relativeSlack*(t.Finish-t.begin) + t.byteSlack()/t.bottleneck
}
