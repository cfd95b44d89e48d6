package brokers

import (
	"math"

	"github.com/google/btree"

	"github.com/gridloom/gridloom/internal/state"
)

// A memoryProfile is how much of a host's memory is booked, as steps in time.
type memoryProfile struct {
	capacity float64
	steps    *btree.BTreeG[memoryStep] // each holds until the next; the last is empty
}

type memoryStep struct{ from, used float64 }

// newMemoryProfile starts from what earlier plans hold. Steps that use memory
// begin in list order, so a new one cannot begin before the last of theirs.
func newMemoryProfile(h *state.Host, now float64) *memoryProfile {
	m := &memoryProfile{h.Memory, newTree(func(a, b memoryStep) bool { return a.from < b.from })}
	open := now
	for _, p := range h.Holders() {
		open = max(open, p.Span().Start)
	}
	m.steps.ReplaceOrInsert(memoryStep{math.Inf(-1), math.Inf(1)})
	m.steps.ReplaceOrInsert(memoryStep{open, 0})
	for _, p := range h.Holders() {
		if p.Span().Finish > open {
			m.book(open, p.Span().Finish, p.Memory())
		}
	}
	return m
}

// stepAt returns the step in force at a time.
func (m *memoryProfile) stepAt(time float64) (step memoryStep) {
	m.steps.DescendLessOrEqual(memoryStep{from: time}, func(s memoryStep) bool {
		step = s
		return false
	})
	return step
}

// fit returns the earliest start, not before ready, with bytes free for length.
func (m *memoryProfile) fit(ready, length, bytes float64) float64 {
	start, full := ready, false
	m.steps.AscendGreaterOrEqual(m.stepAt(ready), func(s memoryStep) bool {
		if full {
			start = s.from
		}
		if s.from > start && s.from >= start+length {
			return false
		}
		full = s.used+bytes > m.capacity
		return true
	})
	return start
}

func (m *memoryProfile) book(start, finish, bytes float64) {
	for _, time := range []float64{start, finish} {
		m.steps.ReplaceOrInsert(memoryStep{time, m.stepAt(time).used})
	}
	var covered []memoryStep
	m.steps.AscendRange(memoryStep{from: start}, memoryStep{from: finish}, func(s memoryStep) bool {
		covered = append(covered, s)
		return true
	})
	for _, s := range covered {
		m.steps.ReplaceOrInsert(memoryStep{s.from, s.used + bytes})
	}
}

// newTree keeps one spare node; the default list costs more than most of our trees hold.
func newTree[T any](less btree.LessFunc[T]) *btree.BTreeG[T] {
	return btree.NewWithFreeListG(16, less, btree.NewFreeListG[T](1))
}
