package traces

// A Power is a span of constant draw of one device.
type Power struct {
	RunID        int64   `parquet:"run_id,delta"`
	Device       string  `parquet:"device,dict"`
	Start        float64 `parquet:"start"`
	Finish       float64 `parquet:"finish"`
	State        string  `parquet:"state,dict"` // "idle" or "busy" if it is on; otherwise its power.Mode
	Watts        float64 `parquet:"watts"`
	WorkingWatts float64 `parquet:"working_watts"` // the part that is computing, or data access
}

// A PState is a span in which a core, or a whole host, stays in one P-state. Only hosts
// with several have rows.
type PState struct {
	RunID  int64   `parquet:"run_id,delta"`
	Host   string  `parquet:"host,dict"`
	Core   *int32  `parquet:"core"` // platform-wide; nil for all of the host's
	Start  float64 `parquet:"start"`
	Ready  float64 `parquet:"ready"` // the switch is over and work goes on; no later than Finish
	Finish float64 `parquet:"finish"`
	PState int32   `parquet:"pstate"` // 0 is the fastest
	Speed  float64 `parquet:"speed"`
}

// An Outage is a span in which a host or a link has failed, as far as it lies within the run.
type Outage struct {
	RunID  int64   `parquet:"run_id,delta"`
	Host   string  `parquet:"host,dict"` // empty for a link
	Start  float64 `parquet:"start"`
	Finish float64 `parquet:"finish"`
	Link   *string `parquet:"link,dict"` // nil for a host
}

// A VM is a stay of a virtual machine on a host, or a lease of a rented one. A VM that was
// rejected has a row too.
type VM struct {
	RunID        int64    `parquet:"run_id,delta"`
	VM           string   `parquet:"vm,dict"`
	Host         *string  `parquet:"host,dict"` // nil if it is rented or rejected
	Submit       float64  `parquet:"submit"`
	Start        *float64 `parquet:"start"`
	Finish       *float64 `parquet:"finish"`
	Status       string   `parquet:"status,dict"` // one of the Stay constants, or StatusUnfinished
	WorkDemanded *float64 `parquet:"work_demanded"`
	WorkServed   *float64 `parquet:"work_served"`
	WorkLost     *float64 `parquet:"work_lost"` // to migrating
	Cost         *float64 `parquet:"cost"`      // of a lease
}

// The ways in which a stay ends.
const (
	StayDone     = "done"
	StayMigrated = "migrated"
	StayFailed   = "failed" // with its host
	StayRejected = "rejected"
)

// A Host is a host and its totals.
type Host struct {
	RunID         int64    `parquet:"run_id,delta"`
	Host          string   `parquet:"host"`
	Kind          string   `parquet:"kind,dict"` // "physical", "rented", or "vm" for one of the workload's that has tasks
	Site          *string  `parquet:"site,dict"`
	Cores         int32    `parquet:"cores"`
	FirstCore     int32    `parquet:"first_core"`
	Speed         float64  `parquet:"speed"`     // of each core
	BusyTime      float64  `parquet:"busy_time"` // core-seconds
	Cost          *float64 `parquet:"cost"`
	Energy        *float64 `parquet:"energy"`
	EnergyCompute *float64 `parquet:"energy_compute"`
	EnergyIdle    *float64 `parquet:"energy_idle"`
	EnergyCost    *float64 `parquet:"energy_cost"`
	Carbon        *float64 `parquet:"carbon"`
}

// A Store is a store and its totals.
type Store struct {
	RunID        int64    `parquet:"run_id,delta"`
	Store        string   `parquet:"store"`
	Capacity     *float64 `parquet:"capacity"`
	PeakBytes    float64  `parquet:"peak_bytes"` // the most that it held
	BytesWritten float64  `parquet:"bytes_written"`
	BytesRead    float64  `parquet:"bytes_read"`
	BusyTime     float64  `parquet:"busy_time"`   // with any transfer under way
	Utilization  *float64 `parquet:"utilization"` // that over the makespan
	Energy       *float64 `parquet:"energy"`
	EnergyData   *float64 `parquet:"energy_data"`
	EnergyIdle   *float64 `parquet:"energy_idle"`
	EnergyCost   *float64 `parquet:"energy_cost"`
	Carbon       *float64 `parquet:"carbon"`
}
