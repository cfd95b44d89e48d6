// Package disruption is what takes hosts and links away from a broker, as a scenario describes
// it: failures, and advance reservations.
package disruption

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// Keys are the top-level keys of a scenario that describe disruptions.
type Keys struct {
	Failures     []FailureKeys     `doc:"of hosts, sites or links, listed or drawn"`
	Recovery     *Recovery         `doc:"what becomes of the tasks that a failure cuts short"`
	Preemption   *Preemption       `doc:"what becomes of the tasks that a broker stops"`
	Reservations []ReservationKeys `doc:"hosts that are set aside for a time"`
}

// Disruptions are those of one run. The zero value has none.
type Disruptions struct {
	Failures     []entities.Failure
	Recovery     entities.Recovery
	Preemption   entities.Preemption
	Reservations []entities.Reservation
}

// Resolve checks the keys against a platform. Drawn failures depend on the key and on
// the names of their hosts, sites or links alone.
func (k *Keys) Resolve(platform *entities.Platform, key sim.Key) (d Disruptions, err error) {
	d.Recovery.Retries = entities.DefaultRetries
	if r := k.Recovery; r != nil {
		if r.CheckpointTime > 0 && r.Checkpoint == 0 {
			return d, r.At.Errorf("checkpoint_time needs checkpoint, the time between two")
		}
		d.Recovery = entities.Recovery{Retries: r.Retries, Checkpoint: float64(r.Checkpoint), CheckpointTime: float64(r.CheckpointTime), ReplanOnRepair: r.ReplanOnRepair}
		d.Recovery.Data = map[string]entities.DataFate{"lost": entities.DataLost, "kept": entities.DataKept}[r.Data]
	}
	if p := k.Preemption; p != nil {
		d.Preemption = entities.Preemption{LosesProgress: p.Progress == "lost", Cost: float64(p.Cost)}
	}
	for i := range k.Failures {
		if d.Failures, err = k.Failures[i].appendTo(d.Failures, platform, key.Indexed(i)); err != nil {
			return d, k.Failures[i].Where.Locate(err)
		}
	}
	d.Reservations, err = resolveReservations(k.Reservations, platform)
	return d, err
}

// Any reports whether a task can lose its place.
func (d *Disruptions) Any() bool { return len(d.Failures)+len(d.Reservations) > 0 }
