package verify

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// endsIdle reports whether the stay is one that only the VM's idle timeout can have ended.
func (a *audit) endsIdle(s *vmStay) bool {
	v, age := s.vm, s.age+(s.finish-s.start)
	switch {
	case v.IdleTimeout == nil || s.row.Status != traces.StayDone:
		return false
	case v.Lifetime > 0:
		return age < v.Lifetime && differs(age, v.Lifetime, clockSlack(s.finish, len(v.vmStays)))
	default:
		return s.finish < a.end
	}
}

// checkIdleEnd checks that a VM with an idle timeout ends neither before that allows, nor after where nothing can have kept it.
func (a *audit) checkIdleEnd(v *vm) {
	last := v.last()
	if v.IdleTimeout == nil || last == nil {
		return
	}
	if len(v.guest.stays) == 0 {
		if a.endsIdle(last) {
			a.report(Stays, "%v is done, but the VM has had no task", last)
		}
		return
	}
	since := 0.0 // its last boot or task
	for _, s := range v.vmStays {
		if !s.isMoved {
			since = s.start
		}
	}
	for _, stay := range v.guest.stays {
		since = max(since, stay.finish)
	}
	due, slack := since+*v.IdleTimeout, clockSlack(last.finish, 0)
	switch {
	case a.endsIdle(last) && exceeds(due, last.finish, slack):
		a.report(Stays, "%v is done, but the VM is idle only from %v, and its timeout is %v s", last, since, *v.IdleTimeout)
	case exceeds(last.finish, due, slack) && !a.mayBeKept(v, due, last.finish-slack):
		a.report(Stays, "%v goes on although the VM is idle from %v, and its timeout is %v s", last, since, *v.IdleTimeout)
	case a.endsIdle(last):
		a.checkNothingLeaves(last)
	}
}

// mayBeKept reports whether tasks or outputs may have kept a VM that was due to end. A task may have had a place on
// it, which leaves no row, or needed it or its outputs, at any time from its job's arrival to its end.
func (a *audit) mayBeKept(v *vm, due, until float64) bool {
	var holds []interval
	for _, t := range a.transfers {
		if t.src == &v.guest.device {
			holds = append(holds, interval{0, t.Finish}) // it may have waited to begin
		}
	}
	for _, j := range a.jobs {
		for i := range j.tasks {
			t := &j.tasks[i]
			if pin := pinOf(t.TermsOrNone()); pin != "" && pin != v.Name && t.allCores() == 1 && len(j.Inputs(i)) == 0 {
				continue
			}
			latest := until
			if t.isDone() && t.unstarted == nil {
				latest = t.attempts[len(t.attempts)-1].finish
			}
			holds = append(holds, interval{j.submit, latest + *v.IdleTimeout})
		}
	}
	slices.SortFunc(holds, func(x, y interval) int { return cmp.Compare(x.start, y.start) })
	for _, h := range holds {
		if !exceeds(h.start, due, clockSlack(due, 0)) {
			due = max(due, h.finish)
		}
	}
	return due >= until
}

// checkNothingLeaves checks that no transfer from a VM is under way at its end. One may come later only
// for a reader that has lost its place.
func (a *audit) checkNothingLeaves(s *vmStay) {
	for _, t := range a.transfers {
		if t.src == &s.vm.guest.device && t.Finish > s.finish && (t.Start < s.finish || !a.mayLosePlaces()) {
			a.report(Stays, "%v is done for being idle, but %v lasts until %v", s, t, t.Finish)
		}
	}
}

// mayLosePlaces reports whether a task may have gone back to its broker, as from a VM that was not there, or ended.
func (a *audit) mayLosePlaces() bool {
	return a.setup.Disruptions.Any() || a.mayTakeBack() || slices.ContainsFunc(a.vms, func(v vm) bool {
		return v.guest != nil && (v.Lifetime > 0 || len(v.vmStays) == 0 || v.vmStays[0].start > a.begin+v.Boot)
	})
}
