package batch

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource"
)

// A packer places ready tasks one by one, in order, each on the host with the highest score among those that have room now. Ties
// go by one random order of the hosts. A task that fits nowhere holds up no other. These are the rules of Kubernetes, as
// Weng et al. (2023) use them.
//
// A score depends only on a task's cores and GPUs and on the host, so it is kept until the host changes. For m hosts a task
// costs O(log m) for each demand, and a turn a look at the first task of each demand that waits. Tasks and hosts that only memory
// or tags keep apart are looked at one by one.
type packer struct {
	intake
	policy packPolicy // or nil, for any host and any GPU that has room
	waits  bool       // or else a task that fits nowhere is declined
	random *rand.Rand

	nodes     []gpuNode        // in the order of ties
	byIndex   map[int]*gpuNode // by that of the host
	nodeOfJob map[*job]*gpuNode
	loads     brokers.LoadWatch
	changes   changeLog
	scratch   *ranking // for the classes without one
	foreign   int      // nodes with load of another broker's

	classes map[demand]*demandClass
	waiting []*demandClass         // those that have waiters
	heads   pq.Queue[*demandClass] // scratch
	serial  int                    // of the last waiter

	sharedSince float64 // the last time at which no task waited beside another broker's
}

// A packPolicy scores hosts.
type packPolicy interface {
	// open is given the hosts before all else.
	open(nodes []gpuNode)
	// learn is told of the jobs that have become ready, and reports whether that changes any score.
	learn(ready []*job) bool
	// rate returns the score of a node that has room, which is not negative, and the slot for a share.
	rate(n *gpuNode, d demand) (score, slot int)
}

type waiter struct {
	*job
	class *demandClass
	turn  int // its place among the waiters of all classes
}

// A demandClass is the tasks with the same demand.
type demandClass struct {
	demand
	ranking     *ranking // nil if there are too many to keep
	waiters     []waiter // in order; some may have ended
	tried, kept int      // in a turn: of the waiters, and of those
}

// An offer is a node's score, and the slot for a share.
type offer struct{ score, slot int32 }

const (
	noRoom         = -1 // a score
	mostOffersKept = 1 << 21
)

func newPacker(policy packPolicy, waits bool, env *brokers.Env) *packer {
	return &packer{policy: policy, waits: waits, random: env.Rand("pack"), nodeOfJob: map[*job]*gpuNode{}, classes: map[demand]*demandClass{}}
}

func (p *packer) open(view *brokers.View) {
	for host := range view.Hosts() {
		p.nodes = append(p.nodes, gpuNode{host: host})
	}
	p.random.Shuffle(len(p.nodes), func(a, b int) { p.nodes[a], p.nodes[b] = p.nodes[b], p.nodes[a] })
	p.byIndex = map[int]*gpuNode{}
	for i := range p.nodes {
		p.byIndex[p.nodes[i].host.Index()], p.nodes[i].rank = &p.nodes[i], int32(i)
	}
	if p.policy != nil {
		p.policy.open(p.nodes)
		p.scratch = newRanking(len(p.nodes))
	}
}

// Decide implements [brokers.Broker].
func (p *packer) Decide(view *brokers.View) error {
	p.catchUp(view)
	p.serve(view)
	// The end of another broker's task may be no news here, so look again, ever more rarely.
	now := view.Now()
	if len(p.waiting) > 0 && p.foreign > 0 {
		view.WakeAt(resource.EndOf(now, max(1, (now-p.sharedSince)/8)))
	} else {
		p.sharedSince = now
	}
	return nil
}

func (p *packer) catchUp(view *brokers.View) {
	if p.byIndex == nil {
		p.open(view)
	}
	p.read(view)
	for _, j := range p.left {
		p.nodeOfJob[j].removeJob(j)
		p.recount(p.nodeOfJob[j])
		delete(p.nodeOfJob, j)
	}
	changed, known := p.loads.Changed(view)
	for _, host := range changed {
		if n := p.byIndex[host]; n != nil {
			p.recount(n)
		}
	}
	if learnt := p.policy != nil && p.policy.learn(p.ready); learnt || !known {
		for i := range p.nodes {
			p.recount(&p.nodes[i])
		}
	}
	for _, j := range p.ready {
		class := p.classOf(demandOf(j))
		p.serial++
		if len(class.waiters) == 0 {
			p.waiting = append(p.waiting, class)
		}
		class.waiters = append(class.waiters, waiter{j, class, p.serial})
	}
}

