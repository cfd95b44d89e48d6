package catalog

import (
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// Reads is the step that ends once an attempt's shared files are on its host. The files stay in use until the attempt ends.
type Reads struct {
	steps.Step
	c *Catalog
	reader
	files []read // nil until they have been asked for
	asked float64

	abandoned bool // its attempt has lost its place, but the task may get it again in this instant
}

type reader struct {
	task *state.Task
	host int
}

type read struct {
	file    *file
	node    int      // where it is to come: the host, or that which carries it
	kept    *replica // that it keeps from being evicted, or nil
	brings  *fetch   // to the node; nil if it was there
	stages  *fetch   // to the store of the node's site, or nil
	arrived float64  // if it was there
	hit     bool
}

// Read returns the reads of a task that has been placed, or nil if it has none.
func (c *Catalog) Read(t *state.Task, host int) *Reads {
	if len(t.Reads()) == 0 {
		return nil
	}
	who := reader{t, host}
	if r := c.revivable[who]; r != nil && r.abandoned && !c.Run.Host(host).Down() && (r.files == nil || r.files[0].node == c.Run.Node(host)) {
		r.abandoned = false
		return r
	}
	r := &Reads{c: c, reader: who}
	c.Writer.Pin(t.Job())
	c.Graph.Add(&r.Step, r)
	c.Graph.Unblock(&r.Step)
	return r
}

// Begin implements [steps.Action]. It is called again once all fetches have ended, as some may have failed.
func (r *Reads) Begin() {
	c, node := r.c, r.c.Run.Node(r.host)
	if h := c.Run.Host(r.host); !c.Transfers.IsUp(node) || h.VM != nil && h.Down() {
		c.Graph.Join(&r.Step, &c.parked)
		return
	}
	if r.files == nil {
		r.ask(node)
	}
	for i := range r.files {
		one := &r.files[i]
		if one.brings != nil && one.brings.Ended() && !one.brings.delivered {
			one.leave(c)
			one.route(c, r.task, node)
		}
		if one.brings != nil {
			c.Graph.Wait(&r.Step, &one.brings.Step)
		}
	}
	if !r.Blocked() {
		c.Graph.End(&r.Step)
	}
}

// ask takes what is there before it asks for the rest, lest one of the task's files evict another.
func (r *Reads) ask(node int) {
	c, indices := r.c, r.task.Reads()
	r.files, r.asked = make([]read, len(indices)), c.Run.Now()
	for i, index := range indices {
		one := &r.files[i]
		one.file = &c.files[index]
		if one.kept = c.keptFor(one.file, node); one.kept != nil {
			c.use(one.kept, +1)
			one.hit = one.kept.isWhole()
		}
	}
	for i := range r.files {
		one := &r.files[i]
		c.policy.read(one.file, c.holders.serving(node), one.hit)
		found := one.kept
		one.route(c, r.task, node)
		if found != nil {
			c.use(found, -1)
		}
	}
}

// keptFor returns the replica of a file, whole or on its way, that a host has or reads through; or nil.
func (c *Catalog) keptFor(f *file, host int) *replica {
	if r := c.replicas[f.at(host)]; r != nil && (r.isWhole() || r.fetch != nil) {
		return r
	}
	return c.inStoreOf(f, host)
}

// route has the file brought to a host, unless it is there.
func (r *read) route(c *Catalog, t *state.Task, node int) {
	r.node, r.kept, r.brings, r.stages, r.arrived = node, c.keptFor(r.file, node), nil, nil, c.Run.Now()
	if r.kept != nil {
		c.use(r.kept, +1)
		r.kept.lastRead = c.nextNumber()
		if r.kept.holder.endpoint != node {
			r.stages = r.kept.fetch
		} else if r.kept.isWhole() {
			return
		}
	}
	if r.stages != nil {
		r.stages.join(t)
	}
	r.brings = c.fetchTo(r.file, node)
	r.brings.join(t)
	if r.file.isLost() {
		c.checkReaders()
	}
}

func (r *read) leave(c *Catalog) {
	if r.kept != nil {
		c.use(r.kept, -1)
	}
	for _, f := range [...]*fetch{r.brings, r.stages} {
		if f != nil {
			f.leave()
		}
	}
}

func (r *read) arrival() float64 {
	switch {
	case r.brings == nil:
		return r.arrived
	case r.brings.delivered:
		return r.brings.due
	default:
		return math.Inf(1)
	}
}

func (r *Reads) hasArrived(i int) bool { return r.files != nil && !math.IsInf(r.files[i].arrival(), 1) }

// Missing describes a file that has not arrived, if there is one.
func (r *Reads) Missing() (what string, found bool) {
	for i, index := range r.task.Reads() {
		if !r.hasArrived(i) {
			return r.c.files[index].String(), true
		}
	}
	return "", false
}

// Abandon is Release for an attempt that has not started. It waits for [Catalog.Settle], so a task that is put back on its host keeps its files.
func (r *Reads) Abandon() {
	r.abandoned, r.c.abandoned, r.c.revivable[r.reader] = true, append(r.c.abandoned, r), r
	r.c.Phase.Request()
}

// Release gives the files up.
func (r *Reads) Release() {
	c := r.c
	for i := range r.files {
		one := &r.files[i]
		if observe := c.Observer.FileRead; observe != nil {
			observe(events.FileRead{
				Task: r.task.Event(), File: int(one.file.index), Host: one.node, Hit: one.hit, Asked: r.asked, Arrived: one.arrival(), Released: c.Run.Now(),
			})
		}
		one.leave(c)
	}
	r.abandoned = false
	if !r.Ended() {
		c.Graph.End(&r.Step)
	}
	c.Writer.Unpin(r.task.Job())
}
