package catalog

import (
	"cmp"
	"slices"
)

// NoteSevered is for when a link has failed for good.
func (c *Catalog) NoteSevered() {
	if len(c.files) > 0 {
		c.anySevered, c.mayReroute = true, true
		c.Phase.Request()
	}
}

func (c *Catalog) isSevered(r *replica, dst int) bool {
	return c.anySevered && c.Transfers.IsSevered(r.holder.endpoint, dst)
}

// reroute has the fetches start over that would never end, if another copy can serve them.
func (c *Catalog) reroute() {
	if !c.mayReroute {
		return
	}
	c.mayReroute = false
	var stuck []*fetch
	for _, f := range c.fetches {
		moves := func(p part) bool { return !c.isSevered(p.from, f.dst) }
		serves := func(r *replica) bool {
			return c.Transfers.IsUp(r.holder.endpoint) && c.reaches(r, f.dst) && !c.isSevered(r, f.dst)
		}
		if f.isUnderWay() && !slices.ContainsFunc(f.parts, moves) && slices.ContainsFunc(f.file.whole, serves) {
			stuck = append(stuck, f)
		}
	}
	slices.SortFunc(stuck, func(a, b *fetch) int { return cmp.Or(cmp.Compare(a.file.index, b.file.index), a.dst-b.dst) })
	for _, f := range stuck {
		f.startOver()
	}
}
