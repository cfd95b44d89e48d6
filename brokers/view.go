package brokers

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/pq"
)

// A View is a broker's window on a run, and its way to decide. A decision shows
// in the view at once. An illegal one ends the run when the broker returns, with
// an error that names the task and the rule; decisions after it are ignored.
type View board.Seat

func (v *View) board() *board.Board { return (*board.Seat)(v).Board() }
func (v *View) desk() *board.Desk   { return (*board.Seat)(v).Desk() }

func viewAt(b *board.Board, desk *board.Desk) *View { return (*View)(b.SeatAt(desk)) }

// Now returns the simulated time.
func (v *View) Now() float64 { return v.board().Now }

// NumHosts returns the number of hosts of the whole platform.
func (v *View) NumHosts() int { return len(v.board().Hosts) }

// Host returns the i-th host.
func (v *View) Host(i int) Host { return Host{&v.board().Hosts[i], v.board()} }

// Hosts yields the broker's hosts, in the platform's order: all that run tasks, or for
// a [Local] one those of its site.
func (v *View) Hosts() iter.Seq[Host] {
	switch {
	case v.desk().Hosts != nil:
		return v.some(v.desk().Hosts)
	case v.board().Cloud.Carriers != nil:
		return v.some(v.board().Workers)
	default:
		return func(yield func(Host) bool) {
			for b, i := v.board(), 0; i < len(b.Hosts); i++ {
				if !yield(Host{&b.Hosts[i], b}) {
					return
				}
			}
		}
	}
}

// NumSites returns the number of sites of the whole platform.
func (v *View) NumSites() int { return len(v.board().Platform.Sites()) }

// SiteHosts yields the hosts at the same site as the given one, itself included.
func (v *View) SiteHosts(host Host) iter.Seq[Host] { return v.some(siteHosts(v.board(), host.Index())) }

func (v *View) some(hosts []int) iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for _, i := range hosts {
			if !yield(v.Host(i)) {
				return
			}
		}
	}
}

func siteHosts(b *board.Board, host int) []int {
	return b.Platform.Sites()[b.Platform.SiteOf(host)].Hosts
}

// Eligible yields the hosts that can run the task, busy or not. Every task that
// a broker is shown has at least one: hosts that are down or [Task.TooSlow] are left out, unless
// the task cannot do without them.
func (v *View) Eligible(task Task) iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for i, end := v.board().Candidates(task.t); i < end; i++ {
			if v.board().Eligible(task.t, i) && !yield(v.Host(i)) {
				return
			}
		}
	}
}

// Arrived yields the tasks that have arrived since the last call of Decide,
// ready or not, in listed order. A task that was interrupted arrives again.
func (v *View) Arrived() iter.Seq[Task] { return v.unplaced(v.desk().Arrived) }

// Unplaced yields all tasks without a place, ready or not, in order of arrival.
func (v *View) Unplaced() iter.Seq[Task] { return v.unplaced(v.desk().Unplaced.Tasks) }

// Ready yields the tasks without a place whose parents are done and whose submit
// time has come, in the order they became so.
func (v *View) Ready() iter.Seq[Task] { return v.unplaced(v.desk().Ready.Tasks) }

func (v *View) unplaced(tasks []*board.Task) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, t := range tasks {
			if v.desk().Owes(t) && !yield(Task{t, v.board()}) {
				return
			}
		}
	}
}

// Ended yields the tasks that have ended since the last call of Decide.
func (v *View) Ended() iter.Seq[Task] { return v.all(v.desk().Ended) }

// Interrupted yields the tasks that the broker had placed, and that a failure or a
// reservation has since taken off their hosts. They arrive again:
// here, or if a [Local] broker's site cannot run them now, at the top.
func (v *View) Interrupted() iter.Seq[Task] { return v.all(v.desk().Interrupted) }

// HostsChanged reports whether, since the last call of Decide, a host has failed or been
// repaired, or a reservation has begun or ended.
func (v *View) HostsChanged() bool { return v.board().HostsChanged }

func (v *View) all(tasks []*board.Task) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, t := range tasks {
			if !yield(Task{t, v.board()}) {
				return
			}
		}
	}
}

// TransferTime estimates how long the bytes take from host to host with the route to
// themselves, by way of the nearest store if there are any.
// It is +Inf if there is no route.
func (v *View) TransferTime(from, to Host, bytes float64) float64 {
	if v.board().HasStores() {
		return throughStore(v.board(), bytes, from.Index(), v.board().NearestStore(from.Index(), bytes), to.Index())
	}
	return v.board().Paths.Between(from.Index(), to.Index()).Time(bytes)
}

// WakeAt asks for a call of Decide at a later time, if any task is left then.
func (v *View) WakeAt(time float64) {
	if !(time > v.Now()) || math.IsInf(time, 1) {
		v.fault(fmt.Errorf("it asked at time %v to be woken at %v; ask for a later, finite time", v.Now(), time))
		return
	}
	if v.board().Decisions.Wakes = append(v.board().Decisions.Wakes, time); v.desk() != v.board().Top() {
		v.desk().Wakes.Push(pq.Item[struct{}]{Key: time})
	}
}

// Warn tells the user something about the run, such as that a goal was missed. Only the
// first five different warnings are kept.
func (v *View) Warn(text string) {
	const most = 5
	if len(v.board().Warnings) < most && !slices.Contains(v.board().Warnings, text) {
		v.board().Warnings = append(v.board().Warnings, text)
	}
}
