package verify

import (
	"cmp"
	"slices"
	"sort"
)

// spans are intervals that include both their ends, as no row says in which order the things of one instant happened.
type spans []interval

// merged returns them in order and apart, as the other methods need them.
func (s spans) merged() spans {
	slices.SortFunc(s, func(x, y interval) int { return cmp.Compare(x.start, y.start) })
	apart := s[:0]
	for _, next := range s {
		if n := len(apart); n > 0 && next.start <= apart[n-1].finish {
			apart[n-1].finish = max(apart[n-1].finish, next.finish)
		} else {
			apart = append(apart, next)
		}
	}
	return apart
}

func (s spans) cover(from, to float64) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].finish >= to })
	return i < len(s) && s[i].start <= from
}

func (s spans) include(time float64) bool { return s.cover(time, time) }
