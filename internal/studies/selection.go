package studies

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A selection is some of a table's runs. Columns have the names that they have in
// the runs table, and their values are written as simrun export writes them.
type selection struct {
	table *table
	rows  []int
}

func (t *table) all() selection {
	rows := make([]int, t.rows)
	for i := range rows {
		rows[i] = i
	}
	return selection{t, rows}
}

// levels returns the values that the whole table has in a column.
func (s selection) levels(column string) []traces.Cell {
	if f := s.table.factor(column); f != nil {
		return f.levels
	}
	return nil
}

func (s selection) where(column, value string) selection {
	kept := selection{table: s.table}
	level := slices.IndexFunc(s.levels(column), func(c traces.Cell) bool { return c.String() == value })
	if level < 0 {
		return kept
	}
	levelOf := s.table.factor(column).levelOf
	for _, row := range s.rows {
		if int(levelOf[row]) == level {
			kept.rows = append(kept.rows, row)
		}
	}
	return kept
}

// sample returns a metric of the runs that have it.
func (s selection) sample(metric string) (sample stats.Sample) {
	column := s.table.metrics[metric]
	for _, row := range s.rows {
		if !math.IsNaN(column[row]) {
			sample.Add(s.table.draw(row), column[row])
		}
	}
	return sample
}

// pairs are a metric of runs that differ in one column only: first[i] and
// second[i] met the same inputs, and are of draws[i].
type pairs struct {
	first, second []float64
	draws         []int
}

// pair matches the runs that have one value in a column with those that have
// another. A run without a partner, or whose partner lacks the metric, is left out.
func (s selection) pair(metric, column, first, second string) (p pairs) {
	values, differing := s.table.metrics[metric], s.table.factor(column)
	partners := map[int64]float64{}
	for _, row := range s.where(column, second).rows {
		partners[s.table.instance(row, differing)] = values[row]
	}
	for _, row := range s.where(column, first).rows {
		partner, found := partners[s.table.instance(row, differing)]
		if found && !math.IsNaN(partner) && !math.IsNaN(values[row]) {
			p.first, p.second = append(p.first, values[row]), append(p.second, partner)
			p.draws = append(p.draws, s.table.draw(row))
		}
	}
	return p
}
