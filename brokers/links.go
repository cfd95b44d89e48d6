package brokers

import (
	"cmp"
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

// A linkBook gives each of a schedule's transfers its whole route for a time, as in
// Sinnen and Sousa, "Communication Contention in Task Scheduling", IEEE TPDS 16(6),
// 2005, but with all links held at once. A task's own inputs are fitted in the order
// they are produced.
type linkBook struct {
	schedule  *Schedule
	timelines map[network.Resource]*linkTimeline
	routes    map[[2]int][]*linkTimeline
	arrivals  map[delivered]float64
	moves     []bookedMove

	wanted []bookedMove // scratch: those of the task last fitted
	fitted int          // how many tasks have been
}

type linkTimeline struct {
	Timeline
	// The fitted-th task's inputs have it until then.
	fitted int
	until  float64
}

type bookedMove struct {
	datum      Datum
	parent     int // or none, if it is outside the problem
	from, to   int
	span       Span
	afterWrite bool // it reads what the move before it writes
}

func (l *linkBook) init(s *Schedule) {
	*l = linkBook{schedule: s, timelines: map[network.Resource]*linkTimeline{}, routes: map[[2]int][]*linkTimeline{}, arrivals: map[delivered]float64{}}
	s.problem.stamp()
}

const mostCachedRoutes = 1 << 18

func (l *linkBook) route(from, to int) []*linkTimeline {
	route, known := l.routes[[2]int{from, to}]
	if known {
		return route
	}
	b := l.schedule.problem.run
	for _, r := range b.AppendResources(nil, from, to) {
		if l.timelines[r] == nil {
			l.timelines[r] = &linkTimeline{Timeline: NewTimeline(b.ResourceFree(r))}
		}
		route = append(route, l.timelines[r])
	}
	if len(l.routes) < mostCachedRoutes {
		l.routes[[2]int{from, to}] = route
	}
	return route
}

// fit returns when the task's data would be on the host, and lists the moves that
// this takes in wanted.
func (l *linkBook) fit(task, host int) (ready float64) {
	s, t := l.schedule, l.schedule.problem.tasks[task]
	l.wanted, l.fitted = l.wanted[:0], l.fitted+1
	for _, d := range t.Inputs() {
		if d.Datum == entities.NoDatum {
			continue
		}
		parent := t.Job().Task(d.Parent)
		m := bookedMove{datum: Datum{taskOf(parent), d.Datum}, parent: none, from: parent.Host(), to: host}
		if arrival, there := l.arrivals[m.datum.on(host)]; there {
			ready = max(ready, arrival)
			continue
		}
		store := state.NoStore
		if m.span.Start = max(s.problem.Now(), parent.Finish()); s.problem.has(parent) {
			slot, _ := s.Booked(parent.Mark())
			m.parent, m.from, m.span.Start, store = slot.Task, slot.Host, slot.Finish, s.storeOf(slot)
		} else if !parent.Placed() {
			continue
		} else if arrival, sent := s.problem.sentArrival(parent, d.Datum, host); sent {
			ready = max(ready, arrival)
			continue
		} else if s.problem.run.HasStores() {
			store = s.problem.run.StoreOf(parent)
		}
		if store != state.NoStore {
			l.wantThrough(m, s.problem.run.Endpoint(store))
		} else if len(l.route(m.from, host)) > 0 {
			l.wanted = append(l.wanted, m)
		}
	}
	slices.SortStableFunc(l.wanted, func(a, b bookedMove) int { return cmp.Compare(a.span.Start, b.span.Start) })
	for i := range l.wanted {
		m := &l.wanted[i]
		if m.afterWrite {
			m.span.Start = l.wanted[i-1].span.Finish
		}
		m.span = l.fitMove(l.route(m.from, m.to), m.span.Start, s.problem.run.Path(m.from, m.to).Time(m.datum.Bytes()))
		ready = max(ready, m.span.Finish)
	}
	return ready
}

// wantThrough lists the read from a store that does a move's job, and the write before
// it unless that is booked, or was left to an earlier plan.
func (l *linkBook) wantThrough(m bookedMove, store int) {
	read := m
	read.from, m.to = store, store
	if written, booked := l.arrivals[m.datum.on(store)]; booked {
		read.span.Start = written
	} else if read.afterWrite = m.parent != none; read.afterWrite {
		l.wanted = append(l.wanted, m)
	}
	l.wanted = append(l.wanted, read)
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

func (l *linkBook) fitMove(route []*linkTimeline, start, length float64) Span {
	for _, link := range route {
		if link.fitted == l.fitted {
			start = max(start, link.until)
		}
	}
	for i, agreed := 0, 0; agreed < len(route); i = (i + 1) % len(route) {
		if free := l.schedule.fit(&route[i].Timeline, start, length); free > start {
			start, agreed = free, 0
		}
		agreed++
	}
	for _, link := range route {
		link.fitted, link.until = l.fitted, start+length
	}
	return Span{start, start + length}
}

// book takes the moves of a slot, and reports whether they still arrive in time.
func (l *linkBook) book(slot Slot) bool {
	ready := l.fit(slot.Task, slot.Host)
	for _, m := range l.wanted {
		for _, link := range l.route(m.from, m.to) {
			link.Book(m.span.Start, m.span.Finish)
		}
		l.arrivals[m.datum.on(m.to)] = m.span.Finish
	}
	l.moves = append(l.moves, l.wanted...)
	return ready <= slot.Start
}

// Path returns the latency and bandwidth by which [Problem.MoveTime] goes.
func (p *Problem) Path(from, to int) network.Path { return p.run.Path(from, to) }
