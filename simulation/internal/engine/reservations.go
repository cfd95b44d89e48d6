package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/traces"
)

// reservations keeps hosts for the jobs that name a reservation. Those wait in a queue of
// its own, unseen by the broker, and are placed here while it lasts. What is left of them
// at its end goes to the broker like any other job.
type reservations struct {
	run    *state.Run
	writer state.TaskWriter
	all    []*reservation
	byName map[string]*reservation
	open   []*reservation // begun, and not ended
}

type reservation struct {
	*entities.Reservation
	queue     *state.Queue
	busyUntil map[brokers.Host]float64 // by estimate, with the work spread over all cores
}

func newReservations(run *state.Run, writer state.TaskWriter, listed []entities.Reservation) reservations {
	rs := reservations{run: run, writer: writer, byName: map[string]*reservation{}}
	for i := range listed {
		r := &reservation{&listed[i], writer.Reserve(&listed[i]), map[brokers.Host]float64{}}
		rs.all, rs.byName[r.Name] = append(rs.all, r), r
	}
	return rs
}

func (rs *reservations) schedule(calendar *cluster.Calendar, recovery *recovery) {
	for _, r := range rs.all {
		calendar.Add(r.Start, cluster.ReservationBegins, func() {
			rs.open = append(rs.open, r)
			rs.writer.NoteHostsChanged()
			recovery.evictRunning(r.Hosts, traces.CauseReservation)
		})
		calendar.Add(r.Finish, cluster.ReservationEnds, func() {
			rs.open = slices.DeleteFunc(rs.open, func(other *reservation) bool { return other == r })
			rs.writer.NoteHostsChanged()
			recovery.recall(r.queue, rs.run.Top())
			recovery.evict(r.Hosts, traces.CauseReservation, func(holder *attempt) bool { return holder.task.Queue() == r.queue })
		})
	}
}

// check checks the reservation that a new job names, if any.
func (rs *reservations) check(j *state.Job) error {
	first := j.Task(0)
	name := first.Terms().Reservation
	if name == "" && j.NumTasks() == 1 {
		return nil
	}
	for i := range j.NumTasks() {
		t := j.Task(i)
		at := input.Position{Line: t.Spec().Line}
		switch {
		case t.Terms().Reservation != name:
			return at.Errorf("tasks %q and %q are of one job, so they must name the same reservation", first.Name(), t.Name())
		case name == "":
		case rs.byName[name] == nil:
			return at.Errorf("task %q: %w", t.Name(), input.Unknown("reservation", name, slices.Sorted(maps.Keys(rs.byName))))
		default:
			if fits, _ := rs.run.FitsAt(t, rs.byName[name].queue); !fits && rs.run.Fits(t) {
				return at.Errorf("task %q does not fit the hosts of reservation %q", t.Name(), name)
			}
		}
	}
	return nil
}

// holds reports whether a task has a reservation that has not ended.
func (rs *reservations) holds(t *state.Task) bool {
	name := t.Terms().Reservation
	return name != "" && !rs.byName[name].queue.Closed()
}

// queueFor returns the queue at which a task arrives.
func (rs *reservations) queueFor(t *state.Task) *state.Queue {
	if rs.holds(t) {
		return rs.byName[t.Terms().Reservation].queue
	}
	return rs.run.Top()
}

// serve gives each ready task of the open reservations the host that is free first.
func (rs *reservations) serve() {
	for _, r := range rs.open {
		view := (*brokers.View)(r.queue)
		for task := range view.Ready() {
			free := func(host brokers.Host) float64 { return max(view.Now(), r.busyUntil[host]) }
			lead := slices.MinFunc(slices.Collect(view.Eligible(task)), func(a, b brokers.Host) int { return cmp.Compare(free(a), free(b)) })
			shares := view.SharesFrom(task, lead)
			for _, share := range shares {
				r.busyUntil[share.Host] = free(share.Host) + task.Estimate(share.Host)*float64(share.Cores)/float64(share.Host.Cores())
			}
			view.AssignShares(task, shares)
		}
	}
}
