package traces

import "iter"

// A Replica is the stay of a shared file on a host or in a store.
type Replica struct {
	RunID  int64    `parquet:"run_id,delta"`
	File   string   `parquet:"file"`        // its name
	At     string   `parquet:"at,dict"`     // the host or store
	Bytes  float64  `parquet:"bytes"`       // its size
	Origin string   `parquet:"origin,dict"` // why it was made: `master`, `read`, `policy`, `broker` or `repair`
	Start  float64  `parquet:"start"`       // when it began to take room; 0 for a master
	Ready  *float64 `parquet:"ready"`       // when it was whole, if ever
	Finish float64  `parquet:"finish"`      // when the stay ended
	Status string   `parquet:"status,dict"` // `kept` to the end, `evicted`, `lost` or `cancelled`
}

// Why a replica was made.
const (
	OriginMaster = "master" // the workload lists it
	OriginRead   = "read"   // a task needed it there
	OriginPolicy = "policy" // the replication policy pushed it
	OriginBroker = "broker" // the broker asked for it ahead of time
	OriginRepair = "repair" // the file had too few copies
)

// How the stay of a replica ended.
const (
	ReplicaKept      = "kept" // to the end of the run
	ReplicaEvicted   = "evicted"
	ReplicaLost      = "lost"      // with its host's disk, or its lease
	ReplicaCancelled = "cancelled" // before it was whole
)

// A Read is a placed task's request for a shared file.
type Read struct {
	RunID    int64    `parquet:"run_id,delta"`
	Job      string   `parquet:"job"`       // the task's job
	Task     string   `parquet:"task"`      // the reader
	File     string   `parquet:"file"`      // the file
	Host     string   `parquet:"host,dict"` // the task's lead host; for a VM, its physical host
	Hit      bool     `parquet:"hit"`       // whether the file was already whole on the host, or in its site's store
	Asked    float64  `parquet:"asked"`     // when the task asked
	Arrived  *float64 `parquet:"arrived"`   // when the file came; null if the task gave up
	Released float64  `parquet:"released"`  // when the attempt ended, or lost its place
}

// Replicas yields the replicas table.
func (r *Result) Replicas() iter.Seq2[Replica, error] {
	return typed(r, "replicas", func(row *Replica) int64 { return row.RunID })
}

// Reads yields the reads table.
func (r *Result) Reads() iter.Seq2[Read, error] {
	return typed(r, "reads", func(row *Read) int64 { return row.RunID })
}
