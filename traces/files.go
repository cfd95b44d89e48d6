package traces

import "iter"

// A Replica is the stay of a shared file on a host or in a store.
type Replica struct {
	RunID  int64    `parquet:"run_id,delta"`
	File   string   `parquet:"file"`
	At     string   `parquet:"at,dict"`
	Bytes  float64  `parquet:"bytes"`
	Origin string   `parquet:"origin,dict"` // one of the Origin constants
	Start  float64  `parquet:"start"`       // it takes room from then
	Ready  *float64 `parquet:"ready"`       // it is whole from then
	Finish float64  `parquet:"finish"`
	Status string   `parquet:"status,dict"` // one of the Replica constants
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

// A Read is a shared file that a placed task has needed.
type Read struct {
	RunID    int64    `parquet:"run_id,delta"`
	Job      string   `parquet:"job"`
	Task     string   `parquet:"task"`
	File     string   `parquet:"file"`
	Host     string   `parquet:"host,dict"` // the task's lead, or the host that carried that VM
	Hit      bool     `parquet:"hit"`
	Asked    float64  `parquet:"asked"`
	Arrived  *float64 `parquet:"arrived"`
	Released float64  `parquet:"released"` // the attempt ended, or lost its place
}

// Replicas yields the replicas table.
func (r *Result) Replicas() iter.Seq2[Replica, error] {
	return typed(r, "replicas", func(row *Replica) int64 { return row.RunID })
}

// Reads yields the reads table.
func (r *Result) Reads() iter.Seq2[Read, error] {
	return typed(r, "reads", func(row *Read) int64 { return row.RunID })
}
