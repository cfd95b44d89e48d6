package brokers

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// A Broadcast is a datum that one host has and several others want. Its hosts have
// numbers of their own: 0 is the root, and the others follow it round the platform.
type Broadcast struct {
	problem *Problem
	datum   Datum
	hosts   []int
}

// NumHosts returns the number of hosts, with the root. It is at least 3.
func (b *Broadcast) NumHosts() int { return len(b.hosts) }

// Host describes one of the broadcast's hosts.
func (b *Broadcast) Host(i int) Host { return b.problem.Host(b.hosts[i]) }

// Bytes returns the datum's expected size.
func (b *Broadcast) Bytes() float64 { return b.datum.Bytes() }

// Time is [Problem.MoveTime] for the datum, between two of the broadcast's hosts.
func (b *Broadcast) Time(from, to int) float64 {
	b.problem.StopIfCancelled()
	return b.problem.MoveTime(b.Bytes(), b.hosts[from], b.hosts[to])
}

// Route is [Problem.Route] between two of the broadcast's hosts.
func (b *Broadcast) Route(from, to int) ([]network.Hop, bool) {
	return b.problem.Route(b.hosts[from], b.hosts[to])
}

// A Send passes a broadcast's datum from one of its hosts to another.
type Send struct{ From, To int }

// A Broadcaster is a planner that chooses how broadcasts spread. It places tasks as HEFT
// does, and every datum that is then read on two or more other hosts is a broadcast.
//
// A host makes its sends one after another, in any network model. On the exclusive network
// those that want the same link are planned to have it in the order they come, so the
// plan holds there as on the ideal one.
//
// A host whose sender has no route to it, is served by the root. On a
// platform with stores all read from a store, so nothing is a broadcast.
type Broadcaster struct {
	// Sends returns one send to each host but the root, from the root or a host that an
	// earlier send has reached.
	Sends func(*Broadcast) []Send
	// Segments, if above 1, cuts the datum into so many equal parts. A host makes all its
	// sends with the first, as soon as it has that, then with the second, and so on.
	Segments int
}

// Plan implements [Planner].
func (c Broadcaster) Plan(p *Problem) (Plan, error) { return c.plan(p, (*relay).addSends) }

func (c Broadcaster) plan(p *Problem, addSends func(*relay) error) (Plan, error) {
	schedule, order := p.NewSchedule(), slices.Values(p.order)
	if slices.ContainsFunc(p.tasks, needsRank) {
		order = p.ByPriority(p.BottomLevels())
	}
	for task := range order {
		schedule.Book(schedule.Earliest(task))
	}
	runs, err := schedule.Plan()
	if err != nil || p.NumStores() > 0 {
		return runs, err
	}
	e, wanted := p.newEvaluator(len(p.tasks)), readingHosts(p, runs)
	for _, step := range runs {
		for datum := range p.Task(step.Run.Task).Inputs() {
			if b := e.broadcastOf(datum, wanted[datum]); b != nil {
				r, err := e.newRelay(b, c.Sends(b), max(1, c.Segments))
				if err == nil {
					err = addSends(r)
				}
				if err != nil {
					return nil, fmt.Errorf("its broadcast of the output of task %q: %w", datum.producer.Name(), err)
				}
			}
			delete(wanted, datum)
		}
		if err := e.add(step); err != nil {
			return nil, err
		}
	}
	return e.plan, nil
}

// needsRank reports whether it matters when a task is booked. Ranks look at every route.
func needsRank(t *state.Task) bool {
	return !t.Pinned() || t.Timed() || t.IsBatch() || t.Spec().Work > 0
}

// readingHosts returns, for each datum, the hosts of its readers, but for those that are down and so could pass nothing on.
func readingHosts(p *Problem, runs Plan) map[Datum][]int {
	hosts := map[Datum][]int{}
	for _, step := range runs {
		for datum := range p.Task(step.Run.Task).Inputs() {
			if lead := step.Run.Cores[0].Host; p.Host(lead).Up() {
				hosts[datum] = append(hosts[datum], lead)
			}
		}
	}
	return hosts
}

// broadcastOf returns nil if too few hosts want the datum, or nobody knows where it will be.
func (e *evaluator) broadcastOf(datum Datum, readers []int) *Broadcast {
	if producer := datum.producer.live(); len(readers) < 2 || !e.has(producer) && !producer.Placed() {
		return nil
	}
	root := e.origin(datum.producer.live())
	hosts, n := append([]int{root}, readers...), e.NumHosts()
	slices.SortFunc(hosts, func(a, b int) int { return (a+n-root)%n - (b+n-root)%n })
	if hosts = slices.Compact(hosts); len(hosts) < 3 {
		return nil
	}
	return &Broadcast{e.Problem, datum, hosts}
}

// receivers checks sends, and lists them by sender.
func (b *Broadcast) receivers(sends []Send) ([][]int, error) {
	receivers, reached := make([][]int, len(b.hosts)), make([]bool, len(b.hosts))
	reached[0] = true
	for i, s := range sends {
		switch {
		case min(s.From, s.To) < 0 || max(s.From, s.To) >= len(b.hosts):
			return nil, fmt.Errorf("send %d is from host %d to host %d, but the broadcast has only 0 to %d", i, s.From, s.To, len(b.hosts)-1)
		case !reached[s.From]:
			return nil, fmt.Errorf("send %d is from host %q, which no earlier send reaches", i, b.Host(s.From).Name())
		case reached[s.To]:
			return nil, fmt.Errorf("send %d is to host %q, which has the datum already", i, b.Host(s.To).Name())
		case math.IsInf(b.Time(s.From, s.To), 1):
			s.From = 0
		}
		receivers[s.From], reached[s.To] = append(receivers[s.From], s.To), true
	}
	if i := slices.Index(reached, false); i >= 0 {
		return nil, fmt.Errorf("no send reaches host %q", b.Host(i).Name())
	}
	return receivers, nil
}
