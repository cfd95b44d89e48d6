package batch

import (
	"cmp"
	"slices"
)

// A roster lists some jobs in the order of arrival, and again by estimate.
type roster struct{ oldest, shortest []*job }

func byEstimate(a, b *job) int {
	if a.estimate != b.estimate {
		return cmp.Compare(a.estimate, b.estimate)
	}
	return inOrder(a, b)
}

func (r *roster) add(j *job) {
	r.oldest, r.shortest = inserted(r.oldest, j, inOrder), inserted(r.shortest, j, byEstimate)
}

func (r *roster) remove(j *job) {
	r.oldest, r.shortest = deleted(r.oldest, j, inOrder), deleted(r.shortest, j, byEstimate)
}

func inserted(jobs []*job, j *job, order func(a, b *job) int) []*job {
	at, _ := slices.BinarySearchFunc(jobs, j, order)
	return slices.Insert(jobs, at, j)
}

func deleted(jobs []*job, j *job, order func(a, b *job) int) []*job {
	at, _ := slices.BinarySearchFunc(jobs, j, order)
	return slices.Delete(jobs, at, at+1)
}

// appendSome appends so many of the oldest jobs that pass a test, and then so many of the shortest of the others that do.
// It appends them in the order of arrival.
func (r *roster) appendSome(some []*job, oldest, shortest int, passes func(*job) bool) []*job {
	next := 0
	for ; next < len(r.oldest) && len(some) < oldest; next++ {
		if passes(r.oldest[next]) {
			some = append(some, r.oldest[next])
		}
	}
	if next == len(r.oldest) {
		return some
	}
	for i := 0; i < len(r.shortest) && len(some) < oldest+shortest; i++ {
		if j := r.shortest[i]; inOrder(j, r.oldest[next]) >= 0 && passes(j) {
			some = append(some, j)
		}
	}
	slices.SortFunc(some[oldest:], inOrder)
	return some
}
