package catalog

import (
	"cmp"
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/meter"
	"github.com/gridloom/gridloom/simulation/internal/steps"
	"github.com/gridloom/gridloom/traces"
)

// Config is what a [Catalog] needs.
type Config struct {
	Run       *state.Run
	Writer    state.DataWriter
	Graph     *steps.Graph
	Transfers *data.Transfers
	Mover     *data.Mover // which keeps the room in the stores
	Meter     *meter.Meter
	Observer  *events.Observer
	Settings  replication.Settings

	Phase   sim.Hook                   // must call Settle
	AnyLeft func() bool                // reports whether a task has yet to end, or to arrive
	OnLost  func()                     // is told that some task may need a file that is lost
	Admit   func([]entities.Job) error // takes in jobs that have been held
	Fail    func(error)
}

// A Catalog is the shared files of one run.
type Catalog struct {
	Config
	files     []file
	holders   holders
	replicas  map[place]*replica
	fetches   map[place]*fetch
	policy    policy
	delivered int // transfers
	cancelled int // those of the background
	serial    int // orders reads and held jobs

	parked     steps.List // what waits for a repair, or for a VM to have a host
	abandoned  []*Reads   // since Settle
	revivable  map[reader]*Reads
	doubtful   []*fetch // that have lost a reader since
	background steps.Refs
	unchecked  bool // a file has been lost or asked for in vain since

	closed                 bool         // the run is over, though leases have yet to end
	ordered                []state.Copy // by the broker, since Settle
	anySevered, mayReroute bool         // a link has failed for good; and some fetch over it may have another source

	upkeep  upkeep
	writing writing
	sources []source // scratch
}

// A place is a file at an endpoint.
type place struct{ file, endpoint int32 }

type file struct {
	*entities.SharedFile
	index     int32
	whole     []*replica // that any host may read, in the order they came
	protected []*replica // from eviction, whole or not: its masters, and the copies that stand in for them
	unwritten int        // masters that a task has yet to write

	existed, hasWriter        bool
	isDue, isShort, isCramped bool       // it is in that list of the upkeep
	held                      []*heldJob // that wait for it to be written
}

func (f *file) at(endpoint int) place { return place{f.index, int32(endpoint)} }

// isLost reports whether the file can be had no more, or never could.
func (f *file) isLost() bool { return len(f.whole) == 0 && f.unwritten == 0 }

// New returns a catalog with the master copies in their places.
func New(config Config) *Catalog {
	specs := config.Run.Files()
	config.Settings.Sources, config.Settings.MinCopies = max(1, config.Settings.Sources), max(1, config.Settings.MinCopies)
	c := &Catalog{Config: config, files: make([]file, len(specs))}
	if len(specs) == 0 {
		return c
	}
	c.replicas, c.fetches, c.revivable = make(map[place]*replica, len(specs)), map[place]*fetch{}, map[reader]*Reads{}
	c.holders = newHolders(c.Run, c.Mover)
	c.policy = policy{c: c, own: cmp.Or[replication.Policy](c.Settings.Policy, replication.LRU{})}
	for i := range specs {
		f := &c.files[i]
		f.SharedFile, f.index = &specs[i], int32(i)
		for _, endpoint := range c.Run.Masters(i) {
			r := c.add(f, c.holders.of(endpoint), traces.OriginMaster)
			c.protect(r)
			if f.Written {
				f.unwritten++
			} else {
				c.complete(r)
			}
		}
		if f.Written {
			c.writing.awaited++
		}
	}
	return c
}

func (c *Catalog) nextNumber() int {
	c.serial++
	return c.serial
}

// Settle gives up what has lost its last reader in this instant, and uses the room that has come free.
func (c *Catalog) Settle() {
	if c.unchecked {
		c.unchecked = false
		c.OnLost()
	}
	c.admitReleased()
	for _, r := range c.abandoned {
		if r.abandoned {
			r.Release()
		}
	}
	clear(c.revivable)
	clear(c.abandoned)
	c.abandoned = c.abandoned[:0]
	if !c.AnyLeft() {
		for _, step := range c.background.Open() {
			f := step.Action().(*fetch) //nolint:forcetypeassert // the list has no others
			f.background, c.doubtful = false, append(c.doubtful, f)
		}
	}
	for _, f := range c.doubtful {
		if !f.Ended() && !f.isWanted() {
			f.drop()
		}
	}
	clear(c.doubtful)
	c.doubtful = c.doubtful[:0]
	c.reroute()
	c.holders.offerRoom()
	c.keepUp()
	c.copyOrdered()
}

