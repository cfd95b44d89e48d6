package brokers

import (
	"cmp"
	"slices"
)

// heldMemory is what the runs that have started on a host may still hold.
type heldMemory struct {
	lastStart float64
	holds     []memoryStep // each until its from
}

// takeMemory returns the first time from start at which the run has its memory.
func (r *replay) takeMemory(run Run, start, length float64) float64 {
	bytes := r.Task(run.Task).Memory()
	var hosts []*heldMemory
	for _, core := range run.Cores {
		if !r.holdsMemory(run.Task, core.Host, length) {
			continue
		}
		m := r.heldOn(core.Host)
		if slices.Contains(hosts, m) {
			continue
		}
		hosts, start = append(hosts, m), max(start, m.lastStart)
		slices.SortFunc(m.holds, func(a, b memoryStep) int { return cmp.Compare(b.from, a.from) })
		used := bytes
		for i, hold := range m.holds { // those that end last stay
			if used += hold.used; used > r.Host(core.Host).Memory() || hold.from <= start {
				start, m.holds = max(start, hold.from), m.holds[:i]
				break
			}
		}
	}
	start = r.run.AvoidWindows(r.shares, start, length)
	for _, m := range hosts {
		m.lastStart, m.holds = start, append(m.holds, memoryStep{start + length, bytes})
	}
	return start
}

func (r *replay) heldOn(host int) *heldMemory {
	if r.memory[host] == nil {
		m := new(heldMemory)
		for _, p := range r.run.Host(host).Holders() {
			m.lastStart = max(m.lastStart, p.Span().Start)
			m.holds = append(m.holds, memoryStep{p.Span().Finish, p.Memory()})
		}
		r.memory[host] = m
	}
	return r.memory[host]
}
