package brokers

import (
	"context"
	"iter"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// A View is a broker's window on a run, and its way to decide. A decision shows
// in the view at once. An illegal one ends the run when the broker returns, with
// an error that names the task and the rule; decisions after it are ignored.
type View state.Queue

func (v *View) queue() *state.Queue { return (*state.Queue)(v) }
func (v *View) run() *state.Run     { return v.queue().Run() }

// Context is done when the run is cancelled, as by Ctrl-C. A broker that thinks for long should then return.
func (v *View) Context() context.Context { return v.run().Context() }

// StopIfCancelled does not return if the run has been cancelled: Decide is left as by a panic, so deferred calls run, and the
// run ends with the context's error. It takes a few nanoseconds. Call it in a long loop, and only on the goroutine of Decide.
func (v *View) StopIfCancelled() { v.run().StopIfCancelled() }

// Now returns the simulated time.
func (v *View) Now() float64 { return v.run().Now() }

// NumHosts returns the number of hosts of the whole platform.
func (v *View) NumHosts() int { return v.run().NumHosts() }

// Host returns the i-th host.
func (v *View) Host(i int) Host { return hostOf(v.run(), i) }

// Hosts yields the broker's hosts, in the platform's order: all that run tasks, or for
// a [Local] one those of its site.
func (v *View) Hosts() iter.Seq[Host] {
	switch {
	case v.queue().Hosts() != nil:
		return v.some(v.queue().Hosts())
	case v.run().Carriers() != nil:
		return v.some(v.run().Workers())
	default:
		return func(yield func(Host) bool) {
			for b, i := v.run(), 0; i < b.NumHosts(); i++ {
				if !yield(hostOf(b, i)) {
					return
				}
			}
		}
	}
}

// NumSites returns the number of sites of the whole platform.
func (v *View) NumSites() int { return len(v.run().Platform().Sites()) }

// SiteHosts yields the hosts at the same site as the given one, itself included.
func (v *View) SiteHosts(host Host) iter.Seq[Host] { return v.some(v.run().SiteHosts(host.Index())) }

func (v *View) some(hosts []int) iter.Seq[Host] {
	return func(yield func(Host) bool) {
		for _, i := range hosts {
			if !yield(v.Host(i)) {
				return
			}
		}
	}
}

// Eligible yields the hosts that can run the task, busy or not. Every task that
// a broker is shown has at least one: hosts that are down or [Task.TooSlow] are left out, unless
// the task cannot do without them.
func (v *View) Eligible(task Task) iter.Seq[Host] {
	return func(yield func(Host) bool) {
		run, t := v.run(), task.live()
		for i, end := run.Candidates(t); i < end; i++ {
			if run.Eligible(t, i) && !yield(hostOf(run, i)) {
				return
			}
		}
	}
}

// Arrived yields the tasks that have arrived since the last call of Decide,
// ready or not, in listed order. A task that was interrupted arrives again.
func (v *View) Arrived() iter.Seq[Task] { return v.unplaced(v.queue().Arrived()) }

// Unplaced yields all tasks without a place, ready or not, in order of arrival.
func (v *View) Unplaced() iter.Seq[Task] { return v.unplaced(v.queue().Unplaced()) }

// Ready yields the tasks without a place whose parents are done and whose submit
// time has come, in the order they became so.
func (v *View) Ready() iter.Seq[Task] { return v.unplaced(v.queue().Ready()) }

// BecameReady yields those of [View.Ready] that are new since the last call of Decide, for a broker that keeps its own queue.
func (v *View) BecameReady() iter.Seq[Task] { return v.unplaced(v.queue().BecameReady()) }

func (v *View) unplaced(entries []state.Entry) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, entry := range entries {
			if t := entry.Owed(); t != nil && !yield(taskOf(t)) {
				return
			}
		}
	}
}

// Ended yields the tasks that have ended since the last call of Decide.
func (v *View) Ended() iter.Seq[Task] { return v.all(v.queue().Ended()) }

// Interrupted yields the tasks that the broker had placed, and that a failure, a reservation or the broker itself
// has since taken off their hosts; and ready ones that must wait again, as an input is lost. They arrive again:
// here, or if a [Local] broker's site cannot run them now, at the top.
func (v *View) Interrupted() iter.Seq[Task] { return v.all(v.queue().Interrupted()) }

// HostsChanged reports whether, since the last call of Decide, a host has failed or been
// repaired, or a reservation has begun or ended.
func (v *View) HostsChanged() bool { return v.run().HostsChanged() }

func (v *View) all(tasks []*state.Task) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, t := range tasks {
			if !yield(taskOf(t)) {
				return
			}
		}
	}
}

// TransferTime estimates how long the bytes take from host to host with the route to
// themselves, by way of the nearest store if there are any.
// It is +Inf if there is no route.
func (v *View) TransferTime(from, to Host, bytes float64) float64 {
	if v.run().HasStores() {
		return throughStore(v.run(), bytes, from.Index(), v.run().NearestStore(from.Index(), bytes), to.Index())
	}
	return v.run().Path(from.Index(), to.Index()).Time(bytes)
}

// WakeAt asks for a call of Decide at a later time, if any task is left then.
func (v *View) WakeAt(time float64) { v.decide(&decisions.Decision{Kind: decisions.Wake, Time: time}) }

// Warn tells the user something about the run, such as that a goal was missed. Only the
// first five different warnings are kept.
func (v *View) Warn(text string) { v.decide(&decisions.Decision{Kind: decisions.Warn, Text: text}) }
