package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/disruption"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// reservations keeps hosts for the jobs that name a reservation. Those wait at a desk of
// its own, unseen by the broker, and are placed here while it lasts. What is left of them
// at its end goes to the broker like any other job.
type reservations struct {
	*world
	byName map[string]*reservation
	open   []*reservation // begun, and not ended
}

type reservation struct {
	*disruption.Reservation
	desk      *board.Desk
	view      *brokers.View
	busyUntil map[brokers.Host]float64 // by estimate, with the work spread over all cores
}

func (rs *reservations) init(w *world) {
	rs.world, rs.byName = w, map[string]*reservation{}
	for i := range w.disruptions.Reservations {
		r := &reservation{Reservation: &w.disruptions.Reservations[i], busyUntil: map[brokers.Host]float64{}}
		r.desk, rs.byName[r.Name], w.board.AnyReserved = w.board.NewDesk(r.Hosts), r, true
		r.view = (*brokers.View)(w.board.SeatAt(r.desk))
		for _, host := range r.Hosts {
			h := &w.board.Hosts[host]
			h.Reserved = append(h.Reserved, board.Window{Start: r.Start, Finish: r.Finish})
		}
		w.calendar.add(r.Start, reservationBegins, func() { rs.begin(r) })
		w.calendar.add(r.Finish, reservationEnds, func() { rs.end(r) })
	}
}

// admit checks the reservation that a new job names, if any.
func (rs *reservations) admit(j *job) error {
	name := j.Tasks[0].Spec.TermsOrNone().Reservation
	if name == "" && len(j.Tasks) == 1 { // no other task can name one
		return nil
	}
	var r *reservation
	if name != "" {
		r = rs.byName[name]
	}
	for i := range j.Tasks {
		t := &j.Tasks[i]
		at := input.Position{Line: t.Spec.Line}
		switch own := t.Spec.TermsOrNone().Reservation; {
		case own != name:
			return at.Errorf("tasks %q and %q are of one job, so they must name the same reservation", j.Tasks[0].Spec.Name, t.Spec.Name)
		case name == "":
		case r == nil:
			return at.Errorf("task %q: %w", t.Spec.Name, input.Unknown("reservation", name, slices.Sorted(maps.Keys(rs.byName))))
		default:
			if fits, _ := rs.board.FitsAt(t, r.desk); !fits && rs.board.Fits(t) {
				return at.Errorf("task %q does not fit the hosts of reservation %q", t.Spec.Name, name)
			}
		}
	}
	j.reserved = r != nil && !r.desk.Closed
	return nil
}

func (rs *reservations) deskOf(j *job) *board.Desk {
	if j.reserved {
		return rs.byName[j.Tasks[0].Spec.Terms.Reservation].desk
	}
	return rs.board.Top()
}

func (rs *reservations) begin(r *reservation) {
	rs.open = append(rs.open, r)
	rs.board.Stir()
	rs.recovery.evict(traces.CauseReservation, func(other *run) bool {
		return other.running && other.isOnAny(r.Hosts) && !rs.machines.AboutToEnd(other.execution)
	})
}

func (rs *reservations) end(r *reservation) {
	rs.open = slices.DeleteFunc(rs.open, func(other *reservation) bool { return other == r })
	rs.board.Stir()
	for _, j := range rs.lifecycle.jobs {
		if j != nil && rs.deskOf(j) == r.desk {
			j.reserved = false
		}
	}
	rs.recovery.recall(board.Recall{From: r.desk, To: rs.board.Top()})
	rs.recovery.evict(traces.CauseReservation, func(holder *run) bool { return rs.board.DeskOf(holder.task.Task) == r.desk })
}

// serve gives each ready task of the open reservations the host that is free first.
func (rs *reservations) serve() {
	for _, r := range rs.open {
		for task := range r.view.Ready() {
			free := func(host brokers.Host) float64 { return max(rs.board.Now, r.busyUntil[host]) }
			lead := slices.MinFunc(slices.Collect(r.view.Eligible(task)), func(a, b brokers.Host) int { return cmp.Compare(free(a), free(b)) })
			shares := r.view.SharesFrom(task, lead)
			for _, share := range shares {
				r.busyUntil[share.Host] = free(share.Host) + task.Estimate(share.Host)*float64(share.Cores)/float64(share.Host.Cores())
			}
			r.view.AssignShares(task, shares)
		}
	}
}
