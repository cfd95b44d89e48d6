package compare

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// A condition asks for one value in a column.
type condition struct{ column, value string }

func parseConditions(where []string, axes []traces.Axis) (conditions []condition, err error) {
	for _, written := range where {
		path, value, found := strings.Cut(written, "=")
		column := path
		switch {
		case !found:
			return nil, input.Position{}.Errorf("a filter is PATH=VALUE, as in workload.n=100, and not %q", written)
		case dividesJobs(path):
			return nil, input.Position{}.Errorf("a filter keeps whole runs, and %s divides the jobs of a run; group by it instead", path)
		case path != "broker": // which every result has
			if column, err = groupColumn(path, axes); err != nil {
				return nil, err
			}
		}
		conditions = append(conditions, condition{column, value})
	}
	return conditions, nil
}

// Where returns the sweep of the runs that meet some conditions, each PATH=VALUE: one of those on each path.
// A broker that lacks a parameter stays beside each of its values.
func (s *Sweep) Where(where []string) (*Sweep, error) {
	conditions, err := parseConditions(where, s.manifest.Axes)
	if err != nil || conditions == nil {
		return s, err
	}
	wanted := map[string]map[int32]bool{} // by column: variants, or levels
	for _, c := range conditions {
		ids, err := s.matches(c)
		if err != nil {
			return nil, err
		} else if wanted[c.column] == nil {
			wanted[c.column] = map[int32]bool{everyLevel: true}
		}
		for _, id := range ids {
			wanted[c.column][id] = true
		}
	}
	rows := slices.Clone(s.rows)
	for column, ids := range wanted {
		if column == "broker" {
			rows = slices.DeleteFunc(rows, func(r row) bool { return !ids[r.variant] })
		} else {
			levels := s.factor(column).ids
			rows = slices.DeleteFunc(rows, func(r row) bool { return !ids[levels[r.index]] })
		}
	}
	if len(rows) == 0 {
		return nil, input.Position{}.Errorf("there is nothing to compare: no finished run has %s", phrase(where))
	}
	only := s.only(rows)
	only.where = slices.Concat(s.where, where)
	return only, nil
}

// matches returns the variants or the levels that a condition names.
func (s *Sweep) matches(c condition) (ids []int32, _ error) {
	if c.column == "broker" {
		return s.roster.named("broker", c.value)
	}
	p, known := s.parameter(c.column), []string{}
	number, isNumber := quantity(c.value, p.Unit)
	for id, cell := range s.factor(c.column).levels {
		name := Level(c.column, cell)
		if known = append(known, name); name == c.value || isNumber && cell.Kind == traces.Number && cell.Number == number {
			ids = append(ids, int32(id))
		}
	}
	if ids == nil {
		return nil, input.Position{}.Errorf("no finished run has %s=%s; its values are %s", p.Path, c.value, abridged(known))
	}
	return ids, nil
}

func abridged(values []string) string {
	const mostListed = 20
	if len(values) > mostListed {
		values = append(values[:mostListed-1:mostListed-1], "…", values[len(values)-1])
	}
	return strings.Join(values, ", ")
}

// quantity reads a number as a scenario may have it, such as 100Mbps.
func quantity(value, unit string) (float64, bool) {
	declared, hasUnit := map[string]config.Type{
		"s": config.TypeFor[units.Seconds](), "B": config.TypeFor[units.Bytes](), "B/s": config.TypeFor[units.Bandwidth](),
		"flop": config.TypeFor[units.Flop](), "flop/s": config.TypeFor[units.Speed](), "W": config.TypeFor[units.Watts](), "J": config.TypeFor[units.Joules](),
	}[unit]
	if !hasUnit {
		declared = config.TypeFor[float64]()
	}
	parsed, err := declared.Parse(value)
	if err != nil {
		return 0, false
	}
	return parsed.Float(), true
}

// only returns the sweep that some of the rows would have made by themselves. It takes them over.
func (s *Sweep) only(rows []row) *Sweep {
	var indices, variants []int32
	for _, r := range rows {
		indices, variants = append(indices, r.index), append(variants, r.variant)
	}
	indices, newIndex := renumber(indices, len(s.rows))
	variants, newVariant := renumber(variants, len(s.roster.variants))
	for i := range rows {
		rows[i].index, rows[i].variant = newIndex[rows[i].index], newVariant[rows[i].variant]
	}
	only, roster := *s, *s.roster
	roster.variants = pick(s.roster.variants, variants)
	only.rows, only.roster, only.runIDs, only.metrics, only.factors, only.notes = rows, &roster, pick(s.runIDs, indices), nil, nil, nil
	for _, m := range s.metrics {
		only.metrics = append(only.metrics, m.only(indices))
	}
	for _, f := range s.factors {
		only.factors = append(only.factors, f.only(indices))
	}
	for _, n := range s.notes {
		if newIndex[n.index] >= 0 {
			n.index, n.variant = newIndex[n.index], newVariant[n.variant]
			only.notes = append(only.notes, n)
		}
	}
	return only.WithJobs(s.jobs)
}

// renumber returns the distinct ones among some numbers below a limit, in order, and the place of each number there, or -1.
// It passes over numbers below 0.
func renumber(numbers []int32, limit int) (distinct, places []int32) {
	places = slices.Repeat([]int32{-1}, limit)
	for _, n := range numbers {
		if n >= 0 {
			places[n] = 0
		}
	}
	for n := range places {
		if places[n] == 0 {
			places[n], distinct = int32(len(distinct)), append(distinct, int32(n))
		}
	}
	return distinct, places
}

func pick[T any](all []T, indices []int32) (picked []T) {
	picked = slices.Grow(picked, len(indices))
	for _, i := range indices {
		picked = append(picked, all[i])
	}
	return picked
}

func (m measure) only(indices []int32) measure {
	end := len(indices)
	for end > 0 && !m.has(indices[end-1]) {
		end--
	}
	m.values = pick(m.values, indices[:end])
	return m
}

func (f factor) only(indices []int32) factor {
	f.ids = pick(f.ids, indices)
	levels, newLevel := renumber(f.ids, len(f.levels))
	for i, id := range f.ids {
		if id != everyLevel {
			f.ids[i] = newLevel[id]
		}
	}
	f.levels = pick(f.levels, levels)
	return f
}

// phrase puts conditions into words, as "broker = heft or cpop, and seed = 1".
func phrase(where []string) string {
	var paths, parts []string
	for _, written := range where {
		path, value, _ := strings.Cut(written, "=")
		if i := slices.Index(paths, path); i >= 0 {
			parts[i] += " or " + value
		} else {
			paths, parts = append(paths, path), append(parts, path+" = "+value)
		}
	}
	return strings.Join(parts, ", and ")
}
