package data

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/units"
)

// A NoRoomError is about a datum that is too large for the stores, or waits for room in them for good.
type NoRoomError struct{ Cause error }

func (e *NoRoomError) Error() string { return e.Cause.Error() }

func tooLarge(producer *entities.Task, datum string, bytes float64, stores string) error {
	cause := fmt.Errorf("datum %q has %v, which is more than %s can hold", datum, units.Bytes(bytes), stores)
	return input.Position{Line: producer.Line}.Locate(&NoRoomError{cause})
}

// CheckRoom finds, without a run, a datum whose true size is more than any store can hold.
// It reads the workload only if every store has a limit.
func CheckRoom(platform *entities.Platform, workload *entities.Workload, noise *entities.Noise) error {
	largest := largestStore(platform)
	if largest == nil {
		return nil
	}
	for job, err := range workload.Jobs {
		if err == nil {
			err = checkRoom(platform, largest, &job, noise)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckRoom is the function of that name for a job that arrives.
func (m *Mover) CheckRoom(job *entities.Job) error {
	if m.stores.largest == nil {
		return nil
	}
	return checkRoom(m.run.Platform(), m.stores.largest, job, m.noise)
}

// largestStore returns nil unless there are stores, and each has a limit.
func largestStore(platform *entities.Platform) *entities.Store {
	stores := platform.Stores()
	if len(stores) == 0 || slices.ContainsFunc(stores, func(s entities.Store) bool { return s.Capacity == 0 }) {
		return nil
	}
	return new(slices.MaxFunc(stores, func(a, b entities.Store) int { return cmp.Compare(a.Capacity, b.Capacity) }))
}

func checkRoom(platform *entities.Platform, largest *entities.Store, job *entities.Job, noise *entities.Noise) error {
	for i := range job.Tasks() {
		for _, d := range job.Outputs(i) {
			if d.Datum == entities.NoDatum {
				continue
			}
			if bytes := float64(job.Data()[d.Datum].Bytes * noise.OfDatum(*job, d.Datum)); !largest.Holds(bytes) {
				described := "any store"
				if len(platform.Stores()) == 1 {
					described = state.Describe(platform, len(platform.Hosts()))
				}
				return tooLarge(&job.Tasks()[i], events.DatumName(job, i, d.Datum, d.Child), bytes, described)
			}
		}
	}
	return nil
}
