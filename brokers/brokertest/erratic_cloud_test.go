package brokertest_test

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// meddle migrates and suspends VMs, switches their hosts, and withholds others. What it
// suspends or withholds, it lets go at its next turn.
func (e *erratic) meddle(view *brokers.View) {
	for _, vm := range e.suspended {
		if vm.Running() {
			view.Suspend(vm, false)
		}
	}
	for _, host := range e.withheld {
		view.Withhold(host, false)
	}
	e.suspended, e.withheld = nil, nil
	e.replicate(view)
	carriers := slices.Collect(view.Carriers())
	for _, host := range carriers {
		e.fiddleWith(view, host)
		for _, vm := range slices.Collect(host.VMs()) {
			if vm.Running() && e.moves > 0 {
				e.disturb(view, vm, pick(e, carriers))
			}
		}
	}
	for host := range view.Hosts() {
		if _, isRented := host.Rental(); isRented && e.hasWhim(8) {
			e.withheld = append(e.withheld, host)
		}
	}
	for _, host := range e.withheld {
		view.Withhold(host, true)
	}
	if len(e.suspended)+len(e.withheld) > 0 || view.NumRunningVMs() > 0 && e.hasWhim(2) {
		view.WakeAt(view.Now() + pick(e, []float64{0.5, 1, 2}))
	}
}

func (e *erratic) disturb(view *brokers.View, vm brokers.VM, target brokers.Host) {
	host, _ := vm.Host()
	if _, isMigrating := vm.Target(); !isMigrating && target != host && vm.Fits(target) && e.oneIn(2) {
		view.Migrate(vm, target)
		e.moves--
	}
	if e.suspends && e.hasWhim(4) {
		view.Suspend(vm, true)
		e.suspended = append(e.suspended, vm)
	}
}
