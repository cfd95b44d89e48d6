package explain

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/resource"
)

// memory is no name that a countable resource can have.
const memory = "(memory)"

// demandOf returns what a task holds on each host beside its cores.
func demandOf(terms *entities.Terms) (demand resource.Counts) {
	if terms.Memory > 0 {
		demand = append(demand, resource.Count{Name: memory, Amount: terms.Memory})
	}
	return append(demand, terms.Resources...)
}

// amountOf counts a share as a whole unit, since sums do not tell whether one unit had room for it.
func amountOf(need resource.Count) float64 {
	if need.Name == memory {
		return need.Amount
	}
	return math.Ceil(need.Amount)
}

// A usage is how much of a host's memory, or of one of its resources, attempts held over time.
type usage struct {
	capacity, peak float64
	hasShares      bool    // so its levels are too high
	cause          Cause   // of its shortages
	levels         []level // in order
}

// A level holds from its time to that of the next.
type level struct{ at, held float64 }

func (h *history) addUsage(demands []demand, platform *entities.Platform) {
	for i := range demands {
		t := h.named(demands[i].job, demands[i].task)
		for a := range t.backward() {
			t.demand = &demands[i].counts
			for _, s := range a.AppendShares(nil) {
				for _, need := range *t.demand {
					u := h.hosts[s.Host].usageOf(need.Name)
					u.levels = append(u.levels, level{a.Start, amountOf(need)}, level{a.Finish, -amountOf(need)})
					u.hasShares = u.hasShares || amountOf(need) != need.Amount
				}
			}
		}
	}
	for _, on := range h.hosts {
		for _, u := range on.usages {
			u.accumulate()
		}
	}
	hosts := platform.Hosts()
	for i := range hosts {
		spec := &hosts[i]
		if place := h.FindHost(spec.Name, int32(i)); place >= 0 {
			for name, u := range h.hosts[place].usages {
				if u.capacity = spec.Resources.Of(name); name == memory {
					u.capacity, u.cause = cmp.Or(spec.Memory, math.Inf(1)), Memory
				} else if !u.hasShares && u.capacity > 0 {
					u.cause = Resources
				}
			}
		}
	}
}

func (h *host) usageOf(name string) *usage {
	if h.usages == nil {
		h.usages = map[string]*usage{}
	}
	if h.usages[name] == nil {
		h.usages[name] = &usage{cause: OtherWait}
	}
	return h.usages[name]
}

// accumulate turns changes into levels.
func (u *usage) accumulate() {
	slices.SortFunc(u.levels, func(a, b level) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.held, b.held)) })
	held := 0.0
	for i := range u.levels {
		held += u.levels[i].held
		u.levels[i].held, u.peak = held, max(u.peak, held)
	}
}

// crowded returns when, between two times, one of an attempt's hosts may have lacked the memory or a resource for it.
// It takes time in the changes on those hosts meanwhile, unless they always had room or tasks have few different needs.
func (w *waiting) crowded(a *attempt, from, to float64) (o obstacles) {
	for _, need := range null.OrZero(a.task.demand) {
		for _, s := range w.shares {
			u, spans := w.hosts[s.Host].usages[need.Name], &o.doubts
			switch u.cause {
			case Memory:
				spans = &o.memory
			case Resources:
				spans = &o.resources
			default:
			}
			*spans = w.appendShortages(*spans, u, amountOf(need), from, to)
		}
	}
	return o
}

func (w *waiting) appendShortages(spans []Span, u *usage, need, from, to float64) []Span {
	const mostKept = 16 // a log may have as many needs as jobs
	if w.crowds[u] == nil {
		w.crowds[u] = map[float64][]Span{}
	}
	all, kept := w.crowds[u][need]
	if !kept && len(w.crowds[u]) == mostKept {
		return append(spans, u.findShortages(need, from, to)...)
	}
	if !kept {
		all = u.findShortages(need, math.Inf(-1), math.Inf(1))
		w.crowds[u][need] = all
	}
	return append(spans, between(all, from, to)...)
}

func (u *usage) findShortages(need, from, to float64) (spans []Span) {
	capacity := cmp.Or(u.capacity, need) // a VM, which the platform does not list, has room for sure only while it is empty
	if resource.Within(u.peak+need, capacity) {
		return nil
	}
	first := max(0, sort.Search(len(u.levels), func(i int) bool { return u.levels[i].at > from })-1)
	for i := first; i+1 < len(u.levels) && u.levels[i].at < to; i++ {
		start, finish := u.levels[i].at, u.levels[i+1].at
		if start == finish || resource.Within(u.levels[i].held+need, capacity) {
			continue
		}
		if last := len(spans) - 1; last >= 0 && spans[last].Finish == start {
			spans[last].Finish = finish
		} else {
			spans = append(spans, Span{u.cause, start, finish})
		}
	}
	return spans
}
