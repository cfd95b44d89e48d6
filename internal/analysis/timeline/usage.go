package timeline

import (
	"cmp"
	"math"
	"slices"
)

// busy counts the cores that attempts hold; a time-shared host has no more than its own.
func (l *log) busy(begin, end float64) Series {
	t, asked := newTally(begin, end), make([][]span, len(l.hosts))
	for _, a := range l.attempts {
		cores := 0.0
		for _, h := range a.holds {
			if h.first == shared {
				asked[h.host] = append(asked[h.host], span{a.start, a.finish, float64(h.cores)})
			} else {
				cores += float64(h.cores)
			}
		}
		t.add(a.start, a.finish, cores)
	}
	for i, spans := range asked {
		for s := range capped(spans, float64(l.hosts[i].cores)) {
			t.add(s.start, s.finish, s.level)
		}
	}
	return t.series()
}

// queued counts the tasks that are ready, not yet done, and running nowhere.
func (l *log) queued(begin, end float64) Series {
	t, several := newTally(begin, end), map[taskKey][]*activity{}
	for _, a := range slices.Backward(slices.Concat(l.attempts, l.waiting)) { // so a task's first attempt comes last
		attempts := several[a.key()]
		attempts = append(attempts, a)
		if a.attempt > 1 {
			several[a.key()] = attempts
			continue
		}
		slices.SortFunc(attempts, func(a, b *activity) int { return cmp.Compare(a.start, b.start) })
		idleFrom := a.ready
		for _, next := range attempts {
			t.add(idleFrom, min(next.start, end), 1)
			if idleFrom = max(idleFrom, next.finish); !next.kind.leavesWork() {
				break
			}
		}
	}
	return t.series()
}

func (l *log) placed(begin, end float64) Series {
	t := newTally(begin, end)
	for _, a := range l.stays {
		t.add(a.start, a.finish, 1)
	}
	return t.series()
}

func (l *log) power(begin, end float64) (watts, working Series) {
	all, part := newTally(begin, end), newTally(begin, end)
	for _, d := range l.draws {
		all.add(d.start, d.finish, d.watts)
		part.add(d.start, d.finish, d.working)
	}
	return all.series(), part.series()
}

// A Plan sets the finishes that a planner expected against those that were simulated.
type Plan struct {
	Tasks         int       // done attempts and copies with a planned finish
	Sample        []Planned // all, or evenly spaced ones in order of ending, and the worst
	Mean, Largest float64   // of simulated − planned; the largest by size
}

// Planned is one task's two finishes.
type Planned struct{ Planned, Simulated float64 }

const mostPlanned = 1500

func (l *log) plan() Plan {
	p, worst := Plan{Tasks: len(l.planned)}, 0
	for i, one := range l.planned {
		late := one.Simulated - one.Planned
		if p.Mean += late / float64(p.Tasks); math.Abs(late) > math.Abs(p.Largest) {
			p.Largest, worst = late, i
		}
	}
	stride := (p.Tasks + mostPlanned - 1) / mostPlanned
	for i, one := range l.planned {
		if i%stride == 0 || i == worst {
			p.Sample = append(p.Sample, one)
		}
	}
	return p
}
