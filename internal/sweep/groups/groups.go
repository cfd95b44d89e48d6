// Package groups sums up the rows of a run's jobs by user and by kind, as they come.
package groups

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A key is a user and a kind. Empty is none.
type key struct{ user, kind string }

// A Tally has the sums of one run. Its memory is bounded for each pair of a user and a kind. The zero value is empty.
type Tally struct {
	sums map[key]*Sum
	last *Sum // most workloads have only one
}

// OfRun reads a run's jobs from a result.
func OfRun(result *traces.Result, runID int64) (*Tally, error) {
	t := new(Tally)
	for job, err := range result.Jobs() {
		if err != nil {
			return nil, err
		}
		if job.RunID > runID {
			break
		} else if job.RunID == runID {
			t.add(&job)
		}
	}
	return t, nil
}

// Before returns a sink that counts each job, and passes all rows on. Without a next one, it asks only for jobs.
func (t *Tally) Before(next *traces.Sink) *traces.Sink {
	sink := null.OrZero(next)
	sink.Job = func(job traces.Job) error {
		t.add(&job)
		if next == nil {
			return nil
		}
		return next.Job(job)
	}
	return &sink
}

func (t *Tally) add(job *traces.Job) {
	if k := (key{null.OrZero(job.User), null.OrZero(job.Kind)}); t.last == nil || t.last.key != k {
		if t.sums == nil {
			t.sums = map[key]*Sum{}
		}
		if t.last = t.sums[k]; t.last == nil {
			t.last = &Sum{key: k}
			t.sums[k] = t.last
		}
	}
	t.last.add(job)
}

// All returns the sum of all jobs.
func (t *Tally) All() *Sum {
	all := new(Sum)
	for _, k := range slices.SortedFunc(maps.Keys(t.sums), byName) {
		all.merge(t.sums[k])
	}
	return all
}

// By returns the sums by one of the By constants of [traces.Group], in order of name. There are none unless some job has such names.
func (t *Tally) By(by string) []*Sum {
	var hasUser, hasKind bool
	for k := range t.sums {
		hasUser, hasKind = hasUser || k.user != "", hasKind || k.kind != ""
	}
	if !hasUser && by != traces.ByKind || !hasKind && by != traces.ByUser {
		return nil
	}
	merged := map[key]*Sum{}
	for _, whole := range slices.SortedFunc(maps.Keys(t.sums), byName) { // so that sums round alike in every run
		k := whole
		switch by {
		case traces.ByUser:
			k.kind = ""
		case traces.ByKind:
			k.user = ""
		}
		if merged[k] == nil {
			merged[k] = &Sum{key: k}
		}
		merged[k].merge(t.sums[whole])
	}
	return slices.SortedFunc(maps.Values(merged), func(a, b *Sum) int { return byName(a.key, b.key) })
}

func byName(a, b key) int { return cmp.Or(cmp.Compare(a.user, b.user), cmp.Compare(a.kind, b.kind)) }

// Rows returns the run's rows of the groups table.
func (t *Tally) Rows(runID int64) (rows []traces.Group) {
	for _, by := range []string{traces.ByUser, traces.ByKind, traces.ByUserAndKind} {
		for _, sum := range t.By(by) {
			rows = append(rows, sum.row(runID, by))
		}
	}
	return rows
}

// A Sum is that of some jobs.
type Sum struct {
	key
	Responses stats.Percentiles // of those that are done, and came after the warm-up

	jobs, done                            int64
	response, slowdown, deadlineMet, cost total
}

// Name returns the user or the kind of a sum by one of them. It is empty for the jobs that have none.
func (s *Sum) Name() string { return cmp.Or(s.user, s.kind) }

type total struct{ sum, count float64 }

func (t *total) add(x *float64) {
	if x != nil {
		t.merge(total{*x, 1})
	}
}

func (t *total) merge(other total) { t.sum, t.count = t.sum+other.sum, t.count+other.count }

func (t *total) mean() *float64 { return stats.Finite(t.sum / t.count) }

func (s *Sum) add(job *traces.Job) {
	s.jobs++
	if job.ResponseTime != nil {
		s.done++
	}
	s.cost.add(job.Cost)
	if job.Warmup {
		return
	}
	s.slowdown.add(job.Slowdown)
	s.response.add(job.ResponseTime)
	if job.ResponseTime != nil {
		s.Responses.Add(*job.ResponseTime)
	}
	if job.DeadlineMet != nil {
		s.deadlineMet.count++
		if *job.DeadlineMet {
			s.deadlineMet.sum++
		}
	}
}

func (s *Sum) merge(other *Sum) {
	s.jobs, s.done = s.jobs+other.jobs, s.done+other.done
	s.Responses.Merge(&other.Responses)
	s.response.merge(other.response)
	s.slowdown.merge(other.slowdown)
	s.deadlineMet.merge(other.deadlineMet)
	s.cost.merge(other.cost)
}

func (s *Sum) row(runID int64, by string) traces.Group {
	row := traces.Group{
		RunID: runID, By: by, Jobs: s.jobs, JobsDone: s.done,
		MeanResponseTime: s.response.mean(), MeanJobSlowdown: s.slowdown.mean(), JobDeadlinesMet: s.deadlineMet.mean(),
	}
	if s.user != "" {
		row.User = new(s.user)
	}
	if s.kind != "" {
		row.Kind = new(s.kind)
	}
	if s.Responses.Count() > 0 {
		row.P50ResponseTime, row.P95ResponseTime, row.P99ResponseTime = new(s.Responses.At(50)), new(s.Responses.At(95)), new(s.Responses.At(99))
	}
	if s.cost.count > 0 {
		row.Cost = new(s.cost.sum)
	}
	return row
}
