package batch

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A preemptive hands out the platform afresh in each turn. It takes all jobs in order, whether they run or wait, and passes over
// those that do not fit beside the earlier ones. A job that runs goes before one of equal rank that waits, and stays where it is if it
// can. A job that waits takes free room if there is enough, and otherwise that of the last jobs in the order.
//
// A job is preempted only for one of lower rank, and its own rank does not fall by that. So an instant comes to an end.
//
// It looks only at the running jobs that some waiting one goes before. A turn costs that of a loose queue, and O(log r)
// and a search for each of those that it must set aside.
type preemptive struct {
	queue
	countsDown bool    // a job's rank is what is left of its estimate
	levels     *levels // or nil

	kept      pq.Queue[*job]  // the placed jobs, the last first. A key may be of an earlier turn, as ranks only fall meanwhile.
	aside     []pq.Item[*job] // the last of those, whose bookings are released for a trial; the last first
	ousted    pq.Queue[*job]  // in order: those whose room another has, unless later ones make way
	booked    []*job          // in this round; they get their hosts at its end
	claimed   map[*pool]bool  // by those
	preempted []*job          // in this turn
}

// A turn is what a preemptive knows of a job that it has placed.
type turn struct {
	kept   pq.Handle
	former *node // its lead, if it has been preempted and has had no other mishap since
	slice
}

func newPreemptive(rank func(*job) float64, score *score) *preemptive {
	p := &preemptive{queue: queue{rule: allPass, rank: rank, score: score}, claimed: map[*pool]bool{}}
	p.onStarted, p.leads = p.started, formerLead
	return p
}

// formerLead sends a job back to where its inputs are, if it is no slower there.
func formerLead(j *job, found booking) []*node {
	if j.turn == nil || j.turn.former == nil || !j.narrow() || j.task.Estimate(j.turn.former.host) > found.length {
		return nil
	}
	return []*node{j.turn.former}
}

// Decide implements [brokers.Broker].
func (p *preemptive) Decide(view *brokers.View) error {
	p.catchUp(view)
	for _, j := range p.left {
		p.forget(j)
		if p.levels != nil {
			p.levels.mishap(j, p.now)
		}
		j.turn.former = nil
	}
	if len(p.ready)+len(p.lines) == 0 {
		return nil
	}
	p.inspect()
	if p.levels != nil {
		p.levels.demote(p.now, p.keep)
	}
	p.preempted = p.preempted[:0]
	for waiting := p.ready; ; {
		for _, j := range waiting {
			p.readmit(j)
		}
		before := len(p.preempted)
		p.handOut()
		if waiting = p.preempted[before:]; len(waiting) == 0 {
			break
		}
	}
	p.backfill(nil)
	for _, j := range p.preempted {
		if j.stage == queued { // it is about to arrive again
			p.remove(j)
			j.stage = gone
		}
	}
	if p.levels != nil && len(p.lines) > 0 {
		p.nextLook = min(p.nextLook, p.levels.next())
	}
	p.wake(p.nextLook)
	return nil
}

// readmit queues a job. One that has been preempted cannot turn out shorter than it seemed then, and so take its place back.
func (p *preemptive) readmit(j *job) {
	estimate := p.admit(j)
	if j.turn != nil && j.turn.former != nil {
		estimate = max(estimate, j.estimate)
	}
	j.estimate = estimate
	p.enqueue(j)
}

// handOut is a round: it goes through the order as far as the last job that runs.
func (p *preemptive) handOut() {
	p.open = p.open[:0]
	if p.kept.Len() == 0 {
		return
	}
	last := -p.kept.First().Key
	for _, l := range p.lines {
		first := scored{l.first, l.first.rank}
		if p.score != nil {
			first = p.lowestIn(l, never, scored{l.first, last})
		}
		if first.score < last {
			l.next, l.beyond, p.open = first.job, never, append(p.open, l)
		}
	}
	for p.heapify(); len(p.open) > 0 && p.scoreOf(p.open[0].next) < last; {
		j := p.open[0].next
		p.settle(p.scoreOf(j))
		p.advance(p.anywhere, p.seize(j))
	}
	p.settle(never)
	p.restore()
	for _, j := range p.booked {
		p.start(j)
		p.started(j)
	}
	p.booked = p.booked[:0]
	clear(p.claimed)
}

// seize books a waiting job in place of as few of the last running ones as will do. If it
// fails, all that the job goes before are left aside.
func (p *preemptive) seize(j *job) bool {
	if len(p.aside) > 0 { // an earlier job has failed, and as a rule this one does too
		if p.find(j, p.now).start == never {
			return false
		}
		p.putBack()
	}
	found := p.find(j, p.now)
	for found.start == never {
		last := p.setAside(p.scoreOf(j), math.MaxInt) // a job that waits is the last of its equals
		if last == nil {
			return false
		} else if slices.ContainsFunc(last.parts, func(freed part) bool { return j.task.Estimate(freed.pool.sample) < never }) {
			found = p.find(j, p.now)
		}
	}
	p.remove(j)
	j.book(found)
	p.booked = append(p.booked, j)
	for _, taken := range j.parts {
		p.claimed[taken.pool] = true
	}
	p.putBack()
	return true
}

