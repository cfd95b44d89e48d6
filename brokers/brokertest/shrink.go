package brokertest

import (
	"errors"
	"iter"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/lazy"
)

// shrink simplifies a failing sample for as long as it still fails. It is not left
// to rapid, whose seed is a flag that would bind the user's own tests too.
func shrink(s sample, cause error, check func(sample) error) (sample, error) {
	if errors.Is(cause, errTimeout) { // each further try could leave another core spinning
		return s, cause
	}
	isRefused := func(err error) bool { return errors.As(err, new(refusal)) }
	// After a step it goes on from the same place, and it ends with a whole pass that finds none.
	for from, shrunk := 0, true; shrunk || from > 0; {
		if !shrunk {
			from = 0
		}
		shrunk = false
		for place, simpler := range s.simplifications(from) {
			// A step can leave a scenario that makes no sense, such as a governor without P-states.
			if err := check(simpler); err != nil && isRefused(err) == isRefused(cause) {
				if s, cause, from, shrunk = simpler, err, place, true; errors.Is(err, errTimeout) {
					return s, cause
				}
				break
			}
		}
	}
	return s, cause
}

// simplifications yields every sample that is one step simpler, larger steps first, from a place in that order on.
func (s sample) simplifications(from int) iter.Seq2[int, sample] {
	var edits []func(*sample)
	dropEach := func(count int, drop func(s *sample, i int)) {
		for i := range count {
			edits = append(edits, func(s *sample) { drop(s, i) })
		}
	}
	for length := len(s.tasks) + len(s.hosts); length > 0; length /= 2 {
		for l, list := range s.lists() {
			dropEach(len(*list)/length, func(s *sample, i int) { *s.lists()[l] = slices.Delete(*s.lists()[l], i*length, (i+1)*length) })
		}
	}
	if s.chain {
		edits = append(edits, func(s *sample) { s.chain = false })
	}
	for k, settings := range s.settings() {
		dropEach(len(*settings), func(s *sample, i int) { drop(s.settings()[k], i) })
	}
	for l, list := range s.lists() {
		for k, it := range *list {
			dropEach(len(it.settings), func(s *sample, i int) { drop(&(*s.lists()[l])[k].settings, i) })
		}
	}
	for t, task := range s.tasks {
		dropEach(len(task.after), func(s *sample, i int) { drop(&s.tasks[t].after, i) })
		for i, set := range task.settings {
			if n, err := strconv.Atoi(set.value); err == nil && n > 1 {
				edits = append(edits, func(s *sample) { s.tasks[t].settings[i].value = strconv.Itoa(n - 1) })
			}
		}
		if len(task.times) > 0 {
			edits = append(edits, func(s *sample) { s.tasks[t].times = nil })
		}
		if task.work != 1 {
			edits = append(edits, func(s *sample) { s.tasks[t].work = 1 })
		}
	}
	return func(yield func(int, sample) bool) {
		for place := from; place < len(edits); place++ {
			simpler := s.clone()
			edits[place](&simpler)
			if simpler.prune(); (len(simpler.tasks) > 0 || s.workloadUse.name != "") && len(simpler.hosts) > 0 && !yield(place, simpler) {
				return
			}
		}
	}
}

func drop[T any](list *[]T, i int) { *list = slices.Delete(*list, i, i+1) }

var mention = lazy.Regexp(`\b([hpdrvx]\d+|east)\b`)

// prune drops all that refers to a host, site, VM, store, file, reservation or task that is not there.
func (s *sample) prune() {
	exists := map[string]bool{}
	dangles := func(set setting) bool {
		return slices.ContainsFunc(mention().FindAllString(set.value, -1), func(name string) bool { return !exists[name] })
	}
	isLost := func(r reference) bool { return !exists[r.name] }
	for _, h := range s.hosts {
		exists[h.name], exists[valueOf(h.settings, "site")] = true, true
	}
	for _, list := range []*[]item{&s.vms, &s.stores, &s.files, &s.reservations, &s.failures, &s.tasks} { // each refers only to earlier ones, and itself
		*list = slices.DeleteFunc(*list, func(it item) bool { return slices.ContainsFunc(it.fixed, dangles) })
		for _, it := range *list {
			exists[it.name] = true
		}
		for i := range *list {
			it := &(*list)[i]
			it.settings, it.times, it.after = slices.DeleteFunc(it.settings, dangles), slices.DeleteFunc(it.times, isLost), slices.DeleteFunc(it.after, isLost)
		}
	}
}
