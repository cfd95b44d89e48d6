package bag

import (
	"iter"
	"strings"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// needLines are the ready tasks in order, in one line for each list of tags, so that a turn can pass over a whole line at once.
type needLines struct {
	lines   map[string]*needLine // none is empty between turns
	serials map[brokers.Task]int // of the tasks that wait
	arrived int
	heads   pq.Queue[*needLine]
}

type needLine struct {
	tasks      []waiter
	next, kept int  // in this turn
	isUnmet    bool // in the rest of this turn
}

type waiter struct {
	task   brokers.Task
	serial int
}

// read takes in a turn's news.
func (n *needLines) read(view *brokers.View) {
	ready := view.BecameReady()
	if n.lines == nil {
		n.lines, n.serials, ready = map[string]*needLine{}, map[brokers.Task]int{}, view.Ready()
	}
	for _, gone := range [...]iter.Seq[brokers.Task]{view.Interrupted(), view.Ended()} {
		for task := range gone {
			delete(n.serials, task)
		}
	}
	for task := range ready {
		if n.serials[task] != 0 {
			continue
		}
		needs := strings.Join(task.Needs(), "\x00")
		if n.lines[needs] == nil {
			n.lines[needs] = new(needLine)
		}
		n.arrived++
		n.serials[task], n.lines[needs].tasks = n.arrived, append(n.lines[needs].tasks, waiter{task, n.arrived})
	}
}

// serve offers each task in turn, but none of a line that has been marked unmet, until told to stop.
func (n *needLines) serve(offer func(brokers.Task, *needLine) (goOn bool)) {
	for _, line := range n.lines {
		n.heads.Push(pq.Item[*needLine]{Tie: line.tasks[0].serial, Value: line})
	}
	for goOn := true; n.heads.Len() > 0; {
		line := n.heads.Pop().Value
		if !goOn {
			continue
		}
		w := line.tasks[line.next]
		line.next++
		if n.serials[w.task] == w.serial {
			if w.task.NeedsPlace() {
				goOn = offer(w.task, line)
			}
			if w.task.NeedsPlace() {
				line.tasks[line.kept], line.kept = w, line.kept+1
			} else {
				delete(n.serials, w.task)
			}
		}
		if !line.isUnmet && line.next < len(line.tasks) {
			n.heads.Push(pq.Item[*needLine]{Tie: line.tasks[line.next].serial, Value: line})
		}
	}
	for needs, line := range n.lines { // those that were looked at and still wait close up to the rest
		copy(line.tasks[line.next-line.kept:], line.tasks[:line.kept])
		*line = (needLine{tasks: line.tasks[line.next-line.kept:]})
		if len(line.tasks) == 0 {
			delete(n.lines, needs)
		}
	}
}
