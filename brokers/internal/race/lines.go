package race

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// slack keeps a bound below a score, however that is summed and rounded.
const slack = 0x1p-36

// bound returns a little less than a task's score with such a finish.
func (r *Race) bound(task int, finish float64) float64 {
	return float64(finish*(1-slack)) + float64(r.score(task, 0)*(1+slack))
}

// mayLineUp reports whether a task starts on each host when its inputs are there and a core is free.
func (r *Race) mayLineUp(task int) bool {
	const mostInLines = 1 << 22 // 128 MB
	if r.booksLinks || r.inLines > mostInLines || !r.problem.Copyable(task) {
		return false
	}
	if r.times == nil {
		r.times, r.lines = make([]float64, r.problem.NumHosts()), make([]line, r.problem.NumHosts())
		for host := range r.problem.NumHosts() {
			for range r.problem.Host(host).Reservations() {
				r.lines = nil
			}
		}
	}
	return r.lines != nil
}

func (r *Race) lineUp(e entry, time float64) {
	l := &r.lines[e.host]
	r.inLines++
	l.tasks.Push(pq.Item[entry]{Key: r.bound(int(e.task), time), Tie: int(e.task), Value: e})
	switch {
	case !l.handle.Queued():
		r.pushLine(int(e.host), math.Inf(-1))
	case l.tasks.First().Value == e:
		r.bounds.Lower(&l.handle, math.Inf(-1))
	}
}

func (r *Race) pushLine(host int, bound float64) {
	r.bounds.Push(pq.Item[entry]{Key: bound, Tie: all, Value: entry{task: all, host: int32(host)}, Handle: &r.lines[host].handle})
}

// freeAt returns when the host has a core free, which is the same for any task that it can run.
func (r *Race) freeAt(e entry) float64 {
	return r.Schedule.Try(int(e.host)).Fit(int(e.task), r.problem.Now()).Start
}

// reviewLine is for a line whose bound was the least. If that still holds, its first task leaves it.
func (r *Race) reviewLine(host int, was float64) {
	tasks := &r.lines[host].tasks
	for tasks.Len() > 0 && r.isVoid(tasks.First().Value) {
		tasks.Pop()
		r.inLines--
	}
	if tasks.Len() == 0 {
		return
	}
	first := tasks.First().Value
	free := r.freeAt(first)
	bound := float64(free*(1-slack)) + tasks.First().Key
	r.pushLine(host, bound)
	if bound > was {
		return
	}
	tasks.Pop()
	r.inLines--
	if r.Schedule.Ready(int(first.task), host) <= free {
		r.Enter(int(first.task))
	} else {
		r.reviewOnHost(first, bound)
	}
}

// reviewOnHost is for a task that was out of a host's line, as its inputs came late, and whose bound there was the least.
func (r *Race) reviewOnHost(e entry, was float64) {
	task, host := int(e.task), int(e.host)
	ready, time := r.Schedule.Ready(task, host), r.problem.Time(task, host)+r.problem.StageOutDelay(task, host)
	switch bound := r.bound(task, ready+time); {
	case ready <= r.freeAt(e):
		r.lineUp(e, time)
	case bound > was:
		r.bounds.Push(pq.Item[entry]{Key: bound, Tie: all, Value: e})
	default:
		r.Enter(task)
	}
}
