package engine

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/data"
)

// arrivals reads the workload as the clock reaches it, one job ahead.
type arrivals struct {
	kernel    *sim.Kernel
	lifecycle *lifecycle
	catalog   *catalog.Catalog
	vms       *cluster.VMs
	traffic   *data.Traffic
	begin     func()
	fail      func(error)
	until     float64 // nothing arrives from then on

	timer      *sim.Timer
	jobs       jobReader
	nextJob    *entities.Job
	nextSubmit float64 // +Inf after the last
	untilAside int     // instants with arrivals, before the rest is read on another core; or negative
}

// longStream is after how many instants with arrivals a run is worth a second core.
const longStream = 200_000

func (a *arrivals) open(workload *entities.Workload) {
	a.timer, a.untilAside = a.kernel.NewTimer(a.arrive), longStream
	if workload.Traits&entities.Dependencies != 0 { // making a workflow is little beside running it
		a.untilAside = -1
	}
	a.jobs.open(workload.Jobs)
	a.readAhead()
	a.setTimer()
}

func (a *arrivals) readAhead() {
	job, err := a.jobs.read()
	a.nextJob, a.nextSubmit = job, math.Inf(1)
	if err != nil {
		a.fail(err)
	}
	if job == nil {
		return
	}
	switch submit := job.Submit(); {
	case len(job.Tasks()) == 0:
		a.fail(input.Position{}.Errorf("a job has no tasks; make jobs with entities.NewJob"))
	case submit < a.kernel.Now():
		a.fail(input.Position{Line: job.Tasks()[0].Line}.Errorf("job %q is submitted at %v, before the one ahead of it", job.Name(), submit))
	default:
		a.nextSubmit = submit
	}
}

func (a *arrivals) anyJobLeft() bool { return !math.IsInf(a.nextSubmit, 1) || a.catalog.AnyHeld() }

// next returns when the next job, VM or transfer arrives, or +Inf.
func (a *arrivals) next() float64 { return min(a.nextSubmit, a.vms.Next(), a.traffic.Next()) }

// setTimer puts what is due just at the time limit after it, where it keeps the run going until then.
func (a *arrivals) setTimer() {
	next := a.next()
	if next == a.until {
		next = math.Nextafter(next, math.Inf(1))
	}
	a.timer.At(next)
}

func (a *arrivals) arrive() {
	a.begin()
	a.vms.Arrive()
	if a.untilAside--; a.untilAside == 0 && !math.IsInf(a.nextSubmit, 1) {
		a.jobs.readAside()
	}
	for ; a.nextSubmit == a.kernel.Now(); a.readAhead() {
		if a.catalog.Hold(a.nextJob) {
			continue
		} else if err := a.lifecycle.admit(a.nextJob, nil); err != nil {
			a.fail(err)
			return
		}
	}
	a.lifecycle.announce()
	if err := a.traffic.Start(); err != nil {
		a.fail(err)
	}
	a.setTimer()
}
