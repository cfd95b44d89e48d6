package disruption

import (
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/units"
)

// Recovery is what becomes of the tasks that are cut short.
type Recovery struct {
	At             input.Position
	Retries        int           `default:"100" min:"0" doc:"how often a task may start again after a failure"`
	Checkpoint     units.Seconds `doc:"a task saves its work after each such time of it, at full speed; never if not given"`
	CheckpointTime units.Seconds `doc:"how long saving takes"`
	Data           string        `default:"unreachable" choices:"unreachable,lost,kept" doc:"what becomes of the data on a host that fails"`
	ReplanOnRepair bool          `doc:"a repair too voids the planned steps that have not started"`
}

// Preemption is what becomes of a task that a broker stops.
type Preemption struct {
	Progress string        `default:"kept" choices:"kept,lost" doc:"the work that it had done, beyond its checkpoints"`
	Cost     units.Seconds `doc:"of each resumption"`
}
