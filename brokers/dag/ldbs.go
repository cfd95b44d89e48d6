package dag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const ldbsDetails = `Copies the parent that arrives last to the task's host, for as long as that brings the start
forward. It copies no further ancestors, and is slow on wide levels. Source: Doğan and Özgüner, "LDBS: A Duplication
Based Scheduling Algorithm for Heterogeneous Computing Systems", ICPP 2002. We follow a summary, not the paper.`

// ldbs repeatedly places the task and host of a level that finish first. Copies go into gaps. Ties go to the earlier
// task, then the earlier host. Only tasks of one core are copied, or get copies.
//
// A level of w tasks takes O(w²·m) trials at worst, and always if links are booked, and O(w·m) space.
type ldbs struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (d ldbs) Plan(p *brokers.Problem) (brokers.Plan, error) {
	l := levelTable{copier: newCopier(p, d.ScheduleOptions, 1), booksLinks: d.BookLinks, copied: make([]int, p.NumTasks())}
	for _, level := range p.Levels() {
		l.placeAll(level)
	}
	return l.schedule.Plan()
}

// A levelTable keeps each trial's finish until a booking can have changed it: one
// on the same host, or a copy of a parent or grandparent. If links are booked, any can.
type levelTable struct {
	copier
	rows   []levelRow
	cells  []float64
	copied []int // by task: the booking that last copied it or one of its parents
	booked int

	booksLinks bool
}

type levelRow struct {
	task   [1]int
	finish []float64 // by host
	best   int
}

func (l *levelTable) placeAll(level []int) {
	hosts := l.problem.NumHosts()
	l.rows, l.cells = l.rows[:0], slices.Grow(l.cells[:0], len(level)*hosts)
	for i, task := range level {
		l.rows = append(l.rows, levelRow{task: [1]int{task}, finish: l.cells[i*hosts : (i+1)*hosts]})
		l.update(&l.rows[i], 0, hosts)
	}
	for len(l.rows) > 0 {
		first := 0
		for i := range l.rows {
			if row := &l.rows[i]; row.finish[row.best] < l.rows[first].finish[l.rows[first].best] {
				first = i
			}
		}
		winner := l.rows[first]
		l.rows = slices.Delete(l.rows, first, first+1)
		l.book(winner)
		all := l.booksLinks || !l.problem.Copyable(winner.task[0])
		for i := range l.rows {
			if row := &l.rows[i]; all || l.affected(row.task[0]) {
				l.update(row, 0, hosts)
			} else {
				l.update(row, winner.best, winner.best+1)
			}
		}
	}
}

func (l *levelTable) book(row levelRow) {
	l.booked++
	slots, finish := l.on(row.task[:], row.best, math.Inf(1))
	if math.IsInf(finish, 1) {
		slots = []brokers.Slot{l.schedule.Earliest(row.task[0])} // which says why
	}
	for _, slot := range slots[:len(slots)-1] {
		l.copied[slot.Task] = l.booked
		for _, e := range l.problem.Children(slot.Task) {
			l.copied[e.Child] = l.booked
		}
	}
	if len(slots) == 1 {
		slots[0] = l.schedule.Fastest(slots[0])
	}
	l.schedule.Book(slots...)
}

func (l *levelTable) affected(task int) bool {
	return !l.problem.Copyable(task) || slices.ContainsFunc(l.problem.Parents(task), func(e brokers.Edge) bool { return l.copied[e.Parent] == l.booked })
}

func (l *levelTable) update(row *levelRow, first, end int) {
	was := row.finish[row.best]
	for host := first; host < end; host++ {
		row.finish[host] = math.Inf(1)
		if l.problem.CanRun(row.task[0], host) {
			_, row.finish[host] = l.on(row.task[:], host, math.Inf(1))
		}
	}
	if end-first == 1 && row.finish[first] > was && first != row.best { // the best has not changed
		return
	}
	row.best = 0
	for host, finish := range row.finish {
		if finish < row.finish[row.best] {
			row.best = host
		}
	}
}
