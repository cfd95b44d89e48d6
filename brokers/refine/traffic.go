package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/network"
)

// traffic is what a timer needs to time a list under contention. Each move has its route to itself,
// as with book_links, so the times hold on every network. The runs are booked in list order,
// each with its inputs, and each into the first gap that it fits.
type traffic struct {
	data   []datum
	reads  [][]int32  // by task: its data
	orders [][]int32  // by task: the parents that send it nothing
	routes [][]*route // by source and destination, made on demand

	cores   []calendar // as in tables
	links   []*calendar
	linkOf  map[network.Resource]*calendar
	timed   list   // the runs that are booked
	moves   []move // in the order of their first readers
	indices []int  // scratch: where the move last fitted would go, by link of its route
}

type datum struct {
	brokers.Datum
	bytes    float64
	producer int32 // or none, if an earlier plan placed it
	lastMove int32
}

// A move brings a datum to a host, be it from there.
type move struct {
	brokers.Span
	datum, from, to int32
	source, reader  int32 // positions; the first may be none
	earlier         int32 // the datum's move before it
}

type route struct {
	links []*calendar
	path  network.Path
}

func newTraffic(p *brokers.Problem) *traffic {
	tasks := p.NumTasks()
	t := &traffic{reads: make([][]int32, tasks), orders: make([][]int32, tasks), routes: make([][]*route, p.NumHosts()), linkOf: map[network.Resource]*calendar{}}
	taskOf, datumOf := make(map[brokers.Task]int32, tasks), map[brokers.Datum]int32{}
	for task := range tasks {
		taskOf[p.Task(task)] = int32(task)
	}
	lastReader := slices.Repeat([]int{none}, tasks)
	for task := range tasks {
		for d := range p.Task(task).Inputs() {
			producer, inside := taskOf[d.Producer()]
			if inside {
				lastReader[producer] = task
			} else if _, placed := d.Producer().Host(); placed {
				producer = none
			} else {
				continue
			}
			if _, known := datumOf[d]; !known {
				datumOf[d], t.data = int32(len(t.data)), append(t.data, datum{d, d.Bytes(), producer, none})
			}
			t.reads[task] = append(t.reads[task], datumOf[d])
		}
		slices.Sort(t.reads[task])
		t.reads[task] = slices.Compact(t.reads[task])
		for _, e := range p.Parents(task) {
			if lastReader[e.Parent] != task {
				t.orders[task] = append(t.orders[task], int32(e.Parent))
			}
		}
	}
	return t
}

func (t *timer) route(from, to int32) *route {
	if row := t.traffic.routes[from]; row != nil && row[to] != nil {
		return row[to]
	}
	return t.newRoute(from, to)
}

func (t *timer) newRoute(from, to int32) *route {
	tr, r := t.traffic, &route{path: t.Path(int(from), int(to))}
	for _, resource := range t.Resources(int(from), int(to)) {
		if tr.linkOf[resource] == nil {
			tr.linkOf[resource] = &calendar{free: t.ResourceFree(resource)}
			tr.links = append(tr.links, tr.linkOf[resource])
		}
		r.links = append(r.links, tr.linkOf[resource])
	}
	if tr.routes[from] == nil {
		tr.routes[from] = make([]*route, t.hosts)
	}
	if len(r.links) > len(tr.indices) {
		tr.indices = make([]int, len(r.links))
	}
	tr.routes[from][to] = r
	return r
}

// timeWithTraffic is [timer.time]. It keeps the bookings of the runs that the list shares with the last one.
func (t *timer) timeWithTraffic(l list, limit float64) (end float64) {
	tr := t.traffic
	for len(tr.cores) < len(t.cores) {
		tr.cores = append(tr.cores, calendar{free: t.free[len(tr.cores)]})
	}
	kept := 0
	for kept < min(len(l), len(tr.timed)) && l[kept].task == tr.timed[kept].task && l[kept].core == tr.timed[kept].core {
		kept++
	}
	tr.cancelFrom(int32(kept))
	copy(l, tr.timed)
	t.earlier = slices.Grow(t.earlier[:0], len(l))[:len(l)]
	for task := range t.latest {
		t.latest[task] = none
	}
	for i := range l {
		r := &l[i]
		if i >= kept {
			if !t.book(l, int32(i)) {
				tr.cancelFrom(int32(i))
				return math.Inf(1)
			}
			tr.timed = append(tr.timed, *r)
		}
		t.earlier[i], t.latest[r.task] = t.latest[r.task], int32(i)
		end = max(end, r.finish)
		if t.stagesOut {
			end = max(end, t.delivered(r))
		}
		if !(end < limit) {
			return math.Inf(1)
		}
	}
	return end
}

