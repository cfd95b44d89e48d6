package catalog

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// upkeep is the files that may have too few protected copies, or too many. Masters are always protected. While too
// few of them are up, other copies stand in: first those that there are, and then new ones.
type upkeep struct {
	due      []*file   // to be looked at in this instant
	short    []*file   // that wait for a repair, or for a copy to need no protection
	cramped  []*file   // that wait for room which is in use
	smallest float64   // no more than the bytes of any of those
	mostRoom float64   // no less than any holder that is up has beside its protected copies
	down     []*holder // as far as is known here
}

// Begin is the first submit, from which copies are made.
func (c *Catalog) Begin() {
	for i := 0; c.Settings.MinCopies > 1 && i < len(c.files); i++ {
		c.review(&c.files[i])
	}
}

func (c *Catalog) protect(r *replica) {
	r.protected, r.file.protected, r.holder.protectedIn = true, append(r.file.protected, r), r.holder.protectedIn+r.file.Bytes
	c.relist(r)
}

func (c *Catalog) unprotect(r *replica) {
	i := slices.Index(r.file.protected, r)
	r.protected, r.file.protected, r.holder.protectedIn = false, slices.Delete(r.file.protected, i, i+1), r.holder.protectedIn-r.file.Bytes
	c.relist(r)
	c.reviewShort()
}

func (c *Catalog) review(f *file) {
	if !f.isDue {
		f.isDue, c.upkeep.due = true, append(c.upkeep.due, f)
	}
	c.Phase.Request()
}

func (c *Catalog) reviewShort() {
	for _, f := range c.upkeep.short {
		f.isShort = false
		c.review(f)
	}
	c.upkeep.short = c.upkeep.short[:0]
}

// reviewIfShort is for a file that has one more copy.
func (c *Catalog) reviewIfShort(f *file) {
	if f.isShort || len(f.protected) > len(f.At) {
		c.review(f)
	}
}

func (c *Catalog) holderFailed(h *holder) {
	c.upkeep.down = append(c.upkeep.down, h)
	for _, r := range h.replicas {
		if r.protected {
			c.review(r.file)
		}
	}
}

// noteRepairs protects at once the copies that have come back, as one may be the last of its file.
func (c *Catalog) noteRepairs() {
	u := &c.upkeep
	before := len(u.down)
	u.down = slices.DeleteFunc(u.down, func(h *holder) bool {
		isUp := c.Transfers.IsUp(h.endpoint)
		for i := 0; isUp && i < len(h.replicas); i++ {
			if h.replicas[i].protected {
				c.review(h.replicas[i].file)
			}
		}
		return isUp
	})
	if len(u.down) < before {
		c.reviewShort()
		c.standIn()
	}
}

// standIn protects the copies that there are, of all files that are due.
func (c *Catalog) standIn() {
	for i := 0; i < len(c.upkeep.due); i++ { //nolint:intrange // the list grows
		c.rebalance(c.upkeep.due[i])
	}
}

// keepUp has copies stand in before it makes new ones, which could evict them. It comes after all the failures and repairs of an instant.
func (c *Catalog) keepUp() {
	c.standIn()
	u := &c.upkeep
	due := u.due
	u.due = nil
	if len(due)+len(u.cramped) > 0 {
		c.measureRoom()
	}
	c.useRoom()
	for _, f := range due {
		f.isDue = false
		if c.makeUp(f) && !f.isCramped {
			if len(u.cramped) == 0 || f.Bytes < u.smallest {
				u.smallest = f.Bytes
			}
			f.isCramped, u.cramped = true, append(u.cramped, f)
		}
	}
}

func (c *Catalog) measureRoom() {
	const rounding = 1 + 1e-9
	c.upkeep.mostRoom = 0
	for _, cache := range c.holders.caches {
		if h := c.holders.byEndpoint[cache]; !h.transient && c.Transfers.IsUp(h.endpoint) {
			c.upkeep.mostRoom = max(c.upkeep.mostRoom, cmp.Or(h.capacity, math.Inf(1))*rounding-h.protectedIn)
		}
	}
}

