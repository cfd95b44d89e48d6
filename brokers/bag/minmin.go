package bag

import (
	"cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/race"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const minMinDetails = `Source: a summary of Braun et al., "A Comparison of Eleven Static Heuristics", JPDC 61(6), 2001.
On three of Braun's matrices, min-min, max-min and sufferage give the published makespans to every digit.`

// minMin puts each task after the last on its core. Ties go to the earlier task, then the earlier host. On a workflow
// it goes round by round, each over the tasks whose parents are all placed.
//
// For n tasks on m cores it takes O(n²m) time at worst. If they are independent and of one core, it takes O(nm log m)
// at worst, and mostly O(nm). A round of w such tasks with parents takes O(wm log w), unless many tie or there are
// stores or reservations.
type minMin struct{}

// Plan implements [brokers.Planner].
func (minMin) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return bookSoonestFirst(p, p.Levels()).schedule.Plan()
}

// soonestFirst avoids trying every task after every booking in two ways. A booking
// never brings a finish forward, so an old finish is a lower bound, and only the
// least is tried again. And a task that is sure to lose to another waits in line
// behind it.
type soonestFirst struct {
	p        *brokers.Problem
	schedule *brokers.Schedule
	rest     *race.Race // of the tasks that are in no line
	order    []int      // of the bookings
	booked   []bool     // by task
}

// A line is tasks of which none can finish before the one ahead of it, on one host or
// on any.
type line struct {
	tasks []int32
	host  int
}

const anyHost = -1

// bookSoonestFirst applies Min-Min to each group of tasks in turn.
func bookSoonestFirst(p *brokers.Problem, groups [][]int) *soonestFirst {
	rest := race.New(p, brokers.ScheduleOptions{}, func(_ int, finish float64) float64 { return finish })
	s := &soonestFirst{p, rest.Schedule, rest, make([]int, 0, p.NumTasks()), make([]bool, p.NumTasks())}
	for _, tasks := range groups {
		s.serve(s.lineUp(tasks))
	}
	return s
}

// lineUp puts the plain tasks in one line, and others that wait for nothing in a line
// for each host. The rest enter the race.
func (s *soonestFirst) lineUp(tasks []int) []line {
	const fewestWorthSorting = 3
	plain, others := lineUpPlain(s.p, tasks, shortestFirst)
	common := line{make([]int32, len(plain)), anyHost}
	for i, task := range plain {
		common.tasks[i] = int32(task)
	}
	var unhindered []int
	for _, task := range others {
		if len(others) >= fewestWorthSorting && waitsForNothing(s.p, task) {
			unhindered = append(unhindered, task)
		} else {
			s.rest.Enter(task)
		}
	}
	return append(hostLines(s.p, unhindered), common)
}

func (s *soonestFirst) serve(lines []line) {
	var bounds pq.Queue[*line]
	for i := range lines {
		bounds.Push(pq.Item[*line]{Tie: -1, Value: &lines[i]})
	}
	bounds.Push(pq.Item[*line]{Tie: -1}) // the race
	for bounds.Len() > 0 {
		bound := bounds.Pop()
		for slot, more := s.head(bound.Value); more; slot, more = s.head(bound.Value) {
			bound.Key, bound.Tie = brokers.Rounded(s.p.Completion(slot)), slot.Task*s.p.NumHosts()+slot.Host
			if bounds.Len() > 0 {
				if rival := bounds.First(); cmp.Or(cmp.Compare(rival.Key, bound.Key), rival.Tie-bound.Tie) < 0 {
					bounds.Push(bound)
					break
				}
			}
			s.rest.Book(s.schedule.Fastest(slot))
			s.order, s.booked[slot.Task] = append(s.order, slot.Task), true
		}
	}
}

// head returns the best slot of the line's first task that is not booked yet, or without a line, of the race's.
func (s *soonestFirst) head(l *line) (slot brokers.Slot, found bool) {
	if l == nil {
		return s.rest.Leader()
	}
	for len(l.tasks) > 0 && s.booked[l.tasks[0]] {
		l.tasks = l.tasks[1:]
	}
	switch {
	case len(l.tasks) == 0:
		return slot, false
	case l.host == anyHost:
		return s.schedule.Earliest(int(l.tasks[0])), true
	}
	return s.schedule.On(int(l.tasks[0]), l.host), true
}
