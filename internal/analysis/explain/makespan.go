package explain

import (
	"cmp"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// splitPath sums a critical path by cause. A step that only stood in the way of the next counts as a wait for what it held.
func (r *Run) splitPath(decisions bool) seconds {
	steps := r.history.Path.Steps
	var waiters []*attempt
	for i, step := range steps {
		if step.Kind != timeline.Wait {
			continue
		} else if a := r.history.waiter(steps[i+1:]); a != nil {
			waiters = append(waiters, a)
		}
	}
	w, sums, now := r.waitingOf(waiters, decisions), seconds{}, steps[0].Start
	for i, step := range steps {
		span := Span{causeOf(step), now, max(now, step.Finish)}
		now = span.Finish
		if step.Kind == timeline.Wait {
			if a := w.waiter(steps[i+1:]); a != nil {
				ready := min(max(a.Ready, span.Start), span.Finish) // before that, neither cores nor the broker kept it
				w.addWaits(sums, a, ready, span.Finish)
				span.Finish = ready
			}
		}
		sums.add(span)
	}
	return sums
}

func causeOf(step timeline.Step) Cause {
	switch step.Tie {
	case timeline.Cores, timeline.Host:
		return Cores
	case timeline.Queue:
		return Queue
	case timeline.Port:
		return Ports
	default:
		return cmp.Or(causeOfKind[step.Kind], OtherWait)
	}
}

var causeOfKind = map[timeline.Kind]Cause{
	timeline.Task: Computing, timeline.Copy: Copies, timeline.Failed: Failed, timeline.Preempted: Preempted,
	timeline.Transfer: Transfers, timeline.Repair: Repairs, timeline.Arrival: Arrivals,
}

// waiter returns the attempt that the steps begin with, or whose data they begin with; or nil.
func (h *history) waiter(steps []timeline.Step) *attempt {
	for _, step := range steps {
		if step.Kind == timeline.Wait || step.Kind == timeline.Transfer && step.Tie == timeline.Data {
			continue
		} else if step.Kind != timeline.Transfer {
			return h.named(step.Job, step.Name).first(func(a *attempt) bool { return a.Start == step.Start && a.Finish == step.Finish })
		}
		break
	}
	return nil
}
