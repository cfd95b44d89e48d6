package batch

import (
	"cmp"
	"slices"
	"sort"
)

// A roster lists some jobs in the order of arrival, and again by estimate. What a look at all of them needs lies together.
type roster struct {
	oldest   []entry
	shortest []shortness
}

type entry struct {
	Choice
	job *job
	shortness
	isPlain bool // it names no host, and suits the same pools as its kind
}

// A shortness is a job's place in the order of estimates.
type shortness struct {
	estimate float64
	arrival
}

// An arrival is its place in that of [inOrder], where all rank alike.
type arrival struct {
	readyAt float64
	serial  int
}

func shortnessOf(j *job) shortness { return shortness{j.estimate, arrival{j.readyAt, j.serial}} }

func (a arrival) compare(b arrival) int {
	if a.readyAt != b.readyAt {
		return cmp.Compare(a.readyAt, b.readyAt)
	}
	return a.serial - b.serial
}

func (a shortness) compare(b shortness) int {
	if a.estimate != b.estimate {
		return cmp.Compare(a.estimate, b.estimate)
	}
	return a.arrival.compare(b.arrival)
}

// places returns where a job is in the two lists, or belongs.
func (r *roster) places(s shortness) (oldest, shortest int) {
	shortest, _ = slices.BinarySearchFunc(r.shortest, s, shortness.compare)
	return sort.Search(len(r.oldest), func(i int) bool { return r.oldest[i].arrival.compare(s.arrival) >= 0 }), shortest
}

func (r *roster) add(j *job) {
	e := entry{Choice{Task: j.task, Cores: j.cores, Since: j.readyAt, Estimate: j.estimate}, j, shortnessOf(j), !j.kind.irregular && j.estimate < never}
	e.OnlyCores = j.counted == nil && j.rest.OnlyCores()
	oldest, shortest := r.places(e.shortness)
	r.oldest, r.shortest = slices.Insert(r.oldest, oldest, e), slices.Insert(r.shortest, shortest, e.shortness)
}

func (r *roster) remove(j *job) {
	oldest, shortest := r.places(shortnessOf(j))
	r.oldest, r.shortest = slices.Delete(r.oldest, oldest, oldest+1), slices.Delete(r.shortest, shortest, shortest+1)
}

// keepOnly lists those of another roster's jobs that pass a test.
func (r *roster) keepOnly(all *roster, passes func(*entry) bool) {
	r.oldest, r.shortest = r.oldest[:0], r.shortest[:0]
	for i := range all.oldest {
		if e := &all.oldest[i]; passes(e) {
			r.oldest, r.shortest = append(r.oldest, *e), append(r.shortest, e.shortness)
		}
	}
	slices.SortFunc(r.shortest, shortness.compare)
}

// appendSome appends so many of the oldest jobs, and so many of the shortest of the others, all in the order of arrival.
func (r *roster) appendSome(some []*entry, oldest, shortest int) []*entry {
	if len(r.oldest) <= oldest+shortest {
		oldest, shortest = len(r.oldest), 0
	}
	for i := range oldest {
		some = append(some, &r.oldest[i])
	}
	var longest shortness // of those to be taken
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
