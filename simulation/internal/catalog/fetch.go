package catalog

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
	"github.com/gridloom/gridloom/traces"
)

// A fetch is the step that brings a file to an endpoint. All who need it there meanwhile share it. If a source
// fails it starts over from others. It ends undelivered once nobody wants it, or its endpoint is down.
type fetch struct {
	steps.Step
	c       *Catalog
	file    *file
	dst     int
	fills   *replica    // or nil, if the file is not kept there
	payer   *state.Task // the first to ask, whose job it pins; nil if it began in the background
	parts   []part      // one from each source, while it is under way
	open    int         // of those
	readers int
	due     float64 // when it is expected to end, or did

	background, delivered bool
	waitedForStore        bool
}

// A part is the transfer from one source.
type part struct {
	data.Transfer
	fetch *fetch
	from  *replica
}

// fetchTo returns the fetch of a file to an endpoint, which may be a new one.
func (c *Catalog) fetchTo(file *file, dst int) *fetch {
	f := c.fetches[file.at(dst)]
	if f == nil {
		f = &fetch{c: c, file: file, dst: dst}
		c.fetches[file.at(dst)] = f
		c.Graph.Add(&f.Step, f)
		c.Graph.Unblock(&f.Step)
	}
	return f
}

func (f *fetch) isUnderWay() bool { return f.open > 0 }
func (f *fetch) isWanted() bool   { return f.readers > 0 || f.background }

func (f *fetch) join(t *state.Task) {
	f.readers++
	if f.payer == nil && !f.background {
		f.payer = t
		f.c.Writer.Pin(t.Job())
	}
}

func (f *fetch) leave() {
	f.readers--
	if !f.Ended() && !f.isWanted() {
		f.c.doubtful = append(f.c.doubtful, f)
		f.c.Phase.Request()
	}
}

// Begin implements [steps.Action].
func (f *fetch) Begin() {
	c := f.c
	if !f.isWanted() || !c.Transfers.IsUp(f.dst) {
		f.drop()
		return
	}
	if r := c.replicas[f.file.at(f.dst)]; r != nil && r.isWhole() { // a master that has been written meanwhile
		f.delivered, f.due = true, c.Run.Now()
		f.end()
		return
	}
	staged := c.inStoreOf(f.file, f.dst)
	if staged != nil && staged.fetch != nil {
		f.waitedForStore = true
		c.Graph.Wait(&f.Step, &staged.fetch.Step)
		return
	}
	sources := []source{{replica: staged}}
	if staged == nil || c.isSevered(staged, f.dst) || !f.waitedForStore && c.isBeaten(staged, f.dst) {
		sources = c.soonest(f.file, f.dst, c.Transfers.Prospect)
	}
	switch {
	case len(sources) > 0:
		f.send(sources)
	case f.readers > 0:
		c.Graph.Join(&f.Step, &c.parked)
	default:
		f.drop()
	}
}

// inStoreOf returns the replica of a file, whole or on its way, in the store through which a host reads; or nil.
func (c *Catalog) inStoreOf(f *file, endpoint int) *replica {
	if endpoint >= c.Run.NumHosts() {
		return nil
	}
	if h := c.holders.serving(endpoint); h != nil && h.store != state.NoStore {
		if r := c.replicas[f.at(h.endpoint)]; r != nil && (r.isWhole() || r.fetch != nil) {
			return r
		}
	}
	return nil
}

// isBeaten reports whether another copy would reach a host sooner than one in its site's store, each with the network to itself.
func (c *Catalog) isBeaten(stored *replica, host int) bool {
	f := stored.file
	return c.soonest(f, host, c.Run.Path)[0].seconds < c.Run.Path(stored.holder.endpoint, host).Time(f.Bytes)
}

// A source is a replica, and how long the file would take from it alone.
type source struct {
	*replica
	seconds float64
}

// soonest returns the replicas, on hosts that are up, from which a file would reach an endpoint first: as many as a transfer draws on.
// Ties go to the older. The slice is valid until the next call.
func (c *Catalog) soonest(f *file, dst int, path func(src, dst int) network.Path) []source {
	best, wanted := c.sources[:0], c.Settings.Sources
	if c.Run.Network() == network.Exclusive { // an endpoint receives from one at a time
		wanted = 1
	}
	for _, r := range f.whole {
		src := r.holder.endpoint
		idle := c.Run.Path(src, dst)
		if len(best) == wanted && idle.Time(f.Bytes) >= best[wanted-1].seconds || math.IsInf(idle.Latency, 1) || !c.Transfers.IsUp(src) {
			continue
		}
		next := source{r, path(src, dst).Time(f.Bytes)}
		if c.isSevered(r, dst) { // it is taken only for want of any other, and the run's error then names the link
			next.seconds = math.Inf(1)
		}
		at, _ := slices.BinarySearchFunc(best, next, func(a, b source) int { return cmp.Or(cmp.Compare(a.seconds, b.seconds), -1) })
		best = slices.Insert(best, at, next)
		best = best[:min(len(best), wanted)]
	}
	c.sources = best
	return best
}

func (f *fetch) send(sources []source) {
	c := f.c
	f.due = c.Run.Now() + c.jointPath(sources, f.dst).Time(f.file.Bytes)
	f.parts, f.open = make([]part, len(sources)), len(sources)
	together := make([]data.Part, 0, 4)
	for i, from := range sources {
		p := &f.parts[i]
		p.fetch, p.from, together = f, from.replica, append(together, data.Part{Transfer: &p.Transfer, Src: from.holder.endpoint, Owner: p})
		c.use(p.from, +1)
	}
	c.Transfers.SendTogether(together, f.dst, f.file.Bytes)
}

// Cargo implements [data.Owner].
func (p *part) Cargo() events.Transfer {
	e := events.Transfer{Cargo: events.SharedFile, Label: p.fetch.file.Name}
	if p.fetch.payer != nil {
		e.Task = p.fetch.payer.Event()
	}
	return e
}

// Delivered implements [data.Owner].
func (p *part) Delivered(route []network.Hop) {
	f := p.fetch
	f.c.Transfers.Finish(&p.Transfer, route, p)
	f.c.delivered++
	if f.open--; f.open > 0 {
		return
	}
	f.stop()
	f.delivered, f.due = true, f.c.Run.Now()
	if f.fills != nil {
		f.c.complete(f.fills)
		f.c.reviewIfShort(f.file)
	}
	f.end()
}

// CutOff implements [data.Owner].
func (p *part) CutOff() { p.fetch.startOver() }

func (f *fetch) startOver() {
	f.stop()
	f.c.Graph.BeginAgain(&f.Step)
}

// stop cancels the parts that are under way, and lets go of the sources.
func (f *fetch) stop() {
	if f.background && f.readers == 0 {
		f.c.cancelled += f.open
	}
	for i := range f.parts {
		p := &f.parts[i]
		f.c.Transfers.Cancel(&p.Transfer, p)
		f.c.use(p.from, -1)
	}
	f.parts, f.open = nil, 0
}

func (f *fetch) drop() {
	f.stop()
	if f.fills != nil {
		f.c.remove(f.fills, traces.ReplicaCancelled)
	}
	f.end()
}

func (f *fetch) end() {
	delete(f.c.fetches, f.file.at(f.dst))
	f.c.Graph.End(&f.Step)
	if f.payer != nil {
		f.c.Writer.Unpin(f.payer.Job())
	}
}