// setAside releases and returns the last running job, if that comes after a rank and a serial. Otherwise it returns nil.
func (p *preemptive) setAside(rank float64, serial int) *job {
	for p.kept.Len() > 0 {
		key, j := -p.kept.First().Key, p.kept.First().Value
		if key < rank || key == rank && j.serial < serial {
			break
		}
		if p.standing(j) < key {
			p.keep(j)
			continue
		}
		p.kept.Pop()
		j.release()
		p.aside = append(p.aside, pq.Item[*job]{Key: key, Tie: j.serial, Value: j})
		return j
	}
	return nil
}

func (p *preemptive) setAllAside(rank float64, serial int) {
	for p.setAside(rank, serial) != nil {
		p.view.StopIfCancelled()
	}
}

// putBack books again, in order, the jobs that are aside and can stay.
func (p *preemptive) putBack() {
	for _, item := range slices.Backward(p.aside) {
		if !p.stay(item.Value) {
			p.ousted.Push(item)
		}
	}
	p.aside = p.aside[:0]
}

// settle decides on the jobs that are aside or ousted, up to a rank. All before them have had their room.
func (p *preemptive) settle(rank float64) {
	for {
		if last := len(p.aside) - 1; last >= 0 && p.aside[last].Key <= rank {
			p.ousted.Push(p.aside[last])
			p.aside = p.aside[:last]
		}
		if p.ousted.Len() == 0 || p.ousted.First().Key > rank {
			return
		}
		item := p.ousted.Pop()
		if p.stay(item.Value) {
			continue
		}
		p.setAllAside(item.Key, item.Tie)
		if !p.stay(item.Value) {
			p.takeBack(item.Value)
		}
	}
}

// stay books a job that is aside again, if there is still room where it is.
func (p *preemptive) stay(j *job) bool {
	if slices.ContainsFunc(j.parts, func(own part) bool { return p.claimed[own.pool] && !own.isFreeFor(j) }) {
		return false
	}
	j.hold()
	p.keep(j)
	return true
}

// isFreeFor reports whether a part that a placed job has released is still free, with the units that the job holds.
func (p part) isFreeFor(j *job) bool {
	if now := p.pool.profile().Now(); p.pool.books(j) && p.pool.calendar().Earliest(now, now, 0, j.counted.resources, j.counted.slots[p.pool.sample.Index()]) > now {
		return false
	}
	return p.pool.offer(j, p.pool.profile().Present()) >= p.cores
}

// takeBack makes a job that is aside wait again.
func (p *preemptive) takeBack(j *job) {
	if p.countsDown {
		j.estimate = p.standing(j)
	}
	if p.levels != nil {
		p.levels.pause(j, p.now)
	}
	if j.task.State() == entities.Running {
		p.view.Preempt(j.task)
	} else {
		p.view.Unassign(j.task)
	}
	p.forget(j)
	j.stage, j.turn.former, p.preempted = queued, j.shares[0].node, append(p.preempted, j)
	p.vacate(j)
}

func (p *preemptive) started(j *job) {
	if j.turn == nil {
		j.turn = new(turn)
	}
	p.keep(j)
	if p.levels != nil {
		p.levels.begin(j, p.now)
	}
}

// keep puts a placed job in its present place in the order.
func (p *preemptive) keep(j *job) {
	if j.turn.kept.Queued() {
		p.kept.Remove(&j.turn.kept)
	}
	p.kept.Push(pq.Item[*job]{Key: -p.standing(j), Tie: -j.serial, Value: j, Handle: &j.turn.kept})
}

func (p *preemptive) forget(j *job) {
	if j.turn.kept.Queued() {
		p.kept.Remove(&j.turn.kept)
	}
	if p.levels != nil {
		p.levels.forget(j)
	}
}

// standing returns the present rank of a placed job. Nothing goes before one that ends now but for rounding, or
// one on a host that is withheld, whose room nobody could have.
func (p *preemptive) standing(j *job) float64 {
	running, finish := j.task.State() == entities.Running, j.task.Finish()
	switch {
	case running && finish > p.now && finish-p.now < 1e-14*p.now && j.task.Start() < p.now:
		return -never
	case p.down > 0 && slices.ContainsFunc(j.shares, func(s share) bool { return !s.node.up }):
		return -never
	case !p.countsDown || !running || j.task.Start() == p.now:
		return p.scoreOf(j)
	case finish <= p.now:
		return 0
	default:
		return brokers.Rounded(j.estimate * (finish - p.now) / (finish - j.task.Start()))
	}
}
