package refine

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// dropIdleCopies drops the copies that nothing reads. The others may then find other gaps, and other sources.
func (t *timer) dropIdleCopies(l list) list {
	for len(l) > t.NumTasks() && !math.IsInf(t.time(l, 0, math.Inf(1)), 1) {
		needed := make([]bool, len(l))
		for _, m := range t.traffic.moves {
			if m.source != none {
				needed[m.source] = true
			}
		}
		t.eachOrder(l, func(source, _ int32) { needed[source] = true })
		for task := range int32(t.NumTasks()) {
			if len(t.Children(int(task))) == 0 {
				needed[t.firstCopy(l, task)] = true
			}
		}
		if !slices.Contains(needed, false) {
			break
		}
		kept := l[:0]
		for i, r := range l {
			if needed[i] {
				kept = append(kept, r)
			}
		}
		l = kept
	}
	return l
}

// eachOrder visits the runs of a timed list that wait for another without reading from it.
func (t *timer) eachOrder(l list, visit func(source, waiter int32)) {
	for task := range t.latest {
		t.latest[task] = none
	}
	for i, r := range l {
		for _, parent := range t.traffic.orders[r.task] {
			visit(t.firstCopy(l, parent), int32(i))
		}
		t.latest[r.task] = int32(i)
	}
}

// planWithTraffic returns a list's runs and moves in order of start, then of finish, then of booking.
func (t *timer) planWithTraffic(l list) (brokers.Plan, error) {
	if l = t.dropIdleCopies(slices.Clone(l)); math.IsInf(t.time(l, 0, math.Inf(1)), 1) {
		return nil, errors.New("a task of the list would never end")
	}
	type entry struct {
		brokers.Step
		span     *brokers.Span
		position int32 // none for a move
	}
	entries, moves := make([]entry, 0, len(l)+len(t.traffic.moves)), t.traffic.moves
	for i, r := range l {
		for ; len(moves) > 0 && int(moves[0].reader) == i; moves = moves[1:] {
			if m := moves[0]; m.from != m.to || len(t.route(m.from, m.to).links) > 0 {
				step := &brokers.Move{Datum: t.traffic.data[m.datum].Datum, From: int(m.from), To: int(m.to), Alone: true, Planned: &m.Span}
				entries = append(entries, entry{brokers.Step{Move: step}, step.Planned, none})
			}
		}
		step := &brokers.Run{Task: int(r.task), Cores: []brokers.Core{t.cores[r.core]}, Planned: &brokers.Span{Start: r.start, Finish: r.finish}}
		entries = append(entries, entry{brokers.Step{Run: step}, step.Planned, int32(i)})
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(a.span.Finish, b.span.Finish))
	})
	plan, stepOf := make(brokers.Plan, len(entries)), make([]int, len(l))
	for i, e := range entries {
		plan[i] = e.Step
		if e.position != none {
			stepOf[e.position] = i
		}
	}
	if len(l) > t.NumTasks() { // by default, any copy would do
		t.eachOrder(l, func(source, waiter int32) {
			plan[stepOf[waiter]].After = append(plan[stepOf[waiter]].After, stepOf[source])
		})
	}
	return plan, nil
}
