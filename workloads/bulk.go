package workloads

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/units"
)

// Limits on what is in memory at once; each stands for a few gigabytes.
const (
	mostGeneratedTasks = 20_000_000
	mostGeneratedEdges = 50_000_000
	mostGeneratedTimes = 500_000_000 // tasks × hosts
)

// A bulk is the most that one job holds. Generators work it out from their parameters, so
// that too much is refused before any of it is made. Floats keep their arithmetic from overflowing.
type bulk struct{ tasks, edges, times float64 }

func bulkOf(job entities.Job) bulk {
	b := bulk{tasks: float64(len(job.Tasks()))}
	for i := range job.Tasks() {
		b.edges += float64(len(job.Inputs(i)))
		b.times += float64(len(job.Tasks()[i].TermsOrNone().Times.Seconds))
	}
	return b
}

// check refuses a job that is too large.
func (b bulk) check() error {
	switch {
	case b.tasks > mostGeneratedTasks:
		return fmt.Errorf("that makes %.4g tasks; the limit is %d", b.tasks, mostGeneratedTasks)
	case b.edges > mostGeneratedEdges:
		return fmt.Errorf("that makes up to %.4g edges; the limit is %d", b.edges, mostGeneratedEdges)
	case b.times > mostGeneratedTimes:
		return fmt.Errorf("that makes %.4g run times, one for each task on each host; the limit is %d", b.times, mostGeneratedTimes)
	}
	return nil
}

// checkJobs refuses a stream of such jobs that would all be in memory together, and are too many.
func (b bulk) checkJobs(jobs int, interval units.Seconds) error {
	n := float64(jobs)
	if interval == 0 && jobs > 1 {
		if err := (bulk{n * b.tasks, n * b.edges, n * b.times}).check(); err != nil {
			return fmt.Errorf("%d jobs of this size are too many to arrive at once: %w; give an interval", jobs, err)
		}
	}
	return nil
}
