package entities

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A Failure is hosts, or links, that go down together: once, At a time; with an MTBF again and again; or by a State.
type Failure struct {
	Hosts  []int // rising
	Links  []int // in place of hosts, as [network.Topology.Links] numbers them
	At     float64
	MTBF   float64 // the mean time from the first submit to a failure, and from each repair to the next
	Repair float64 // how long they are down, or with an MTBF the mean of that; +Inf is for good

	// The shapes of the Weibull distributions of those two times. 0 and 1 are exponential, and +Inf makes all equal.
	Shape, RepairShape float64
	Key                sim.Key // of the draws

	State *power.Series // in place of all those figures: they are down while it is 0
}

// Failures returns those that the platform itself describes, by the states of its hosts and links. Every run has them.
func (p *Platform) Failures() (failures []Failure) {
	for i := range p.hosts {
		if state := p.hosts[i].State; state != nil {
			failures = append(failures, Failure{Hosts: []int{i}, State: state})
		}
	}
	for _, s := range p.topology.States() {
		failures = append(failures, Failure{Links: []int{s.Link}, State: s.State})
	}
	return failures
}

// WithTopology returns a copy with a topology that has the same endpoints and routes.
func (p *Platform) WithTopology(topology *network.Topology) *Platform {
	changed := *p
	changed.topology = topology
	return &changed
}

// EndsDown reports whether the failure has an outage that is never repaired.
func (f *Failure) EndsDown() bool {
	if f.State != nil {
		return f.State.EndsAtZero()
	}
	return math.IsInf(f.Repair, 1)
}

// Outages go through the times at which a [Failure] has its hosts or links down.
type Outages struct {
	Down, Up float64 // of the present one; Down is +Inf after the last

	failure *Failure
	random  *rand.Rand
}

// Outages returns the first outage. Drawn ones count from the given time of the first submit, and a state is followed from then on.
func (f *Failure) Outages(firstSubmit float64) Outages {
	o := Outages{Up: firstSubmit, failure: f}
	switch {
	case f.State != nil:
	case f.MTBF == 0:
		return Outages{Down: f.At, Up: f.At + f.Repair}
	default:
		o.random = f.Key.Rand()
	}
	o.Next()
	return o
}

// Next moves on to the next outage.
func (o *Outages) Next() {
	if o.failure == nil {
		o.Down, o.Up = math.Inf(1), math.Inf(1)
		return
	} else if state := o.failure.State; state != nil {
		o.Down = state.NextZero(o.Up)
		o.Up = state.NextNonZero(o.Down)
		return
	}
	// Time must pass even where the draws are finer than the clock.
	o.Down = max(o.Up+o.draw(o.failure.MTBF, o.failure.Shape), math.Nextafter(o.Up, math.Inf(1)))
	o.Up = o.Down + o.draw(o.failure.Repair, o.failure.RepairShape)
}

func (o *Outages) draw(mean, shape float64) float64 {
	if shape == 0 {
		shape = 1
	}
	if mean == 0 || math.IsInf(mean, 1) || math.IsInf(shape, 1) {
		return mean
	}
	return distuv.Weibull{K: shape, Lambda: mean / math.Gamma(1+1/shape)}.Quantile(o.random.Float64())
}

// Recovery is what becomes of the tasks that are cut short.
type Recovery struct {
	Retries        int     // how often a task may start again after a failure
	Checkpoint     float64 // a task saves its work after each such time of it, at full speed; 0 is never
	CheckpointTime float64 // how long saving takes
	Data           DataFate
	ReplanOnRepair bool // a repair too voids the planned steps that have not started
}

// A DataFate is what becomes of the data on a host that fails.
type DataFate uint8

// The fates.
const (
	DataUnreachable DataFate = iota // until the repair; without one they are lost
	DataLost
	DataKept // they are on safe storage, and transfers go on
)

// Preemption is what becomes of a task that a broker stops.
type Preemption struct {
	LosesProgress bool    // but for its checkpoints
	Cost          float64 // seconds of each resumption, at full speed
}

// DefaultRetries are those of a run that says nothing of recovery.
const DefaultRetries = 100

const wholeOnPaper = 1e-9 // the rounding of a count of intervals

// Duration returns how long so many seconds of work take with their checkpoints.
func (r *Recovery) Duration(work float64) float64 {
	if r.CheckpointTime == 0 {
		return work
	}
	return work + float64(max(0, math.Ceil(work/r.Checkpoint-wholeOnPaper)-1)*r.CheckpointTime)
}

// Kept returns the seconds of work that are saved once a fraction of that duration has passed.
func (r *Recovery) Kept(work, fraction float64) float64 {
	if r.Checkpoint == 0 {
		return 0
	}
	checkpoints := math.Floor(fraction*r.Duration(work)/(r.Checkpoint+r.CheckpointTime) + wholeOnPaper)
	return min(work, checkpoints*r.Checkpoint)
}

// Worked is Kept with the work since the last checkpoint.
func (r *Recovery) Worked(work, fraction float64) float64 {
	elapsed, kept := fraction*r.Duration(work), r.Kept(work, fraction)
	if r.Checkpoint == 0 {
		return elapsed
	}
	since := elapsed - float64(kept*(1+r.CheckpointTime/r.Checkpoint))
	return min(work, kept+max(0, min(since, r.Checkpoint)))
}

// A Reservation keeps whole hosts, from Start until Finish, for the tasks that name it.
type Reservation struct {
	Name          string
	Hosts         []int // rising
	Start, Finish float64
}
