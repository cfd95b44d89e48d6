package batch

import (
	"sort"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource"
)

// A cluster is the books that all the policies keep: their jobs, their hosts, and what is
// booked on those. After update and inspect, the profiles show at present just what the hosts have.
type cluster struct {
	intake
	view    *brokers.View
	now     float64
	nodes   []node
	pools   []*pool   // by site, the fastest first
	sites   [][]*pool // parts of pools
	joint   []*pool   // those of several nodes
	running pq.Queue[*job]
	down    int  // nodes
	stale   bool // they may not be those that are down now
	toggles int  // how often a node has gone down or come up
	splits  int
	alarm   float64 // the last that was set

	leadsPinned int
	anyPinned   bool // some job has been given a host to name

	indexed        *poolIndex // or nil
	isIndexed      bool       // since the last split
	fewestInFamily int        // for tests; 0 is usualFamily

	loads  brokers.LoadWatch
	shared bool // at the last look, some node had more than the broker's jobs

	probed, uneven bool // whether estimates have been checked against speeds; and disagree
	anyTight       bool // some host has been too slow for a job

	// In this turn.
	eased    bool    // there is more room than was expected
	upset    bool    // there is less
	toggled  bool    // some host has failed, been repaired, or may be gone for good
	nextLook float64 // when some foreign load should have left; or never

	search
	suits []byte          // scratch
	given []brokers.Share // scratch
}

// update begins a turn. It frees the hosts of the jobs that have left.
func (c *cluster) update(view *brokers.View) {
	c.eased, c.upset, c.toggled = false, false, false
	c.view, c.now = view, view.Now()
	if c.nodes == nil {
		c.open(view)
	}
	c.stale = c.stale || view.HostsChanged()
	c.read(view)
	for _, j := range c.left {
		c.eased = c.eased || j.end > c.now
		j.release()
		j.leaveOpen(c.now)
		c.vacate(j)
	}
	if c.anyPinned && view.HostsChanged() {
		c.unpinFromGone()
	}
	for _, j := range c.ready {
		if j.named == nil && j.task.Distinct() {
			c.pin(j)
		} else if j.named == nil && !j.narrow() && j.task.RestrictsHosts() {
			c.pinLead(j)
		}
	}
}

// vacate takes a job whose booking has been released off its nodes.
func (c *cluster) vacate(j *job) {
	c.running.Remove(&j.due)
	j.occupy(-1)
	j.booking, j.shares = booking{}, nil
}

// inspect notes what no task brings news of: overruns, failures, repairs and other brokers'
// tasks. It can be left out while no job waits. Unless there are such things, it looks only at hosts whose load has changed.
func (c *cluster) inspect() {
	for c.running.Len() > 0 && c.running.First().Key <= c.now {
		c.prolong(c.running.Pop().Value)
	}
	c.nextLook = never
	if !c.othersAtWork() && !c.stale {
		return
	}
	c.shared = false
	for i := range c.nodes {
		n := &c.nodes[i]
		if c.stale && n.host.Up() != n.up {
			c.toggle(n)
		}
		if n.host.Load() != n.own.Cores || n.foreign.Cores > 0 {
			c.shared = true
			c.bookForeign(n)
		}
	}
	if c.stale && c.down > 0 && c.anyTight { // a host may be gone for good, so that jobs no longer wait for its speed
		c.toggled, c.eased = true, true
	}
	c.stale = false
}

// prolong books a job that should have ended by now.
func (c *cluster) prolong(j *job) {
	if j.task.State() == entities.Running {
		j.end = max(j.task.Finish(), resource.EndOf(c.now, 0)) // it may have started late
	} else {
		j.end = resource.EndOf(c.now, j.length)
	}
	c.upset = true
	c.watch(j)
	j.hold()
}

func (c *cluster) watch(j *job) {
	c.running.Push(pq.Item[*job]{Key: j.end, Tie: j.serial, Value: j, Handle: &j.due})
}

func (c *cluster) toggle(n *node) {
	if n.up = !n.up; n.up {
		c.down, c.eased = c.down-1, true
	} else {
		c.down, c.upset = c.down+1, true
	}
	c.toggled, c.toggles = true, c.toggles+1
	n.pool.count()
}

// wake asks for a turn at a time, unless that is never.
func (c *cluster) wake(time float64) {
	if time < never && time != c.alarm {
		c.alarm = time
		c.view.WakeAt(time)
	}
}

// hold puts a job's booking in the profiles.
func (j *job) hold() {
	for _, p := range j.parts {
		p.pool.add(j.start, j.end, p.pool.taken(j, p.cores), +1)
		if p.pool.books(j) {
			p.pool.holdUnits(j)
		}
	}
}

// release takes it out.
func (j *job) release() {
	for _, p := range j.parts {
		p.pool.add(j.start, j.end, p.pool.taken(j, p.cores), -1)
		if p.pool.books(j) {
			p.pool.releaseUnits(j)
		}
	}
}

func (j *job) occupy(sign int) {
	for _, s := range j.shares {
		s.node.own.Add(j.needs(s.cores), sign)
		s.node.noteFilled()
		if j.counted != nil {
			s.node.units = s.node.units.Plus(j.counted.resources, sign)
		}
	}
}

// start places a job that holds a booking from now, on the first hosts of its pools that have room.
func (c *cluster) start(j *job) { c.startLedBy(j, nil) }

// startLedBy is start with a lead, which may be nil, that has room in the job's first pool.
func (c *cluster) startLedBy(j *job, lead *node) {
	for _, p := range j.parts {
		missing := p.cores
		if lead != nil && lead.pool == p.pool {
			missing -= c.take(j, lead, missing)
		}
		for i := 0; missing > 0; i++ {
			i = p.pool.roomy.Next(i)
			if n := p.pool.nodes[i]; n != lead && n.free() >= j.unit() {
				missing -= c.take(j, n, missing)
			}
		}
	}
	c.place(j)
}

// take gives a job a share of a node, and returns its cores.
func (c *cluster) take(j *job, n *node, missing int) int {
	cores := j.perHost
	if cores == 0 {
		cores = min(missing, n.free())
	}
	j.shares = append(j.shares, share{n, cores})
	c.compare(j, n)
	return cores
}

// startOn starts a job with a node as its only or lead host, and reports whether it could.
func (c *cluster) startOn(j *job, n *node) bool {
	found := c.findOn(j, n)
	if found.start < never {
		j.book(found)
		c.startLedBy(j, n)
	}
	return found.start < never
}

// nodeOf returns the node of a host, by its index, or nil if that is not the broker's.
func (c *cluster) nodeOf(host int) *node {
	at := min(host, len(c.nodes)-1) // unless the broker has only some of the hosts
	if c.nodes[at].host.Index() != host {
		at = sort.Search(at, func(i int) bool { return c.nodes[i].host.Index() >= host })
	}
	if c.nodes[at].host.Index() != host {
		return nil
	}
	return &c.nodes[at]
}

// place gives a job its shares, for which it holds a booking from now.
func (c *cluster) place(j *job) {
	c.given = c.given[:0]
	for _, s := range j.shares {
		c.given = append(c.given, brokers.Share{Host: s.node.host, Cores: s.cores})
	}
	c.view.AssignSlots(j.task, c.given, j.wantedSlots())
	j.stage, j.hosts = placed, len(j.shares)
	j.occupy(+1)
	c.watch(j)
}
