// Package traces is the result tables: their rows, and the folder of Parquet
// files that holds them.
//
// A result is DIR/manifest.json and DIR/TABLE/*.parquet. Figures are in seconds,
// bytes, flop, watts and joules. One that does not apply is nil here, and null in
// the files.
package traces

// A Run is a row of the runs table.
type Run struct {
	RunID   int64   `json:"run_id"`
	Broker  string  `json:"broker"` // with its parameters, as on the command line
	Seed    int64   `json:"seed"`
	Repeat  int64   `json:"repeat"`
	Swept   []Cell  `json:"-"`      // one for each of the manifest's Axes
	Status  string  `json:"status"` // StatusOK or StatusError
	Error   *string `json:"error"`
	Command *string `json:"command"` // that repeats it, if it failed
	Metrics         // null in the table if it failed

	Own      map[string]float64 `json:"-"` // the manifest's Metrics that apply, by name
	Warnings []Warning          `json:"warnings"`
}

// The statuses of a run.
const (
	StatusOK    = "ok"
	StatusError = "error"
)

// Metrics are the figures of a run that ended. Means and maxima cover every task
// that started and ended, by the attempt that settled it, unless its job came during the warm-up.
type Metrics struct {
	Tasks               int64    `json:"tasks"`
	TasksDone           int64    `json:"tasks_done"`
	Makespan            float64  `json:"makespan"` // first submit to last finish
	PlannedMakespan     *float64 `json:"planned_makespan"`
	RecordedMakespan    *float64 `json:"recorded_makespan"` // of a workload that is one recorded workflow
	LowerBound          *float64 `json:"lower_bound"`
	SLR                 *float64 `json:"slr"`
	Speedup             *float64 `json:"speedup"`
	Efficiency          *float64 `json:"efficiency"`
	Utilization         *float64 `json:"utilization"`
	MeanWait            *float64 `json:"mean_wait"`
	MaxWait             *float64 `json:"max_wait"`
	RecordedMeanWait    *float64 `json:"recorded_mean_wait"` // in their log, of the jobs that are done or killed
	MeanTurnaround      *float64 `json:"mean_turnaround"`
	MeanBoundedSlowdown *float64 `json:"mean_bounded_slowdown"`
	DeadlinesMissed     *int64   `json:"deadlines_missed"`
	BudgetsExceeded     *int64   `json:"budgets_exceeded"`
	Jobs                *int64   `json:"jobs"` // this and the next ten are nil in older results
	JobsDone            *int64   `json:"jobs_done"`
	ArrivalSpan         *float64 `json:"arrival_span"`       // from the first job's submit to the last one's
	MeanResponseTime    *float64 `json:"mean_response_time"` // of the jobs that are done, and came after the warm-up
	P50ResponseTime     *float64 `json:"p50_response_time"`
	P95ResponseTime     *float64 `json:"p95_response_time"`
	P99ResponseTime     *float64 `json:"p99_response_time"`
	MeanJobSlowdown     *float64 `json:"mean_job_slowdown"`
	JobDeadlinesMet     *float64 `json:"job_deadlines_met"` // a share, from 0 to 1
	Throughput          *float64 `json:"throughput"`        // jobs done in a second
	Fairness            *float64 `json:"fairness"`          // Jain's index of the users' mean slowdowns
	AttemptsFailed      int64    `json:"attempts_failed"`   // cut short by a failure or a reservation
	Preemptions         *int64   `json:"preemptions"`       // attempts that a broker stopped; nil in older results
	HitRatio            *float64 `json:"hit_ratio"`         // of the reads of shared files
	FilesLost           *int64   `json:"files_lost"`
	HostsUsed           int64    `json:"hosts_used"`
	BytesMoved          float64  `json:"bytes_moved"`
	TransferTime        float64  `json:"transfer_time"`
	Cost                *float64 `json:"cost"`
	Energy              *float64 `json:"energy"`
	EnergyCompute       *float64 `json:"energy_compute"`
	EnergyData          *float64 `json:"energy_data"`
	EnergyIdle          *float64 `json:"energy_idle"`
	EnergyTransfers     *float64 `json:"energy_transfers"` // data access with each transfer charged; no part of Energy, and nil in older results
	EnergyCost          *float64 `json:"energy_cost"`
	Carbon              *float64 `json:"carbon"` // grams
	StoreUtilization    *float64 `json:"store_utilization"`
	VMs                 *int64   `json:"vms"`
	VMsRejected         *int64   `json:"vms_rejected"`
	Migrations          *int64   `json:"migrations"`
	Shutdowns           *int64   `json:"shutdowns"`
	SLATAH              *float64 `json:"slatah"`
	PDM                 *float64 `json:"pdm"`
	DemandServed        *float64 `json:"demand_served"`
	RentalCost          *float64 `json:"rental_cost"`
	JobsSold            *int64   `json:"jobs_sold"` // at an agreed price; nil if none was
	Revenue             *float64 `json:"revenue"`   // this and the next two are sums over the sites, and nil in older results
	Expenses            *float64 `json:"expenses"`
	Profit              *float64 `json:"profit"`
	Events              int64    `json:"events"`

	// Only these two differ between two runs of one scenario.
	PlanSeconds float64 `json:"plan_seconds"`
	WallSeconds float64 `json:"wall_seconds"`
}