func (tr *traffic) cancelFrom(position int32) {
	tr.timed = tr.timed[:position]
	for len(tr.moves) > 0 && tr.moves[len(tr.moves)-1].reader >= position {
		m := &tr.moves[len(tr.moves)-1]
		tr.data[m.datum].lastMove, tr.moves = m.earlier, tr.moves[:len(tr.moves)-1]
	}
	for i := range tr.cores {
		tr.cores[i].cancelFrom(position)
	}
	for _, link := range tr.links {
		link.cancelFrom(position)
	}
}

// book books a run and the moves of its inputs, and reports whether it can ever end.
func (t *timer) book(l list, at int32) bool {
	tr, r := t.traffic, &l[at]
	length, ready := t.timeAndRelease(r)
	r.cause = none
	await := func(time float64, source int32) {
		if time > ready {
			ready, r.cause = time, source
		}
	}
	for _, parent := range tr.orders[r.task] {
		first := t.firstCopy(l, parent)
		if first == none {
			return false
		}
		await(l[first].finish, first)
	}
	first := len(tr.moves)
	for _, d := range tr.reads[r.task] {
		if m := tr.moveOf(d, r.host); m != nil {
			await(m.Finish, m.source)
		} else if !t.want(l, at, d) {
			tr.moves = tr.moves[:first]
			return false
		}
	}
	wanted := tr.moves[first:]
	if len(wanted) > 1 {
		slices.SortFunc(wanted, func(a, b move) int { return cmp.Or(cmp.Compare(a.Start, b.Start), int(a.datum-b.datum)) })
	}
	for i := range wanted {
		m := &wanted[i]
		route := t.route(m.from, m.to)
		m.Span = tr.fit(route, m.Start, tr.data[m.datum].bytes)
		for k, link := range route.links {
			link.book(tr.indices[k], booking{m.Span, at})
		}
		tr.data[m.datum].lastMove = int32(first + i)
		await(m.Finish, m.source)
	}
	core := &tr.cores[r.core]
	start, index := core.fit(ready, length)
	r.start, r.finish = start, start+length
	if start > ready && index > 0 {
		r.cause = core.bookings[index-1].position
	}
	core.book(index, booking{brokers.Span{Start: r.start, Finish: r.finish}, at})
	return !math.IsInf(r.finish, 1)
}

// firstCopy returns the position of the task's run so far that finishes first, or none.
func (t *timer) firstCopy(l list, task int32) int32 {
	first := t.latest[task]
	for i := first; i != none; i = t.earlier[i] {
		if l[i].finish <= l[first].finish {
			first = i
		}
	}
	return first
}

// moveOf returns the move that brings a datum to a host, or nil.
func (tr *traffic) moveOf(datum, host int32) *move {
	for i := tr.data[datum].lastMove; i != none; i = tr.moves[i].earlier {
		if tr.moves[i].to == host {
			return &tr.moves[i]
		}
	}
	return nil
}

// want adds the move of a datum to a run, with the time at which it could start. It comes from a copy on
// that host, or else from the copy that can deliver it first. It reports false if the producer has no run yet.
func (t *timer) want(l list, reader, number int32) bool {
	tr, d := t.traffic, &t.traffic.data[number]
	m := move{datum: number, to: l[reader].host, source: none, reader: reader, earlier: d.lastMove}
	if d.producer == none {
		if !t.Sent(d.Datum, int(m.to)) {
			from, _ := d.Producer().Host()
			m.from, m.Start = int32(from.Index()), max(t.Now(), d.Producer().Finish())
			tr.moves = append(tr.moves, m)
		}
		return true
	}
	if m.source = t.latest[d.producer]; m.source == none {
		return false
	}
	if t.earlier[m.source] != none {
		soonest := math.Inf(1)
		for i := m.source; i != none; i = t.earlier[i] {
			if l[i].host == m.to {
				m.source = i
				break
			} else if arrival := tr.fit(t.route(l[i].host, m.to), l[i].finish, d.bytes).Finish; arrival <= soonest {
				m.source, soonest = i, arrival
			}
		}
	}
	m.from, m.Start = l[m.source].host, l[m.source].finish
	tr.moves = append(tr.moves, m)
	return true
}

// fit returns the first span from a time on in which all of a route is free.
func (tr *traffic) fit(r *route, start, bytes float64) brokers.Span {
	length := r.path.Time(bytes)
	for k, agreed := 0, 0; agreed < len(r.links); agreed++ {
		var free float64
		if free, tr.indices[k] = r.links[k].fit(start, length); free > start {
			start, agreed = free, 0
		}
		if k++; k == len(r.links) {
			k = 0
		}
	}
	return brokers.Span{Start: start, Finish: start + length}
}
