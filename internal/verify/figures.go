package verify

import (
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// slowdownFloor keeps very short tasks from dominating the bounded slowdown, in seconds.
const slowdownFloor = 10

// checkFigures works the runs row out again from the detail.
func (a *audit) checkFigures(got *traces.Metrics) {
	a.checkTaskFigures(got)
	a.checkDeviceFigures(got)
	a.checkEnergyFigures(got)
	a.since(costsOfJobs.onlyIf(len(a.vms) > 0 || got.RentalCost != nil), func() { a.checkBudgets(got) })
	var cutShort int64
	for _, at := range a.attempts {
		if at.row.Status == failed {
			cutShort++
		}
	}
	a.compareCount("attempts_failed", &got.AttemptsFailed, &cutShort)
	if got.Preemptions != nil || a.preemptions > 0 { // older results lack the column
		a.compareCount("preemptions", got.Preemptions, &a.preemptions)
	}
	var bytes, seconds float64
	for _, t := range a.transfers {
		bytes, seconds = bytes+t.Bytes, seconds+(t.Finish-t.Start)
	}
	a.compare("makespan", &got.Makespan, new(a.end-a.begin))
	a.compare("bytes_moved", &got.BytesMoved, &bytes)
	a.compare("transfer_time", &got.TransferTime, &seconds)
}

func (a *audit) compare(column string, got, want *float64) {
	if differsOrNull(got, want, 0) {
		a.report(Figures, "%s is %s, but the detail tables make it %s", column, figure(got), figure(want))
	}
}

func (a *audit) compareCount(column string, got, want *int64) {
	if (got == nil) != (want == nil) || got != nil && *got != *want {
		a.report(Figures, "%s is %s, but the detail tables make it %s", column, figure(asFloat(got)), figure(asFloat(want)))
	}
}

func asFloat(count *int64) *float64 {
	if count == nil {
		return nil
	}
	return new(float64(*count))
}

func (a *audit) checkTaskFigures(got *traces.Metrics) {
	var started, finished, deadlines, missed, atTheWire int64
	var wait, longestWait, slowdown doubt
	var turnaround float64
	for t := range a.allTasks {
		if t.isDone() {
			finished++
		}
		if deadline := t.TermsOrNone().Deadline; deadline > 0 {
			deadlines++
			switch {
			case t.isLeft() && deadline > a.setup.Until: // it may yet be met
				continue
			case !t.isDone() || exceeds(t.settled.finish, deadline, 0):
				missed++
			case t.settled.finish > deadline:
				atTheWire++
			}
		}
		if at := t.settled; at != nil && !t.isLeft() && t.job.submit >= a.setup.Warmup {
			started++
			ran := at.resumes.used // in earlier attempts, which was no wait
			waited := doubt{max(0, at.start-ran.most-t.ready), max(0, at.start-ran.least-t.ready)}
			slowed := func(before float64) float64 {
				return max(1, (at.finish-t.ready)/max(slowdownFloor, at.finish-at.start+before))
			}
			wait, longestWait = wait.plus(waited), longestWait.atLeast(waited)
			turnaround += at.finish - t.Submit
			slowdown = slowdown.plus(doubt{slowed(ran.most), slowed(ran.least)})
		}
	}
	n := float64(started)
	a.compareCount("tasks_done", &got.TasksDone, &finished)
	if counted := got.DeadlinesMissed; counted != nil && *counted > missed { // rounding may count or not
		missed = min(*counted, missed+atTheWire)
	}
	a.compareCount("deadlines_missed", got.DeadlinesMissed, onlyIf(deadlines > 0, missed))
	a.compare("mean_wait", got.MeanWait, onlyIf(started > 0, wait.times(1/n).nearest(null.OrZero(got.MeanWait))))
	a.compare("max_wait", got.MaxWait, onlyIf(started > 0, longestWait.nearest(null.OrZero(got.MaxWait))))
	a.compare("mean_turnaround", got.MeanTurnaround, onlyIf(started > 0, turnaround/n))
	a.compare("mean_bounded_slowdown", got.MeanBoundedSlowdown, onlyIf(started > 0, slowdown.times(1/n).nearest(null.OrZero(got.MeanBoundedSlowdown))))
}

func onlyIf[N int64 | float64](applies bool, figure N) *N {
	if !applies {
		return nil
	}
	return &figure
}

func (a *audit) checkDeviceFigures(got *traces.Metrics) {
	var busyTime, cores, storeTime float64
	var used int64
	for i := range a.hosts {
		h := &a.hosts[i]
		if h.VM != nil {
			continue
		}
		busyTime, cores = busyTime+h.busyTime(), cores+float64(h.Cores)
		if len(h.stays)+len(h.vmStays) > 0 {
			used++
		}
	}
	for i := range a.stores {
		storeTime += a.stores[i].busyTime()
	}
	capacity, storeCapacity := cores*(a.end-a.begin), float64(len(a.stores))*(a.end-a.begin)
	a.compareCount("hosts_used", &got.HostsUsed, &used)
	a.compare("utilization", got.Utilization, onlyIf(capacity > 0, busyTime/capacity))
	a.compare("store_utilization", got.StoreUtilization, onlyIf(storeCapacity > 0, storeTime/storeCapacity))
}
