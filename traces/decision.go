package traces

import "iter"

const decisionsTable = "decisions"

// A Decision is a decision of a broker, or one task of its plan, in the order of deciding. Wake-ups and warnings have
// a row only if they have a note.
type Decision struct {
	RunID    int64    `parquet:"run_id,delta"`
	Time     float64  `parquet:"time"`          // when it was decided
	Job      *string  `parquet:"job"`           // the job concerned
	Task     *string  `parquet:"task"`          // the task concerned
	Decision string   `parquet:"decision,dict"` // `plan`, or a kind of package `decisions`, such as `assign`, `unassign`, `preempt`, `move`, `decline`, `place-vm` or `switch`
	Hosts    []string `parquet:"hosts,list"`    // the hosts concerned, the lead first
	Detail   *string  `parquet:"detail"`        // what else was chosen, such as a store; the wording may change
	Note     *string  `parquet:"note"`          // the broker's own note
}

// DecisionPlan is the kind of a row that stands for a run in a plan.
const DecisionPlan = "plan"

// Decisions yields the decisions table, which a result has only if [Manifest.Decisions].
func (r *Result) Decisions() iter.Seq2[Decision, error] {
	return typed(r, decisionsTable, func(row *Decision) int64 { return row.RunID })
}
