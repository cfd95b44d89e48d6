package brokers

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// Resources returns the links, and on the exclusive network the ports, that a move holds if it goes [Move.Alone].
func (p *Problem) Resources(from, to int) []network.Resource {
	return p.run.AppendResources(nil, from, to)
}

// ResourceFree estimates when such moves of earlier plans will have left a link or port.
func (p *Problem) ResourceFree(r network.Resource) float64 { return p.run.ResourceFree(r) }

// Sent reports whether an output of a task outside the problem is on a host, or under way to it.
// [Problem.Release] counts its arrival.
func (p *Problem) Sent(d Datum, host int) bool {
	_, sent := p.sentArrival(d.producer.live(), d.index, host)
	return sent
}

// Path returns the latency and bandwidth by which [Problem.MoveTime] goes.
func (p *Problem) Path(from, to int) network.Path { return p.run.Path(from, to) }

// A linkBook gives each of a schedule's transfers its whole route for a time, as in
// Sinnen and Sousa, "Communication Contention in Task Scheduling", IEEE TPDS 16(6),
// 2005, but with all links held at once. A task's own inputs are fitted in the order
// they are produced. A datum comes to a host once, and serves all its readers there.
type linkBook struct {
	schedule  *Schedule
	timelines map[network.Resource]*linkTimeline
	routes    map[uint64]*linkRoute // by source and destination
	arrivals  map[delivered]float64
	moves     []bookedMove
	committed int // so many of the moves are in the timelines and arrivals

	wanted []bookedMove // scratch: those of the task last fitted
	fitted int          // how many tasks have been
}

type linkTimeline struct {
	timeline
	// The fitted-th task's inputs have it until then.
	fitted int
	until  float64
}

type linkRoute struct {
	links []*linkTimeline
	path  network.Path
}

func (r *linkRoute) crosses(other *linkRoute) bool {
	return slices.ContainsFunc(r.links, func(link *linkTimeline) bool { return slices.Contains(other.links, link) })
}

// A bookedMove brings a datum to a host or a store, be it from there.
type bookedMove struct {
	datum      Datum
	parent     int // or none, if it is outside the problem
	from, to   int
	route      *linkRoute
	span       Span
	afterWrite bool // it reads what the move before it writes
	choice     bool // the parent has several copies
	spare      bool // one of those is on the host, so the move may be spared
}

// pending is what a fit must count beside the schedule's own bookings.
type pending struct {
	moves  []bookedMove
	finish []float64 // by task: of its copy on the host in question, or +Inf; nil if there are none
}

func newLinkBook(s *Schedule) *linkBook {
	return &linkBook{schedule: s, timelines: map[network.Resource]*linkTimeline{}, routes: map[uint64]*linkRoute{}, arrivals: map[delivered]float64{}}
}

func (l *linkBook) reset() {
	for r, link := range l.timelines {
		link.reset(l.schedule.problem.run.ResourceFree(r))
	}
	clear(l.arrivals)
	l.moves, l.committed = l.moves[:0], 0
	l.schedule.problem.stamp()
}

const mostCachedRoutes = 1 << 18

func (l *linkBook) route(from, to int) *linkRoute {
	key := uint64(from)<<32 | uint64(to)
	if route := l.routes[key]; route != nil {
		return route
	}
	run := l.schedule.problem.run
	route := &linkRoute{path: run.Path(from, to)}
	for _, r := range run.AppendResources(nil, from, to) {
		if l.timelines[r] == nil {
			l.timelines[r] = &linkTimeline{timeline: newTimeline(run.ResourceFree(r))}
		}
		route.links = append(route.links, l.timelines[r])
	}
	if len(l.routes) < mostCachedRoutes {
		l.routes[key] = route
	}
	return route
}

// arrival returns when a datum is at an endpoint, if a move takes it there.
func (l *linkBook) arrival(d Datum, endpoint int, others pending) (at float64, booked bool) {
	for i := range others.moves {
		if m := &others.moves[i]; m.datum == d && m.to == endpoint {
			return m.span.Finish, true
		}
	}
	at, booked = l.arrivals[d.on(endpoint)]
	return at, booked
}

