package brokers

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// improveWide is improve for a task that needs several things at once: cores,
// hosts, or a core and memory.
//
// A task runs at the pace of its slowest host, so each pace at the site is tried
// in turn, from the lead's down, with the hosts that can keep it.
func (s *Schedule) improveWide(best *Slot, lead int, ready float64) {
	b, t := s.problem.run, s.problem.tasks[best.Task]
	if s.taken[jobHost{t.Job(), lead}] && t.Distinct() {
		return
	}
	required, phases := t.Named(), best.phases()
	if required == nil {
		required = []int{lead}
	}
	helpers, lengths := []int{}, []float64{0}
	for _, host := range required {
		lengths[0] = max(lengths[0], b.EstimateIn(t, host, phases))
	}
	if t.Wide() {
		for _, host := range b.SiteHosts(lead) {
			if !slices.Contains(required, host) && b.Joins(t, host) {
				helpers, lengths = append(helpers, host), append(lengths, max(lengths[0], b.EstimateIn(t, host, phases)))
			}
		}
		slices.Sort(lengths)
	}
	for _, length := range slices.Compact(lengths) {
		search := wideSearch{Schedule: s, task: best.Task, length: length, hosts: slices.Clone(required), required: len(required)}
		for _, host := range helpers {
			if b.EstimateIn(t, host, phases) <= length {
				search.hosts = append(search.hosts, host)
			}
		}
		search.improve(best, ready)
	}
}

// A jobHost is a host that one of a job's distinct tasks has.
type jobHost struct {
	job  *state.Job
	host int
}

// take notes a task's host, and reports whether it was free to have it.
func take(taken *map[jobHost]bool, t *state.Task, host int) bool {
	if !t.Distinct() {
		return true
	} else if *taken == nil {
		*taken = map[jobHost]bool{}
	}
	free := !(*taken)[jobHost{t.Job(), host}] && !t.Taken(host)
	(*taken)[jobHost{t.Job(), host}] = true
	return free
}

// A wideSearch looks for the first time at which enough parts are free together.
// A part is one core of a spread task, or all of another task's cores on a host.
type wideSearch struct {
	*Schedule
	task     int
	length   float64
	hosts    []int // the lead first
	required int   // how many of the first hosts it must have

	parts  []part
	starts []float64 // scratch
}

type part struct {
	start float64 // it is not free before this
	core  Core    // Index is only of use if the task is spread
}

func (w *wideSearch) improve(best *Slot, start float64) {
	task := w.problem.Task(w.task)
	wanted := task.Nodes()
	if task.Spread() {
		wanted = task.Cores()
	}
	// No time before the wanted-th earliest part can serve, so go on from there.
	for sooner(start+w.length, best.Finish) {
		leadStart := w.findParts(start)
		if len(w.parts) < wanted {
			return
		}
		slices.SortStableFunc(w.parts, func(a, b part) int { return cmp.Compare(a.start, b.start) })
		if next := max(leadStart, w.parts[wanted-1].start); next > start {
			start = next
			continue
		}
		best.Host, best.Start, best.Finish, best.cores = w.hosts[0], start, start+w.length, w.coresOf(w.parts[:wanted], start)
	}
}

// findParts lists the parts host by host, and returns the earliest start on those required.
func (w *wideSearch) findParts(from float64) (leadStart float64) {
	task := w.problem.Task(w.task)
	w.parts = w.parts[:0]
	for i, host := range w.hosts {
		ready := from
		if m := w.memory(w.task, host, w.length); m != nil {
			ready = m.fit(w.problem.tasks[w.task], from, w.length, nil)
		}
		cores := w.cores(host)
		w.starts = w.starts[:0]
		for c := range cores {
			w.starts = append(w.starts, w.fit(&cores[c], ready, w.length))
			if task.Spread() {
				w.parts = append(w.parts, part{w.starts[c], Core{host, c}})
			}
		}
		slices.Sort(w.starts)
		earliest := w.starts[0]
		if !task.Spread() {
			earliest = w.starts[task.Cores()-1]
			w.parts = append(w.parts, part{earliest, Core{Host: host}})
		}
		if i < w.required {
			leadStart = max(leadStart, earliest)
		}
	}
	return leadStart
}

// coresOf picks the cores of parts that are all free at start.
func (w *wideSearch) coresOf(parts []part, start float64) []Core {
	task := w.problem.Task(w.task)
	var picked []Core
	for _, p := range parts {
		if task.Spread() {
			picked = append(picked, p.core)
			continue
		}
		cores := w.cores(p.core.Host)
		for c, missing := 0, task.Cores(); missing > 0; c++ {
			if w.fit(&cores[c], start, w.length) == start {
				picked, missing = append(picked, Core{p.core.Host, c}), missing-1
			}
		}
	}
	return picked
}
