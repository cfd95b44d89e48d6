package network

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// An Attachment is a further endpoint of a topology, such as a storage node.
type Attachment struct {
	// Node is the endpoint of the base topology whose routes it has, unless it has Links.
	Node int
	// Links, if not nil, are its own links, to the endpoints that are the keys. It can
	// reach no others.
	Links map[int]Link
	// Disk, if not nil, is crossed by everything that enters or leaves it.
	Disk *Link
}

// Links of attachments are numbered from here, above those of any topology.
const firstAttachmentLink = 1 << 50

// WithAttachments returns a topology of the first so many endpoints of t, followed by the
// attachments. [Topology.Uniform] goes on to speak of the first alone.
func (t *Topology) WithAttachments(endpoints int, attachments []Attachment) *Topology {
	changed := *t
	router := attachmentRouter{t.router, endpoints, attachments}
	changed.router, changed.attached = router, true
	changed.link = func(id int) wire {
		if id < firstAttachmentLink {
			return t.link(id)
		}
		return router.link(id).wire()
	}
	changed.name = func(id int) string {
		if id < firstAttachmentLink {
			return t.name(id)
		}
		return router.link(id).Name
	}
	changed.ids = func(yield func(int) bool) {
		for id := range t.ids {
			if !yield(id) {
				return
			}
		}
		router.ids(yield)
	}
	for id := range router.ids {
		changed.hasSeries = changed.hasSeries || router.link(id).hasSeries()
	}
	changed.check = func(needed int) error {
		return cmp.Or(checkSize(endpoints+len(attachments), needed), checkAttachments(t, endpoints, attachments))
	}
	return &changed
}

type attachmentRouter struct {
	base        Router
	endpoints   int
	attachments []Attachment
}

func (r attachmentRouter) AppendRoute(route []Hop, src, dst int) (_ []Hop, found bool) {
	if max(src, dst) < r.endpoints {
		return r.base.AppendRoute(route, src, dst)
	} else if src == dst {
		return route, true
	}
	route = r.appendDisk(route, src)
	switch from, to := r.node(src), r.node(dst); {
	case from == noNode:
		route, found = r.appendOwn(route, src, dst, true)
	case to == noNode:
		route, found = r.appendOwn(route, dst, src, false)
	case from == to:
		found = true
	default:
		route, found = r.base.AppendRoute(route, from, to)
	}
	return r.appendDisk(route, dst), found
}

const noNode = math.MinInt

func (r attachmentRouter) node(endpoint int) int {
	switch {
	case endpoint < r.endpoints:
		return endpoint
	case r.attachments[endpoint-r.endpoints].Links != nil:
		return noNode
	default:
		return r.attachments[endpoint-r.endpoints].Node
	}
}

func (r attachmentRouter) linkID(attachment, end int) int {
	return firstAttachmentLink + (attachment-r.endpoints)*(r.endpoints+1) + end
}

// link is the inverse of linkID.
func (r attachmentRouter) link(id int) Link {
	attachment, end := &r.attachments[(id-firstAttachmentLink)/(r.endpoints+1)], (id-firstAttachmentLink)%(r.endpoints+1)
	if end == r.endpoints {
		return *attachment.Disk
	}
	return attachment.Links[end]
}

// ids yields those of the attachments' links.
func (r attachmentRouter) ids(yield func(int) bool) {
	for i, a := range r.attachments {
		for _, end := range slices.Sorted(maps.Keys(a.Links)) {
			if 0 <= end && end < r.endpoints && !yield(r.linkID(r.endpoints+i, end)) {
				return
			}
		}
		if a.Disk != nil && !yield(r.linkID(r.endpoints+i, r.endpoints)) {
			return
		}
	}
}

func (r attachmentRouter) appendOwn(route []Hop, attachment, other int, leaving bool) ([]Hop, bool) {
	if _, linked := r.attachments[attachment-r.endpoints].Links[other]; !linked || other >= r.endpoints {
		return route, false
	}
	return append(route, Hop{Link: r.linkID(attachment, other), Reverse: leaving}), true
}

func (r attachmentRouter) appendDisk(route []Hop, endpoint int) []Hop {
	if endpoint < r.endpoints || r.attachments[endpoint-r.endpoints].Disk == nil {
		return route
	}
	return append(route, Hop{Link: r.linkID(endpoint, r.endpoints)})
}
