package batch

import (
	"maps"

	"github.com/gridloom/gridloom/brokers"
)

const edfDetails = `A task without a deadline has its job's, or else goes last. A late task keeps its place. Source:
Liu and Layland, 1973.`

// newEDF returns a [preemptive] that goes by the earliest deadline.
func newEDF(struct{}, *brokers.Env) (brokers.Broker, error) {
	known := deadlines{ofJobs: map[brokers.Job]float64{}}
	return newPreemptive(known.of, nil), nil
}

// deadlines remembers those of jobs, as each takes a look at all the job's tasks.
type deadlines struct {
	ofJobs map[brokers.Job]float64
	open   int // jobs, when those that had ended were last dropped
}

func (d *deadlines) of(j *job) float64 {
	own, whole := j.task.Deadline(), j.task.OfJob()
	if own < never || whole.NumTasks() == 1 {
		return own
	}
	if _, known := d.ofJobs[whole]; !known {
		if len(d.ofJobs) > 2*d.open {
			maps.DeleteFunc(d.ofJobs, func(other brokers.Job, _ float64) bool { return other.Ended() })
			d.open = len(d.ofJobs)
		}
		d.ofJobs[whole] = whole.Deadline()
	}
	return d.ofJobs[whole]
}
