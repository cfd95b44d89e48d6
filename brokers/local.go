package brokers

import (
	"iter"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// A Local is a broker that serves one site for another, which hands it jobs. It has a view
// of its own, with just those jobs and that site's hosts. It is called after the broker
// above it, whenever it has news.
//
// If it withholds hosts, it can bring them back for a job. So here they count as up.
type Local struct {
	above  *View
	local  *state.Local
	index  int // among those of the broker above
	broker Broker
}

// Delegate puts a broker in charge of a site, from 0 to NumSites − 1, for the rest of the run.
func (v *View) Delegate(site int, broker Broker) *Local {
	l := &Local{above: v, local: v.queue().Placeholder(), index: len(v.queue().Locals()), broker: broker}
	if v.decide(&decisions.Decision{Kind: decisions.Delegate, Site: site}) {
		l.local = v.queue().Locals()[l.index]
		l.local.OnTurn(func() error { return l.broker.Decide(l.view()) })
	}
	return l
}

func (l *Local) view() *View { return (*View)(l.local.Queue()) }

// Site returns the name of the site.
func (l *Local) Site() string { return l.local.Site() }

// Hosts yields the site's hosts.
func (l *Local) Hosts() iter.Seq[Host] { return l.view().Hosts() }

// UpCores returns how many cores the site has on hosts that have not failed.
func (l *Local) UpCores() int { return l.local.UpCores() }

// Unplaced yields the tasks that wait for the local broker, in order of arrival.
func (l *Local) Unplaced() iter.Seq[Task] { return l.view().Unplaced() }

// Job yields the tasks of a task's job that wait for the broker above.
func (l *Local) Job(task Task) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for sibling := range task.Siblings() {
			if l.above.queue().Owes(sibling.live()) && !yield(sibling) {
				return
			}
		}
	}
}

// Fits reports whether the site can run all of a task's [Local.Job]: if all its
// hosts were up, and as they are. Rights, tags, memory and cores count.
func (l *Local) Fits(task Task) (ever, now bool) { return l.local.Fits(task.live().Job()) }

// Runs reports whether the site's hosts that are up could run one task, whoever has it.
func (l *Local) Runs(task Task) bool {
	_, now := l.local.Runs(task.live())
	return now
}

// Hand gives the local broker all of a task's [Local.Job]. They
// are kept to the site, and no longer show as unplaced above.
func (l *Local) Hand(task Task) {
	if accepts(l.above, task) {
		l.above.decide(&decisions.Decision{Kind: decisions.Hand, Local: l.index, Task: task.id()})
	}
}

// Replace puts another broker in charge, as after an outage. The tasks that the old one
// had not placed arrive again above, in a further call of Decide, and its hosts are withheld no longer.
func (l *Local) Replace(broker Broker) {
	l.broker = broker
	l.above.decide(&decisions.Decision{Kind: decisions.Replace, Local: l.index})
}
