package traces

// A Group is the figures of a run's jobs that have one user, one kind, or both. They are defined as in
// the runs table. A run has rows by user only if some job has one, and likewise by kind.
type Group struct {
	RunID            int64    `parquet:"run_id,delta"`
	By               string   `parquet:"by,dict"`   // one of the By constants
	User             *string  `parquet:"user,dict"` // nil for the jobs without one, and if it is by kind alone
	Kind             *string  `parquet:"kind,dict"` // likewise
	Jobs             int64    `parquet:"jobs"`
	JobsDone         int64    `parquet:"jobs_done"`
	MeanResponseTime *float64 `parquet:"mean_response_time"`
	P50ResponseTime  *float64 `parquet:"p50_response_time"`
	P95ResponseTime  *float64 `parquet:"p95_response_time"`
	P99ResponseTime  *float64 `parquet:"p99_response_time"`
	MeanJobSlowdown  *float64 `parquet:"mean_job_slowdown"`
	JobDeadlinesMet  *float64 `parquet:"job_deadlines_met"`
	Cost             *float64 `parquet:"cost"`
}

// What the jobs of a [Group] have in common.
const (
	ByUser        = "user"
	ByKind        = "kind"
	ByUserAndKind = "user,kind"
)
