package traces

import "iter"

const decisionsTable = "decisions"

// A Decision is an act of a broker, or one run of a task in its plan. Rows are in the order of deciding.
type Decision struct {
	RunID    int64    `parquet:"run_id,delta"`
	Time     float64  `parquet:"time"`
	Job      *string  `parquet:"job"`
	Task     *string  `parquet:"task"`
	Decision string   `parquet:"decision,dict"` // its kind in package decisions, or [DecisionPlan]
	Hosts    []string `parquet:"hosts,list"`    // that it gives or concerns, the lead first
	Detail   *string  `parquet:"detail"`        // what else was chosen, for people, as "store disk1"
	Note     *string  `parquet:"note"`          // the broker's own
}

// DecisionPlan is the kind of a row that stands for a run in a plan.
const DecisionPlan = "plan"

// Decisions yields the decisions table, which a result has only if [Manifest.Decisions].
func (r *Result) Decisions() iter.Seq2[Decision, error] {
	return typed(r, decisionsTable, func(row *Decision) int64 { return row.RunID })
}
