package verify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// A stay is an attempt's use of one host.
type stay struct {
	*attempt
	cores int
}

// A coreRange is the cores from first up to, but not including, end.
type coreRange struct{ first, end int }

// A hold is an attempt's ownership of some cores of one host.
type hold struct {
	coreRange
	by *attempt
}

// checkCapacity also works out each host's demand and share.
func (a *audit) checkCapacity() {
	for _, at := range a.attempts {
		a.readCores(at)
	}
	for i := range a.hosts {
		h := &a.hosts[i]
		a.checkHolds(h, h.holds)
		if h.Memory > 0 {
			a.checkMemory(h)
		}
		h.demand = h.sumOverTime(func(s stay) float64 { return float64(s.cores) })
		cores := float64(h.Cores)
		if h.Sharing == entities.TimeShared && slices.ContainsFunc(h.demand, func(s step) bool { return s.level > cores }) {
			h.share = h.demand.mapped(func(demand float64) float64 { return min(1, cores/demand) })
		}
	}
}

func (h *host) sumOverTime(amount func(stay) float64) profile {
	changes := make([]change, 0, 2*len(h.stays))
	for _, s := range h.stays {
		if x := amount(s); x > 0 && s.start < s.finish {
			changes = append(changes, change{s.start, x}, change{s.finish, -x})
		}
	}
	return newProfile(changes)
}

// readCores checks that core_ids names just the cores of the attempt's shares of
// space-shared hosts, and adds them to those hosts' holds.
func (a *audit) readCores(at *attempt) {
	text := orEmpty(at.row.CoreIDs)
	ranges, ok := parseCores(text)
	if !ok {
		a.report(Cores, "%v has core_ids %q, which is no list of distinct cores such as \"0-3 8\"", at, text)
		return
	}
	unclaimed := 0
	for _, r := range ranges {
		unclaimed += r.end - r.first
	}
	for k, s := range at.shares {
		h, held := s.host, 0
		if h.Sharing == entities.TimeShared {
			continue
		}
		i, _ := slices.BinarySearchFunc(ranges, h.firstCore+1, func(r coreRange, end int) int { return cmp.Compare(r.end, end) })
		for end := h.firstCore + h.Cores; i < len(ranges) && ranges[i].first < end; i++ {
			part := coreRange{max(ranges[i].first, h.firstCore), min(ranges[i].end, end)}
			h.holds, held = append(h.holds, hold{part, at}), held+part.end-part.first
			if h.NumPStates() > 1 {
				at.shares[k].held = append(at.shares[k].held, part)
			}
		}
		unclaimed -= held
		if held != s.cores {
			a.report(Cores, "%v takes %d cores of host %q, but its core_ids %q name %d there", at, s.cores, h.Name, text, held)
		}
	}
	if unclaimed > 0 {
		a.report(Cores, "%v has core_ids %q, of which %d are on none of its space-shared hosts", at, text, unclaimed)
	}
}

// parseCores returns the ranges of a text such as "0-3 8" in rising order, and
// whether they are well formed and disjoint.
func parseCores(text string) (ranges []coreRange, ok bool) {
	for field := range strings.FieldsSeq(text) {
		from, to, isRange := strings.Cut(field, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || last < first || last >= entities.MaxCores {
			return nil, false
		}
		ranges = append(ranges, coreRange{first, last + 1})
	}
	slices.SortFunc(ranges, func(a, b coreRange) int { return cmp.Compare(a.first, b.first) })
	for i := 1; i < len(ranges); i++ {
		if ranges[i].first < ranges[i-1].end {
			return nil, false
		}
	}
	return ranges, true
}

// checkHolds finds a core with two owners. Cores that always go together count as
// one, so the cost does not follow the size of the host.
func (a *audit) checkHolds(h *host, holds []hold) {
	bounds := make([]int, 0, 2*len(holds))
	for _, held := range holds {
		bounds = append(bounds, held.first, held.end)
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	// In this order a task of no duration may come between two others, but not inside one.
	slices.SortFunc(holds, func(a, b hold) int {
		return cmp.Or(cmp.Compare(a.by.start, b.by.start), cmp.Compare(a.by.finish, b.by.finish))
	})
	owners := make([]*attempt, len(bounds))
	for _, held := range holds {
		at, clashed := held.by, false
		for i, _ := slices.BinarySearch(bounds, held.first); bounds[i] < held.end; i++ {
			owner := owners[i]
			if owner != nil && owner.finish > at.start && !clashed {
				a.report(Cores, "%v takes core %d of host %q at %v, but %v has it from %v to %v", at, bounds[i], h.Name, at.start, owner, owner.start, owner.finish)
				clashed = true
			}
			if owner == nil || owner.finish <= at.finish {
				owners[i] = at
			}
		}
	}
}

// checkMemory reports the first time that a host is overfull.
func (a *audit) checkMemory(h *host) {
	memoryOf := func(s stay) float64 { return s.task.TermsOrNone().Memory }
	used := h.sumOverTime(memoryOf)
	i := slices.IndexFunc(used, func(s step) bool { return exceeds(s.level, h.Memory, 0) })
	if i < 0 {
		return
	}
	for _, s := range h.stays {
		if s.start == used[i].from && s.finish > s.start && memoryOf(s) > 0 {
			a.report(Memory, "host %q has %v bytes, but its tasks hold %v once %v starts at %v", h.Name, h.Memory, used[i].level, s.attempt, s.start)
			return
		}
	}
}
