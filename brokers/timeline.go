package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// A timeline is the free time of one resource: gaps between its bookings, and
// everything after the last. The zero value is free from time 0.
//
// A booking of no length still has its place in the order: it fits between two
// others but not inside one, and no later booking spans it.
type timeline struct {
	end        float64
	lastGapEnd float64       // no earlier than any gap's
	reserved   state.Windows // of a core's host, which only a schedule heeds
	gaps       gapList
	joints     []float64 // rising; where bookings touch
}

// newTimeline returns a timeline that is free from the given time on.
func newTimeline(free float64) timeline { return timeline{end: free} }

// reset empties the timeline, and keeps its memory.
func (t *timeline) reset(free float64) {
	t.gaps.clear()
	t.end, t.lastGapEnd, t.joints = free, 0, t.joints[:0]
}

// End returns the time after which nothing is booked.
func (t *timeline) End() float64 { return t.end }

// Fit returns the earliest start, not before ready, at which length is free. It
// takes O(log n) time, plus a step for every few dozen gaps that are too short.
func (t *timeline) Fit(ready, length float64) float64 {
	if ready >= t.end {
		return ready
	}
	start := t.end
	if slack := t.end * rounding; ready+length-slack <= t.lastGapEnd && t.gaps.blocks != nil {
		if from, found := t.gaps.fit(ready, length, slack); found {
			start = from
		}
	}
	if length == 0 {
		if i, _ := slices.BinarySearch(t.joints, ready); i < len(t.joints) {
			start = min(start, t.joints[i])
		}
	}
	return start
}

// Book takes the time from start to finish, and reports whether it was free. If
// not, nothing changes.
func (t *timeline) Book(start, finish float64) bool {
	if start >= t.end {
		if t.joints == nil {
			t.makeRoom()
		}
		if start == t.end {
			t.join(start)
		} else {
			t.gaps.add(Span{t.end, start})
			t.lastGapEnd = start
		}
		t.end = finish
		return true
	}
	before, after, found := t.gaps.cut(start, finish)
	if !found {
		_, atJoint := slices.BinarySearch(t.joints, start)
		return atJoint && start == finish
	}
	for _, rest := range [...]Span{before, after} {
		if rest.Start == rest.Finish {
			t.join(rest.Start)
		}
	}
	return true
}

// makeRoom gets in one allocation all the memory that a short timeline needs.
func (t *timeline) makeRoom() {
	room := new(struct {
		blocks [1]gapBlock
		gaps   [12]Span
		joints [12]float64
	})
	room.blocks[0].gaps = room.gaps[:0]
	t.gaps.blocks, t.joints = room.blocks[:], room.joints[:0]
}

// rounding is the relative error up to which two times count as equal, so that 0.2 s
// fits between 0.1 and 0.3.
const rounding = 0x1p-47

func sooner(a, b float64) bool { return a < b*(1-rounding) }

func (gap Span) holds(start, finish float64) bool {
	return gap.Start <= start && (finish <= gap.Finish || start < gap.Finish && !sooner(gap.Finish, finish))
}

// join records that bookings touch at a time.
func (t *timeline) join(time float64) {
	if last := len(t.joints) - 1; last < 0 || t.joints[last] < time {
		t.joints = append(t.joints, time)
	} else if i, known := slices.BinarySearch(t.joints, time); !known {
		t.joints = slices.Insert(t.joints, i, time)
	}
}
