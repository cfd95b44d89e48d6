// Package traces is the result tables: their rows, and the folder of Parquet
// files that holds them.
//
// A result is DIR/manifest.json and DIR/TABLE/*.parquet. Figures are in seconds,
// bytes, flop, watts and joules. One that does not apply is nil here, and null in
// the files.
//
// The manual's page of tables is generated from the row types. It takes the first paragraph of a type's comment, and the
// comment that follows each field on its line. A comment above a field has finer rules, and stays here.
package traces

// A Run is one simulation. The table also has a column for each swept path and each metric of your own.
// Each resource adds one such as `gpu_utilization`, and a store with `column: true` adds `store_NAME_utilization`.
type Run struct {
	RunID   int64   `json:"run_id"`
	Broker  string  `json:"broker"`  // the broker with its parameters, except swept ones
	Seed    int64   `json:"seed"`    // the scenario's seed
	Repeat  int64   `json:"repeat"`  // the number of the repeat, from 0
	Swept   []Cell  `json:"-"`       // one for each of the manifest's Axes
	Status  string  `json:"status"`  // `ok`, or `error`, in which case all metrics are null
	Error   *string `json:"error"`   // why the run failed
	Command *string `json:"command"` // the command that repeats a failed run
	Metrics         // null in the table if it failed

	Own      map[string]float64 `json:"-"`        // the manifest's Metrics that apply, by name
	Warnings []Warning          `json:"warnings"` // the run's warnings, stored as a JSON array
}

// The statuses of a run.
const (
	StatusOK    = "ok"
	StatusError = "error"
)

