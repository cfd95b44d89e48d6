package brokers

import "github.com/gridloom/gridloom/decisions"

// TooSlow reports whether the task, as it is described, would be killed at its walltime on the host,
// but not on the platform's best. Such a host is eligible only while no other would do.
func (t Task) TooSlow(host Host) bool {
	return t.live().Tight() && t.run().OfferEver(t.live(), host.Index()) > 0 && t.run().TooSlow(t.live(), host.Index(), nil)
}

// IgnoreWalltimes makes the hosts that are [Task.TooSlow] eligible for this broker's tasks, for the rest of
// the run. It is for baselines that must know nothing of run times.
func (v *View) IgnoreWalltimes() { v.decide(&decisions.Decision{Kind: decisions.OfferSlowHosts}) }

// InTime reports false if the site's hosts are [Task.TooSlow] for one task: if all were up, and as they are.
func (l *Local) InTime(task Task) (ever, now bool) { return l.local.InTime(task.live()) }

// slowedToDeath reports whether P-states would have a task killed on a host on which it is otherwise in time.
func (p *Problem) slowedToDeath(task, host int, phases []Phase) bool {
	t := p.tasks[task]
	return t.Tight() && !p.view.queue().Blind() && p.run.TooSlow(t, host, phases) && !p.run.TooSlow(t, host, nil)
}
