package cloud

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A fleet is what there is to run tasks on.
type fleet struct{ cores, busy, vms int }

// survey also hides the hosts that are not rented.
func survey(view *brokers.View) (have fleet) {
	for host := range view.Hosts() {
		_, rentable := host.Rental()
		if _, leased := host.Lease(); rentable && !leased && host.Load() == 0 {
			view.Withhold(host, true)
		}
		if host.Up() {
			have.busy += min(host.Load(), host.Cores())
			if have.cores += host.Cores(); rentable {
				have.vms++
			}
		}
	}
	return have
}

func anyFailed(view *brokers.View) bool {
	for host := range view.Hosts() {
		if host.Failed() {
			return true
		}
	}
	return false
}

func isSpare(host brokers.Host) bool {
	_, rentable := host.Rental()
	return rentable && !host.Up() && !host.Failed()
}

func firstSpareFor(view *brokers.View, task brokers.Task) (lead brokers.Host, needed bool) {
	for host := range view.Eligible(task) {
		if host.Up() && task.Nodes() == 1 && !task.Spread() {
			break
		}
		if slices.ContainsFunc(view.SharesFrom(task, host), func(s brokers.Share) bool { return isSpare(s.Host) }) {
			return host, true
		} else if host.Up() {
			break
		}
	}
	return lead, false
}
