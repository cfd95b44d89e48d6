package catalog

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/traces"
)

// A replica is a file that takes room in a holder. It is idle, and can be evicted, while it is whole, unprotected and without users.
type replica struct {
	rank
	file   *file
	holder *holder
	fetch  *fetch // that is bringing it, or nil
	origin string

	start, ready float64
	users        int32 // reads, and transfers from it
	listedAt     int32 // in its holder

	protected, idle, gone bool
}

func (r *replica) isWhole() bool { return !math.IsInf(r.ready, 1) }

// add returns an empty replica, for which there is room.
func (c *Catalog) add(f *file, h *holder, origin string) *replica {
	r := &replica{file: f, holder: h, origin: origin, start: c.Run.Now(), ready: math.Inf(1), listedAt: int32(len(h.replicas))}
	r.rank = rank{lastRead: c.nextNumber(), replica: r}
	c.replicas[f.at(h.endpoint)], h.replicas = r, append(h.replicas, r)
	c.holders.take(h, f.Bytes)
	return r
}

// complete notes that a replica is whole.
func (c *Catalog) complete(r *replica) {
	r.fetch, r.ready, r.file.existed = nil, c.Run.Now(), true
	if !r.holder.transient {
		r.file.whole = append(r.file.whole, r)
	}
	c.relist(r)
}

func (c *Catalog) remove(r *replica, status string) {
	f, h := r.file, r.holder
	r.gone = true
	if r.protected {
		c.unprotect(r)
		c.review(f)
	} else if f.isShort { // it may have been in the way of a copy that is wanted
		c.review(f)
	}
	c.relist(r)
	if i := slices.Index(f.whole, r); i >= 0 {
		f.whole = slices.Delete(f.whole, i, i+1)
	}
	last := h.replicas[len(h.replicas)-1]
	h.replicas[r.listedAt], last.listedAt = last, r.listedAt
	h.replicas = slices.Delete(h.replicas, len(h.replicas)-1, len(h.replicas))
	delete(c.replicas, f.at(h.endpoint))
	c.holders.free(h, f.Bytes)
	c.useRoomSoon()
	c.tell(r, status)
}

// relist has a replica among its holder's idle ones if and only if it is idle.
func (c *Catalog) relist(r *replica) {
	h, idle := r.holder, r.isWhole() && r.users == 0 && !r.protected && !r.gone
	switch {
	case idle == r.idle:
		return
	case idle:
		h.idle.ReplaceOrInsert(r.rank)
		h.idleBytes += r.file.Bytes
		c.holders.noteRoom(h)
		c.useRoomSoon()
	default:
		h.idle.Delete(r.rank)
		h.idleBytes -= r.file.Bytes
		if h.idle.Len() == 0 {
			h.idleBytes = 0
		}
	}
	r.idle = idle
}

func (c *Catalog) use(r *replica, change int32) {
	r.users += change
	c.relist(r)
}

func (c *Catalog) setWorth(r *replica, worth float64) {
	if r.idle {
		r.holder.idle.Delete(r.rank)
	}
	r.worth = worth
	if r.idle {
		r.holder.idle.ReplaceOrInsert(r.rank)
	}
}

// evictFor makes room for bytes, which it can.
func (c *Catalog) evictFor(h *holder, bytes float64) {
	for !resource.Within(c.holders.used(h)+bytes, h.capacity) && h.idle.Len() > 0 {
		first, _ := h.idle.Min()
		c.remove(first.replica, traces.ReplicaEvicted)
	}
}

// Evictable implements [data.SharedFiles].
func (c *Catalog) Evictable(store int) float64 {
	if len(c.files) == 0 {
		return 0
	}
	return c.holders.byEndpoint[c.Run.Endpoint(store)].idleBytes
}

// EvictFor implements [data.SharedFiles].
func (c *Catalog) EvictFor(store int, bytes float64) {
	if len(c.files) > 0 {
		c.evictFor(c.holders.byEndpoint[c.Run.Endpoint(store)], bytes)
	}
}

// RoomFreed implements [data.SharedFiles].
func (c *Catalog) RoomFreed() { c.useRoomSoon() }

// useRoomSoon has Settle give new room to the writes and the copies that wait for some.
func (c *Catalog) useRoomSoon() {
	if len(c.holders.roomier)+len(c.upkeep.cramped) > 0 {
		c.Phase.Request()
	}
}

// copy begins a copy of a file in a holder, and reports whether that has one now.
func (c *Catalog) copy(f *file, h *holder, origin string) bool {
	if c.replicas[f.at(h.endpoint)] != nil {
		return true
	} else if !c.canCopy(f, h) || origin != traces.OriginRead && !c.mayWorkFor(h) {
		return false
	}
	c.evictFor(h, f.Bytes)
	r := c.add(f, h, origin)
	r.fetch = c.fetchTo(f, h.endpoint)
	r.fetch.fills = r
	if origin != traces.OriginRead {
		r.fetch.background = true
		c.background.Add(&r.fetch.Step)
	}
	return true
}

func (c *Catalog) canCopy(f *file, h *holder) bool {
	return h.caches && c.Transfers.IsUp(h.endpoint) && c.holders.canMakeRoom(h, f.Bytes) &&
		slices.ContainsFunc(f.whole, func(r *replica) bool { return c.reaches(r, h.endpoint) })
}

func (c *Catalog) reaches(r *replica, endpoint int) bool {
	return !math.IsInf(c.Run.Path(r.holder.endpoint, endpoint).Latency, 1)
}

// mayWorkFor reports whether a copy may go to a holder in the background: the run is under way, and so is the holder's lease if it is rented.
func (c *Catalog) mayWorkFor(h *holder) bool {
	if h.transient {
		if _, leased := c.Run.Host(h.endpoint).Lease(); !leased {
			return false
		}
	}
	return c.Meter.Begun() && c.AnyLeft()
}

func (c *Catalog) tell(r *replica, status string) {
	observe, now := c.Observer.ReplicaEnded, c.Run.Now()
	if observe == nil {
		return
	}
	e := events.Replica{File: int(r.file.index), Endpoint: r.holder.endpoint, Origin: r.origin, Status: status, Start: r.start, Ready: r.ready}
	if status == traces.ReplicaKept {
		_, e.Finish = c.Meter.Span()
		observe(e)
		return
	}
	c.Meter.WhenReached(now, func(finish float64) {
		e.Finish = finish
		if finish < now {
			e.Status = traces.ReplicaKept
		}
		if e.Start <= finish {
			observe(e)
		}
	})
}

// Holders implements [state.Catalog].
func (c *Catalog) Holders(index int) (endpoints []int) {
	for _, r := range c.files[index].whole {
		endpoints = append(endpoints, r.holder.endpoint)
	}
	return endpoints
}
