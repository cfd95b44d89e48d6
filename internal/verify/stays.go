package verify

import (
	"slices"

	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/traces"
)

// checkStays checks that a VM's stays make up one life.
func (a *audit) checkStays(v *vm) {
	if v.rows == 0 && !a.isTooLate(v.Submit) {
		a.report(Accounting, "%v has no row", v)
	}
	asked := v.Submit
	for i, s := range v.vmStays {
		if lack := s.on.lacksFor(v, a.setup.Platform.Hosting().OvercommitMemory); lack != "" {
			a.report(Stays, "%v is on a host that lacks %s", s, lack)
		}
		if i == 0 && v.Host != "" && v.Host != s.on.Name && len(a.hostNamed(v.Host).failures) == 0 {
			a.report(Stays, "%v is its first, but that must be on host %q", s, v.Host)
		}
		if s.isMoved && s.start != asked {
			a.report(Stays, "%v follows a migration that ended at %v", s, asked)
		} else if !s.isMoved && s.start < asked+v.Boot {
			a.report(Stays, "%v begins too soon: it is asked for at %v and boots for %v s", s, asked, v.Boot)
		}
		since := s.heldSince()
		if s.on.isDownWithin(since, s.finish) {
			a.report(Failures, "%v, with its boot, meets a failure of that host", s)
		}
		s.on.addResidentVM(v, since, s.finish)
		a.checkEnd(s)
		asked = s.finish
	}
}

// heldSince returns a time from which the VM has certainly been on its host.
func (s *vmStay) heldSince() float64 {
	if s.isMoved {
		return s.start
	}
	return min(s.start, s.start-s.vm.Boot+clockSlack(s.start, 0))
}

func (a *audit) checkEnd(s *vmStay) {
	v, end := s.vm, s.row.Status
	age, slack := s.age+(s.finish-s.start), clockSlack(s.finish, len(v.vmStays))
	switch isOver := end == traces.StayDone && !a.endsIdle(s); {
	case s.finish > a.end:
		a.report(Stays, "%v outlasts the run, which ends at %v", s, a.end)
	case v.Lifetime > 0 && (exceeds(age, v.Lifetime, slack) || isOver && differs(age, v.Lifetime, slack)):
		a.report(Stays, "%v ends %s when the VM has run for %v s, but its lifetime is %v s", s, end, age, v.Lifetime)
	case isOver && v.Lifetime == 0 && s.finish != a.end:
		a.report(Stays, "%v is done, but with no lifetime it stays until the run ends at %v", s, a.end)
	case end == traces.StayDone && (s.next != nil || v.isRejected || v.isLeft):
		a.report(Stays, "%v is done, but is not its last row", s)
	case end == traces.StayFailed && !s.on.failsAt(s.finish):
		a.report(Failures, "%v ends failed, but that host does not fail then", s)
	case end == traces.StayMigrated && s.next == nil, end == traces.StayFailed && s.next == nil && v.Lifetime > 0 && !v.isRejected && !v.isLeft:
		a.report(Stays, "%v ends %s, but no row says what became of the VM", s, end)
	}
}

// isDownWithin reports whether the host is down or fails strictly between two times.
func (h *host) isDownWithin(from, to float64) bool {
	if o, found := h.outageFrom(from); found && (o.start < from || o.start < to) {
		return true
	}
	later := h.failuresAfter(from)
	return len(later) > 0 && later[0] < to
}

// lacksFor names what keeps the host from ever carrying the VM, or returns "".
func (h *host) lacksFor(v *vm, overcommits bool) string {
	switch {
	case h.Cores < v.Cores:
		return "the cores"
	case h.Memory > 0 && !overcommits && exceeds(v.Memory, h.Memory, 0):
		return "the memory"
	case v.Site != "" && v.Site != h.Site:
		return "a place at site " + v.Site
	}
	for _, tag := range v.Needs {
		if !tags.Meet(h.Tags, tag) {
			return "the tag " + tag
		}
	}
	return h.lacksOf(v.Resources)
}

// A residentVM is a VM that boots or runs on a host, or migrates to it.
type residentVM struct {
	interval
	vm *vm
}

func (h *host) sumOverVMs(amount func(*vm) float64) profile {
	changes := make([]change, 0, 2*len(h.residentVMs))
	for _, l := range h.residentVMs {
		changes = append(changes, change{l.start, amount(l.vm)}, change{l.finish, -amount(l.vm)})
	}
	return newProfile(changes)
}

func (h *host) addResidentVM(v *vm, from, to float64) {
	if from < to {
		h.residentVMs = append(h.residentVMs, residentVM{interval{from, to}, v})
	}
}

// checkVMMemory reports the first time that a host's VMs hold more memory than it has.
func (a *audit) checkVMMemory(h *host) {
	if h.Memory == 0 || a.setup.Platform.Hosting().OvercommitMemory {
		return
	}
	for _, s := range h.sumOverVMs(func(v *vm) float64 { return v.Memory }) {
		if exceeds(s.level, h.Memory, 0) {
			a.report(Memory, "host %q has %v bytes, but at %v its VMs hold %v, with those that boot or migrate there", h.Name, h.Memory, s.from, s.level)
			return
		}
	}
}

// checkCarrying checks that a host is on while VMs boot or run on it, or migrate to it.
func (a *audit) checkCarrying(h *host, spells []spell) {
	crowd := h.sumOverVMs(func(*vm) float64 { return 1 })
	for _, s := range spells {
		if s.stage != on && s.stage != down && slices.ContainsFunc(crowd.during(s.start, s.finish), func(s step) bool { return s.level > 0 }) {
			a.report(Modes, "host %q is %s from %v to %v, but has a VM then", h.Name, s.state, s.start, s.finish)
		}
	}
}
