package workloads

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// mostSurveyedTasks spares a stream that is meant to have no end a reading to its end.
const mostSurveyedTasks = 10_000_000

// uneven is how far above its mean the load of a mix may be without a warning.
const uneven = 1.5

// AtLoad returns the workload with all gaps between arrivals scaled by one factor, so that it asks for a
// share of the target's platform, which must have its VMs. The first arrival stays. A job's tasks and
// deadlines move with it, and transfers are scaled too.
//
// The share is the core-seconds asked for, over the cores that run tasks times the span of the arrivals. A task
// asks for its cores for the harmonic mean of its run times over all cores that may run it. The span ends
// one mean gap after the last arrival: the gap of the kind of job that comes most often.
//
// In a workload without jobs, the VMs are the arrivals, and the share is of the hosts that carry them.
//
// Finer rules:
//
//   - A time counts up to the walltime that would kill it. A task that no hosts can run counts for nothing.
//   - Measuring takes one more reading of the workload, of at most 10 million tasks.
//   - Every entry of a mix keeps its share. If some end much sooner, the load is higher at first, which is warned of
//     from 1.5 times the mean.
//   - VMs that run tasks must last from the first job to the end. Rented hosts count as if all were rented.
//   - A VM that is an arrival asks for the work under its demand curve, or without one for its cores over its
//     lifetime.
//
// On unequal hosts the utilization equals the load only if all cores are equally busy. A wide task that waits for its
// slowest host needs more.
func AtLoad(w *entities.Workload, share float64, target *Target) (*entities.Workload, error) {
	if !(share > 0) || math.IsInf(share, 1) || target == nil {
		return nil, errors.New("offered_load must be above 0 and finite, and needs a target")
	}
	o, err := offerOfJobs(w, target)
	ofVMs := err == nil && len(o.kinds) == 0
	if ofVMs {
		o, err = offerOfVMs(w.VMs, target.platform)
	}
	if err != nil {
		return nil, err
	}
	factor := o.seconds() / (share * o.span())
	switch {
	case o.span() == 0:
		return nil, errors.New("offered_load scales the gaps between arrivals, but there are none; give several jobs and an interval, of any length")
	case o.seconds() == 0:
		return nil, errors.New("offered_load: the workload asks for nothing that the platform can run")
	case math.IsInf(factor*o.span(), 1):
		return nil, errors.New("offered_load: the arrivals would be beyond the largest time there is")
	}
	if o.peak()/factor > uneven*share {
		target.warn(fmt.Sprintf("offered_load is a mean: some entries of the mix end sooner than others, and while all arrive the load is over %g times that; "+
			"for a steady load, give them the same jobs × interval", uneven))
	}
	first := o.first()
	scale := func(time float64) float64 { return min(time, first) + float64(max(0, time-first)*factor) }
	scaled := withJobs(w, func(job entities.Job) entities.Job { return moved(job, scale) })
	scaled.Transfers, scaled.VMs = slices.Clone(w.Transfers), slices.Clone(w.VMs)
	for i := range scaled.Transfers {
		scaled.Transfers[i].Start = scale(w.Transfers[i].Start)
	}
	for i := 0; i < len(scaled.VMs) && ofVMs; i++ {
		scaled.VMs[i].Submit = scale(w.VMs[i].Submit)
	}
	return scaled, nil
}

// moved returns a job that arrives at another time.
func moved(job entities.Job, scale func(float64) float64) entities.Job {
	from := job.Submit()
	to := scale(from)
	return job.Copy(job.Name(), func(t *entities.Task) {
		t.Submit = to + (t.Submit - from)
		if t.Terms != nil && t.Terms.Deadline > 0 {
			t.Terms = new(*t.Terms)
			t.Terms.Deadline = max(to+(t.Terms.Deadline-from), math.SmallestNonzeroFloat64) // as 0 is none
		}
	})
}

// An offer is what a workload asks for, and when.
type offer struct {
	kinds []arrivals // in order of their first
	index map[string]int
}

