package record

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// backlog tells whether jobs pile up for as long as they arrive.
//
// It samples the number of jobs that wait, just before the instants with arrivals, at equal steps of those. When the samples
// are too many it drops every other and doubles the step, so they span a run of any length. A run takes O(log n) of them.
type backlog struct {
	run      *state.Run
	slots    int // that jobs have had
	latest   float64
	instants int64
	step     int64
	samples  []float64
}

const (
	leastSteps = 16  // between samples; there are fewer than twice as many
	mostAsked  = 256 // job slots, for one sample
)

func newBacklog(run *state.Run) backlog { return backlog{run: run, latest: -1, step: 1} }

// arrive is told of each job of the workload, before it has a ready task.
func (b *backlog) arrive(slot int, now float64) {
	if now > b.latest {
		if b.instants&(b.step-1) == 0 {
			b.sample()
		}
		b.latest, b.instants = now, b.instants+1
	}
	b.note(slot)
}

func (b *backlog) note(slot int) { b.slots = max(b.slots, slot+1) }

func (b *backlog) sample() {
	asked, waiting := min(b.slots, mostAsked), 0
	for i := range asked {
		if b.waits(b.run.JobAt(i * b.slots / asked)) {
			waiting++
		}
	}
	if b.samples = append(b.samples, float64(waiting*b.slots)/float64(max(1, asked))); len(b.samples) > 2*leastSteps {
		for i := range leastSteps + 1 {
			b.samples[i] = b.samples[2*i]
		}
		b.samples, b.step = b.samples[:leastSteps+1], 2*b.step
	}
}

// waits reports whether a job has a task that is ready and does not run, or that shares its cores, or has only files
// left to send home. Jobs that merely run are no queue, however many a large platform takes in.
func (b *backlog) waits(j *state.Job) bool {
	if j.Ended() {
		return false
	}
	onlyFiles := true
	for i := range j.NumTasks() {
		t := j.Task(i)
		if t.State() == entities.Ready || t.State() == entities.Running && b.isCrowded(t.Host()) {
			return true
		}
		onlyFiles = onlyFiles && t.State().Ended()
	}
	return onlyFiles
}

func (b *backlog) isCrowded(host int) bool {
	return host >= 0 && b.run.Host(host).RunningCores() > b.run.Host(host).Cores
}

// grows is a t-test of the mean rise from one sample to the next. A queue at exactly full load is a random walk, whose
// rises have mean 0; at any lower load they cancel out sooner. Each half of the run must also have its part in the rise, so
// that one long job or one rush does not pass for a trend.
func grows(samples []float64) bool {
	const leastT, leastRise, leastPart = 3, 8, 0.15
	steps := len(samples) - 1
	if steps < leastSteps {
		return false
	}
	rise, early := samples[steps]-samples[0], samples[steps/2]-samples[0]
	n, squares := float64(steps), 0.0
	for i := range steps {
		deviation := samples[i+1] - samples[i] - rise/n
		squares += float64(deviation * deviation)
	}
	return rise >= max(leastRise, leastT*math.Sqrt(squares/(n-1)*n)) && min(early, rise-early) >= leastPart*rise
}

func (b *backlog) warn(w *warnings) {
	if grows(b.samples) {
		w.add(traces.WarningUnstable, "the queue grew for as long as jobs arrived, to about %.0f jobs: they come faster than they are served, so waits and response times depend on the length of the run",
			b.samples[len(b.samples)-1])
	}
}
