package batch

import (
	"cmp"
	"slices"
	"sort"
)

// A jobList lists some jobs in the order of arrival, and again by estimate. What a look at all of them needs lies together.
type jobList struct {
	oldest   []entry
	shortest []estimateOrder
}

type entry struct {
	Choice
	job *job
	estimateOrder
	isPlain bool // it names no host, and suits the same pools as its kind
}

// An estimateOrder is a job's place in the order of estimates.
type estimateOrder struct {
	estimate float64
	arrival
}

// An arrival is its place in that of [inOrder], where all rank alike.
type arrival struct {
	readyAt float64
	serial  int
}

func estimateOrderOf(j *job) estimateOrder {
	return estimateOrder{j.estimate, arrival{j.readyAt, j.serial}}
}

func (a arrival) compare(b arrival) int {
	if a.readyAt != b.readyAt {
		return cmp.Compare(a.readyAt, b.readyAt)
	}
	return a.serial - b.serial
}

func (a estimateOrder) compare(b estimateOrder) int {
	if a.estimate != b.estimate {
		return cmp.Compare(a.estimate, b.estimate)
	}
	return a.arrival.compare(b.arrival)
}

// places returns where a job is in the two lists, or belongs.
func (r *jobList) places(s estimateOrder) (oldest, shortest int) {
	shortest, _ = slices.BinarySearchFunc(r.shortest, s, estimateOrder.compare)
	return sort.Search(len(r.oldest), func(i int) bool { return r.oldest[i].arrival.compare(s.arrival) >= 0 }), shortest
}

func (r *jobList) add(j *job) {
	e := entry{Choice{Task: j.task, Cores: j.cores, Since: j.readyAt, Estimate: j.estimate}, j, estimateOrderOf(j), !j.kind.irregular && j.estimate < never}
	e.OnlyCores = j.counted == nil && j.rest.OnlyCores()
	oldest, shortest := r.places(e.estimateOrder)
	r.oldest, r.shortest = slices.Insert(r.oldest, oldest, e), slices.Insert(r.shortest, shortest, e.estimateOrder)
}

func (r *jobList) remove(j *job) {
	oldest, shortest := r.places(estimateOrderOf(j))
	r.oldest, r.shortest = slices.Delete(r.oldest, oldest, oldest+1), slices.Delete(r.shortest, shortest, shortest+1)
}

// keepOnly lists those of another list's jobs that pass a test.
func (r *jobList) keepOnly(all *jobList, passes func(*entry) bool) {
	r.oldest, r.shortest = r.oldest[:0], r.shortest[:0]
	for i := range all.oldest {
		if e := &all.oldest[i]; passes(e) {
			r.oldest, r.shortest = append(r.oldest, *e), append(r.shortest, e.estimateOrder)
		}
	}
	slices.SortFunc(r.shortest, estimateOrder.compare)
}

// appendSome appends so many of the oldest jobs, and so many of the shortest of the others, all in the order of arrival.
func (r *jobList) appendSome(some []*entry, oldest, shortest int) []*entry {
	if len(r.oldest) <= oldest+shortest {
		oldest, shortest = len(r.oldest), 0
	}
	for i := range oldest {
		some = append(some, &r.oldest[i])
	}
	var longest estimateOrder // of those to be taken
	for i, found := 0, 0; found < shortest; i++ {
		if longest = r.shortest[i]; longest.arrival.compare(r.oldest[oldest].arrival) >= 0 {
			found++
		}
	}
	for i := oldest; len(some) < oldest+shortest; i++ {
		if e := &r.oldest[i]; e.estimate <= longest.estimate && e.compare(longest) <= 0 {
			some = append(some, e)
		}
	}
	return some
}
