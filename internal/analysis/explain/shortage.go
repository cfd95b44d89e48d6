package explain

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// shortages are the times at which hosts lacked the cores that some attempts wanted of them.
type shortages struct {
	instants []float64     // at which attempts started or ended
	byHost   [][]*shortage // in order of their cores
}

// A shortage is the times at which one host lacked some number of cores.
type shortage struct {
	cores  int32
	edges  []int32   // the instants at which it began and ended, by turns
	before []float64 // by stretch: the seconds of those before it; made on demand
	near   int       // where the last search ended, as the next is seldom far
}

// shortagesFor sweeps once over the attempts that ran while any of the waiters waited. It takes time in their hosts.
func (h *history) shortagesFor(waiters []*attempt) *shortages {
	s := &shortages{byHost: make([][]*shortage, len(h.hosts))}
	from, to := math.Inf(1), math.Inf(-1)
	var shares []timeline.Share
	for _, a := range waiters {
		since := a.Ready
		if before := a.previous(); before != nil {
			since = min(since, before.Finish)
		}
		if since >= a.Start {
			continue
		}
		from, to, shares = min(from, since), max(to, a.Start), a.AppendShares(shares[:0])
		for _, share := range shares {
			if at, has := s.find(share); !has && !h.Hosts[share.Host].TimeShared { // which always has room
				s.byHost[share.Host] = slices.Insert(s.byHost[share.Host], at, &shortage{cores: share.Cores})
			}
		}
	}
	starts := h.running(from, to)
	finishes := slices.Clone(starts)
	slices.SortFunc(starts, func(a, b *timeline.Activity) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortFunc(finishes, func(a, b *timeline.Activity) int { return cmp.Compare(a.Finish, b.Finish) })
	s.sweep(h.Hosts, starts, finishes)
	return s
}

// An extent is the time that holds some attempts. They come in order of ending, so a wait meets few chunks.
type extent struct{ start, finish float64 }

const chunk = 256

func (h *history) addExtents() {
	for some := range slices.Chunk(h.attempts, chunk) {
		e := extent{math.Inf(1), math.Inf(-1)}
		for _, a := range some {
			e = extent{min(e.start, a.Start), max(e.finish, a.Finish)}
		}
		h.extents = append(h.extents, e)
	}
}

// running returns the attempts that held cores between two times.
func (h *history) running(from, to float64) (found []*timeline.Activity) {
	for i, e := range h.extents {
		if e.finish <= from || e.start >= to {
			continue
		}
		for _, a := range h.attempts[i*chunk : min((i+1)*chunk, len(h.attempts))] {
			if a.Finish > from && a.Start < to && a.Start < a.Finish {
				found = append(found, a.Activity)
			}
		}
	}
	return found
}

func (s *shortages) sweep(hosts []timeline.HostRow, starts, finishes []*timeline.Activity) {
	type level struct{ free, met int } // cores; how many of the host's wants those meet
	levels := make([]level, len(hosts))
	for i := range levels {
		levels[i] = level{hosts[i].Cores, len(s.byHost[i])}
	}
	s.instants = make([]float64, 0, 2*len(starts))
	var shares []timeline.Share
	for len(finishes) > 0 {
		now := finishes[0].Finish
		if len(starts) > 0 {
			now = min(now, starts[0].Start)
		}
		for shares = shares[:0]; len(finishes) > 0 && finishes[0].Finish == now; finishes = finishes[1:] {
			shares = finishes[0].AppendShares(shares)
		}
		freed := len(shares)
		for ; len(starts) > 0 && starts[0].Start == now; starts = starts[1:] {
			shares = starts[0].AppendShares(shares)
		}
		for _, share := range shares[:freed] {
			levels[share.Host].free += int(share.Cores)
		}
		for _, share := range shares[freed:] {
			levels[share.Host].free -= int(share.Cores)
		}
		instant := int32(len(s.instants))
		s.instants = append(s.instants, now)
		for _, share := range shares {
			l, wants := &levels[share.Host], s.byHost[share.Host]
			for ; l.met > 0 && int(wants[l.met-1].cores) > l.free; l.met-- {
				wants[l.met-1].edges = append(wants[l.met-1].edges, instant)
			}
			for ; l.met < len(wants) && int(wants[l.met].cores) <= l.free; l.met++ {
				wants[l.met].edges = append(wants[l.met].edges, instant)
			}
		}
	}
}

func (s *shortages) find(share timeline.Share) (at int, has bool) {
	wants := s.byHost[share.Host]
	if len(wants) == 1 && wants[0].cores == share.Cores {
		return 0, true
	}
	return slices.BinarySearchFunc(wants, share.Cores, func(w *shortage, cores int32) int { return cmp.Compare(w.cores, cores) })
}

// of returns nil if the host never lacked the cores.
func (s *shortages) of(share timeline.Share) *shortage {
	if at, has := s.find(share); has {
		return s.byHost[share.Host][at]
	}
	return nil
}

// instantAt returns the last instant that is not after a time, or -1.
func (s *shortages) instantAt(time float64) int32 {
	return int32(sort.Search(len(s.instants), func(i int) bool { return s.instants[i] > time })) - 1
}

// after returns how many edges are not after an instant, which is odd during a shortage.
func (w *shortage) after(instant int32) int {
	low, high := w.near, w.near
	for step := 1; low > 0 && w.edges[low-1] > instant; step *= 2 {
		low, high = max(0, low-step), low-1
	}
	for step := 1; high < len(w.edges) && w.edges[high] <= instant; step *= 2 {
		low, high = high+1, min(len(w.edges), high+step)
	}
	at, _ := slices.BinarySearch(w.edges[low:high], instant+1)
	w.near = low + at
	return w.near
}

// appendAny appends the stretches between two times in which any of the hosts lacked its share.
// It jumps from the end of one shortage to that of the next, and so passes over all that they hide.
func (s *shortages) appendAny(spans []Span, shares []timeline.Share, from, to float64) []Span {
	const never = math.MaxInt32
	isOver := func(instant int32) bool { return instant == never || instant >= 0 && s.instants[instant] >= to }
	for now := s.instantAt(from); !isOver(now); {
		begin, next := now, int32(never)
		for i, free := 0, 0; free < len(shares) && !isOver(now); i = (i + 1) % len(shares) {
			free++
			if w := s.of(shares[i]); w == nil {
				continue
			} else if at := w.after(now); at%2 == 1 && at < len(w.edges) {
				now, next, free = w.edges[at], never, 0
			} else if at < len(w.edges) {
				next = min(next, w.edges[at])
			}
		}
		if now > begin {
			spans = append(spans, Span{Cores, s.instants[begin], s.instants[now]})
		}
		now = next
	}
	return spans
}

// within returns how long one host lacked its share between two times, in O(log n).
func (s *shortages) within(share timeline.Share, from, to float64) float64 {
	w := s.of(share)
	if w == nil {
		return 0
	}
	stretch := func(i int) (start, finish float64) { return s.instants[w.edges[2*i]], s.instants[w.edges[2*i+1]] }
	if w.before == nil {
		w.before = make([]float64, len(w.edges)/2+1)
		for i := range len(w.edges) / 2 {
			start, finish := stretch(i)
			w.before[i+1] = w.before[i] + (finish - start)
		}
	}
	first, end := w.after(s.instantAt(from))/2, min(len(w.edges), w.after(s.instantAt(math.Nextafter(to, from)))+1)/2
	if first >= end {
		return 0
	}
	clipped := func(i int) float64 {
		start, finish := stretch(i)
		return min(to, finish) - max(from, start)
	}
	inner, last := 0.0, end-1
	if first < last {
		inner = clipped(last) + w.before[last] - w.before[first+1]
	}
	return min(to-from, clipped(first)+inner)
}

// between returns those of some spans, which follow one another, that lie partly between two times.
func between(spans []Span, from, to float64) []Span {
	first := sort.Search(len(spans), func(i int) bool { return spans[i].Finish > from })
	return spans[first:max(first, sort.Search(len(spans), func(i int) bool { return spans[i].Start >= to }))]
}
