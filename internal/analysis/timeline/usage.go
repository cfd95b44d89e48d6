package timeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// busy counts the cores that attempts hold; a time-shared host has no more than its own.
func (l *Log) busy(begin, end float64) Series {
	t, asked := newTally(begin, end), make([][]span, len(l.Hosts))
	for _, a := range l.attempts {
		cores := 0.0
		for h := range a.holds() {
			if h.first == shared {
				asked[h.host] = append(asked[h.host], span{a.Start, a.Finish, float64(h.cores)})
			} else {
				cores += float64(h.cores)
			}
		}
		t.add(a.Start, a.Finish, cores)
	}
	for i, spans := range asked {
		for s := range capped(spans, float64(l.Hosts[i].Cores)) {
			t.add(s.start, s.finish, s.level)
		}
	}
	return t.series()
}

// queued counts the tasks that are ready, not yet done, and running nowhere.
func (l *Log) queued(begin, end float64) Series {
	t, several := newTally(begin, end), map[TaskKey][]*Activity{}
	for _, a := range slices.Backward(slices.Concat(l.attempts, l.waiting)) { // so a task's first attempt comes last
		attempts := several[a.key()]
		attempts = append(attempts, a)
		if a.attempt > 1 {
			several[a.key()] = attempts
			continue
		}
		slices.SortFunc(attempts, func(a, b *Activity) int { return cmp.Compare(a.Start, b.Start) })
		idleFrom := a.Ready
		for _, next := range attempts {
			t.add(idleFrom, min(next.Start, end), 1)
			if idleFrom = max(idleFrom, next.Finish); !next.kind.leavesWork() {
				break
			}
		}
	}
	return t.series()
}

func (l *Log) placed(begin, end float64) Series {
	t := newTally(begin, end)
	for _, a := range l.Stays {
		t.add(a.Start, a.Finish, 1)
	}
	return t.series()
}

func (r *Run) addPower(result *traces.Result) error {
	all, part := newTally(r.Begin, r.End), newTally(r.Begin, r.End)
	err := Each(result.Power(), r.RunID, func(row *traces.Power) int64 { return row.RunID }, func(row *traces.Power) {
		all.add(row.Start, row.Finish, row.Watts)
		part.add(row.Start, row.Finish, row.WorkingWatts)
	})
	r.Watts, r.WorkingWatts = all.series(), part.series()
	return err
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

func (l *Log) plan() Plan {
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
