package traces

// A Job is a job of the workload that has arrived. The parts of a divisible task count as its job. Other
// jobs that a broker adds have no row.
type Job struct {
	RunID        int64    `parquet:"run_id,delta"`
	Job          string   `parquet:"job"`
	Kind         *string  `parquet:"kind,dict"` // its entry of a mix
	User         *string  `parquet:"user,dict"` // the first that its tasks name
	Submit       float64  `parquet:"submit"`
	Start        *float64 `parquet:"start"`         // of its first attempt
	Finish       *float64 `parquet:"finish"`        // its tasks have ended, and its files are home; nil if it is unfinished
	Status       string   `parquet:"status,dict"`   // "done", [StatusUnfinished], or else the first of "rejected", "killed" and "failed" that a task is
	ResponseTime *float64 `parquet:"response_time"` // finish less submit, if it is done
	Slowdown     *float64 `parquet:"slowdown"`      // that over its longest path at best speed, unless that is 0
	Deadline     *float64 `parquet:"deadline"`      // the latest of those of its tasks without children
	DeadlineMet  *bool    `parquet:"deadline_met"`  // nil without one, or if the run stopped before that was known
	Cost         *float64 `parquet:"cost"`          // nil if no host has a price
	Warmup       bool     `parquet:"warmup"`        // it came during the warm-up, and counts in no mean
	RecordedWait *float64 `parquet:"recorded_wait"` // in the log that it comes from, if that says
}

// StatusUnfinished is that of a job, an attempt, a transfer or a stay which had not ended when the run was stopped.
const StatusUnfinished = "unfinished"