// fit returns when the task's data would be on the host, and the parent whose datum is
// last, or none. It lists the moves that this takes in wanted.
func (l *linkBook) fit(task, host int, others pending) (ready float64, last int) {
	ready, last = l.want(task, host, others)
	slices.SortStableFunc(l.wanted, func(a, b bookedMove) int {
		switch {
		case a.spare == b.spare:
			return cmp.Compare(a.span.Start, b.span.Start)
		case a.spare:
			return 1
		}
		return -1
	})
	l.fitted++
	for i := range l.wanted {
		m := &l.wanted[i]
		if m.afterWrite {
			m.span.Start = l.wanted[i-1].span.Finish
		}
		if m.choice {
			l.chooseSource(m, ready, others)
		} else {
			l.fitMove(m, m.from, m.span.Start, math.Inf(1), others)
		}
		for _, link := range m.route.links {
			link.fitted, link.until = l.fitted, m.span.Finish
		}
		if m.span.Finish > ready {
			ready, last = m.span.Finish, m.parent
		}
	}
	return ready, last
}

// want lists the moves that a task needs. Each leaves from the first copy of its datum's producer, when that copy ends. The
// results are those of fit, for the data that need no move.
func (l *linkBook) want(task, host int, others pending) (ready float64, last int) {
	p := l.schedule.problem
	l.wanted, last = l.wanted[:0], none
	for _, d := range p.tasks[task].Inputs() {
		if d.Datum == entities.NoDatum {
			continue
		}
		parent := p.tasks[task].Job().Task(d.Parent)
		m := bookedMove{datum: Datum{taskOf(parent), d.Datum}, parent: none, from: parent.Host(), to: host}
		if p.has(parent) {
			m.parent = parent.Mark()
		}
		arrival, there := l.arrival(m.datum, host, others)
		if !there && m.parent == none {
			arrival, there = p.sentArrival(parent, d.Datum, host)
		}
		if there {
			if arrival > ready {
				ready, last = arrival, m.parent
			}
			continue
		}
		store := state.NoStore
		if m.parent != none {
			store = l.findOrigin(&m, others)
		} else {
			m.span.Start = max(p.Now(), parent.Finish())
			if !parent.Placed() {
				continue
			} else if p.run.HasStores() {
				store = p.run.StoreOf(parent)
			}
		}
		if store != state.NoStore {
			l.wantThrough(m, p.run.Endpoint(store), others)
		} else if m.parent != none || len(l.route(m.from, host).links) > 0 {
			l.wanted = append(l.wanted, m)
		}
	}
	return ready, last
}

// findOrigin notes in a move what the copies of its parent offer, and returns the store of their outputs, or NoStore.
func (l *linkBook) findOrigin(m *bookedMove, others pending) (store int) {
	s, tried := l.schedule, others.finishOf(m.parent)
	first, booked := s.Booked(m.parent)
	if !booked { // it is in the trial
		m.from, m.span.Start = m.to, tried
		return state.NoStore
	}
	m.from, m.span.Start = first.Host, min(first.Finish, tried)
	m.choice = s.copies(m.parent) > 1 || !math.IsInf(tried, 1)
	m.spare = m.choice && (!math.IsInf(tried, 1) || s.bookedOn(m.parent, m.to))
	return s.storeOf(first)
}

func (p pending) finishOf(task int) float64 {
	if p.finish == nil {
		return math.Inf(1)
	}
	return p.finish[task]
}

// wantThrough lists the read from a store that does a move's job, and the write before
// it unless that is booked, or was left to an earlier plan.
func (l *linkBook) wantThrough(m bookedMove, store int, others pending) {
	read := m
	read.from, m.to = store, store
	if written, booked := l.arrival(m.datum, store, others); booked {
		read.span.Start = written
	} else if read.afterWrite = m.parent != none; read.afterWrite {
		l.wanted = append(l.wanted, m)
	}
	l.wanted = append(l.wanted, read)
}

