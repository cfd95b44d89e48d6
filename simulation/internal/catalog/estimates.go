package catalog

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// An access is how a file is expected to reach a host, with the network to itself.
type access struct {
	source        int     // the endpoint from which a new transfer would take it, or noSource
	delay, moving float64 // the seconds that files from one source spend side by side, and in turn
}

const noSource = -1

// access expects a host that is down to send at once if no other can, since its repair is not known. A file that is lost takes no time.
func (c *Catalog) access(f *file, host int) access {
	node := c.Run.Node(host)
	if r := c.replicas[f.at(node)]; r != nil && r.isWhole() || len(f.whole) == 0 {
		return access{source: noSource}
	} else if under := c.fetches[f.at(node)]; under != nil && under.isUnderWay() {
		return access{source: noSource, delay: max(0, under.due-c.Run.Now())}
	}
	store := c.holders.serving(node)
	if store == nil || store.store == state.NoStore {
		return c.remoteAccess(f, node)
	}
	last := c.Run.Path(store.endpoint, node)
	switch r := c.inStoreOf(f, node); {
	case r != nil && r.isWhole() && c.isBeaten(r, node):
		return c.remoteAccess(f, node)
	case r != nil && r.isWhole():
		return access{store.endpoint, last.Latency, f.Bytes / last.Bandwidth}
	case r != nil && r.fetch.isUnderWay():
		return access{source: noSource, delay: max(0, r.fetch.due-c.Run.Now()) + last.Time(f.Bytes)}
	case r != nil || c.policy.copiesOnDemand() && c.canCopy(f, store):
		first := c.remoteAccess(f, store.endpoint)
		return access{first.source, first.delay + last.Latency, first.moving + f.Bytes/last.Bandwidth}
	default:
		return c.remoteAccess(f, node)
	}
}

func (c *Catalog) remoteAccess(f *file, dst int) access {
	sources := c.soonest(f, dst, c.Run.Path)
	if len(sources) == 0 {
		i := slices.IndexFunc(f.whole, func(r *replica) bool { return c.reaches(r, dst) })
		if i < 0 {
			return access{source: noSource, delay: math.Inf(1)}
		}
		sources = append(sources, source{replica: f.whole[i]})
	}
	path := c.jointPath(sources, dst)
	return access{sources[0].holder.endpoint, path.Latency, f.Bytes / path.Bandwidth}
}

func (c *Catalog) jointPath(sources []source, dst int) network.Path {
	if len(sources) == 1 {
		return c.Run.Path(sources[0].holder.endpoint, dst)
	}
	endpoints := make([]int, len(sources))
	for i, from := range sources {
		endpoints[i] = from.holder.endpoint
	}
	return c.Transfers.JointPath(endpoints, dst)
}

// Has implements [state.Catalog].
func (c *Catalog) Has(index, host int) bool {
	r := c.keptFor(&c.files[index], c.Run.Node(host))
	return r != nil && r.isWhole()
}

// AccessTime implements [state.Catalog].
func (c *Catalog) AccessTime(index, host int) float64 {
	a := c.access(&c.files[index], host)
	return a.delay + a.moving
}

// AccessPrice implements [state.Catalog]. A store on the way charges nothing, and the first of several sources stands for all.
func (c *Catalog) AccessPrice(index, host int) float64 {
	if a := c.access(&c.files[index], host); a.source != noSource {
		return c.Run.TransferCost(a.source, host, c.files[index].Bytes)
	}
	return 0
}

// Caches implements [state.Catalog].
func (c *Catalog) Caches(host int) bool {
	return len(c.files) > 0 && c.holders.serving(c.Run.Node(host)) != nil
}

// ReadTime implements [state.Catalog]. Files from one source share its route, unless the network is ideal.
func (c *Catalog) ReadTime(t *state.Task, host int) (seconds float64) {
	bySource := make([]access, 0, 4)
	for _, index := range t.Reads() {
		a := c.access(&c.files[index], host)
		if a.source != noSource && c.Run.Network() != network.Ideal {
			if i := slices.IndexFunc(bySource, func(other access) bool { return other.source == a.source }); i < 0 {
				bySource = append(bySource, a)
			} else {
				bySource[i].moving += a.moving
				a = bySource[i]
			}
		}
		seconds = max(seconds, a.delay+a.moving)
	}
	return seconds
}