// Inconclusive returns how many transfers say nothing of whether the run gets on. A file that is delivered may have
// to come again, and no task is held up by a copy in the background that is cancelled.
func (c *Catalog) Inconclusive() (delivered, cancelled int) { return c.delivered, c.cancelled }

// NoteIdle is for when no task is open. Copies in the background do not outlast the last one.
func (c *Catalog) NoteIdle() {
	if len(c.background) > 0 {
		c.Phase.Request()
	}
}

// Disconnect is for when some hosts have failed, and some have lost their disks. Their transfers have been cut off.
func (c *Catalog) Disconnect(failed, lost []int) {
	if len(c.files) == 0 {
		return
	}
	for _, host := range lost {
		if h := c.holders.byEndpoint[host]; h != nil {
			c.empty(h, func(r *replica) bool { return r.isWhole() || r.fetch != nil })
		}
	}
	for _, host := range failed {
		if h := c.holders.byEndpoint[host]; h != nil && !c.Transfers.IsUp(host) {
			c.holderFailed(h)
		}
	}
	c.standIn()
}

// Retry is for when a host has come up, or a VM has another. What has waited for that looks again.
func (c *Catalog) Retry() {
	c.Graph.Release(&c.parked)
	c.noteRepairs()
	if c.anySevered {
		c.NoteSevered()
	}
}

// LeaseEnded empties the cache of a rented host, but for what the tasks that are placed there need.
func (c *Catalog) LeaseEnded(host int) {
	if len(c.files) > 0 && !c.closed && c.holders.byEndpoint[host] != nil {
		c.empty(c.holders.byEndpoint[host], func(r *replica) bool { return r.users == 0 })
	}
}

// empty takes some of a holder's replicas away, and notes the files that are lost by that.
func (c *Catalog) empty(h *holder, goes func(*replica) bool) {
	for i := len(h.replicas) - 1; i >= 0; i-- {
		switch r := h.replicas[i]; {
		case !goes(r):
		case r.fetch != nil:
			r.fetch.drop()
		default:
			c.remove(r, traces.ReplicaLost)
			if !h.transient && r.file.isLost() {
				c.lose(r.file)
			}
		}
	}
}

// lose tells of a loss within the run. One after the last finish counts too while tasks are left, as they may fail for it.
func (c *Catalog) lose(f *file) {
	c.checkReaders()
	if observe, now, matters := c.Observer.FileLost, c.Run.Now(), c.AnyLeft(); observe != nil && f.existed {
		c.Meter.WhenReached(now, func(until float64) {
			if until == now || matters {
				observe(events.FileLost{File: int(f.index), Time: now})
			}
		})
	}
}

func (c *Catalog) checkReaders() {
	c.unchecked = true
	c.Phase.Request()
}

// NeedsLostFile reports whether a task reads a file that is lost, and that has not come for the given reads, which may be nil.
func (c *Catalog) NeedsLostFile(t *state.Task, reads *Reads) bool {
	for i, index := range t.Reads() {
		if c.files[index].isLost() && (reads == nil || !reads.hasArrived(i)) {
			return true
		}
	}
	return false
}

// Replicate takes a broker's order for a copy. That waits for Settle, so it evicts no file of a task that was placed in the same turn.
func (c *Catalog) Replicate(order state.Copy) {
	c.ordered = append(c.ordered, order)
	c.Phase.Request()
}

func (c *Catalog) copyOrdered() {
	for _, order := range c.ordered {
		f, node := &c.files[order.File], c.Run.Node(order.Host)
		if h := c.holders.serving(node); h != nil && c.replicas[f.at(node)] == nil {
			c.copy(f, h, traces.OriginBroker)
		}
	}
	c.ordered = c.ordered[:0]
}

// Close tells of the replicas that outlast the run.
func (c *Catalog) Close() {
	c.closed = true
	for _, h := range c.holders.byEndpoint {
		for i := 0; h != nil && i < len(h.replicas); i++ {
			c.tell(h.replicas[i], traces.ReplicaKept)
		}
	}
}

func (f *file) String() string { return fmt.Sprintf("file %q", f.Name) }
