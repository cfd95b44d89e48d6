package record

import (
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/traces"
)

// decided writes the rows of a decision. One that only arranges the broker's turns has none, unless it has a note.
func (t *tables) decided(e decisions.Entry) {
	row := traces.Decision{RunID: t.runID, Time: e.At, Decision: string(e.Kind), Note: orNull(e.Note)}
	switch e.Kind {
	case decisions.Follow:
		t.followed(row, e.Plan)
		return
	case decisions.Assign, decisions.MoveTask:
		t.about(&row, e.Task)
		for _, share := range t.run.SharesGiven(&e.Decision) {
			row.Hosts = append(row.Hosts, t.name(share.Host))
		}
		row.Detail = t.manner(e.Manner)
	case decisions.Unassign, decisions.Preempt, decisions.Decline, decisions.Split, decisions.Hand, decisions.Sell:
		t.about(&row, e.Task)
		row.Detail = orNull(t.detail(&e.Decision))
	case decisions.Switch, decisions.Scale, decisions.Withhold, decisions.PlaceVM, decisions.Migrate, decisions.Replicate:
		row.Hosts, row.Detail = []string{t.name(e.Host)}, orNull(t.detail(&e.Decision))
	case decisions.Submit:
		row.Job = new(e.Text)
	case decisions.Suspend, decisions.Delegate, decisions.Replace:
		row.Detail = orNull(t.detail(&e.Decision))
	default:
		if row.Note == nil {
			return
		}
	}
	t.check(t.sink.Decision(row))
}

func (t *tables) about(row *traces.Decision, id decisions.Task) {
	task := t.run.TaskAt(int(id.JobSlot), int(id.Index))
	row.Job, row.Task = new(task.Job().Spec().Name()), new(task.Name())
}

// followed gives the note on the whole plan to each run that has none of its own.
func (t *tables) followed(whole traces.Decision, plan *decisions.Plan) {
	whole.Decision = traces.DecisionPlan
	for i, step := range plan.Steps {
		if step.Run == nil {
			continue
		}
		row, seen := whole, map[int]bool{}
		t.about(&row, plan.Tasks[step.Run.Task])
		for _, core := range step.Run.Cores {
			if !seen[core.Host] {
				seen[core.Host], row.Hosts = true, append(row.Hosts, t.name(core.Host))
			}
		}
		if note, has := plan.Notes[i]; has {
			row.Note = new(note)
		}
		row.Detail = t.manner(step.Run.Manner)
		t.check(t.sink.Decision(row))
	}
}

func (t *tables) manner(m decisions.Manner) *string {
	var parts []string
	for _, phase := range m.Phases {
		parts = append(parts, fmt.Sprintf("P-state %d for %.6g%%", phase.PState, 100*phase.Share))
	}
	if stores := t.run.Platform().Stores(); m.Store != nil && *m.Store >= 0 && *m.Store < len(stores) {
		parts = append(parts, "store "+stores[*m.Store].Name)
	}
	return orNull(strings.Join(parts, ", "))
}

func (t *tables) detail(d *decisions.Decision) string {
	var parts []string
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	switch d.Kind {
	case decisions.Decline:
		return d.Lack
	case decisions.Split:
		for _, part := range d.Parts {
			add("%d on %s", part.Units, t.name(part.Host))
		}
	case decisions.Hand, decisions.Replace:
		add("local broker %d", d.Local)
	case decisions.Delegate:
		add("site %d", d.Site)
	case decisions.Sell:
		add("site %d, price %g", d.Site, d.Price)
	case decisions.Switch:
		add("%s", d.Mode)
	case decisions.Scale:
		add("P-state %d", d.PState)
	case decisions.PlaceVM, decisions.Migrate, decisions.Suspend:
		add("VM %s", t.run.VM(d.VM).Spec().Name)
	case decisions.Replicate:
		add("file %s", t.run.Files()[d.File].Name)
	}
	if d.Undo {
		add("undone")
	}
	return strings.Join(parts, ", ")
}
