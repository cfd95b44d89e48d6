package traces

// A Job is a job of the workload that has arrived. A divisible task and its parts are one job. Other jobs that a broker
// adds have no row, and count in no metric of jobs.
//
// A row is written when its job ends. Where hosts have prices, it waits in memory until the job's billing periods are over.
type Job struct {
	RunID  int64    `parquet:"run_id,delta"`
	Job    string   `parquet:"job"`       // its name
	Kind   *string  `parquet:"kind,dict"` // its entry of a mix
	User   *string  `parquet:"user,dict"` // the first user that its tasks name
	Submit float64  `parquet:"submit"`    // when it arrived
	Start  *float64 `parquet:"start"`     // when its first attempt started

	// Finish does not wait for a spare copy that runs on.
	Finish *float64 `parquet:"finish"` // when its tasks had ended and its staged files were home

	// Status also heeds how a task ended when it ran again for lost outputs.
	Status string `parquet:"status,dict"` // `done` if all its tasks are; `unfinished`; or else the first of `rejected`, `killed` and `failed` that a task is

	ResponseTime *float64 `parquet:"response_time"` // finish − submit, if it is done

	// Slowdown's path gives each task its true time on the fastest host that could lead it, and transfers are free.
	// A divisible task takes its work at the speed of all cores.
	Slowdown *float64 `parquet:"slowdown"` // response time over its longest path; null if that takes no time

	Deadline    *float64 `parquet:"deadline"`     // the latest deadline of its tasks without children
	DeadlineMet *bool    `parquet:"deadline_met"` // whether it was done by then; null if the run stopped too soon to tell

	// Cost includes failed attempts and copies. It is nil if no host has a price and the job was not sold.
	Cost *float64 `parquet:"cost"` // for its cores, transfers and share of rent, or what it paid if sold

	Warmup       bool     `parquet:"warmup"`        // whether it came during the warm-up
	RecordedWait *float64 `parquet:"recorded_wait"` // its wait in the log that it comes from, unchanged by options such as `load`
}

// StatusUnfinished is that of a job, an attempt, a transfer or a stay which had not ended when the run was stopped.
const StatusUnfinished = "unfinished"
