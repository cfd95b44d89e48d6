package brokers

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/power"
)

// A Local is a broker that serves one site for another, which hands it jobs. It has a view
// of its own, with just those jobs and that site's hosts. It is called after the broker
// above it, whenever it has news.
//
// If it withholds hosts, it can bring them back for a job. So here they count as up.
type Local struct {
	above, view *View
	broker      Broker
	entry       board.Local
}

// Delegate puts a broker in charge of a site, from 0 to NumSites − 1, for the rest of the run.
func (v *View) Delegate(site int, broker Broker) *Local {
	hosts := slices.DeleteFunc(slices.Clone(v.board().Platform.Sites()[site].Hosts), func(host int) bool { return v.board().Hosts[host].CarriesVMs })
	if len(hosts) == 0 {
		v.fault(fmt.Errorf("it delegated site %q, whose hosts run no tasks; take sites from Hosts", v.board().Platform.Sites()[site].Name))
		hosts = v.board().Platform.Sites()[site].Hosts
	}
	l := &Local{above: v}
	l.install(broker, hosts)
	l.entry.Decide = func() error { return l.broker.Decide(l.view) }
	v.desk().Locals = append(v.desk().Locals, &l.entry)
	return l
}

func (l *Local) install(broker Broker, hosts []int) {
	l.entry.Desk = l.above.board().NewDesk(hosts)
	l.view, l.broker = viewAt(l.above.board(), l.entry.Desk), broker
}

// Site returns the name of the site.
func (l *Local) Site() string { return l.view.Host(l.view.desk().Hosts[0]).Site() }

// Hosts yields the site's hosts.
func (l *Local) Hosts() iter.Seq[Host] { return l.view.Hosts() }

// UpCores returns how many cores the site has on hosts that have not failed.
func (l *Local) UpCores() int {
	b := l.view.board()
	cores := b.UpCores[b.Platform.SiteOf(l.view.desk().Hosts[0])]
	for _, host := range l.withheld() {
		if !l.view.Host(host).Failed() {
			cores += b.Hosts[host].Cores
		}
	}
	return cores
}

// withheld returns the site's hosts that are down, if its broker or one below has withheld any.
// VMs of the workload cannot be among them.
func (l *Local) withheld() (hosts []int) {
	if !withholds(l.view.desk()) {
		return nil
	}
	for _, i := range l.view.desk().Hosts {
		if h := &l.view.board().Hosts[i]; h.Down() && h.VM == nil {
			hosts = append(hosts, i)
		}
	}
	return hosts
}

func withholds(desk *board.Desk) bool {
	return desk.Withholds || slices.ContainsFunc(desk.Locals, func(l *board.Local) bool { return withholds(l.Desk) })
}

func (l *Local) fits(task Task) (ever, now bool) {
	b, desk := l.view.board(), l.view.desk()
	if ever, now = b.FitsAt(task.t, desk); ever && !now && withholds(desk) {
		if atHand := slices.DeleteFunc(slices.Clone(desk.Hosts), l.isOut); len(atHand) > 0 {
			now, _ = b.FitsAt(task.t, &board.Desk{Hosts: atHand})
		}
	}
	return ever, now
}

// isOut reports whether a host is down, and no broker of tasks can change that.
func (l *Local) isOut(host int) bool {
	h := &l.view.board().Hosts[host]
	return h.Mode == power.Failed || h.VM != nil && h.Down()
}

// Unplaced yields the tasks that wait for the local broker, in order of arrival.
func (l *Local) Unplaced() iter.Seq[Task] { return l.view.Unplaced() }

// Job yields the tasks of a task's job that wait for the broker above.
func (l *Local) Job(task Task) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for sibling := range task.Siblings() {
			if l.above.desk().Owes(sibling.t) && !yield(sibling) {
				return
			}
		}
	}
}

// Fits reports whether the site can run all of a task's [Local.Job]: if all its
// hosts were up, and as they are. Rights, tags, memory and cores count.
func (l *Local) Fits(task Task) (ever, now bool) {
	now = true
	for sibling := range l.Job(task) {
		fitsEver, fitsNow := l.fits(sibling)
		if now = now && fitsNow; !fitsEver {
			return false, false
		}
	}
	return true, now
}

// Runs reports whether the site's hosts that are up could run one task, whoever has it.
func (l *Local) Runs(task Task) bool {
	_, now := l.fits(task)
	return now
}

// Hand gives the local broker all of a task's [Local.Job]. They
// are kept to the site, and no longer show as unplaced above.
func (l *Local) Hand(task Task) {
	if !l.above.checkTask(task) {
		return
	}
	if ever, _ := l.Fits(task); !ever {
		l.above.fault(fmt.Errorf("site %q cannot run all of job %q; ask Local.Fits first", l.Site(), task.Job()))
		return
	}
	for sibling := range l.Job(task) {
		l.view.board().Withdraw(sibling.t)
		l.view.board().Give(sibling.t, l.view.desk())
	}
}

// Replace puts another broker in charge, as after an outage. The tasks that the old one
// had not placed arrive again above, in a further call of Decide, and its hosts are withheld no longer.
func (l *Local) Replace(broker Broker) {
	b, old := l.view.board(), l.view.desk()
	for _, host := range l.withheld() {
		b.Withhold(host, false)
	}
	b.Decisions.Recalled = append(b.Decisions.Recalled, board.Recall{From: old, To: l.above.desk()})
	l.install(broker, old.Hosts)
	l.entry.Desk.Stirred = withholds(old) // it may have rented hosts to give back
}
