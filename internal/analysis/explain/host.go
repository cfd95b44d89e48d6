package explain

import (
	"cmp"
	"slices"
	"sort"
)

type host struct {
	name       string
	cores      int32
	timeShared bool   // it always has room
	outages    []Span // in order
	reserved   []Span // by advance reservations
	changes    []change
	shortages  map[int32]*shortage // by cores wanted; made on demand
	usages     map[string]*usage   // of memory and resources, by name
}

// A change is one in the cores that attempts hold.
type change struct {
	at    float64
	cores int32
}

// A shortage is the times at which a host lacked some number of cores.
type shortage struct {
	spans  []Span
	before []float64 // by span: the seconds of those before it
}

func (h *host) hold(start, finish float64, cores int32) {
	if start < finish {
		h.changes = append(h.changes, change{start, cores}, change{finish, -cores})
	}
}

// shortageOf takes time in the host's attempts, once for each number of cores.
func (h *host) shortageOf(cores int32) *shortage {
	if known := h.shortages[cores]; known != nil {
		return known
	} else if h.shortages == nil {
		h.shortages = map[int32]*shortage{}
		slices.SortFunc(h.changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	}
	s, held, total := new(shortage), int32(0), 0.0
	h.shortages[cores] = s
	for i := 0; i+1 < len(h.changes) && !h.timeShared; i++ {
		held += h.changes[i].cores
		from, to := h.changes[i].at, h.changes[i+1].at
		if from == to || held+cores <= h.cores {
			continue
		}
		if last := len(s.spans) - 1; last >= 0 && s.spans[last].Finish == from {
			s.spans[last].Finish = to
		} else {
			s.spans, s.before = append(s.spans, Span{Cores, from, to}), append(s.before, total)
		}
		total += to - from
	}
	return s
}

// within returns how long the shortage lasted between two times, in O(log n).
func (s *shortage) within(from, to float64) float64 {
	first, end := overlapping(s.spans, from, to)
	if first == end {
		return 0
	}
	inner, last := 0.0, end-1
	clipped := func(i int) float64 { return min(to, s.spans[i].Finish) - max(from, s.spans[i].Start) }
	if first < last {
		inner = clipped(last) + s.before[last] - s.before[first+1]
	}
	return min(to-from, clipped(first)+inner)
}

// overlapping returns the range of some spans, which follow one another, that lies partly between two times.
func overlapping(spans []Span, from, to float64) (first, end int) {
	first = sort.Search(len(spans), func(i int) bool { return spans[i].Finish > from })
	return first, max(first, sort.Search(len(spans), func(i int) bool { return spans[i].Start >= to }))
}

func between(spans []Span, from, to float64) []Span {
	first, end := overlapping(spans, from, to)
	return spans[first:end]
}
