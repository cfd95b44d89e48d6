package batch

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/bitset"
	"github.com/gridloom/gridloom/internal/resource"
)

// A node is one of the broker's hosts.
type node struct {
	host    brokers.Host
	pool    *pool
	cores   int
	up      bool
	place   int              // among its pool's
	own     resource.Amounts // of the broker's jobs
	units   resource.Counts  // likewise
	foreign foreignLoad
}

func (n *node) free() int {
	if !n.up {
		return 0
	}
	return n.cores - n.own.Cores - n.foreign.Cores
}

func (n *node) noteFilled() { n.pool.roomy.Put(n.place, n.own.Cores < n.cores) }

// A pool is hosts of one site that no job so far can tell apart. So a booking need only say
// how many of a pool's cores it takes, and which they are is settled when the job starts. A
// cluster of equal hosts is one pool, and is backfilled by counting cores, as in the literature.
type pool struct {
	nodes   []*node
	site    int
	speed   float64
	windows []brokers.Span // advance reservations
	grain   grain
	roomy   bitset.Set         // the nodes on which the broker's jobs leave a core
	alikeTo map[viewpoint]bool // those from which its nodes have looked alike
	even    bool               // all nodes are up, and have as many cores

	capacity resource.Amounts // of the nodes that are up; only cores count, unless there is one node
	room     resource.Room    // in that
	sample   brokers.Host     // one that is up, if any is
	opened   openings

	clock *float64           // the cluster's
	use   resource.Profile   // read it through profile
	units *resource.Calendar // or nil; read it through calendar

	order  int // among the cluster's, as of its index
	member membership
	watch  poolWatch
}

// profile returns what is booked from now on. A pool forgets its past only when it is looked at, as a turn looks at few.
func (p *pool) profile() *resource.Profile {
	if p.use.Now() != *p.clock {
		p.catchUp()
	}
	return &p.use
}

// calendar is profile for countable resources.
func (p *pool) calendar() *resource.Calendar {
	p.profile()
	return p.units
}

func (p *pool) catchUp() {
	p.use.Advance(*p.clock)
	if p.units != nil {
		p.units.Advance(*p.clock)
	}
}

// add is [resource.Profile.Add].
func (p *pool) add(from, until float64, amounts resource.Amounts, sign int) {
	p.profile().Add(from, until, amounts, sign)
	p.noteChanged()
}

// model reports false for a pool of several hosts.
func (p *pool) model() (model brokers.HostModel, isKnown bool) {
	if len(p.nodes) > 1 {
		return model, false
	}
	return p.sample.Model()
}

// A grain is how jobs take the cores of a pool's hosts. If all have the same, enough free
// cores in the pool are always enough on its hosts.
type grain int8

const (
	anyGrain   grain = iota
	byCore           // any cores will do
	byHost           // all of each host
	mixedGrain       // it matters which host has the free cores
)

func (g grain) and(other grain) grain {
	if g == anyGrain || other == anyGrain || g == other {
		return max(g, other)
	}
	return mixedGrain
}

func (s shape) grainOn(n *node) grain {
	switch {
	case n.cores == 1:
		return byCore
	case s.perHost == n.cores:
		return byHost
	case (s.perHost == 0 || s.cores == 1) && s.units == noUnits && s.rest.Capped(n.host.Capacity()).OnlyCores():
		return byCore
	default:
		return mixedGrain
	}
}

// newPool returns a pool on which only the advance reservations are booked.
func newPool(nodes []*node, g grain, clock *float64) *pool {
	host := nodes[0].host
	p := &pool{nodes: nodes, site: host.SiteIndex(), speed: host.RestingSpeed(), windows: slices.Collect(host.Reservations()), grain: g, clock: clock, use: resource.NewProfile(*clock), units: calendarOf(nodes)}
	all := 0
	p.roomy = bitset.New(len(nodes))
	for i, n := range nodes {
		n.pool, n.place = p, i
		n.noteFilled()
		all += n.cores
	}
	for _, window := range p.windows {
		p.add(window.Start, window.Finish, resource.Amounts{Cores: all}, +1)
	}
	p.count()
	return p
}

// count notes which of the nodes are up.
func (p *pool) count() {
	p.capacity, p.sample = resource.Amounts{}, p.nodes[0].host
	if len(p.nodes) == 1 {
		p.capacity = p.sample.Capacity().WithCores(0)
	}
	p.even = true
	for _, n := range p.nodes {
		p.even = p.even && n.up && n.cores == p.nodes[0].cores
		if n.up {
			p.capacity.Cores, p.sample = p.capacity.Cores+n.cores, n.host
		}
	}
	p.room = resource.RoomIn(p.capacity)
	p.noteChanged()
}

func (p *pool) free() int { return max(0, p.capacity.Cores-p.profile().Present().Cores) }

// taken returns what so many of a job's cores put on the pool.
func (p *pool) taken(j *job, cores int) resource.Amounts { return j.needs(cores).Capped(p.capacity) }

// roomBeside returns the greatest use beside which a job can have so many cores.
func (p *pool) roomBeside(j *job, cores int) resource.Room { return p.room.Less(j.needs(cores)) }

// offer returns how many cores a job, which the pool's hosts suit, can have beside some use.
func (p *pool) offer(j *job, used resource.Amounts) int {
	if !p.roomBeside(j, j.unit()).Holds(used) {
		return 0
	}
	free := min(p.capacity.Cores-used.Cores, j.cores)
	if j.perHost == 0 {
		return free
	}
	return min(free/j.perHost, len(p.nodes)) * j.perHost
}

// offerFor returns how many cores a job can have for a whole run.
func (p *pool) offerFor(j *job, start, length float64) int {
	if p.books(j) && p.calendar().Earliest(start, start, length, j.counted.resources, nil) > start {
		return 0
	}
	return p.offer(j, p.profile().Peak(start, resource.EndOf(start, length), p.roomBeside(j, j.unit())))
}

// firstFor returns the first start, from one time up to the latest, at which a job can have so
// many cores for a whole run; or never.
func (p *pool) firstFor(j *job, cores int, from, latest, length float64) float64 {
	if p.offer(j, resource.Amounts{}) < cores {
		return never
	} else if p.books(j) {
		return p.calendar().EarliestBeside(p.profile(), from, latest, length, p.roomBeside(j, cores), j.counted.resources, nil)
	}
	return p.profile().Earliest(from, latest, length, p.roomBeside(j, cores))
}

// clearFrom returns the first start, from the given one on, of a run that meets no advance reservation.
func (p *pool) clearFrom(start, length float64) float64 {
	for _, window := range p.windows {
		if window.Start >= resource.EndOf(start, length) {
			break
		}
		start = max(start, window.Finish)
	}
	return start
}