// A Task is an attempt at a task, or a copy of it. A task that never started has
// one row too.
type Task struct {
	RunID         int64    `parquet:"run_id,delta"`
	Job           string   `parquet:"job"`
	Task          string   `parquet:"task"`
	User          *string  `parquet:"user,dict"`
	Attempt       int32    `parquet:"attempt"`   // from 1, in order of ending
	Host          *string  `parquet:"host,dict"` // the only or lead host
	Cores         int32    `parquet:"cores"`     // on all its hosts
	Hosts         []string `parquet:"hosts,list"`
	HostCores     []int32  `parquet:"host_cores,list"`
	CoreIDs       *string  `parquet:"core_ids"` // platform-wide, as "0-3 8"; none on a time-shared host
	Submit        float64  `parquet:"submit"`
	Ready         *float64 `parquet:"ready"` // submitted, and its parents done
	Start         *float64 `parquet:"start"`
	Finish        *float64 `parquet:"finish"`
	Status        string   `parquet:"status,dict"`
	Cause         *string  `parquet:"cause,dict"` // why it is not done: one of the Cause constants
	Walltime      *float64 `parquet:"walltime"`
	Saved         float64  `parquet:"saved"` // the share of its work that checkpoints had kept when it started
	PlannedStart  *float64 `parquet:"planned_start"`
	PlannedFinish *float64 `parquet:"planned_finish"`
	Overuse       bool     `parquet:"overuse"`        // its walltime is only an estimate
	Resources     *string  `parquet:"resources,dict"` // that it asks for on each host, as "gpu:0.5 licence:2"
	ResourceUnits *string  `parquet:"resource_units"` // that it held, as "gpu:1 licence:0-1", with ";" between its hosts
	Priority      *float64 `parquet:"priority"`       // nil for 0
}

// The causes for which an attempt or task is not done.
const (
	CauseWalltime    = "walltime"    // killed
	CauseNoFit       = "no-fit"      // rejected: no hosts could ever run it
	CauseBroker      = "broker"      // rejected: the broker declined it
	CauseParent      = "parent"      // failed, unstarted
	CauseFailure     = "failure"     // failed: one of its hosts did
	CauseReservation = "reservation" // failed: a reservation of one of its hosts began or ended
	CauseFile        = "file"        // failed, unstarted: a shared file that it reads is lost, or was never written
	CauseVM          = "vm"          // failed: its VM came to the end of its life
	CauseUntil       = "until"       // unfinished: the run was stopped
)

// StatusPreempted is that of an attempt that a broker has stopped. Its cause is [CauseBroker].
const StatusPreempted = "preempted"

// The statuses of a transfer.
const (
	TransferDone      = "done"
	TransferCancelled = "cancelled" // its bytes are those that did move
)

// A Transfer is bytes moved from one host or store to another.
type Transfer struct {
	RunID    int64    `parquet:"run_id,delta"`
	Transfer string   `parquet:"transfer"` // its name, or that of the datum
	Job      *string  `parquet:"job"`
	Producer *string  `parquet:"producer"` // the task that wrote the datum
	VM       *string  `parquet:"vm"`       // whose memory it is, in a migration
	Src      string   `parquet:"src,dict"`
	Dst      string   `parquet:"dst,dict"`
	Bytes    float64  `parquet:"bytes"`
	Start    float64  `parquet:"start"` // before its latency
	Finish   float64  `parquet:"finish"`
	Links    []string `parquet:"links,list"` // a duplex link's name ends in :up or :down
	Segment  *int32   `parquet:"segment"`    // from 0, if the datum goes in equal parts
	Segments *int32   `parquet:"segments"`
	Task     *string  `parquet:"task"`        // whose memory it is, if a broker moves it
	Status   *string  `parquet:"status,dict"` // TransferDone, TransferCancelled or StatusUnfinished; nil in older results, where all are done
	File     *string  `parquet:"file"`        // if it brings a shared file, or a part of one, from a copy
}

// A Submitted is a task that the broker added to the workload.
type Submitted struct {
	RunID    int64   `parquet:"run_id,delta"`
	Job      string  `parquet:"job"`
	Task     string  `parquet:"task"`
	Replaces *string `parquet:"replaces"` // the divisible task that its job was split from
	Submit   float64 `parquet:"submit"`
	Work     float64 `parquet:"work"`
	Host     *string `parquet:"host,dict"` // that it names
	// One entry for each dependency.
	Parents []string  `parquet:"parents,list"`
	Data    []int32   `parquet:"data,list"` // the datum's number in the job; -1 for none
	Bytes   []float64 `parquet:"bytes,list"`
}
