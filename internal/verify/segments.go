package verify

// A segmentedReplica is a replica that comes in so many equal parts.
type segmentedReplica struct {
	replica
	segments int32
}

// segments are the deliveries of those parts, by their numbers.
type segments map[segmentedReplica]map[int32][]*delivery

// parts returns into how many its datum is cut.
func (t *transfer) parts() int32 {
	if t.Segments == nil {
		return 1
	}
	return *t.Segments
}

func (t *transfer) hasSoundSegment() bool {
	if t.Segment == nil || t.Segments == nil {
		return t.Segment == t.Segments
	}
	return t.Producer != nil && !t.src.isStore && !t.dst.isStore && 0 <= *t.Segment && *t.Segment < *t.Segments
}

// completes notes a delivery, and reports whether its datum is whole with it.
func (a *audit) completes(d *delivery, s segments) bool {
	if d.Segment == nil {
		return true
	}
	key := segmentedReplica{replica{d.datum, d.dst}, d.parts()}
	if s[key] == nil {
		s[key] = map[int32][]*delivery{}
	} else if earlier := s[key][*d.Segment]; earlier != nil && !a.mayComeAgain(earlier[len(earlier)-1], d.transfer) {
		a.report(Transfer, "%v at %v is not the only one to bring segment %d there", d.transfer, d.Start, *d.Segment)
		return false
	}
	s[key][*d.Segment] = append(s[key][*d.Segment], d)
	if len(s[key]) < int(d.parts()) {
		return false
	}
	for _, made := range s[key] {
		if a.lasting(made, d.Finish) == nil {
			return false
		}
	}
	return true
}

// before returns the deliveries that brought the same segment to the source of another.
func (s segments) before(d *delivery) []*delivery {
	if d.Segment == nil {
		return nil
	}
	return s[segmentedReplica{replica{d.datum, d.src}, d.parts()}][*d.Segment]
}
