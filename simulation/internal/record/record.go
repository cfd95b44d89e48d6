// Package record makes a run's figures, warnings and tables, from its events alone.
//
// A new column of the runs table is a field of [traces.Metrics], and a sum in one of the files here.
package record

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// A Recorder keeps the books of one run.
type Recorder struct {
	run     *state.Run
	metrics traces.Metrics

	until float64
	span  events.RunEnded

	tasks   taskSums
	jobs    *jobSums
	backlog backlog
	traffic trafficSums
	files   fileSums
	costs   costs
	energy  energySums
	cloud   cloudSums
	held    unitSeconds // nil if the platform has no countable resources
	tables  *tables     // or nil
	jobRows *jobRows    // or nil

	busyTime, storeBusyTime float64
	cores                   int
}

// Config is what a [Recorder] needs beside the run.
type Config struct {
	Warmup, Until float64 // the second is +Inf for no limit

	Sink  *traces.Sink // or nil; one without Task takes only jobs
	RunID int64
	Fail  func(error) // is told if the sink fails
}

// New returns a recorder, which reads the state but never changes it.
func New(run *state.Run, c Config) *Recorder {
	jobs := newJobSums(c.Warmup)
	r := &Recorder{
		run: run, until: c.Until, tasks: newTaskSums(run, jobs), jobs: jobs, backlog: newBacklog(run), traffic: newTrafficSums(run),
		files: fileSums{run: run, isWarm: jobs.isWarm}, costs: newCosts(run), cloud: newCloudSums(run, c.Until),
	}
	if len(run.Platform().Resources()) > 0 {
		r.held = unitSeconds{}
	}
	if c.Sink != nil && c.Sink.Task != nil {
		r.tables = &tables{run: run, sink: c.Sink, runID: c.RunID, fail: c.Fail}
		r.costs.tables = r.tables
	}
	if c.Sink != nil && c.Sink.Job != nil {
		r.jobRows = &jobRows{runID: c.RunID, sums: jobs, costs: &r.costs, write: func(row traces.Job) {
			if err := c.Sink.Job(row); err != nil {
				c.Fail(err)
			}
		}}
	}
	return r
}

// Observer returns what the run must tell.
func (r *Recorder) Observer() events.Observer {
	o := events.Observer{JobArrived: r.jobArrived, JobEnded: r.jobEnded, RunEnded: r.runEnded, HostClosed: r.hostClosed, StoreClosed: r.storeClosed}
	o.Add(r.tasks.observer())
	o.Add(r.traffic.observer())
	o.Add(r.files.observer())
	o.Add(r.costs.observer())
	o.Add(r.cloud.observer())
	if r.held != nil {
		o.Add(events.Observer{AttemptEnded: r.held.attemptEnded})
	}
	if r.tables != nil {
		o.Add(r.tables.observer())
	}
	if r.jobRows != nil {
		o.Add(r.jobRows.observer())
	}
	return o
}

// Prefetch is for a job that may soon end.
func (r *Recorder) Prefetch(slot int) { prefetch.Value(r.jobs.books.At(slot)) }

func (r *Recorder) jobArrived(e events.JobArrived) {
	r.jobs.arrive(&e, r.tasks.jobArrived(&e))
	r.costs.jobArrived(&e)
	if !e.OfBroker {
		r.backlog.arrive(e.Slot, e.Time)
	} else {
		r.backlog.note(e.Slot)
	}
}

func (r *Recorder) jobEnded(e events.JobEnded) {
	r.jobs.end(e)
	r.costs.jobEnded(&e)
}

func (r *Recorder) runEnded(e events.RunEnded) {
	r.metrics.Makespan, r.metrics.Events = e.Finish-e.Start, e.Events
	r.tasks.close(&r.metrics, e)
	r.jobs.close(&r.metrics, e)
	r.span, r.cloud.end = e, e.Finish
}

func (r *Recorder) hostClosed(e events.HostUsage) {
	m, h := &r.metrics, r.run.Host(e.Host).Spec()
	if h.VM == nil { // or it would count twice
		r.busyTime, r.cores = r.busyTime+e.BusyTime, r.cores+h.Cores
		if e.Used {
			m.HostsUsed++
		}
	}
	cost, bill := r.costs.ofHost(m, h, e), r.energy.ofHost(m, h, e)
	r.costs.addEnergy(h.Site, bill.cost)
	if r.tables != nil {
		r.tables.host(e, cost, bill)
	}
}

func (r *Recorder) storeClosed(e events.StoreUsage) {
	store := &r.run.Platform().Stores()[e.Store]
	r.storeBusyTime += e.BusyTime
	bill := r.energy.bill(&r.metrics, e.Usage, store.Power, store.Tariff, &r.metrics.EnergyData)
	r.costs.addEnergy(store.Site, bill.cost)
	if store.Power != nil {
		addTo(&r.metrics.EnergyTransfers, float64(store.Power.Busy()*r.traffic.stores[e.Store].seconds))
	}
	r.traffic.stores[e.Store].busy = e.BusyTime
	if r.tables != nil {
		r.tables.store(e, r.traffic.stores[e.Store], ratio(e.BusyTime, r.metrics.Makespan), bill)
	}
}

// Result returns the figures of a run that has ended, and what its user should know.
func (r *Recorder) Result(brokerName string) (traces.Metrics, []traces.Warning, error) {
	m := &r.metrics
	m.BytesMoved, m.TransferTime = r.traffic.bytes, r.traffic.seconds
	m.Utilization = ratio(r.busyTime, float64(r.cores)*m.Makespan)
	m.StoreUtilization = ratio(r.storeBusyTime, float64(r.run.NumStores())*m.Makespan)
	r.files.close(m)
	r.costs.close(m)
	r.cloud.close(m)
	for _, sum := range []*float64{&m.BytesMoved, &m.TransferTime, m.Cost, m.Expenses, m.Energy, m.EnergyCost, m.Carbon, m.MeanTurnaround, m.LowerBound} {
		if sum != nil && math.IsInf(*sum, 0) {
			return *m, nil, errors.New("a total of the run is beyond the largest number there is")
		}
	}
	var w warnings
	r.backlog.warn(&w)
	r.jobs.warn(&w, r.span, r.until)
	r.tasks.warn(&w)
	w.ofBroker(brokerName, r.run.Warnings())
	r.files.warn(&w)
	r.traffic.warn(&w)
	r.energy.warn(&w)
	r.cloud.warn(&w)
	return *m, w, nil
}

func addTo(sum **float64, x float64) {
	if *sum == nil {
		*sum = new(float64)
	}
	**sum += x
}

func isFinite(x float64) bool { return x <= math.MaxFloat64 }

// ratio returns a/b, or nil if that is no finite number.
func ratio(a, b float64) *float64 {
	if q := a / b; isFinite(q) {
		return &q
	}
	return nil
}