func (p *packer) recount(n *gpuNode) {
	if n.hasForeign {
		p.foreign--
	}
	n.recount()
	if n.hasForeign {
		p.foreign++
	}
	p.changes.add(n.rank, len(p.nodes))
}

// serve goes through the waiters in order. Room only shrinks in a turn, so it leaves a class once no node has any for its demand.
func (p *packer) serve(view *brokers.View) {
	line := func(c *demandClass) {
		if c.tried < len(c.waiters) {
			p.heads.Push(pq.Item[*demandClass]{Tie: c.waiters[c.tried].turn, Value: c})
		}
	}
	for _, c := range p.waiting {
		line(c)
	}
	for p.heads.Len() > 0 {
		view.StopIfCancelled()
		c := p.heads.Pop().Value
		w, isOver, full := c.waiters[c.tried], true, false
		c.tried++
		if w.stage == queued {
			isOver, full = p.place(view, w)
		}
		if !isOver && p.waits {
			c.waiters[c.kept], c.kept = w, c.kept+1
		} else if !isOver {
			view.DeclineFor(w.task, "room", "finds no host with room, and may not wait")
		}
		if !full || !p.waits {
			line(c)
		}
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(c *demandClass) bool {
		gap := c.tried - c.kept
		copy(c.waiters[gap:], c.waiters[:c.kept])
		clear(c.waiters[:gap])
		c.waiters, c.tried, c.kept = c.waiters[gap:], 0, 0
		return len(c.waiters) == 0
	})
}

func (p *packer) classOf(d demand) *demandClass {
	class := p.classes[d]
	if class == nil {
		class = (&demandClass{demand: d})
		if p.policy != nil && len(p.classes)*len(p.nodes) < mostOffersKept {
			class.ranking = newRanking(len(p.nodes))
		}
		p.classes[d] = class
	}
	return class
}

// place reports whether the job has found room; and if not, whether all nodes lack it for the demand itself.
func (p *packer) place(view *brokers.View, w waiter) (found, full bool) {
	choose := p.best
	if p.policy == nil {
		choose = p.anyWithRoom
	}
	n, slot, full := choose(w)
	if n == nil {
		return false, full
	}
	var slots decisions.Slots
	if w.class.isShare() {
		wanted := make([]int, len(w.task.Resources()))
		wanted[slices.IndexFunc(w.task.Resources(), func(c resource.Count) bool { return c.Name == gpu })] = slot
		slots = decisions.Slots{n.host.Index(): wanted}
	}
	view.AssignSlots(w.task, []brokers.Share{{Host: n.host, Cores: w.cores}}, slots)
	w.stage, p.nodeOfJob[w.job] = placed, n
	n.addJob(w.job, w.class.demand, slot)
	p.recount(n)
	return true, false
}

// admits asks about all that a demand leaves out, such as memory, tags and failures.
func (n *gpuNode) admits(j *job) bool {
	return j.task.CanRun(n.host) && n.host.HasRoom(j.task, j.cores)
}

// best returns a node, or nil; and whether all lack room for the demand itself.
func (p *packer) best(w waiter) (best *gpuNode, slot int, full bool) {
	offerOf := func(node int) offer {
		n := &p.nodes[node]
		if !n.holds(w.class.demand) {
			return offer{score: noRoom}
		}
		score, slot := p.policy.rate(n, w.class.demand)
		return offer{int32(score), int32(slot)}
	}
	r := w.class.ranking
	if r == nil {
		r, p.scratch.seen = p.scratch, unseen
	}
	r.catchUp(&p.changes, offerOf)
	node, top := r.best(func(node int) bool { return p.nodes[node].admits(w.job) })
	if top.score == noRoom {
		return nil, 0, r.isFull()
	}
	return &p.nodes[node], int(top.slot), false
}

// anyWithRoom is best for a choice at random.
func (p *packer) anyWithRoom(w waiter) (chosen *gpuNode, slot int, full bool) {
	var roomy []*gpuNode
	for i := range p.nodes {
		if p.nodes[i].holds(w.class.demand) {
			roomy = append(roomy, &p.nodes[i])
		}
	}
	for left := len(roomy); left > 0; left-- {
		i := p.random.IntN(left)
		if n := roomy[i]; n.admits(w.job) {
			return n, n.anySlot(w.class.demand, p.random), false
		}
		roomy[i] = roomy[left-1]
	}
	return nil, 0, roomy == nil
}
