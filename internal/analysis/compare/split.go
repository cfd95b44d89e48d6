package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// A part is the rows that agree in some columns, in order of instance.
type part struct {
	values []traces.Cell
	rows   []row
	first  int32 // the least index of its rows
}

// split returns the parts in the order of the sweep.
func (s *Sweep) split(by []string) []part {
	parts := []part{{rows: s.rows}}
	for _, name := range by {
		var finer []part
		for _, p := range parts {
			finer = append(finer, p.split(s.factor(name))...)
		}
		parts = finer
	}
	if slices.ContainsFunc(by, dividesJobs) { // failed runs, whose jobs are unknown, make no group by themselves
		parts = slices.DeleteFunc(parts, func(p part) bool { return !slices.ContainsFunc(p.rows, func(r row) bool { return !r.failed }) })
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.first, b.first) })
	return parts
}

// split returns a part for each level that has rows, in order of level.
func (p part) split(f factor) (parts []part) {
	levels := f.levels
	if levels == nil { // only brokers that lack the parameter have run so far
		levels = []traces.Cell{{}}
	}
	byLevel := map[int32]*part{}
	add := func(level int32, r row) {
		to := byLevel[level]
		if to == nil {
			to = &part{values: append(slices.Clone(p.values), levels[level]), first: r.index}
			byLevel[level] = to
		}
		to.rows, to.first = append(to.rows, r), min(to.first, r.index)
	}
	for _, r := range p.rows {
		if level := f.ids[r.index]; level != everyLevel {
			add(level, r)
			continue
		}
		for level := range levels {
			add(int32(level), r)
		}
	}
	for _, level := range slices.Sorted(maps.Keys(byLevel)) {
		parts = append(parts, *byLevel[level])
	}
	return parts
}
