package entities

import "errors"

// Dispatch is the time that a workflow system or a batch system takes to launch tasks. The zero value takes none.
type Dispatch struct {
	Startup  float64 // from a job's submit time until any of its tasks is dispatched
	Interval float64 // that the one dispatcher takes for each task that is ready and placed, in turn
	Delay    float64 // that each then waits, holding nothing
}

// Lag returns the least time from when a task is ready and placed until it starts.
func (d Dispatch) Lag() float64 { return d.Interval + d.Delay }

// Check reports times that cannot be.
func (d Dispatch) Check() error {
	if !isAmount(d.Startup) || !isAmount(d.Interval) || !isAmount(d.Delay) {
		return errors.New("the times of dispatch must be finite and not negative")
	}
	return nil
}