type arrivals struct {
	first, last float64
	count       int
	seconds     float64 // of the whole platform
}

func (o *offer) arrive(kind string, time, seconds float64) {
	i, known := o.index[kind]
	if !known {
		if o.index == nil {
			o.index = map[string]int{}
		}
		i, o.index[kind], o.kinds = len(o.kinds), len(o.kinds), append(o.kinds, arrivals{first: time})
	}
	a := &o.kinds[i]
	a.last, a.count, a.seconds = time, a.count+1, a.seconds+seconds
}

func (a arrivals) meanGap() float64 { return (a.last - a.first) / float64(max(1, a.count-1)) }

func (o *offer) first() float64 { return o.kinds[0].first }

// span gives the last arrival a gap too, so that regular streams are exact however short they are.
func (o *offer) span() float64 {
	last, gap := o.first(), 0.0
	for _, a := range o.kinds {
		last = max(last, a.last)
		if a.meanGap() > 0 && (gap == 0 || a.meanGap() < gap) {
			gap = a.meanGap()
		}
	}
	return last - o.first() + gap
}

func (o *offer) seconds() (sum float64) {
	for _, a := range o.kinds {
		sum += a.seconds
	}
	return sum
}

// peak returns the load when the last of the streams begins.
func (o *offer) peak() (load float64) {
	for _, a := range o.kinds {
		if a.last > a.first && a.last >= o.kinds[len(o.kinds)-1].first {
			load += a.seconds / (a.last - a.first + a.meanGap())
		}
	}
	return load
}

func offerOfJobs(w *entities.Workload, target *Target) (o offer, _ error) {
	if w.Jobs == nil {
		return o, nil
	}
	workers, surveyed := target.workers(), 0
	for job, err := range w.Jobs {
		if err != nil {
			return o, w.Blame(err)
		} else if surveyed >= mostSurveyedTasks {
			break
		}
		coreSeconds := 0.0
		for i := range job.Tasks() {
			t := &job.Tasks()[i]
			coreSeconds += float64(float64(t.Cores*t.Nodes) * workers.timesOf(t).mean)
		}
		o.arrive(job.Kind(), job.Submit(), coreSeconds/max(1, workers.cores))
		surveyed += len(job.Tasks())
	}
	for i := 0; i < len(w.VMs) && surveyed > 0; i++ {
		if v := &w.VMs[i]; v.Demand == nil && (v.Submit > o.first() || v.Lifetime > 0 || v.IdleTimeout != nil) {
			return o, fmt.Errorf("offered_load is a share of the VMs that run tasks, so they must last from the first job to the end, but %q does not", v.Name)
		}
	}
	return o, nil
}

// offerOfVMs counts the work that a VM's curve asks for, or without one its cores for its lifetime.
func offerOfVMs(vms []entities.VM, platform *entities.Platform) (o offer, _ error) {
	var cores, speed float64
	for _, h := range platform.Hosts() {
		if h.VM == nil && h.Rental == nil {
			cores, speed = cores+float64(h.Cores), speed+float64(float64(h.Cores)*h.Speed)
		}
	}
	for i := range vms {
		switch v := &vms[i]; {
		case v.Lifetime == 0:
			return o, fmt.Errorf("offered_load: there are no tasks, and VM %q has no lifetime", v.Name)
		case v.Demand == nil:
			o.arrive("", v.Submit, float64(v.Cores)*v.Lifetime/cores)
		default:
			o.arrive("", v.Submit, float64(v.Cores)*v.Speed*busyTime(v.Demand, v.Lifetime)/speed)
		}
	}
	return o, nil
}

// busyTime returns the integral of a demand up to an age.
func busyTime(d *entities.Demand, age float64) (seconds float64) {
	for i := 0; i < len(d.Times) && d.Times[i] < age; i++ {
		until := age
		if i+1 < len(d.Times) {
			until = min(age, d.Times[i+1])
		}
		seconds += float64((until - d.Times[i]) * (d.Shares[i] + d.At(until)) / 2)
	}
	return seconds
}
