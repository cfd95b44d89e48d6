package bag

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// newSchedule returns a schedule that puts each task after the last on its cores. On
// it a booking never brings another task's finish forward, which every shortcut in
// this package relies on.
func newSchedule(p *brokers.Problem) *brokers.Schedule {
	return p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: true})
}

// roundByRound returns the tasks level by level, each level in listed order.
func roundByRound(p *brokers.Problem) []int { return slices.Concat(p.Levels()...) }

// waitsForNothing reports whether the task needs only one free core to start, and nothing after its end.
func waitsForNothing(p *brokers.Problem, task int) bool {
	if p.FitsAnyCore(task) {
		return true
	}
	t := p.Task(task)
	if isSimple := p.Copyable(task) || t.Cores() == 1 && t.Nodes() == 1 && t.Amounts(1).OnlyCores() && len(t.Resources()) == 0; !isSimple || len(p.Parents(task)) > 0 || p.StagesOut(task) {
		return false
	}
	for host := range p.NumHosts() {
		if p.Release(task, host) > p.Now() {
			return false
		}
	}
	return true
}

// An end is where a line of tasks begins.
type end int

const (
	shortestFirst end = 1
	longestFirst  end = -1
)

// lineUpPlain returns the plain tasks that are due first by length, on which all hosts agree, and the
// other tasks as they came.
func lineUpPlain(p *brokers.Problem, tasks []int, from end) (plain, others []int) {
	due := math.MaxFloat64
	for _, task := range tasks {
		due = min(due, p.FitsAnyCoreFrom(task))
	}
	for _, task := range tasks {
		if p.FitsAnyCoreFrom(task) == due {
			plain = append(plain, task)
		} else {
			others = append(others, task)
		}
	}
	if len(plain) > 1 {
		for host := range p.Eligible(plain[0]) { // any that they can run on
			slices.SortFunc(plain, func(a, b int) int { return cmp.Or(int(from)*cmp.Compare(p.Time(a, host), p.Time(b, host)), a-b) })
			break
		}
	}
	return plain, others
}

// rounding is the relative difference below which two sums of times are equal.
const rounding = 0x1p-44

func clearlyBefore(a, b float64) bool { return a < b*(1-rounding) }
