package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// stuck describes a run that has work left and no event to come.
func (w *world) stuck() error {
	const mostNamed = 5
	var down, causes, queued, followers []string
	for _, j := range w.lifecycle.jobs {
		for i := 0; j != nil && i < len(j.tasks) && len(down) < mostNamed; i++ {
			t := &j.tasks[i]
			switch {
			case t.State.Ended():
			case t.State != entities.Waiting && w.needsRepair(t): // others may wait for it, in ways that only the broker knows
				down = append(down, fmt.Sprintf("task %q %s", t.Spec.Name, w.obstacle(t)))
			case t.State != entities.Waiting && (t.runs == nil || t.runs.running): // it is held up by more than other steps
				if len(causes) < mostNamed {
					causes = append(causes, fmt.Sprintf("task %q %s", t.Spec.Name, w.obstacle(t)))
				}
			case t.State != entities.Waiting:
				if len(queued) < mostNamed {
					queued = append(queued, fmt.Sprintf("task %q %s", t.Spec.Name, w.obstacle(t)))
				}
			case t.NeedsPlace() && !w.board.FitsUp(t.Task): // a broker may hold its whole job back
				down = append(down, fmt.Sprintf("task %q waits for task %q, and needs hosts that are down", t.Spec.Name, openParent(t)))
			case len(followers) < mostNamed:
				followers = append(followers, fmt.Sprintf("task %q waits for task %q", t.Spec.Name, openParent(t)))
			}
		}
	}
	named := slices.Concat(down, causes, queued, followers)
	named = named[:min(len(named), mostNamed)]
	if more := w.lifecycle.open - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	} else if len(named) == 0 {
		named = []string{"a transfer or a copy would end beyond the largest time there is"}
	}
	full := w.stores.obstacle()
	err := fmt.Errorf("the run can make no progress at time %v: %s", w.kernel.Now(), strings.Join(append(full, named...), "; "))
	if full != nil {
		return &NoRoomError{err}
	}
	return err
}

func (w *world) needsRepair(t *task) bool {
	if t.runs == nil {
		return !w.board.FitsUp(t.Task)
	}
	return w.failures.waitsForRepair(t.runs)
}

func openParent(t *task) string {
	for _, d := range t.job.Spec.Inputs(int(t.Index)) {
		if parent := &t.job.tasks[d.Parent]; !parent.State.Ended() {
			return parent.Spec.Name
		}
	}
	return ""
}

func (w *world) obstacle(t *task) string {
	r := t.runs
	if r == nil && w.needsRepair(t) {
		return "is ready, but needs hosts that are down"
	} else if r == nil {
		return fmt.Sprintf("is ready and waits for broker %s to place it", w.turns.name)
	}
	host := w.board.Hosts[r.placement.Lead()].Name
	if w.needsRepair(t) {
		return fmt.Sprintf("waits on host %q, but needs hosts that are down", host)
	} else if r.running {
		return fmt.Sprintf("would end on host %q beyond the largest time there is", host)
	}
	for _, d := range t.job.Spec.Inputs(int(t.Index)) {
		if d.Datum == entities.NoDatum {
			continue
		}
		if m := t.job.moves.find(d.Datum, r.placement.Lead()); !m.ended {
			return fmt.Sprintf("waits for datum %q to reach host %q", m.name(), host)
		}
	}
	if r.blockers > 0 {
		return fmt.Sprintf("waits on host %q for an earlier step of its plan", host)
	}
	return fmt.Sprintf("waits for room on host %q", host)
}
