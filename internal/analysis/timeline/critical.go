package timeline

import (
	"cmp"
	"math"
	"slices"
)

// A walk goes back from the last finish. At each start it asks what ended last of the
// things that the activity needed: its data, its parents, its own failed attempt, its
// submission. What merely competed with it counts only if it ended at that very instant.
// Any time in between is a wait.
//
// Each search runs back only to where the next begins, so the walk is linear after sorting.
type walk struct {
	*Log
	graph  *Graph
	events []*Activity // by finish
	reader *Activity   // the attempt that is being explained, or whose input is
	needs  needs
	held   []hold               // the reader's, by host
	byJob  map[Name][]*Activity // the attempts; made on demand
}

// rounding is the share of the clock by which two readings of one instant may differ.
const rounding = 1e-12

// Trace finds the critical path, once. It asks for the graph only if some task may have waited for another.
func (l *Log) Trace(graph func() *Graph) {
	g := new(Graph)
	if l.dependent {
		g = graph()
	}
	l.Path = l.criticalPath(l.Begin, l.End, g)
}

func (l *Log) criticalPath(begin, end float64, g *Graph) Path {
	if l.stopped { // the limit has decided the makespan
		return Path{}
	}
	w := walk{Log: l, graph: g, events: slices.Concat(l.transfers, l.attempts, l.Outages)}
	w.events = slices.DeleteFunc(w.events, func(a *Activity) bool { return a.move != nil && a.move.migration })
	slices.SortStableFunc(w.events, func(a, b *Activity) int { return cmp.Compare(a.Finish, b.Finish) })
	last := len(w.events) - 1
	for last >= 0 && w.events[last].kind == Outage {
		last--
	}
	if last < 0 || w.events[last].Finish < end-rounding*math.Abs(end) {
		return Path{}
	}
	var steps []Step
	for a, tie := w.events[last], None; a != nil; {
		a.critical = true
		steps = append(steps, Step{a.kind, a.Start, a.Finish, l.text(a.job), l.text(a.name), l.where(a), tie})
		switch {
		case a.kind != Transfer:
			w.explain(a)
		case a.move.isShared && (tie == Port || w.reader == nil || w.reader.job != a.job):
			w.explain(w.askerOf(a))
		case tie == Port:
			w.reader = nil
		}
		c := w.cause(a, begin)
		if c.at < a.Start-rounding*math.Abs(a.Start) {
			steps = append(steps, Step{Kind: c.wait, Start: c.at, Finish: a.Start, Job: l.text(a.job), Name: l.text(a.name)})
		}
		if c.activity == nil && c.at > begin {
			steps = append(steps, Step{Kind: Arrival, Start: begin, Finish: c.at, Job: l.text(a.job), Name: l.text(a.name)})
		}
		a, tie = c.activity, c.tie
	}
	slices.Reverse(steps)
	return Path{steps, g == nil}
}

// explain makes an attempt the reader. It may be nil.
func (w *walk) explain(a *Activity) {
	if w.reader = a; a != nil {
		w.needs, w.held = w.needsOf(a.key()), slices.AppendSeq(w.held[:0], a.holds())
		slices.SortFunc(w.held, byHost)
	}
}

// A cause is what let an activity start: another, or else a submission.
type cause struct {
	activity *Activity
	tie      Tie
	at       float64
	wait     Kind // of any time from then to the start
}

func (w *walk) cause(a *Activity, begin float64) cause {
	c, slack := cause{at: begin, wait: Wait}, rounding*math.Abs(a.Start)
	if w.reader != nil && w.reader.submit <= a.Start {
		c.at = w.reader.submit
	} else if a.job == 0 { // listed traffic starts when the workload says, and a copy in the background when it is made
		c.at = a.Start
	}
	if c.at >= a.Start-slack {
		return c
	}
	after, _ := slices.BinarySearchFunc(w.events, math.Nextafter(a.Start, math.Inf(1)), func(e *Activity, t float64) int { return cmp.Compare(e.Finish, t) })
	for i := after - 1; i >= 0 && w.events[i].Finish >= c.at-slack; i-- {
		e := w.events[i]
		justEnded := e.Finish >= a.Start-slack
		if e.kind == Outage {
			if justEnded && w.reader != nil && w.overlap(e) != None {
				c.wait = Repair
			}
			continue
		}
		tie := w.need(e, a)
		if tie == None && justEnded && (e.Start < e.Finish || w.wasAwaited(e)) {
			tie = w.rivalry(e, a)
		}
		if tie == None || e.critical || tie == Queue && c.wait == Repair {
			continue
		}
		if c.activity == nil || tie < c.tie {
			c.activity, c.tie, c.at = e, tie, e.Finish
		}
	}
	return c
}

// need returns how a needed e, if it did.
func (w *walk) need(e, a *Activity) Tie {
	switch {
	case w.passesFile(e, a):
		return Data
	case e.job != a.job || e.kind == Transfer && e.move.isShared:
		return None
	case a.kind == Transfer && e.kind == Transfer:
		if e.name == a.name && e.move.producer == a.move.producer && e.move.dst == a.move.src {
			return Data
		}
		return None
	case a.kind == Transfer && e.name == a.move.producer && !e.kind.leavesWork() && w.lead(e) == a.move.src:
		return Data
	case w.reader == nil:
		return None
	case e.kind == Transfer:
		if e.move.dst == w.lead(a) && w.needs.input(w.text(e.move.producer), w.text(e.name)) {
			return Data
		}
		return None
	case e.name == w.reader.name && e.kind.leavesWork():
		return Retry
	case e.kind == Task && e.Finish == w.reader.Ready && w.needs.parent(w.text(e.name)):
		return Parent
	case e.kind == Copy && e.Finish == a.Start && w.lead(e) == w.lead(a) && w.needs.known && w.needs.parent(w.text(e.name)):
		return Data // a local copy stood in for a transfer
	}
	return None
}

// wasAwaited reports whether e, which took no time, is an attempt that had waited for a host of the reader.
// A broker may have kept that host for it, as while its inputs moved.
func (w *walk) wasAwaited(e *Activity) bool {
	return e.kind != Transfer && e.Ready < e.Start && w.reader != nil && w.overlap(e) != None
}

// rivalry returns how e, which has just ended, stood in a's way.
func (w *walk) rivalry(e, a *Activity) Tie {
	switch {
	case e.kind != Transfer && w.reader != nil:
		return cmp.Or(w.overlap(e), Queue)
	case e.kind == Transfer && a.kind == Transfer && (e.move.src == a.move.src || e.move.dst == a.move.dst || e.move.dst == a.move.src || e.move.src == a.move.dst):
		return Port
	}
	return None
}

func byHost(a, b hold) int { return cmp.Compare(a.host, b.host) }

// overlap returns Cores if e has a core in common with the reader, and Host if only a host.
func (w *walk) overlap(e *Activity) (tie Tie) {
	for x := range e.holds() {
		at, _ := slices.BinarySearchFunc(w.held, x, byHost)
		for ; at < len(w.held) && w.held[at].host == x.host; at++ {
			if y := w.held[at]; x.first != shared && x.first < y.first+y.cores && y.first < x.first+x.cores {
				return Cores
			}
			tie = Host
		}
	}
	return tie
}
