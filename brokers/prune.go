package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// unused reports, for each booking and then for each move, whether a plan can do without it: it does not lead to
// a task's only copy, nor to the first copy of a task without children. It returns nil if all are needed.
func (l *linkBook) unused() []bool {
	s, p := l.schedule, l.schedule.problem
	p.stamp()
	unused := slices.Repeat([]bool{true}, len(s.bookings)+len(l.moves))
	bookingOn, moveTo := make(map[taskHost]int, len(s.bookings)), make(map[delivered]int, len(l.moves))
	for i := range s.bookings {
		bookingOn[taskHost{s.bookings[i].Task, s.bookings[i].Host}] = i
	}
	for i := range l.moves {
		moveTo[l.moves[i].datum.on(l.moves[i].to)] = i
	}
	useFirst := func(task int) {
		first, _ := s.Booked(task)
		unused[bookingOn[taskHost{task, first.Host}]] = false
	}
	for _, task := range slices.Backward(p.order) { // by its turn, all its readers have had theirs
		if len(p.children[task]) == 0 || s.copies(task) == 1 {
			useFirst(task)
		}
		for i := s.latest[task]; i != none; i = s.bookings[i].earlier {
			if unused[i] {
				continue
			}
			for _, d := range p.tasks[task].Inputs() {
				if move, moved := moveTo[delivered{p.tasks[task].Job().Task(d.Parent), int32(d.Datum), int32(s.bookings[i].Host)}]; moved {
					unused[len(s.bookings)+move] = false
					if m := &l.moves[move]; m.parent != none {
						unused[bookingOn[taskHost{m.parent, m.from}]] = false
					}
				}
			}
			for _, e := range p.parents[task] {
				if e.largest == noData {
					useFirst(e.Parent)
				}
			}
		}
	}
	if !slices.Contains(unused, true) {
		return nil
	}
	return unused
}

// retime is [Problem.Forecast] for a schedule's plan, which may have copies: there an input that no move brings comes
// from the copy on its reader's host, or from the only one.
func (p *Problem) retime(plan Plan) error {
	e := p.newEvaluator(len(plan))
	for _, step := range plan {
		var err error
		if step.Run != nil {
			e.serveLocally(step.Run)
			err = e.addRun(step.Run, p.Now())
		} else {
			err = e.addMove(step.Move, p.Now())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// serveLocally notes the arrival of each input of a run that no move brings, and that a copy on its host has made.
func (e *evaluator) serveLocally(run *Run) {
	t, host := e.tasks[run.Task], run.Cores[0].Host
	for _, d := range t.Inputs() {
		parent := t.Job().Task(d.Parent)
		here := deliveredPart{delivered: delivered{parent, int32(d.Datum), int32(host)}}
		if _, moved := e.arrivals[here]; moved || d.Datum == entities.NoDatum {
			continue
		}
		if finish, ran := e.finishOn(parent, host); ran {
			e.arrivals[here] = finish + e.moveTime(t.Job().Spec().Data()[d.Datum].Bytes, host, host)
		}
	}
}
