package traces

// A Group is the figures of a run's jobs that share a user, a kind, or both. A run has rows by user only if some job
// has a user, and likewise by kind.
type Group struct {
	RunID            int64    `parquet:"run_id,delta"`
	By               string   `parquet:"by,dict"`            // `user`, `kind` or `user,kind`; each counts every job once, so select one before you sum
	User             *string  `parquet:"user,dict"`          // null in rows by kind, and for jobs without a user
	Kind             *string  `parquet:"kind,dict"`          // null in rows by user, and for jobs without a kind
	Jobs             int64    `parquet:"jobs"`               // as in `runs`
	JobsDone         int64    `parquet:"jobs_done"`          // as in `runs`
	MeanResponseTime *float64 `parquet:"mean_response_time"` // as in `runs`
	P50ResponseTime  *float64 `parquet:"p50_response_time"`  // as in `runs`
	P95ResponseTime  *float64 `parquet:"p95_response_time"`  // as in `runs`
	P99ResponseTime  *float64 `parquet:"p99_response_time"`  // as in `runs`
	MeanJobSlowdown  *float64 `parquet:"mean_job_slowdown"`  // as in `runs`
	JobDeadlinesMet  *float64 `parquet:"job_deadlines_met"`  // as in `runs`
	Cost             *float64 `parquet:"cost"`               // summed over the jobs, those of the warm-up too
}

// What the jobs of a [Group] have in common.
const (
	ByUser        = "user"
	ByKind        = "kind"
	ByUserAndKind = "user,kind"
)
