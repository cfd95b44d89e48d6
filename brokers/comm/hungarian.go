package comm

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const hungarianDetails = `The optimum of the assignment problem. Source: Jonker and Volgenant, "A Shortest Augmenting
Path Algorithm for Dense and Sparse Linear Assignment Problems", Computing 38, 1987.`

// hungarian goes by shortest augmenting paths. Once the costs are known, n blocks on m hosts take O(n²m) time at worst,
// where neighbouring hosts with equal costs count as one.
type hungarian struct{}

// Plan implements [brokers.Planner].
func (hungarian) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return placeBlocks(p, func(l *layout) []int { return leastAssignment(l.costs(), p.StopIfCancelled) })
}

// leastAssignment returns a column for each row. It overwrites the costs.
func leastAssignment(costs [][]float64, stopIfCancelled func()) []int {
	capInfinite(costs)
	firsts := mergeEqualColumns(costs)
	groups := len(firsts) - 1
	m := matcher{
		costs: costs, groupOf: make([]int, len(costs)), rowsOf: make([][]int, groups), room: make([]int, groups),
		prices: make([]float64, groups), distances: make([]float64, groups), via: make([]int, groups), order: count(groups),
	}
	for group := range m.room {
		m.room[group] = firsts[group+1] - firsts[group]
	}
	for row := range costs {
		stopIfCancelled()
		m.augment(row)
	}
	columns := make([]int, len(costs))
	for row, group := range m.groupOf {
		columns[row], firsts[group] = firsts[group], firsts[group]+1
	}
	return columns
}

// mergeEqualColumns keeps one of each run of equal columns, such as the hosts of a cluster.
// It returns where each run began, and where the last ended.
func mergeEqualColumns(costs [][]float64) (firsts []int) {
	columns := len(costs[0])
	for column := range columns {
		if column == 0 || slices.ContainsFunc(costs, func(row []float64) bool { return row[column] != row[column-1] }) {
			firsts = append(firsts, column)
		}
	}
	for _, row := range costs {
		for group, column := range firsts {
			row[group] = row[column]
		}
	}
	return append(firsts, columns)
}

// capInfinite makes a pair without a route dearer than any assignment that has none such.
func capInfinite(costs [][]float64) {
	limit := 0.0
	for _, row := range costs {
		dearest := 0.0
		for _, cost := range row {
			if cost > dearest && !math.IsInf(cost, 1) {
				dearest = cost
			}
		}
		limit += dearest
	}
	limit = min(max(2*limit, math.SmallestNonzeroFloat64), math.MaxFloat64/float64(4*len(costs)))
	for _, row := range costs {
		for i, cost := range row {
			row[i] = min(cost, limit)
		}
	}
}

// In a matcher every matched row is in a group of columns at which its cost less the
// group's price is least.
type matcher struct {
	costs   [][]float64
	groupOf []int
	rowsOf  [][]int
	room    []int
	prices  []float64

	// Of one search, by group.
	distances []float64
	via       []int // the row before it on the path
	order     []int // the groups, those that are settled first
}

// augment matches one more row, along a shortest path to a group with room.
func (m *matcher) augment(start int) {
	for group := range m.distances {
		m.distances[group] = math.Inf(1)
	}
	settled, nearest := 0, m.relax(start, 0, m.order)
	for ; m.room[m.order[nearest]] == 0; settled++ {
		full := m.order[nearest]
		m.order[settled], m.order[nearest] = full, m.order[settled]
		for _, row := range m.rowsOf[full] {
			nearest = settled + 1 + m.relax(row, m.distances[full]-(m.costs[row][full]-m.prices[full]), m.order[settled+1:])
		}
	}
	group := m.order[nearest]
	for _, passed := range m.order[:settled] {
		m.prices[passed] += m.distances[passed] - m.distances[group]
	}
	for m.room[group]--; ; {
		row := m.via[group]
		m.rowsOf[group] = append(m.rowsOf[group], row)
		group, m.groupOf[row] = m.groupOf[row], group
		if row == start {
			return
		}
		m.rowsOf[group] = slices.DeleteFunc(m.rowsOf[group], func(other int) bool { return other == row })
	}
}

// relax extends the paths through a row, and returns the place of the nearest open group.
// Of equals one with room is taken, which ends the search early.
func (m *matcher) relax(row int, offset float64, open []int) (nearest int) {
	costs, distances, prices, least := m.costs[row], m.distances, m.prices, math.Inf(1)
	for i, group := range open {
		distance := distances[group]
		if through := offset + costs[group] - prices[group]; through < distance {
			distance, distances[group], m.via[group] = through, through, row
		}
		if distance <= least && (distance < least || m.room[group] > 0) {
			nearest, least = i, distance
		}
	}
	return nearest
}
