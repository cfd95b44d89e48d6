package events

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
)

// A Cargo is what a transfer carries.
type Cargo uint8

// The kinds of cargo.
const (
	Traffic    Cargo = iota // one of the workload's own transfers
	Datum                   // an output of a task, or a segment of it
	StageIn                 // a file that a task needs from its home
	StageOut                // a file that a task sends home
	TaskMemory              // that of a task that a broker moves
	Memory                  // a round of a VM's migration
	SharedFile              // one of the workload's files, or the part of it that one source sends
)

// A Transfer is bytes that have crossed the network.
type Transfer struct {
	Cargo Cargo
	// Src and Dst are its endpoints. For a VM, From and To are the hosts that carried it at the start.
	Src, Dst, From, To int
	Bytes              float64
	Start, Finish      float64
	Cancelled          bool // Bytes are then those that did move
	Unfinished         bool // it is cancelled as the run has been stopped
	Route              []network.Hop

	Task   Task   // that wrote the datum, or stages or first asked for the file; zero for a copy in the background
	Label  string // the name of the traffic, file or VM
	Datum  int    // of the task's job
	Reader int    // the index of a task that has asked for the datum, or negative

	Segment, Segments int // both 0 for a whole
}

// Name returns the name that the transfer has in the tables.
func (t *Transfer) Name() string {
	if t.Cargo != Datum {
		return t.Label
	}
	return DatumName(t.Task.Job.Spec, t.Task.Index, t.Datum, t.Reader)
}

// DatumName returns the name of a datum. One that has none is called after its producer and a reader: the given
// one, or if that is negative the first.
func DatumName(job *entities.Job, producer, datum, reader int) string {
	if name := job.Data()[datum].Name; name != "" {
		return name
	}
	if reader < 0 {
		outputs := job.Outputs(producer)
		reader = outputs[slices.IndexFunc(outputs, func(d entities.Dependency) bool { return d.Datum == datum })].Child
	}
	return job.Tasks()[producer].Name + "->" + job.Tasks()[reader].Name
}