// chooseSource fits a move from the copy that delivers first. A copy on the host itself
// serves unless the task, which waits until ready anyway, would be the later for it.
func (l *linkBook) chooseSource(m *bookedMove, ready float64, others pending) {
	s, tried := l.schedule, *m
	m.span.Finish, m.route = math.Inf(1), l.route(m.from, m.to)
	if m.spare {
		finish := others.finishOf(m.parent)
		for i := s.latest[m.parent]; i != none; i = s.bookings[i].earlier {
			if s.bookings[i].Host == m.to {
				finish = s.bookings[i].Finish
			}
		}
		l.fitMove(m, m.to, finish, math.Inf(1), others)
		if m.span.Finish <= ready {
			return
		}
	}
	for i := s.latest[m.parent]; i != none; i = s.bookings[i].earlier {
		b := &s.bookings[i]
		if b.Host == m.to || b.Finish+s.problem.moveTime(m.datum.Bytes(), b.Host, m.to) >= m.span.Finish {
			continue
		}
		l.fitMove(&tried, b.Host, b.Finish, m.span.Finish, others)
		if tried.span.Finish < m.span.Finish {
			*m = tried
		}
	}
}

// fitMove gives a move a source, and the first span from a time on in which all of its route is free.
// It gives up once the span ends no sooner than the time to beat.
func (l *linkBook) fitMove(m *bookedMove, from int, start, toBeat float64, others pending) {
	m.from, m.route = from, l.route(from, m.to)
	links, length := m.route.links, m.route.path.Time(m.datum.Bytes())
	for _, link := range links {
		if link.fitted == l.fitted {
			start = max(start, link.until)
		}
	}
	for clashed := len(links) > 0; clashed && start+length < toBeat; {
		for i, agreed := 0, 0; agreed < len(links); i = (i + 1) % len(links) {
			if free := l.schedule.fit(&links[i].timeline, start, length); free > start {
				start, agreed = free, 0
			}
			agreed++
		}
		clashed = false
		for i := 0; i < len(others.moves) && start+length < toBeat; i++ {
			other := &others.moves[i]
			if start < other.span.Finish && (other.span.Start < start+length || l.schedule.skipGaps) && m.route.crosses(other.route) {
				start, clashed = other.span.Finish, true
			}
		}
	}
	m.span = Span{start, start + length}
}

// hold takes the moves of a slot, and reports whether they still arrive in time. They are pending
// until the commit, so that the slots of a trial get the very moves that they had there.
func (l *linkBook) hold(slot Slot) bool {
	ready, _ := l.fit(slot.Task, slot.Host, pending{moves: l.moves[l.committed:]})
	l.moves = append(l.moves, l.wanted...)
	return ready <= slot.Start
}

func (l *linkBook) commit() {
	for _, m := range l.moves[l.committed:] {
		for _, link := range m.route.links {
			link.Book(m.span.Start, m.span.Finish)
		}
		l.arrivals[m.datum.on(m.to)] = m.span.Finish
	}
	l.committed = len(l.moves)
}

// isImplied reports whether a plan can leave a move out: it holds no link, and has the source that it would by default.
func (l *linkBook) isImplied(m *bookedMove) bool {
	return len(m.route.links) == 0 && !l.schedule.problem.run.HasStores() && (m.from == m.to || l.schedule.copies(m.parent) == 1)
}

// chosenStore returns the store through which a slot's outputs were booked, unless none is
// large enough: that is the fault of the input, not of the plan.
func (l *linkBook) chosenStore(slot Slot) Store {
	p := l.schedule.problem
	if store := p.Store(l.schedule.storeOf(slot)); store.s.Holds(p.largestOutputs[slot.Task]) {
		return store
	}
	return slot.Manner().Store
}
