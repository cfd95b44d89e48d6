package timeline

import (
	"cmp"
	"iter"
	"slices"
)

// A Series is a step function: Values[i] holds from Times[i] to Times[i+1]. It is
// empty if nothing went into it.
type Series struct {
	Times, Values []float64
	Averaged      bool // the values are means over equal intervals
}

const (
	mostExactSpans = 2000
	intervals      = 800
)

type span struct{ start, finish, level float64 }

// A tally sums spans, exactly while they are few, in constant space.
type tally struct {
	begin, end float64
	spans      []span
	count      int
	used       bool
	bins       bins
}

func newTally(begin, end float64) *tally {
	return &tally{begin: begin, end: end, bins: newBins(begin, end, intervals)}
}

func (t *tally) add(start, finish, level float64) {
	s := span{max(start, t.begin), min(finish, t.end), level}
	if t.used = true; s.finish <= s.start || level == 0 {
		return
	}
	if t.count++; t.count <= mostExactSpans {
		t.spans = append(t.spans, s)
	}
	t.bins.add(s)
}

func (t *tally) series() Series {
	if !t.used || t.end <= t.begin {
		return Series{}
	}
	if t.count > mostExactSpans {
		s := Series{Values: t.bins.means(), Averaged: true}
		for i := range intervals + 1 {
			s.Times = append(s.Times, t.begin+(t.end-t.begin)*float64(i)/intervals)
		}
		return s
	}
	s := Series{Times: []float64{t.begin, t.end}}
	for _, one := range t.spans {
		s.Times = append(s.Times, one.start, one.finish)
	}
	slices.Sort(s.Times)
	s.Times = slices.Compact(s.Times)
	s.Values = make([]float64, len(s.Times)-1)
	for _, one := range t.spans {
		for i, _ := slices.BinarySearch(s.Times, one.start); i < len(s.Values) && s.Times[i] < one.finish; i++ {
			s.Values[i] += one.level
		}
	}
	return s
}

// bins take the mean of a sum of spans over equal intervals, in O(1) for each span.
type bins struct {
	begin, perSecond float64
	partial          []float64 // what the ends of spans add
	change           []float64 // in the level that covers whole intervals
}

func newBins(begin, end float64, n int) bins {
	return bins{begin, float64(n) / (end - begin), make([]float64, n+1), make([]float64, n+1)}
}

func (b bins) add(s span) {
	from, to := max(0, (s.start-b.begin)*b.perSecond), min(float64(len(b.partial)-1), (s.finish-b.begin)*b.perSecond)
	if !(from < to) { // also NaN, in a run of no length
		return
	}
	first, last := int(from), int(to)
	b.change[first] += s.level
	b.partial[first] -= s.level * (from - float64(first))
	b.change[last] -= s.level
	b.partial[last] += s.level * (to - float64(last))
}

func (b bins) means() []float64 {
	means, level := make([]float64, len(b.partial)-1), 0.0
	for i := range means {
		level += b.change[i]
		means[i] = max(0, level+b.partial[i])
	}
	return means
}

// capped yields the sum of spans with whole levels where it is positive, but no more than limit.
func capped(spans []span, limit float64) iter.Seq[span] {
	if limit == 1 {
		return union(spans)
	}
	type change struct{ at, by float64 }
	changes := make([]change, 0, 2*len(spans))
	for _, s := range spans {
		changes = append(changes, change{s.start, s.level}, change{s.finish, -s.level})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	return func(yield func(span) bool) {
		level := 0.0
		for i := 1; i < len(changes); i++ {
			from, to := changes[i-1].at, changes[i].at
			if level += changes[i-1].by; level > 0 && from < to && !yield(span{from, to, min(level, limit)}) {
				return
			}
		}
	}
}

// union yields the times that any span covers, at level 1. It sorts the spans.
func union(spans []span) iter.Seq[span] {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return func(yield func(span) bool) {
		for i := 0; i < len(spans); {
			joined := span{spans[i].start, spans[i].finish, 1}
			for i++; i < len(spans) && spans[i].start <= joined.finish; i++ {
				joined.finish = max(joined.finish, spans[i].finish)
			}
			if !yield(joined) {
				return
			}
		}
	}
}
