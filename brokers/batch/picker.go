package batch

import "github.com/gridloom/gridloom/brokers"

// A Picker is the queue of the broker priority, with its order left to a caller, such as a learner's environment.
// Begin each turn with Look. Then, as long as there are Choices, Pick one.
//
// A picked job starts if it fits. Otherwise it is first in the queue: the turn is over, or with Backfill the caller picks
// among the jobs that can start without delaying it. So one who always picks by a rule gets the schedule of that rule's broker.
// A turn takes O(n) for each pick, in a queue of n.
type Picker struct {
	Hold     bool // a picked job stays first until it starts
	Backfill bool
	// Of a long queue, the choices are so many of the oldest jobs, and so many of the shortest of the rest.
	Oldest, Shortest int

	queue    queue
	isOver   bool    // the turn
	head     *job    // that holds its reservation, while others pass it
	passers  jobList // that can
	isSimple bool    // see fits
	offered  []*entry
	choices  []*Choice
}

// A Choice is a job that waits.
type Choice struct {
	Task      brokers.Task
	Cores     int     // in all
	Since     float64 // when it became ready
	Estimate  float64 // on the host that suits it best
	Fits      bool    // it would start now
	OnlyCores bool    // it needs no memory, and no countable resource
}

// Look begins a turn.
func (p *Picker) Look(view *brokers.View) {
	q := &p.queue
	if q.listed == nil {
		q.listed = new(jobList)
	}
	if p.isOver = !q.begin(view); !p.isOver && p.Hold && q.waiter != nil && q.waiter.link.line != nil {
		p.serve(q.waiter)
	}
}

// Choices returns the jobs to pick from, the oldest first, or none once the turn is over. They are valid until the next pick.
// It makes the picks that leave no choice: that of an only job, and any while no job fits and none is to be held.
func (p *Picker) Choices() []*Choice {
	for !p.isOver {
		switch p.offer(); {
		case len(p.offered) == 0:
			p.end()
		case len(p.offered) == 1:
			p.Pick(0)
		default:
			p.choices = p.choices[:0]
			for _, e := range p.offered {
				e.Fits = p.head != nil || p.fits(e)
				p.choices = append(p.choices, &e.Choice)
			}
			return p.choices
		}
	}
	return nil
}

func (p *Picker) offer() {
	q := &p.queue
	q.vacant.survey(&q.cluster)
	p.isSimple = len(q.pools) == 1 && p.head == nil && q.down == 0 && len(q.pools[0].windows) == 0 && (q.pools[0].grain == byCore || len(q.nodes) == 1)
	switch p.offered = p.offered[:0]; {
	case p.head != nil:
		p.passers.keepOnly(q.listed, func(e *entry) bool { return e.job != p.head && p.fits(e) })
		p.offered = p.passers.appendSome(p.offered, p.Oldest, p.Shortest)
	case p.Hold || p.anyFits():
		p.offered = q.listed.appendSome(p.offered, p.Oldest, p.Shortest)
	}
}

func (p *Picker) anyFits() bool {
	for i := range p.queue.listed.oldest {
		if p.fits(&p.queue.listed.oldest[i]) {
			return true
		}
	}
	return false
}

// Pick takes one of the last choices.
func (p *Picker) Pick(choice int) {
	q, j := &p.queue, p.offered[choice].job
	if p.head != nil {
		q.tryToStart(q.amongVacant, j, never)
	} else {
		p.serve(j)
	}
}

func (p *Picker) serve(head *job) {
	switch q := &p.queue; {
	case q.serve(head):
	case p.Backfill:
		p.head = head
		head.book(q.find(head, never))
	default:
		p.end()
	}
}

func (p *Picker) end() {
	if p.head != nil {
		p.head.unbook()
	}
	p.head, p.isOver = nil, true
	p.queue.wake(p.queue.nextLook)
}

// Waiting returns how many jobs wait, but for those that need a host that is down.
func (p *Picker) Waiting() int { return len(p.queue.listed.oldest) }

// IsBackfilling reports whether the choices are jobs that may pass one that must wait.
func (p *Picker) IsBackfilling() bool { return p.head != nil }

// FreeCores returns how many cores are free now.
func (p *Picker) FreeCores() int { return freeCores(p.queue.pools) }

// fits reports whether a job could start now, as of the last survey. On one pool with nothing booked ahead, room only
// grows with time. If any of its cores will do, a job that needs nothing else fits if enough are free at present.
func (p *Picker) fits(e *entry) bool {
	switch q := &p.queue; {
	case e.Cores > q.vacant.mostCores:
		return false
	case p.isSimple && e.isPlain && e.OnlyCores:
		return true
	default:
		return q.vacant.mayHold(e.job.shape) && q.findAmong(q.amongVacant(e.job), e.job, q.now).start < never
	}
}
