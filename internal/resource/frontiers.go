package resource

import (
	"cmp"
	"slices"
)

// frontiers spare a search the part of a long profile that earlier ones found full. As long as
// no use is taken off, a run cannot start before the earliest start of one that was no longer and
// had the same room.
type frontiers struct {
	byRoom   map[Room][]frontier // rising in both length and start
	searches int                 // since use was last taken off
}

type frontier struct{ length, start float64 }

func (f *frontiers) forget() { f.byRoom, f.searches = nil, 0 }

// areWorthKeeping counts a search, and reports whether the profile seems to be only growing.
func (f *frontiers) areWorthKeeping() bool {
	const fewest = 16
	f.searches++
	return f.searches > fewest
}

// upTo returns how many of a room's frontiers are for no more than a length.
func upTo(known []frontier, length float64) int {
	i, found := slices.BinarySearchFunc(known, length, func(f frontier, length float64) int { return cmp.Compare(f.length, length) })
	if found {
		return i + 1
	}
	return i
}

// before returns a time before which such a run cannot start.
func (f *frontiers) before(room Room, length float64) float64 {
	known := f.byRoom[room]
	if i := upTo(known, length); i > 0 {
		return known[i-1].start
	}
	return 0
}

// note records the earliest start of a run.
func (f *frontiers) note(room Room, length, start float64) {
	known := f.byRoom[room]
	first := upTo(known, length)
	end := first
	if first > 0 && known[first-1].start >= start {
		return
	} else if first > 0 && known[first-1].length == length {
		first--
	}
	for end < len(known) && known[end].start <= start {
		end++
	}
	if f.byRoom == nil {
		f.byRoom = map[Room][]frontier{}
	}
	f.byRoom[room] = slices.Replace(known, first, end, frontier{length, start})
}
