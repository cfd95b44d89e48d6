package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// A percentile of so many jobs is exact. Of more, it may be off by that share.
const exactPercentiles, percentileError = 100_000, 0.001

// checkJobsPossible checks what the runs row and the scenario show of the jobs, without the detail.
func (a *audit) checkJobsPossible(m *traces.Metrics) {
	if m.Jobs == nil {
		return
	}
	if *m.Jobs != int64(a.jobsGiven) {
		a.report(Accounting, "jobs is %d, but the workload has %d", *m.Jobs, a.jobsGiven)
	}
	var span *float64
	if a.jobsGiven > 0 {
		span = new(a.jobs[a.jobsGiven-1].submit - a.jobs[0].submit)
	}
	if differsOrNull(m.ArrivalSpan, span, 0) {
		a.report(Figures, "arrival_span is %s, but the workload makes it %s", figure(m.ArrivalSpan), figure(span))
	}
	unlimited := math.Inf(1)
	for _, b := range []bound{
		{"makespan", &m.Makespan, 0, cmp.Or(a.setup.Until, unlimited)},
		{"jobs_done", asFloat(m.JobsDone), 0, float64(a.jobsGiven)},
		{"mean_response_time", m.MeanResponseTime, 0, unlimited},
		{"p50_response_time", m.P50ResponseTime, 0, *cmp.Or(m.P95ResponseTime, &unlimited)},
		{"p95_response_time", m.P95ResponseTime, 0, *cmp.Or(m.P99ResponseTime, &unlimited)},
		{"mean_job_slowdown", m.MeanJobSlowdown, 1, unlimited},
		{"job_deadlines_met", m.JobDeadlinesMet, 0, 1},
		{"throughput", m.Throughput, 0, unlimited},
		{"fairness", m.Fairness, 0, 1},
	} {
		a.checkBound(Figures, b)
	}
}

// checkJobFigures works the figures of jobs out again, from rows that have been checked.
func (a *audit) checkJobFigures(run *traces.Run, rows []traces.Job) {
	var finished, departures, left int64
	var responses, slowdowns, met, recordedWaits []float64
	warmup := a.setup.Warmup
	for i := range rows {
		row := &rows[i]
		if row.Status == unfinished {
			left++
		} else if row.Status == done && row.Finish != nil {
			finished++
			if *row.Finish > warmup || row.Submit >= warmup {
				departures++
			}
		}
		if row.Submit < warmup {
			continue
		}
		responses, slowdowns = appendIfAny(responses, row.ResponseTime), appendIfAny(slowdowns, row.Slowdown)
		if row.Status == done || row.Status == killed {
			recordedWaits = appendIfAny(recordedWaits, row.RecordedWait)
		}
		if row.DeadlineMet != nil {
			met = append(met, map[bool]float64{true: 1}[*row.DeadlineMet])
		}
	}
	window := a.end - max(a.begin, warmup)
	rate := float64(departures) / window
	a.compareCount("jobs", run.Jobs, new(int64(len(rows))))
	a.compareCount("jobs_done", run.JobsDone, &finished)
	a.compare("mean_response_time", run.MeanResponseTime, meanOf(responses))
	a.compare("mean_job_slowdown", run.MeanJobSlowdown, meanOf(slowdowns))
	a.compare("recorded_mean_wait", run.RecordedMeanWait, meanOf(recordedWaits))
	if run.RecordedMakespan != nil { // older results lack the column
		a.compare("recorded_makespan", run.RecordedMakespan, a.recordedMakespan())
	}
	a.compare("job_deadlines_met", run.JobDeadlinesMet, meanOf(met))
	a.compare("throughput", run.Throughput, onlyIf(len(rows) > 0 && window > 0 && isAmount(rate), rate))
	a.compare("fairness", run.Fairness, fairnessOf(rows, warmup))
	slices.Sort(responses)
	a.checkPercentile("p50_response_time", run.P50ResponseTime, responses, 50)
	a.checkPercentile("p95_response_time", run.P95ResponseTime, responses, 95)
	a.checkPercentile("p99_response_time", run.P99ResponseTime, responses, 99)
	if left > 0 && !slices.ContainsFunc(run.Warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningUnfinished }) {
		a.report(Until, "%d jobs are unfinished, but the run has no warning of that", left)
	}
}

func appendIfAny(figures []float64, x *float64) []float64 {
	if x == nil {
		return figures
	}
	return append(figures, *x)
}

// meanOf returns nil if there are no figures, or their sum is beyond the largest number.
func meanOf(figures []float64) *float64 {
	sum := 0.0
	for _, x := range figures {
		sum += x
	}
	return onlyIf(len(figures) > 0 && isAmount(sum), sum/float64(len(figures)))
}

// fairnessOf is Jain's index, which is the square of a mean over the mean of the squares.
func fairnessOf(rows []traces.Job, warmup float64) *float64 {
	if !slices.ContainsFunc(rows, func(row traces.Job) bool { return row.User != nil }) {
		return nil
	}
	byUser := map[string][]float64{}
	for i := range rows {
		user := orEmpty(rows[i].User)
		if rows[i].Submit >= warmup && rows[i].Slowdown != nil {
			byUser[user] = append(byUser[user], *rows[i].Slowdown)
		}
	}
	var means, squares []float64
	for _, slowdowns := range byUser {
		if x := meanOf(slowdowns); x != nil {
			means, squares = append(means, *x), append(squares, *x**x)
		}
	}
	if mean, square := meanOf(means), meanOf(squares); square != nil {
		return new(*mean * *mean / *square)
	}
	return nil
}

func (a *audit) checkPercentile(column string, got *float64, sorted []float64, percent int) {
	var want *float64
	for i := range sorted {
		if 100*(i+1) >= percent*len(sorted) {
			want = &sorted[i]
			break
		}
	}
	if len(sorted) <= exactPercentiles || got == nil || differs(*got, *want, percentileError**want) {
		a.compare(column, got, want)
	}
}

// recordedMakespan is nil unless the workload is one recorded workflow.
func (a *audit) recordedMakespan() *float64 {
	if a.jobsGiven != 1 {
		return nil
	}
	seconds, known := a.jobs[0].RecordedMakespan()
	return onlyIf(known, seconds)
}
