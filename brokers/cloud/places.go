package cloud

import (
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// A place is where a path could go: on a core, after so many of its tasks.
type place struct {
	core               brokers.Core
	index              int
	late, cost, finish float64 // by how much it would miss its latest times, and what it would add
	start              float64
	fresh              int // 1 if it would begin a lease
}

// runnableTogether returns how many of a path's first tasks one host can run: at least one.
func (a *assignment) runnableTogether(path []int) (most int) {
	for host := range a.Eligible(path[0]) {
		length := slices.IndexFunc(path, func(task int) bool { return !a.CanRun(task, host) })
		if length < 0 {
			return len(path)
		}
		most = max(most, length)
	}
	return most
}

// placesFor lists every place that keeps the order free of cycles: on the cores in use, on one
// more of each host, and on one more host of each rented type. The list is valid until the next call.
func (a *assignment) placesFor(path []int) []place {
	places := a.places[:0]
	a.followers.of(path[0])
	a.forerunners.of(path[len(path)-1])
	offered := map[string]bool{}
	for host := range a.Eligible(path[0]) {
		if slices.ContainsFunc(path, func(task int) bool { return !a.CanRun(task, host) }) {
			continue
		}
		span, used := a.span(host)
		terms, rented := a.Host(host).Rental()
		fresh := rented && !used && !isTaken(a.Host(host))
		if fresh && offered[terms.Type] {
			continue
		}
		emptyOffered := math.Inf(1)
		for index := range a.Host(host).Cores() {
			core := brokers.Core{Host: host, Index: index}
			queue := a.queues[core]
			if len(queue) == 0 {
				if a.FreeAt(core) >= emptyOffered {
					continue
				}
				emptyOffered = a.FreeAt(core)
			}
			for at := a.afterForerunners(queue); at <= len(queue) && (at == 0 || !a.followers.has(queue[at-1])); at++ {
				places = append(places, a.judge(path, place{core: core, index: at}, span, used))
			}
		}
		if fresh && len(places) > 0 && !math.IsInf(places[len(places)-1].late, 1) { // else it lacks a route that others of its type may have
			offered[terms.Type] = true
		}
	}
	a.places = places
	return places
}

func isTaken(host brokers.Host) bool {
	_, leased := host.Lease()
	return leased || host.Load() > 0
}

// afterForerunners returns the first place in a queue that has no forerunner after it. None ends later than the path.
func (a *assignment) afterForerunners(queue []int) (index int) {
	index = sort.Search(len(queue), func(i int) bool { return a.finish[queue[i]] > a.finish[a.forerunners.origin] })
	for index > 0 && !a.forerunners.has(queue[index-1]) {
		index--
	}
	return index
}

// span returns from when to when a host has tasks, if it has any.
func (a *assignment) span(host int) (span brokers.Span, used bool) {
	for index := range a.Host(host).Cores() {
		if queue := a.queues[brokers.Core{Host: host, Index: index}]; len(queue) > 0 {
			last := queue[len(queue)-1]
			span, used = widen(span, used, a.finish[queue[0]]-a.length[queue[0]], a.finish[last]+a.stageOut(last)), true
		}
	}
	return span, used
}

func widen(span brokers.Span, exists bool, start, finish float64) brokers.Span {
	if !exists {
		return brokers.Span{Start: start, Finish: finish}
	}
	return brokers.Span{Start: min(span.Start, start), Finish: max(span.Finish, finish)}
}

const offPath = -1

// judge times a path at a place, with all other tasks' times as they are.
func (a *assignment) judge(path []int, at place, span brokers.Span, used bool) place {
	host, free, busy, start := a.Host(at.core.Host), 0.0, 0.0, 0.0
	home, completion := 0.0, 0.0 // of the path's files, and of the path
	before, next := neighbours(a.queues[at.core], at.index)
	if before != none {
		free = a.finish[before]
	}
	for i, task := range path {
		free, at.cost = max(free, a.opensOn(task, at.core)), at.cost+a.Task(task).StagingCost(host)
		for _, e := range a.Parents(task) {
			if finish := a.tried[e.Parent]; finish != offPath {
				free = max(free, finish+a.EdgeTime(e, at.core.Host, at.core.Host))
				at.cost += a.EdgeCost(e, at.core.Host, at.core.Host)
			} else {
				free = max(free, a.finish[e.Parent]+a.edgeTime(e, a.core[e.Parent].Host, at.core.Host))
				at.cost += a.edgeCost(e, host, e.Parent)
			}
		}
		if i == 0 {
			start = free
		}
		free, busy = free+a.Time(task, at.core.Host), busy+a.Time(task, at.core.Host)
		home, completion = max(home, free+a.StageOutTime(task, at.core.Host)), max(completion, free+a.StageOutDelay(task, at.core.Host))
		a.tried[task], at.late = free, max(at.late, overBy(free+a.StageOutTime(task, at.core.Host), a.deadline[task]))
	}
	for _, task := range path {
		for _, e := range a.Children(task) {
			if a.tried[e.Child] == offPath {
				at.late = max(at.late, overBy(a.tried[task]+a.edgeTime(e, at.core.Host, a.core[e.Child].Host)+a.length[e.Child], a.latest[e.Child]))
				at.cost += a.edgeCost(e, host, e.Child)
			}
		}
		a.tried[task] = offPath // it is no later task's child
	}
	end := home
	if next != none { // what follows on the core is pushed back
		at.late = max(at.late, overBy(free+a.length[next], a.latest[next]))
		end = max(end, span.Finish+max(0, free+a.length[next]-a.finish[next]))
	}
	at.start, at.finish, at.cost = start, brokers.Rounded(completion), at.cost+busy*host.Price()/3600
	if _, rented := host.Rental(); rented && !math.IsInf(end, 1) {
		at.cost += a.rent(host, widen(span, used, start, end), true) - a.rent(host, span, used)
		if !used && !isTaken(host) {
			at.fresh = 1
		}
	}
	at.cost = brokers.Rounded(at.cost)
	return at
}

// edgeCost returns what an edge costs between a host and that of another task. One without a core is taken to be elsewhere.
func (a *assignment) edgeCost(e brokers.Edge, host brokers.Host, other int) float64 {
	if !a.assigned(other) {
		return host.TransferPrice() * e.Bytes / 1e9
	}
	return a.EdgeCost(e, host.Index(), a.core[other].Host)
}

// rent returns what a host's lease would cost with the job's tasks on it for a span, or with none.
func (a *assignment) rent(host brokers.Host, span brokers.Span, used bool) float64 {
	terms, _ := host.Rental()
	rest, _ := host.Rest(power.Off)
	if used {
		span.Start -= rest.Leave.Seconds
	}
	lease, leased := host.Lease()
	if isTaken(host) {
		if !leased { // an earlier plan will rent it
			lease.Start = a.Now()
		}
		span, used = widen(span, used, lease.Start, a.FreeAt(brokers.Core{Host: host.Index()})), true
		span.Start = lease.Start
	}
	if !used {
		return 0
	}
	return terms.Cost(span.Finish - span.Start)
}
