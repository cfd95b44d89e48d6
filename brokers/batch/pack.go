package batch

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/resource"
)

// A packer places ready tasks one by one, in order, each on the host with the highest score among those that have room now. Ties
// go by one random order of the hosts. A task that fits nowhere holds up no other. These are the rules of Kubernetes, as
// Weng et al. (2023) use them.
//
// A score depends only on a task's cores and GPUs and on the host, so it is kept until the host changes. A task costs a
// look at each host, and a turn one at each task that waits.
type packer struct {
	intake
	policy packPolicy // or nil, for any host and any GPU that has room
	waits  bool       // or else a task that fits nowhere is declined
	random *rand.Rand

	nodes   []gpuNode        // in the order of ties
	byIndex map[int]*gpuNode // by that of the host
	seats   map[*job]*gpuNode
	loads   brokers.LoadWatch
	turns   int

	waiting []waiter
	classes map[demand]*demandClass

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
}

// A demandClass is the tasks with the same demand.
type demandClass struct {
	demand
	offers []offer // by node; nil if there are too many to keep
	fullIn int     // the last turn in which no node had room
}

// An offer is a node's score, as of one of its versions.
type offer struct{ version, score, slot int32 }

const (
	noRoom         = -1 // a score
	mostOffersKept = 1 << 22
)

func newPacker(policy packPolicy, waits bool, env *brokers.Env) *packer {
	return &packer{policy: policy, waits: waits, random: env.Rand("pack"), seats: map[*job]*gpuNode{}, classes: map[demand]*demandClass{}}
}

func (p *packer) open(view *brokers.View) {
	for host := range view.Hosts() {
		p.nodes = append(p.nodes, gpuNode{host: host})
	}
	p.random.Shuffle(len(p.nodes), func(a, b int) { p.nodes[a], p.nodes[b] = p.nodes[b], p.nodes[a] })
	p.byIndex = map[int]*gpuNode{}
	for i := range p.nodes {
		p.byIndex[p.nodes[i].host.Index()] = &p.nodes[i]
	}
	if p.policy != nil {
		p.policy.open(p.nodes)
	}
}

// Decide implements [brokers.Broker].
func (p *packer) Decide(view *brokers.View) error {
	p.catchUp(view)
	p.waiting = slices.DeleteFunc(p.waiting, func(w waiter) bool {
		view.StopIfCancelled()
		if w.stage != queued || p.place(view, w) {
			return true
		} else if !p.waits {
			view.DeclineFor(w.task, "room", "finds no host with room, and may not wait")
		}
		return !p.waits
	})
	// The end of another broker's task may be no news here, so look again, ever more rarely.
	if now := view.Now(); len(p.waiting) > 0 && slices.ContainsFunc(p.nodes, func(n gpuNode) bool { return n.hasForeign }) {
		view.WakeAt(resource.EndOf(now, max(1, (now-p.sharedSince)/8)))
	} else {
		p.sharedSince = now
	}
	return nil
}

func (p *packer) catchUp(view *brokers.View) {
	if p.turns++; p.byIndex == nil {
		p.open(view)
	}
	p.read(view)
	for _, j := range p.left {
		p.seats[j].unseat(j)
		delete(p.seats, j)
	}
	changed, known := p.loads.Changed(view)
	for _, host := range changed {
		if n := p.byIndex[host]; n != nil {
			n.recount()
		}
	}
	if learnt := p.policy != nil && p.policy.learn(p.ready); learnt || !known {
		for i := range p.nodes {
			p.nodes[i].recount()
		}
	}
	for _, j := range p.ready {
		p.waiting = append(p.waiting, waiter{j, p.classOf(demandOf(j))})
	}
}

func (p *packer) classOf(d demand) *demandClass {
	class := p.classes[d]
	if class == nil {
		if class = (&demandClass{demand: d}); p.policy != nil && len(p.classes)*len(p.nodes) < mostOffersKept {
			class.offers = make([]offer, len(p.nodes))
		}
		p.classes[d] = class
	}
	return class
}

// place reports whether the job has found room.
func (p *packer) place(view *brokers.View, w waiter) bool {
	if w.class.fullIn == p.turns {
		return false
	}
	choose := p.best
	if p.policy == nil {
		choose = p.anyWithRoom
	}
	n, slot, full := choose(w)
	if full {
		w.class.fullIn = p.turns
	}
	if n == nil {
		return false
	}
	var slots decisions.Slots
	if w.class.isShare() {
		wanted := make([]int, len(w.task.Resources()))
		wanted[slices.IndexFunc(w.task.Resources(), func(c resource.Count) bool { return c.Name == gpu })] = slot
		slots = decisions.Slots{n.host.Index(): wanted}
	}
	view.AssignSlots(w.task, []brokers.Share{{Host: n.host, Cores: w.cores}}, slots)
	w.stage, p.seats[w.job] = placed, n
	n.seat(w.job, w.class.demand, slot)
	return true
}

// admits asks about all that a demand leaves out, such as memory, tags and failures.
func (n *gpuNode) admits(j *job) bool {
	return j.task.CanRun(n.host) && n.host.HasRoom(j.task, j.cores)
}

// best returns a node, or nil; and whether all lack room for the demand itself.
func (p *packer) best(w waiter) (best *gpuNode, slot int, full bool) {
	class, top := w.class, offer{score: noRoom}
	full = true
	for i := range p.nodes {
		n, o := &p.nodes[i], new(offer)
		if class.offers != nil {
			o = &class.offers[i]
		}
		if o.version != n.version {
			score, slot := noRoom, 0
			if n.holds(class.demand) {
				score, slot = p.policy.rate(n, class.demand)
			}
			*o = offer{n.version, int32(score), int32(slot)}
		}
		if o.score > top.score {
			if full = false; n.admits(w.job) {
				best, top = n, *o
			}
		}
	}
	return best, int(top.slot), full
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
