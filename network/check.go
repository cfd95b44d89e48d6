package network

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Check reports what keeps the topology from serving so many endpoints: it has fewer, or a link's figures are impossible.
// Of a [Pairwise] topology with more than 64 endpoints it sees only some links.
func (t *Topology) Check(endpoints int) error {
	switch {
	case t.check == nil:
		return errors.New("the topology is empty; make one with a function such as network.Star")
	case !(t.loopback >= 0):
		return fmt.Errorf("the loopback needs a positive bandwidth, not %v", t.loopback)
	case slices.ContainsFunc(t.overheads, func(o Overhead) bool { return !isDelay(o.Send) || !isDelay(o.Receive) }):
		return errors.New("the overheads of transfers must be finite and not negative")
	}
	return t.check(endpoints)
}

func isDelay(seconds float64) bool { return seconds >= 0 && !math.IsInf(seconds, 1) }

func checkLinks(links ...Link) error {
	for _, l := range links {
		if !(l.Bandwidth > 0) || !isDelay(l.Latency) {
			return fmt.Errorf("%s needs a positive bandwidth, which may be +Inf, and a finite latency that is not negative, but has %v and %v", l.describe(), l.Bandwidth, l.Latency)
		} else if l.Series == nil {
			continue
		}
		if least, most := l.Series.Range(); least < 0 || most == 0 || math.IsInf(l.Bandwidth, 1) {
			return fmt.Errorf("%s has a series, so it needs a finite bandwidth, and values that are not negative or all 0", l.describe())
		}
	}
	return nil
}

func (l Link) describe() string {
	if l.Name == "" {
		return "a link"
	}
	return fmt.Sprintf("link %q", l.Name)
}

func checkSize(has, needed int) error {
	if has < needed {
		return fmt.Errorf("the topology needs an endpoint for each host and store, but has %d of %d", has, needed)
	}
	return nil
}

// checking returns the check of a topology that knows its size and its links.
func checking(endpoints int, links ...Link) func(needed int) error {
	return func(needed int) error { return cmp.Or(checkSize(endpoints, needed), checkLinks(links...)) }
}

// probe finds a router that was made for fewer endpoints, since it does not tell its size.
func probe(router Router, endpoints int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the topology's router, asked for the route between the first and the last of %d endpoints, panicked: %v", endpoints, cause)
		}
	}()
	router.AppendRoute(nil, 0, endpoints-1)
	router.AppendRoute(nil, endpoints-1, 0)
	return nil
}

// checkPairs looks at all links of a small topology. A large one makes its links on demand, perhaps
// with a table for each source, so there it looks at a few of the first source.
func checkPairs(endpoints int, link func(src, dst int) Link) error {
	const small = 64
	sources := endpoints
	if endpoints > small {
		sources = 1
	}
	for src := range sources {
		for ahead := range min(endpoints-1, small) {
			l := link(src, (src+ahead+1)%endpoints)
			if err := checkLinks(l); err != nil {
				return err
			} else if l.hasSeries() != link(0, 1).hasSeries() {
				return errors.New("all links of a pairwise topology must have a series, or none")
			}
		}
	}
	return nil
}

func checkAttachments(base *Topology, endpoints int, attachments []Attachment) error {
	for _, a := range attachments {
		if a.Disk != nil {
			if err := checkLinks(*a.Disk); err != nil {
				return err
			}
		}
		if a.Links == nil {
			endpoints = max(endpoints, a.Node+1)
		}
		for _, end := range slices.Sorted(maps.Keys(a.Links)) {
			if err := checkLinks(a.Links[end]); err != nil {
				return err
			}
		}
	}
	return base.Check(endpoints)
}
