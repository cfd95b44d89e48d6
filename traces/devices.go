package traces

// A Power is a span in which one device draws constant power. Under the demand curves of VMs, it is a span in which
// the load is a straight line, and has the mean watts.
type Power struct {
	RunID        int64   `parquet:"run_id,delta"`
	Device       string  `parquet:"device,dict"`   // a host or store
	Start        float64 `parquet:"start"`         // when the span began
	Finish       float64 `parquet:"finish"`        // when it ended
	State        string  `parquet:"state,dict"`    // `idle`, `busy`, `off`, `asleep`, `shutting-down`, `booting`, `falling-asleep`, `waking` or `failed`
	Watts        float64 `parquet:"watts"`         // the whole draw
	WorkingWatts float64 `parquet:"working_watts"` // the part for computing or data access
}

// A PState is a span in which a core, or a whole host, stays in one P-state. Only hosts with several have rows.
type PState struct {
	RunID  int64   `parquet:"run_id,delta"`
	Host   string  `parquet:"host,dict"` // the host
	Core   *int32  `parquet:"core"`      // numbered through the platform; null for all the host's cores
	Start  float64 `parquet:"start"`     // when the switch began
	Ready  float64 `parquet:"ready"`     // when the switch was over, or `finish` if sooner
	Finish float64 `parquet:"finish"`    // when the span ended
	PState int32   `parquet:"pstate"`    // 0 is the fastest
	Speed  float64 `parquet:"speed"`     // of a core in this state
}

// An Outage is a span, within the run, in which a host or a link was down.
type Outage struct {
	RunID  int64   `parquet:"run_id,delta"`
	Host   string  `parquet:"host,dict"` // the host that was down; empty for a link
	Start  float64 `parquet:"start"`     // when it failed
	Finish float64 `parquet:"finish"`    // when it was repaired, or the run ended
	Link   *string `parquet:"link,dict"` // the link that was down; null for a host
}

// A VM is a stay of a virtual machine on a host, a rejected VM, or a lease of a rented host.
type VM struct {
	RunID        int64    `parquet:"run_id,delta"`
	VM           string   `parquet:"vm,dict"`       // the VM or rented host
	Host         *string  `parquet:"host,dict"`     // null for a lease or a rejection
	Submit       float64  `parquet:"submit"`        // the VM's submit time, or the lease's start
	Start        *float64 `parquet:"start"`         // when the stay or lease began
	Finish       *float64 `parquet:"finish"`        // when it ended
	Status       string   `parquet:"status,dict"`   // `done`, `migrated`, `failed`, `rejected` or `unfinished`; a lease is `done` unless a failure ended it
	WorkDemanded *float64 `parquet:"work_demanded"` // the flop that it wanted
	WorkServed   *float64 `parquet:"work_served"`   // the flop that it got
	WorkLost     *float64 `parquet:"work_lost"`     // the flop lost to migrating
	Cost         *float64 `parquet:"cost"`          // the rent of a lease
}

// The ways in which a stay ends.
const (
	StayDone     = "done"
	StayMigrated = "migrated"
	StayFailed   = "failed" // with its host
	StayRejected = "rejected"
)

// A Host is a host and its totals. A VM of the workload has a row only if it has tasks.
type Host struct {
	RunID         int64    `parquet:"run_id,delta"`
	Host          string   `parquet:"host"`           // its name
	Kind          string   `parquet:"kind,dict"`      // `physical`, `rented` or `vm`
	Site          *string  `parquet:"site,dict"`      // its site
	Cores         int32    `parquet:"cores"`          // how many it has
	FirstCore     int32    `parquet:"first_core"`     // its first number in `core_ids`
	Speed         float64  `parquet:"speed"`          // the top speed of each core
	BusyTime      float64  `parquet:"busy_time"`      // its busy core-seconds
	Cost          *float64 `parquet:"cost"`           // what it charged, at list prices
	Energy        *float64 `parquet:"energy"`         // all that it drew
	EnergyCompute *float64 `parquet:"energy_compute"` // the part for computing
	EnergyIdle    *float64 `parquet:"energy_idle"`    // the rest
	EnergyCost    *float64 `parquet:"energy_cost"`    // the price of its energy
	Carbon        *float64 `parquet:"carbon"`         // grams emitted
}

// A Store is a store and its totals.
type Store struct {
	RunID        int64    `parquet:"run_id,delta"`
	Store        string   `parquet:"store"`         // its name
	Capacity     *float64 `parquet:"capacity"`      // null if unlimited
	PeakBytes    float64  `parquet:"peak_bytes"`    // the most that it held
	BytesWritten float64  `parquet:"bytes_written"` // all that came in
	BytesRead    float64  `parquet:"bytes_read"`    // all that went out
	BusyTime     float64  `parquet:"busy_time"`     // the time with a transfer under way
	Utilization  *float64 `parquet:"utilization"`   // `busy_time` over the makespan
	Energy       *float64 `parquet:"energy"`        // all that it drew
	EnergyData   *float64 `parquet:"energy_data"`   // the part for data access
	EnergyIdle   *float64 `parquet:"energy_idle"`   // the rest
	EnergyCost   *float64 `parquet:"energy_cost"`   // the price of its energy
	Carbon       *float64 `parquet:"carbon"`        // grams emitted
}
