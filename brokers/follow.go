package brokers

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/state"
)

// Follow carries out a plan for a problem of this call of Decide.
func (v *View) Follow(problem *Problem, plan Plan) {
	if !accepts(v, problem) {
		return
	}
	value, err := problem.value(plan)
	if err != nil {
		v.queue().Refuse(err)
		return
	}
	v.decide(&decisions.Decision{Kind: decisions.Follow, Plan: value})
}

func (p *Problem) check(run *state.Run) error {
	if p.run != run || p.turn != run.Turn() {
		return errors.New("the problem is not of this run, or is of an earlier call of Decide")
	}
	return nil
}

// value returns a plan as a decision has it.
func (p *Problem) value(plan Plan) (*decisions.Plan, error) {
	value := &decisions.Plan{Tasks: make([]decisions.Task, len(p.tasks)), Steps: make([]decisions.Step, len(plan)), Passing: p.passing}
	for i, t := range p.tasks {
		value.Tasks[i] = t.ID()
	}
	runs, cores := make([]decisions.Run, 0, len(p.tasks)), make([]decisions.Core, 0, len(p.tasks)) // to allocate for many at once
	for i, step := range plan {
		value.Steps[i].After = step.After
		if run := step.Run; run != nil {
			first := len(cores)
			for _, core := range run.Cores {
				cores = append(cores, decisions.Core(core))
			}
			runs = append(runs, decisions.Run{Task: run.Task, Cores: cores[first:], Manner: run.value(p.run), Planned: (*decisions.Span)(run.Planned)})
			value.Steps[i].Run = &runs[len(runs)-1]
			if run.Note != "" && p.Noting() {
				if value.Notes == nil {
					value.Notes = map[int]string{}
				}
				value.Notes[i] = run.Note
			}
			if run.slots != nil {
				if value.Slots == nil {
					value.Slots = map[int]decisions.Slots{}
				}
				value.Slots[i] = run.slots
			}
		}
		if m := step.Move; m != nil {
			if m.Datum.producer.check(p.run) != nil {
				return nil, fmt.Errorf("step %d of its plan: it moves a datum that is not of this run, or no longer; take data from Task.Inputs", i)
			}
			value.Steps[i].Move = &decisions.Move{
				Producer: m.Datum.producer.id(), Datum: m.Datum.index, From: m.From, To: m.To,
				Segment: m.Segment, Segments: m.Segments, InTurn: m.InTurn, Alone: m.Alone, Planned: (*decisions.Span)(m.Planned),
			}
		}
	}
	return value, nil
}
