package brokers

import (
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// A Datum is an output of one task. It can be compared and used as a map key.
type Datum struct {
	producer Task
	index    int
}

// Producer returns the task that writes the datum.
func (d Datum) Producer() Task { return d.producer }

// Readers yields the tasks that read the datum.
func (d Datum) Readers() iter.Seq[Task] {
	outputs := slices.DeleteFunc(slices.Clone(d.producer.live().Outputs()), func(o entities.Dependency) bool { return o.Datum != d.index })
	return d.producer.relatives(outputs, func(o entities.Dependency) int { return o.Child })
}

// Bytes returns the datum's expected size.
func (d Datum) Bytes() float64 { return d.producer.live().Job().Spec().Data()[d.index].Bytes }

// IsOn reports whether the datum is already on a host, so that a task there need not wait for it. A copy of
// its producer has finished there, or a transfer has brought it. With stores, only a read does.
func (d Datum) IsOn(host Host) bool {
	return d.producer.run().HasDatum(d.producer.live(), d.index, host.Index())
}

// delivered is a datum at an endpoint.
type delivered struct {
	producer        *state.Task
	datum, endpoint int32
}

func (d Datum) on(endpoint int) delivered {
	return delivered{d.producer.live(), int32(d.index), int32(endpoint)}
}
