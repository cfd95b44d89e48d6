package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// Sequence returns the plan that does the runs in the given order, each as early as
// the ideal network allows, with those times as its expectations. Every run needs an
// earlier run of each of its parents. Each input comes from the copy that delivers it
// first, and copies that serve no task are left out.
//
// It serves planners that choose places and an order, such as searches.
func (p *Problem) Sequence(runs []Run) (Plan, error) {
	p.StopIfCancelled()
	runs = slices.Clone(runs) // the caller's stay as they are
	for {
		e := p.newEvaluator(len(runs))
		seen := make([]bool, len(p.tasks))
		for i := range runs {
			task := runs[i].Task
			e.copied[task], seen[task] = seen[task], true
		}
		for i := range runs {
			if err := e.addRun(&runs[i], 0); err != nil {
				return nil, err
			}
		}
		useful, kept := e.useful(), runs[:0]
		if !slices.Contains(useful, false) {
			return e.explicitPlan(), nil
		}
		for i, run := range runs {
			if useful[i] {
				kept = append(kept, run)
			}
		}
		runs = kept
	}
}

func (e *evaluator) sourcesOf(run int) []source {
	if run == 0 {
		return e.sources[:e.runs[0].sourcesEnd]
	}
	return e.sources[e.runs[run-1].sourcesEnd:e.runs[run].sourcesEnd]
}

// useful reports, by run, whether it is its task's only one, or leads to the first copy of a task without children.
func (e *evaluator) useful() []bool {
	useful := make([]bool, len(e.runs))
	for task := range e.tasks {
		if first := e.firstCopy(task); first != none && (len(e.children[task]) == 0 || !e.copied[task]) {
			useful[first] = true
		}
	}
	for i := range slices.Backward(useful) {
		if useful[i] {
			for _, s := range e.sourcesOf(i) {
				useful[s.run] = true
			}
		}
	}
	return useful
}

// explicitPlan returns the runs, with the moves and waits that tie each to its sources.
func (e *evaluator) explicitPlan() Plan {
	plan, stepOf := make(Plan, 0, len(e.runs)), make([]int, len(e.runs))
	for i := range e.runs {
		run := &e.runs[i]
		step := Step{Run: run.Run}
		for _, s := range e.sourcesOf(i) {
			switch from := &e.runs[s.run]; {
			case !s.explicit:
			case s.datum == entities.NoDatum:
				step.After = append(step.After, stepOf[s.run])
			default:
				plan = append(plan, Step{Move: &Move{Datum: Datum{e.Task(from.Task), int(s.datum)}, From: from.host(), To: run.host()}})
			}
		}
		stepOf[i] = len(plan)
		plan = append(plan, step)
	}
	return plan
}
