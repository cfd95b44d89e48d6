package timeline

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// A track is a host or link, and what used it.
type track struct {
	name     string
	capacity int // the most lanes that it gets
	uses     []use
}

type use struct {
	*Activity
	first, cores int32
}

// piece places a use of a track that is packed into so many slots.
func (u use) piece(g Group, slots int) piece {
	p := piece{u.Activity, float64(g.First), float64(g.Lanes), int32(g.First), int32(g.Lanes), 1}
	switch {
	case u.kind == Outage:
	case u.first < 0:
		inset := 0.0 // sets a divided lane off from its neighbours
		if slots > g.Lanes {
			inset = 0.125
		}
		p.height = (float64(min(slots, g.Lanes)) - 2*inset) / float64(slots)
		p.top, p.load = p.top+inset+p.height*float64(^u.first), min(1, float64(u.cores)/float64(g.Lanes))
	default:
		p.top, p.height, p.first, p.lanes = p.top+float64(u.first), float64(u.cores), p.first+u.first, u.cores
	}
	return p
}

// fill gives the tracks their uses, which it visits twice so as to allocate only once.
func fill(tracks []track, uses func(add func(track int, u use))) {
	counts := make([]int, len(tracks))
	uses(func(track int, _ use) { counts[track]++ })
	for i, count := range counts {
		tracks[i].uses = make([]use, 0, count)
	}
	uses(func(track int, u use) { tracks[track].uses = append(tracks[track].uses, u) })
}

// hostTracks returns the hosts that any of the activities used, with their outages.
func (l *Log) hostTracks(activities, outages []*Activity) []track {
	tracks := make([]track, len(l.Hosts))
	fill(tracks, func(add func(int, use)) {
		for _, a := range activities {
			for h := range a.holds() {
				add(int(h.host), use{a, h.first, h.cores})
			}
		}
	})
	for _, a := range outages {
		if t := &tracks[a.Lead()]; len(t.uses) > 0 {
			t.uses = append(t.uses, use{Activity: a})
		}
	}
	for i, h := range l.Hosts {
		tracks[i].name, tracks[i].capacity = h.Name, max(1, h.Cores)
	}
	return slices.DeleteFunc(tracks, func(t track) bool { return len(t.uses) == 0 })
}

// linkTracks gives transfers that cross no link a track for their two ends.
func (l *Log) linkTracks(transfers []*Activity) (tracks []track) {
	transfers = slices.DeleteFunc(transfers, func(a *Activity) bool { return a.Finish == a.Start })
	numbers, ofRoutes := map[string]int{}, map[*route][]int{}
	for _, a := range transfers {
		r := a.move.route
		links := r.links
		if ofRoutes[r] != nil {
			continue
		} else if len(links) == 0 {
			links = []string{l.between(r.ends)}
		}
		for _, name := range links {
			number, known := numbers[name]
			if !known {
				number, numbers[name], tracks = len(tracks), len(tracks), append(tracks, track{name: name, capacity: 1})
			}
			ofRoutes[r] = append(ofRoutes[r], number)
		}
	}
	fill(tracks, func(add func(int, use)) {
		for _, a := range transfers {
			for _, number := range ofRoutes[a.move.route] {
				add(number, use{a, shared, 1})
			}
		}
	})
	slices.SortFunc(tracks, func(a, b track) int { return compareNames(a.name, b.name) })
	return tracks
}

// pack returns how many slots the track needs. Uses without cores of their own each get a
// slot that is free while they last, the fewest in all, and keep its complement as their first.
func (t track) pack() (slots int) {
	if t.uses[0].first != shared {
		for _, u := range t.uses {
			slots = max(slots, int(u.first+u.cores))
		}
		return max(1, slots)
	}
	slices.SortStableFunc(t.uses, func(a, b use) int { return cmp.Compare(a.Start, b.Start) })
	var taken, free pq.Queue[int]
	for i, u := range t.uses {
		if u.kind == Outage {
			continue
		}
		for taken.Len() > 0 && taken.First().Key <= u.Start {
			slot := taken.Pop().Value
			free.Push(pq.Item[int]{Key: float64(slot), Value: slot})
		}
		slot := slots
		if free.Len() > 0 {
			slot = free.Pop().Value
		} else {
			slots++
		}
		taken.Push(pq.Item[int]{Key: u.Finish, Value: slot})
		t.uses[i].first = ^int32(slot)
	}
	return slots
}