// useRoom goes on with the files that have waited for room, each as soon as it fits.
func (c *Catalog) useRoom() {
	u := &c.upkeep
	if len(u.cramped) == 0 {
		return
	}
	var roomy []*holder
	for _, cache := range c.holders.caches {
		if h := c.holders.byEndpoint[cache]; !h.transient && c.holders.canMakeRoom(h, u.smallest) {
			roomy = append(roomy, h)
		}
	}
	if len(roomy) == 0 {
		return
	}
	u.cramped = slices.DeleteFunc(u.cramped, func(f *file) bool {
		fits := func(h *holder) bool { return c.holders.canMakeRoom(h, f.Bytes) && c.replicas[f.at(h.endpoint)] == nil }
		f.isCramped = !slices.ContainsFunc(roomy, fits) || c.makeUp(f)
		return !f.isCramped
	})
}

// safe returns how many protected copies of a file are up, and how many of those are whole.
func (c *Catalog) safe(f *file) (all, whole int) {
	for _, r := range f.protected {
		if c.Transfers.IsUp(r.holder.endpoint) {
			all++
			if r.isWhole() {
				whole++
			}
		}
	}
	return all, whole
}

// rebalance protects the oldest copies if too few are, and lets the latest stand-ins go if too many are.
func (c *Catalog) rebalance(f *file) {
	_, whole := c.safe(f)
	for i := 0; i < len(f.whole) && whole < c.Settings.MinCopies; i++ {
		if r := f.whole[i]; !r.protected && c.Transfers.IsUp(r.holder.endpoint) {
			c.protect(r)
			whole++
		}
	}
	for i := len(f.protected) - 1; i >= 0 && whole >= c.Settings.MinCopies; i-- {
		r := f.protected[i]
		counts := r.isWhole() && c.Transfers.IsUp(r.holder.endpoint)
		if r.origin != traces.OriginMaster && (!counts || whole > c.Settings.MinCopies) {
			c.unprotect(r)
			if counts {
				whole--
			}
		}
	}
}

// makeUp begins the copies that a file lacks, and reports whether it must wait for room which is in use.
func (c *Catalog) makeUp(f *file) (cramped bool) {
	all, whole := c.safe(f)
	for ; all < c.Settings.MinCopies && whole > 0 && f.Bytes <= c.upkeep.mostRoom; all++ {
		var target *holder
		if target, cramped = c.targetFor(f); target == nil || !c.copy(f, target, traces.OriginRepair) {
			break
		}
		c.protect(c.replicas[f.at(target.endpoint)])
		c.measureRoom()
	}
	if all < c.Settings.MinCopies && !f.isShort && !f.isLost() {
		f.isShort, c.upkeep.short = true, append(c.upkeep.short, f)
	}
	return cramped && all < c.Settings.MinCopies
}

// targetFor returns the holder that should take one more copy. It prefers a site without a protected copy, and then the holder
// with the fewest protected bytes. If best is nil, cramped says that some holder could take the copy were its room not in use.
func (c *Catalog) targetFor(f *file) (best *holder, cramped bool) {
	isNear := func(h *holder) bool {
		return slices.ContainsFunc(f.protected, func(r *replica) bool { return c.siteOf(r.holder) == c.siteOf(h) })
	}
	bestIsNear := true
	for _, cache := range c.holders.caches {
		h := c.holders.byEndpoint[cache]
		if h.transient || !c.Transfers.IsUp(h.endpoint) || !resource.Within(h.protectedIn+f.Bytes, h.capacity) || c.replicas[f.at(h.endpoint)] != nil {
			continue
		} else if !c.holders.canMakeRoom(h, f.Bytes) {
			cramped = true
			continue
		}
		near := isNear(h)
		isBetter := best == nil || bestIsNear && !near || bestIsNear == near && h.protectedIn < best.protectedIn
		if isBetter && slices.ContainsFunc(f.whole, func(r *replica) bool { return c.Transfers.IsUp(r.holder.endpoint) && c.reaches(r, h.endpoint) }) {
			best, bestIsNear = h, near
		}
	}
	return best, cramped && best == nil
}

func (c *Catalog) siteOf(h *holder) string {
	if h.store != state.NoStore {
		return c.Run.Platform().Stores()[h.store].Site
	}
	return c.Run.Host(h.endpoint).Site
}
