package brokers

// DispatchTime estimates how long the task would wait for its launch if it were ready and placed now. Its data move meanwhile.
// It is 0 unless the scenario has dispatch.
func (t Task) DispatchTime() float64 {
	run := t.run()
	if d := run.Dispatch(); d.Lag() == 0 && d.Startup == 0 {
		return 0
	}
	return max(run.DispatchFrom(t.live()), run.DispatcherFree()) + run.Dispatch().Lag() - run.Now()
}

// A dispatchBook has the turns that a plan's runs take at the dispatcher. Each gets the first turn that is
// free once it is ready. The dispatcher itself serves them as they come, so the book is exact only for runs that are booked in that order.
type dispatchBook struct {
	turns           timeline
	interval, delay float64
}

// newDispatchBook returns nil if no task waits for another's turn.
func (p *Problem) newDispatchBook() *dispatchBook {
	d := p.run.Dispatch()
	if d.Interval == 0 {
		return nil
	}
	return &dispatchBook{newTimeline(p.run.DispatcherFree()), d.Interval, d.Delay}
}

// launch returns when a run that is ready at a time could start.
func (b *dispatchBook) launch(ready float64) float64 {
	return b.turns.Fit(ready, b.interval) + b.interval + b.delay
}

func (b *dispatchBook) book(ready float64) {
	turn := b.turns.Fit(ready, b.interval)
	b.turns.Book(turn, turn+b.interval)
}

// readyToDispatch returns when a task's parents have all ended, given that time for each of the problem's tasks.
func (p *Problem) readyToDispatch(task int, finish func(parent int) float64) float64 {
	t := p.tasks[task]
	ready := p.run.DispatchFrom(t)
	for _, d := range t.Inputs() {
		if parent := t.Job().Task(d.Parent); parent.Placed() {
			ready = max(ready, parent.Finish())
		}
	}
	for _, e := range p.parents[task] {
		ready = max(ready, finish(e.Parent))
	}
	return ready
}

func (s *Schedule) readyToDispatch(task int) float64 {
	return s.problem.readyToDispatch(task, func(parent int) float64 {
		first, _ := s.Booked(parent)
		return first.Finish
	})
}

// launched returns when a task that is otherwise ready at a time has had its turn at the dispatcher too.
func (s *Schedule) launched(task int, ready float64) float64 {
	if s.dispatcher == nil {
		return ready
	}
	return max(ready, s.dispatcher.launch(s.readinessOf(task).toDispatch))
}

// launched is that of the schedule, for a task whose parents may be only in the trial.
func (t *Trial) launched(task int, ready float64) float64 {
	s := t.schedule
	if s.dispatcher == nil {
		return ready
	}
	return max(ready, s.dispatcher.launch(s.problem.readyToDispatch(task, t.firstFinish)))
}

// firstFinish returns when the first copy of a task ends, be it booked or in the trial.
func (t *Trial) firstFinish(task int) float64 {
	if first, booked := t.schedule.Booked(task); booked {
		return min(first.Finish, t.finish[task])
	}
	return t.finish[task]
}
