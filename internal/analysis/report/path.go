package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
)

const mostSteps = 200

// purposes are the rows into which a critical path's time is split.
var purposes = [...]string{
	"Tasks of the chain", "Transfers of the chain", "Attempts that failed, or were killed or preempted", "Other work, which held cores or ports or was ahead in the queue",
	"Waits for a repair", "Waits for the broker, a boot or a reservation", "Before the chain's first task was submitted",
}

func purpose(step timeline.Step) int {
	if step.Tie.Resource() {
		return 3
	}
	return map[timeline.Kind]int{timeline.Transfer: 1, timeline.Failed: 2, timeline.Preempted: 2, timeline.Repair: 4, timeline.Wait: 5, timeline.Arrival: 6}[step.Kind]
}

func pathSection(r *timeline.Run) section {
	s := section{Title: "Critical path", Notes: []string{
		"The chain that decided the makespan, traced back from the last finish: at each start, what ended last of the things that it waited for.",
	}}
	if r.Path.Inferred {
		s.Warnings = []string{"The workload could not be rebuilt, perhaps because an input has changed or gone. Dependencies are inferred from the times, and may be wrong where several things end at once."}
	}
	var times [len(purposes)]float64
	var steps [len(purposes)]int
	for _, step := range r.Path.Steps {
		times[purpose(step)] += step.Finish - step.Start
		steps[purpose(step)]++
	}
	split := table{Header: []string{"spent on", "steps", "time", "of the makespan"}, Text: 1}
	for i, name := range purposes {
		if steps[i] > 0 {
			split.Rows = append(split.Rows, []string{name, text.Count(steps[i], ""), duration(times[i]), percent(times[i] / r.Makespan)})
		}
	}
	s.Tables, s.Folds = []table{split}, []section{{Title: "Its " + text.Count(len(r.Path.Steps), "step"), Tables: []table{stepsTable(r.Path.Steps)}}}
	return s
}

func stepsTable(steps []timeline.Step) table {
	t := table{Header: []string{"step", "name", "where", "held up the next as", "start (s)", "finish (s)", "time"}, Text: 4}
	if len(steps) > mostSteps {
		steps = slices.Clone(steps)
		slices.SortStableFunc(steps, func(a, b timeline.Step) int { return cmp.Compare(b.Finish-b.Start, a.Finish-a.Start) })
		steps, t.Note = steps[:mostSteps], fmt.Sprintf("Only the %d longest, in order of time.", mostSteps)
		slices.SortStableFunc(steps, func(a, b timeline.Step) int { return cmp.Compare(a.Start, b.Start) })
	}
	for _, step := range steps {
		t.Rows = append(t.Rows, []string{
			step.Kind.String(), clip(step.Name, 80), clip(step.Where, 80), step.Tie.String(),
			fmt.Sprintf("%.3f", step.Start), fmt.Sprintf("%.3f", step.Finish), duration(step.Finish - step.Start),
		})
	}
	return t
}
