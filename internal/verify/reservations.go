package verify

import (
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// readReservations gives each host its reservations, and each job the one that it names.
func (a *audit) readReservations() {
	named := map[string]*entities.Reservation{}
	for i := range a.setup.Disruptions.Reservations {
		r := &a.setup.Disruptions.Reservations[i]
		named[r.Name] = r
		for _, h := range r.Hosts {
			a.hosts[h].reservations = append(a.hosts[h].reservations, r)
		}
	}
	for t := range a.allTasks {
		if name := t.TermsOrNone().Reservation; name != "" {
			t.job.reservation = named[name]
		}
	}
}

func (a *audit) checkReservations(at *attempt) {
	var isDemanded bool
	if own := at.task.job.reservation; own != nil && at.start < own.Finish {
		isDemanded = at.finish == own.Finish
		a.checkWithin(at, own)
	} else {
		for _, s := range at.shares {
			later := s.host.reservations
			if i := sort.Search(len(later), func(i int) bool { return later[i].Finish > at.start }); i < len(later) {
				isDemanded = isDemanded || at.finish == later[i].Start
				a.checkClear(at, s.host, later[i])
			}
		}
	}
	if at.cause() == traces.CauseReservation && !isDemanded {
		a.report(Reservations, "%v is cut short at %v, but no reservation demands that", at, at.finish)
	}
}

func (a *audit) checkWithin(at *attempt, r *entities.Reservation) {
	if at.start < r.Start || at.finish > r.Finish {
		a.report(Reservations, "%v runs from %v to %v, but its reservation %q is from %v to %v", at, at.start, at.finish, r.Name, r.Start, r.Finish)
	}
	for _, s := range at.shares {
		if _, isReserved := slices.BinarySearch(r.Hosts, s.host.index); !isReserved {
			a.report(Reservations, "%v runs on host %q, which its reservation %q does not have", at, s.host.Name, r.Name)
		}
	}
}

// checkClear checks an attempt against the next reservation of one of its hosts.
func (a *audit) checkClear(at *attempt, h *host, r *entities.Reservation) {
	estimate := at.resumes.cost.least + at.slowestTime()*(1-at.row.Saved) // P-states and load can only add to it
	if walltime := at.task.TermsOrNone().Walltime; walltime > 0 && len(at.task.job.tasks) == 1 {
		estimate = walltime - at.resumes.used.most
	}
	const rounding = 1 + 1e-14 // a task that is so near its end is not cut short
	if at.start >= r.Start || at.finish > r.Start*rounding {
		a.report(Reservations, "%v runs on host %q from %v to %v, but reservation %q has that from %v to %v", at, h.Name, at.start, at.finish, r.Name, r.Start, r.Finish)
	} else if exceeds(at.start+estimate, r.Start, clockSlack(r.Start, 0)) {
		a.report(Reservations, "%v starts at %v with an estimate of at least %v s, but reservation %q has host %q from %v", at, at.start, estimate, r.Name, h.Name, r.Start)
	}
}
