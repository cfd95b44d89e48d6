package verify

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A groupKey is what a row of the groups table is of.
type groupKey struct{ by, user, kind string }

func (k groupKey) String() string {
	return fmt.Sprintf("the group by %s of %q", k.by, strings.Trim(k.user+","+k.kind, ","))
}

// checkGroups holds a run's rows of the groups table to its jobs table, or without detail to its counts.
func (a *audit) checkGroups(run *traces.Metrics, rows []traces.Group, detail *traces.Detail) {
	for _, by := range []string{traces.ByUser, traces.ByKind, traces.ByUserAndKind} {
		var jobs, done int64
		for _, row := range rows {
			if row.By == by {
				jobs, done = jobs+row.Jobs, done+row.JobsDone
			}
		}
		if jobs > 0 && (jobs != null.OrZero(run.Jobs) || done != null.OrZero(run.JobsDone)) {
			a.report(Figures, "the groups by %s have %d of %d jobs done, but the run has %d of %d", by, done, jobs, null.OrZero(run.JobsDone), null.OrZero(run.Jobs))
		}
	}
	if detail == nil || detail.Jobs == nil {
		return
	}
	members := membersOf(detail.Jobs)
	for _, row := range rows {
		key := groupKey{row.By, null.OrZero(row.User), null.OrZero(row.Kind)}
		if members[key] == nil {
			a.report(Figures, "%v has a second row, or no jobs", key)
			continue
		}
		a.checkGroup(key, &row, members[key])
		delete(members, key)
	}
	if len(members) > 0 {
		a.report(Figures, "the groups table lacks %d rows", len(members))
	}
}

func membersOf(jobs []traces.Job) map[groupKey][]*traces.Job {
	hasUsers := slices.ContainsFunc(jobs, func(j traces.Job) bool { return j.User != nil })
	hasKinds := slices.ContainsFunc(jobs, func(j traces.Job) bool { return j.Kind != nil })
	members := map[groupKey][]*traces.Job{}
	for i := range jobs {
		join := func(applies bool, key groupKey) {
			if applies {
				members[key] = append(members[key], &jobs[i])
			}
		}
		user, kind := null.OrZero(jobs[i].User), null.OrZero(jobs[i].Kind)
		join(hasUsers, groupKey{traces.ByUser, user, ""})
		join(hasKinds, groupKey{traces.ByKind, "", kind})
		join(hasUsers && hasKinds, groupKey{traces.ByUserAndKind, user, kind})
	}
	return members
}

func (a *audit) checkGroup(key groupKey, got *traces.Group, jobs []*traces.Job) {
	var done int64
	var cost *float64
	var responses, slowdowns, met []float64
	for _, job := range jobs {
		cost = plus(cost, job.Cost)
		if job.Status == "done" {
			done++
		}
		if job.Warmup {
			continue
		}
		if job.ResponseTime != nil {
			responses = append(responses, *job.ResponseTime)
		}
		if job.Slowdown != nil {
			slowdowns = append(slowdowns, *job.Slowdown)
		}
		if job.DeadlineMet != nil {
			met = append(met, map[bool]float64{true: 1}[*job.DeadlineMet])
		}
	}
	of := func(column string) string { return column + " of " + key.String() }
	a.compareCount(of("jobs"), &got.Jobs, new(int64(len(jobs))))
	a.compareCount(of("jobs_done"), &got.JobsDone, &done)
	a.compare(of("cost"), got.Cost, cost)
	a.compare(of("mean_response_time"), got.MeanResponseTime, averageOf(responses))
	a.compare(of("mean_job_slowdown"), got.MeanJobSlowdown, averageOf(slowdowns))
	a.compare(of("job_deadlines_met"), got.JobDeadlinesMet, averageOf(met))
	slices.Sort(responses)
	for i, percentile := range []*float64{got.P50ResponseTime, got.P95ResponseTime, got.P99ResponseTime} {
		percent := []int{50, 95, 99}[i]
		var want *float64
		if len(responses) > 0 {
			want = &responses[(len(responses)*percent+99)/100-1]
		}
		isEstimate := len(responses) > 100_000 && percentile != nil && math.Abs(*percentile-*want) <= *want/1000
		if !isEstimate {
			a.compare(of(fmt.Sprintf("p%d_response_time", percent)), percentile, want)
		}
	}
}

func averageOf(values []float64) *float64 {
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	return onlyIf(len(values) > 0, sum/float64(len(values)))
}
