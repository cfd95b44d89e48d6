package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A Local is the queue of one site, to which the broker of another queue hands jobs.
//
// If its broker withholds hosts, it can bring them back for a job. So here they count as up.
type Local struct {
	above, queue *Queue
	decide       func() error // nil in a replay
}

// Locals returns those to which the queue's broker has delegated.
func (q *Queue) Locals() []*Local { return q.locals }

// Placeholder stands for a local broker whose delegation was illegal, until the run ends for that.
func (q *Queue) Placeholder() *Local {
	return &Local{above: q, queue: &Queue{run: q.run, hosts: []int{0}, number: -1}}
}

// Queue returns the local broker's queue.
func (l *Local) Queue() *Queue { return l.queue }

// OnTurn sets what is called when the local broker has news.
func (l *Local) OnTurn(decide func() error) { l.decide = decide }

// serveLocals gives a turn to those of the queue's local brokers that have news, and to theirs.
func (q *Queue) serveLocals() error {
	for _, l := range q.locals {
		own, due := l.queue, l.queue.hasNews
		for ; own.wakes.Len() > 0 && own.wakes.First().Key <= q.run.Now(); due = true {
			own.wakes.Pop()
		}
		if l.decide == nil || !due && len(own.locals) == 0 {
			continue
		}
		err := l.decide()
		if err == nil {
			err = own.serveLocals()
		}
		if err != nil {
			return fmt.Errorf("at site %q: %w", l.Site(), err)
		}
	}
	return nil
}

// Site returns the name of the site.
func (l *Local) Site() string { return l.queue.run.hosts[l.queue.hosts[0]].Site }

// UpCores returns how many cores the site has on hosts that have not failed.
func (l *Local) UpCores() int {
	r := l.queue.run
	cores := r.upCores[r.platform.SiteOf(l.queue.hosts[0])]
	for _, host := range l.withheld() {
		if h := &r.hosts[host]; h.mode != power.Failed {
			cores += h.Cores
		}
	}
	return cores
}

// withheld returns the site's hosts that are down, if its broker or one below has withheld any.
// VMs of the workload cannot be among them.
func (l *Local) withheld() (hosts []int) {
	if !l.queue.anyWithholds() {
		return nil
	}
	for _, i := range l.queue.hosts {
		if h := &l.queue.run.hosts[i]; h.Down() && h.VM == nil {
			hosts = append(hosts, i)
		}
	}
	return hosts
}

func (q *Queue) anyWithholds() bool {
	return q.withholds || slices.ContainsFunc(q.locals, func(l *Local) bool { return l.queue.anyWithholds() })
}

// isOut reports whether a host is down, and no broker of tasks can change that.
func (l *Local) isOut(host int) bool {
	h := &l.queue.run.hosts[host]
	return h.mode == power.Failed || h.VM != nil && h.Down()
}

// Runs reports whether the site could run one task: if all its hosts were up, and as they are.
func (l *Local) Runs(t *Task) (ever, now bool) {
	r, q := l.queue.run, l.queue
	ever, now = r.FitsAt(t, q)
	if ever && !now && q.anyWithholds() {
		if atHand := slices.DeleteFunc(slices.Clone(q.hosts), l.isOut); len(atHand) > 0 {
			now, _ = r.FitsAt(t, &Queue{hosts: atHand})
		}
	}
	return ever, now
}

// InTime is Runs for whether the site's hosts are fast enough for the task's walltime.
func (l *Local) InTime(t *Task) (ever, now bool) {
	r := l.queue.run
	ever = r.inTimeAt(t, l.queue, func(int) bool { return true })
	return ever, ever && (r.AllUp() || r.inTimeAt(t, l.queue, func(host int) bool { return !l.isOut(host) }))
}

// Fits is Runs for all the tasks of a job that wait for the broker above.
func (l *Local) Fits(j *Job) (ever, now bool) {
	now = true
	for i := range j.tasks {
		if t := &j.tasks[i]; l.above.Owes(t) {
			runsEver, runsNow := l.Runs(t)
			now = now && runsNow
			if !runsEver {
				return false, false
			}
		}
	}
	return true, now
}

func (q *Queue) delegate(site int) error {
	sites := q.run.platform.Sites()
	if site < 0 || site >= len(sites) {
		return fmt.Errorf("it delegated site %d, of %d", site, len(sites))
	}
	hosts := slices.DeleteFunc(slices.Clone(sites[site].Hosts), func(host int) bool { return q.run.hosts[host].CarriesVMs })
	if len(hosts) == 0 {
		return fmt.Errorf("it delegated site %q, whose hosts run no tasks; take sites from Hosts", sites[site].Name)
	}
	q.locals = append(q.locals, &Local{above: q, queue: q.newLocalQueue(hosts)})
	return nil
}

func (q *Queue) newLocalQueue(hosts []int) *Queue {
	local := q.run.newQueue(hosts)
	local.above = q
	return local
}

// higher returns the next queue that hears of the queue's tasks, or nil after the top one.
func (q *Queue) higher() *Queue {
	if top := q.run.Top(); q.above == nil && q != top {
		return top
	}
	return q.above
}

// wakeLocals gives a turn to the local brokers that have tasks to place. A task that the queue's own broker placed may have held their cores.
func (q *Queue) wakeLocals() {
	for _, l := range q.locals {
		if l.queue.HeedsAll() && len(l.queue.Unplaced()) > 0 {
			l.queue.hasNews = true
		}
		l.queue.wakeLocals()
	}
}

func (l *Local) hand(j *Job) error {
	if ever, _ := l.Fits(j); !ever {
		return fmt.Errorf("site %q cannot run all of job %q; ask Local.Fits first", l.Site(), j.spec.Name())
	}
	for i := range j.tasks {
		if t := &j.tasks[i]; l.above.Owes(t) {
			j.run.withdraw(t)
			j.run.give(t, l.queue)
		}
	}
	return nil
}

func (l *Local) replace() {
	r, old := l.queue.run, l.queue
	for _, host := range l.withheld() {
		r.withhold(host, false)
	}
	r.late.Recalled = append(r.late.Recalled, Recall{From: old, To: l.above})
	l.queue = l.above.newLocalQueue(old.hosts)
	l.queue.hasNews = old.anyWithholds() // it may have rented hosts to give back
}