// Metrics are the figures of a run that ended. Means and maxima cover every task that started and ended, by the
// attempt that settled it, unless its job came during the warm-up.
//
// A result of format 1 lacks the figures of jobs, of shared files and of the market, Preemptions and EnergyTransfers.
type Metrics struct {
	Tasks     int64 `json:"tasks"`      // the number of tasks, with those that the broker added
	TasksDone int64 `json:"tasks_done"` // tasks that ended `done`

	// Makespan also covers the end of each VM with a lifetime. Of any other VM it covers each start, and each failure
	// while a task or VM is left.
	Makespan float64 `json:"makespan"` // from the first submit to the last finish

	// PlannedMakespan is, after failures, the latest that any of the plans expected.
	PlannedMakespan *float64 `json:"planned_makespan"` // what a planner expected; null if it took a decision back or let tasks pass

	RecordedMakespan *float64 `json:"recorded_makespan"` // the makespan on the real machines, if the workload is one recorded workflow

	// LowerBound and Speedup take each VM that has tasks at its full speed.
	LowerBound *float64 `json:"lower_bound"` // no schedule has a shorter makespan

	SLR                 *float64 `json:"slr"`                   // schedule length ratio: makespan over the longest path
	Speedup             *float64 `json:"speedup"`               // the best serial time over the makespan
	Efficiency          *float64 `json:"efficiency"`            // speedup over all cores, used or not
	Utilization         *float64 `json:"utilization"`           // busy core-seconds over cores × makespan
	MeanWait            *float64 `json:"mean_wait"`             // start − ready, over tasks
	MaxWait             *float64 `json:"max_wait"`              // the longest wait
	RecordedMeanWait    *float64 `json:"recorded_mean_wait"`    // the mean `recorded_wait` of done or killed jobs
	MeanTurnaround      *float64 `json:"mean_turnaround"`       // finish − submit, over tasks
	MeanBoundedSlowdown *float64 `json:"mean_bounded_slowdown"` // max(1, (wait + run time) / max(run time, 10 s)), over tasks

	// DeadlinesMissed leaves out a task that is late only by rounding. An unfinished one counts once its deadline has come.
	DeadlinesMissed *int64 `json:"deadlines_missed"` // tasks with a deadline that ended late, or not `done`

	BudgetsExceeded  *int64   `json:"budgets_exceeded"`   // jobs that cost more than their budget
	Jobs             *int64   `json:"jobs"`               // jobs that arrived
	JobsDone         *int64   `json:"jobs_done"`          // jobs that ended `done`
	ArrivalSpan      *float64 `json:"arrival_span"`       // from the first job's submit to the last one's
	MeanResponseTime *float64 `json:"mean_response_time"` // finish − submit, over jobs that are done
	P50ResponseTime  *float64 `json:"p50_response_time"`  // the median response time
	P95ResponseTime  *float64 `json:"p95_response_time"`  // the 95th percentile of response times
	P99ResponseTime  *float64 `json:"p99_response_time"`  // the 99th percentile of response times
	MeanJobSlowdown  *float64 `json:"mean_job_slowdown"`  // the mean `slowdown` of jobs
	JobDeadlinesMet  *float64 `json:"job_deadlines_met"`  // the share of jobs whose `deadline_met` is true, from 0 to 1

	// Throughput is measured from the first submit if there is no warm-up.
	Throughput *float64 `json:"throughput"` // jobs done per second after the warm-up, whenever they arrived

	// Fairness counts the jobs without a user as one user's, and leaves out a user with no slowdown.
	Fairness *float64 `json:"fairness"` // Jain's index of the users' mean slowdowns; null without users

	AttemptsFailed   int64    `json:"attempts_failed"`   // attempts that a failure or a reservation cut short
	Preemptions      *int64   `json:"preemptions"`       // attempts that a broker stopped or moved
	HitRatio         *float64 `json:"hit_ratio"`         // the share of `reads` that are hits, for jobs after the warm-up
	FilesLost        *int64   `json:"files_lost"`        // shared files lost for good
	HostsUsed        int64    `json:"hosts_used"`        // hosts on which anything ran
	BytesMoved       float64  `json:"bytes_moved"`       // summed over transfers
	TransferTime     float64  `json:"transfer_time"`     // the sum of the transfers' durations
	Cost             *float64 `json:"cost"`              // what was paid, at list or agreed prices
	Energy           *float64 `json:"energy"`            // all that hosts and stores with power drew; the sum of the next three
	EnergyCompute    *float64 `json:"energy_compute"`    // the part for computing
	EnergyData       *float64 `json:"energy_data"`       // the part for data access
	EnergyIdle       *float64 `json:"energy_idle"`       // the rest
	EnergyTransfers  *float64 `json:"energy_transfers"`  // data access with each transfer billed separately; no part of `energy`
	EnergyCost       *float64 `json:"energy_cost"`       // the price of the energy, for the devices that have a tariff
	Carbon           *float64 `json:"carbon"`            // grams emitted, for the devices that have a tariff
	StoreUtilization *float64 `json:"store_utilization"` // the mean `utilization` of the stores
	VMs              *int64   `json:"vms"`               // the workload's VMs that arrived
	VMsRejected      *int64   `json:"vms_rejected"`      // VMs that were rejected
	Migrations       *int64   `json:"migrations"`        // completed migrations of VMs
	Shutdowns        *int64   `json:"shutdowns"`         // how often a host began to go off or to sleep, before the last finish
	SLATAH           *float64 `json:"slatah"`            // the share of active host time in which a VM got less than it wanted, migration and suspension aside
	PDM              *float64 `json:"pdm"`               // the share of VMs' demand lost to migrating
	DemandServed     *float64 `json:"demand_served"`     // the share of VMs' demand that was served
	RentalCost       *float64 `json:"rental_cost"`       // the rent of all leases; part of `cost`
	JobsSold         *int64   `json:"jobs_sold"`         // jobs with an agreed price, done or not; null for none
	Revenue          *float64 `json:"revenue"`           // summed over sites; equals `cost`
	Expenses         *float64 `json:"expenses"`          // summed over sites
	Profit           *float64 `json:"profit"`            // revenue − expenses
	Events           int64    `json:"events"`            // timers that fired

	// Only these two differ between two runs of one scenario.
	PlanSeconds float64 `json:"plan_seconds"` // real time spent in the broker
	WallSeconds float64 `json:"wall_seconds"` // real time of the whole simulation
}

