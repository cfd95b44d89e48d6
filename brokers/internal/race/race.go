// Package race finds, again and again, which of many ready tasks would finish first.
package race

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A Race is ready tasks on a schedule without gaps. There a booking never brings a finish forward,
// so an old score is a lower bound, and only the least is tried again.
//
// On a wide level that is not enough: most tasks want the same host, and each booking puts them all
// off. So a task that has often been put off joins a line at each host. No task can start there before
// a core is free, which gives a whole line one bound, in an order that never changes. It leaves the
// lines when it is within rounding of the lead. With w tasks and m hosts, each then takes
// O(m log w) time, and not O(mw). Tasks that tie, or cannot join lines, still take the latter.
type Race struct {
	Schedule *brokers.Schedule

	problem    *brokers.Problem
	score      func(task int, finish float64) float64
	booksLinks bool
	bounds     pq.Queue[entry]
	runners    []runner  // by task
	lines      []line    // by host; made on first use
	inLines    int       // entries
	times      []float64 // scratch
}

// An entry stands for a task on any host, for a task on one host, or for a host's line.
type entry struct {
	task, host int32 // or all
	lap        int32 // it is void once the task is in another
}

const all = -1

type runner struct{ lap, setbacks int32 }

// A line is tasks whose inputs may be on a host by the time that it is free.
type line struct {
	tasks  pq.Queue[entry] // by their bound, were it free at 0
	handle pq.Handle       // in the bounds, unless it is empty
}

// New returns an empty race. A task's score must be its completion less some head start of its own, which is not negative.
func New(p *brokers.Problem, options brokers.ScheduleOptions, score func(task int, finish float64) float64) *Race {
	options.WithoutGaps = true
	return &Race{Schedule: p.NewScheduleWith(options), problem: p, score: score, booksLinks: options.BookLinks}
}

// Enter adds a task whose parents are all booked.
func (r *Race) Enter(task int) {
	if r.runners == nil {
		r.runners = make([]runner, r.problem.NumTasks())
	}
	r.runners[task].lap++
	r.push(task, math.Inf(-1))
}

func (r *Race) push(task int, score float64) {
	r.bounds.Push(pq.Item[entry]{Key: score, Tie: task, Value: entry{int32(task), all, r.runners[task].lap}})
}

// Book books a slot, whose task leaves the race if it was in it.
func (r *Race) Book(slot brokers.Slot) {
	r.Schedule.Book(slot)
	if r.runners != nil {
		r.runners[slot.Task].lap++
	}
}

// Leader returns the earliest slot of the task with the least rounded score. Ties go to the earlier task.
func (r *Race) Leader() (slot brokers.Slot, found bool) {
	for r.bounds.Len() > 0 {
		switch first := *r.bounds.First(); {
		case first.Value.task == all:
			r.bounds.Pop()
			r.reviewLine(int(first.Value.host), first.Key)
		case r.isVoid(first.Value):
			r.bounds.Pop()
		case first.Value.host != all:
			r.reviewOnHost(r.bounds.Pop().Value, first.Key)
		default:
			slot = r.Schedule.Earliest(int(first.Value.task))
			score := brokers.Rounded(r.score(slot.Task, r.problem.Completion(slot)))
			if !(score > first.Key) {
				return slot, true
			}
			r.bounds.Pop()
			r.setBack(slot.Task, score)
		}
	}
	return slot, false
}

func (r *Race) isVoid(e entry) bool { return e.lap != r.runners[e.task].lap }

// setBack waits ever longer before it puts a task in the lines, as one that ties comes straight out again.
func (r *Race) setBack(task int, score float64) {
	const fewest = 8 // they cost about as much as joining
	runner := &r.runners[task]
	runner.setbacks++
	if n := runner.setbacks; n < fewest || n&(n-1) != 0 || math.IsInf(score, 0) || !r.mayLineUp(task) {
		r.push(task, score)
		return
	}
	r.problem.Times(task, r.times)
	for host, time := range r.times {
		if !math.IsInf(time, 1) {
			r.lineUp(entry{int32(task), int32(host), runner.lap}, time+r.problem.StageOutDelay(task, host))
		}
	}
}
