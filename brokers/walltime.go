package brokers

import (
	"math"

	"github.com/gridloom/gridloom/decisions"
)

// TooSlow reports whether the task, as it is described, would be killed at its walltime on the host,
// but not on the platform's best. Such a host is eligible only if no other would do, now or once it is up.
//
// So the task waits for a fast host that will be repaired, or a fast VM that has yet to come, until those are gone for
// good. This goes by its described work, its checkpoints and the host's present speed. Noise, time-sharing or a rising
// background load can still have it killed.
func (t Task) TooSlow(host Host) bool {
	return t.live().Tight() && t.run().OfferEver(t.live(), host.Index()) > 0 && t.run().TooSlow(t.live(), host.Index(), nil)
}

// IgnoreWalltimes makes the hosts that are [Task.TooSlow] eligible for this broker's tasks, for the rest of
// the run. It is for baselines that must know nothing of run times.
func (v *View) IgnoreWalltimes() {
	if !v.queue().Blind() {
		v.decide(&decisions.Decision{Kind: decisions.OfferSlowHosts})
	}
}

// InTime reports false if the site's hosts are [Task.TooSlow] for one task: if all that are not gone for good were up, and as they are.
func (l *Local) InTime(task Task) (ever, now bool) { return l.local.InTime(task.live()) }

// slowedToDeath reports whether P-states would have a task killed on a host on which it is otherwise in time.
func (p *Problem) slowedToDeath(task, host int, phases []Phase) bool {
	t := p.tasks[task]
	return t.Tight() && !p.view.queue().Blind() && p.run.TooSlow(t, host, phases) && !p.run.TooSlow(t, host, nil)
}

// Faster reports whether a batch job would run faster on one host than on another. Its estimates do not show that, since they
// are its walltime. Use Faster to break ties of estimates.
func (p *Problem) Faster(task, host, than int) bool {
	if !p.tasks[task].IsBatch() {
		return false
	}
	paces := p.pacesOfHosts()
	return paces.speed[host]/paces.stretch[host] > paces.speed[than]/paces.stretch[than]
}

// Fastest moves a slot to a [Problem.Faster] host, as long as it completes no later there.
func (s *Schedule) Fastest(slot Slot) Slot {
	p, task := s.problem, slot.Task
	if !p.tasks[task].IsBatch() || math.IsInf(slot.Finish, 1) {
		return slot
	}
	completion := p.Completion(slot)
	for host, end := p.hostRange(task); host < end; host++ {
		if p.Faster(task, host, slot.Host) {
			if other := s.On(task, host); !sooner(completion, p.Completion(other)) {
				slot = other
			}
		}
	}
	return slot
}