// A Task is an attempt at a task, or a copy of it. A task that never started has one row too. A task is done if any of
// its rows is `done`, and otherwise has the status of its last row.
type Task struct {
	RunID         int64    `parquet:"run_id,delta"`
	Job           string   `parquet:"job"`             // its job
	Task          string   `parquet:"task"`            // its name
	User          *string  `parquet:"user,dict"`       // its owner
	Attempt       int32    `parquet:"attempt"`         // its number, from 1, in order of ending
	Host          *string  `parquet:"host,dict"`       // its only or lead host
	Cores         int32    `parquet:"cores"`           // its cores on all hosts together
	Hosts         []string `parquet:"hosts,list"`      // all its hosts
	HostCores     []int32  `parquet:"host_cores,list"` // its cores on each host
	CoreIDs       *string  `parquet:"core_ids"`        // the cores held on space-shared hosts, as `0-3 8`, numbered through the platform
	Submit        float64  `parquet:"submit"`          // when it was submitted
	Ready         *float64 `parquet:"ready"`           // when its parents were also done
	Start         *float64 `parquet:"start"`           // when it began to run
	Finish        *float64 `parquet:"finish"`          // when it ended
	Status        string   `parquet:"status,dict"`     // `done`, `killed`, `rejected`, `failed`, `preempted` or `unfinished`
	Cause         *string  `parquet:"cause,dict"`      // `walltime` if killed; `no-fit` or `broker` if rejected; `parent`, `file`, `failure`, `reservation` or `vm` if failed; `broker` if preempted; `until` if unfinished
	Walltime      *float64 `parquet:"walltime"`        // its time limit
	Saved         float64  `parquet:"saved"`           // the share of its work that checkpoints or a preemption had kept at its start
	PlannedStart  *float64 `parquet:"planned_start"`   // the start that a planner expected
	PlannedFinish *float64 `parquet:"planned_finish"`  // the finish that a planner expected
	Overuse       bool     `parquet:"overuse"`         // whether its walltime is only an estimate
	Resources     *string  `parquet:"resources,dict"`  // what it asks for on each host, as `gpu:0.5 licence:2`
	ResourceUnits *string  `parquet:"resource_units"`  // the units held, as `gpu:1 licence:0-1,4`, with `;` between hosts; each host numbers from 0
	Priority      *float64 `parquet:"priority"`        // its priority; null for 0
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

// A Transfer is a movement of bytes between hosts or stores. Each round of a VM's migration is one.
type Transfer struct {
	RunID    int64    `parquet:"run_id,delta"`
	Transfer string   `parquet:"transfer"`    // its id, the file's name, or `parent->child`
	Job      *string  `parquet:"job"`         // the job that it serves
	Producer *string  `parquet:"producer"`    // the task that wrote the data; null for a file staged in
	VM       *string  `parquet:"vm"`          // the VM whose memory it carries
	Src      string   `parquet:"src,dict"`    // the sender
	Dst      string   `parquet:"dst,dict"`    // the receiver
	Bytes    float64  `parquet:"bytes"`       // the bytes that moved, even if it was cut short
	Start    float64  `parquet:"start"`       // when it began, before its latency
	Finish   float64  `parquet:"finish"`      // when it ended
	Links    []string `parquet:"links,list"`  // its route; a duplex link ends in `:up` or `:down`
	Segment  *int32   `parquet:"segment"`     // which part it is, from 0, if a plan cut the data into equal parts
	Segments *int32   `parquet:"segments"`    // the number of parts
	Task     *string  `parquet:"task"`        // the moved task whose memory it carries
	Status   *string  `parquet:"status,dict"` // `done`, `cancelled` or `unfinished`; null in format 1, where all are done
	File     *string  `parquet:"file"`        // the shared file that it brings from a copy
}

// A Submitted is a task that the broker added: a probe, or a part of a divisible task.
type Submitted struct {
	RunID    int64     `parquet:"run_id,delta"`
	Job      string    `parquet:"job"`          // its job
	Task     string    `parquet:"task"`         // its name
	Replaces *string   `parquet:"replaces"`     // the divisible task, which has no row in `tasks`
	Submit   float64   `parquet:"submit"`       // when it was added
	Work     float64   `parquet:"work"`         // in flop
	Host     *string   `parquet:"host,dict"`    // the host that it names
	Parents  []string  `parquet:"parents,list"` // the parent behind each input
	Data     []int32   `parquet:"data,list"`    // each input's number in the job; −1 for none
	Bytes    []float64 `parquet:"bytes,list"`   // each input's size
}
