package scenario

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/units"
)

// setWindow checks the keys warmup and until, whose places are in the root.
func (s *Setup) setWindow(warmup units.Seconds, until *units.Seconds, root *config.Node) error {
	s.Warmup = float64(warmup)
	if until == nil {
		return nil
	}
	switch s.Until = float64(*until); {
	case s.Until == 0:
		return root.Get("until").At.Errorf("until must be more than 0; leave it out to run to the end")
	case s.Warmup >= s.Until:
		return root.Get("warmup").At.Errorf("a warmup of %v leaves nothing to measure before until, which is %v", warmup, *until)
	}
	return nil
}

// JobsBefore returns the workload without the jobs that come at a time or later. If that is 0, it has all.
func JobsBefore(w *entities.Workload, until float64) *entities.Workload {
	if until == 0 {
		return w
	}
	early := *w
	early.Jobs = func(yield func(entities.Job, error) bool) {
		for job, err := range w.Jobs {
			if err == nil && job.Submit() >= until || !yield(job, err) {
				return
			}
		}
	}
	return &early
}
