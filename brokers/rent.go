package brokers

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// Rent estimates what it adds to the bill to have the host at work for a span, beyond what is placed on it
// already, at the present price. It counts whole billing periods, the boot, and any idle time in between. Time that is paid for
// anyway is free, and so is a host that is not rented.
func (h Host) Rent(work Span) float64 {
	terms, _ := h.Rental()
	if terms.Price == 0 {
		return 0
	}
	asked := max(h.run.Now(), work.Start-h.h.Off.Leave.Seconds)
	from, until, taken := h.h.ExpectedLease(h.run.Now())
	if !taken {
		return terms.Cost(work.Finish - asked)
	}
	return terms.Cost(max(until, work.Finish)-min(from, asked)) - terms.Cost(until-from)
}

// leases are the spans for which some runs need the rented hosts among theirs.
type leases map[int]Span

func (l *leases) hold(p *Problem, host int, span Span) {
	if p.run.Host(host).Rental == nil {
		return
	} else if *l == nil {
		*l = leases{}
	}
	if held, has := (*l)[host]; has {
		span = Span{min(span.Start, held.Start), max(span.Finish, held.Finish)}
	}
	(*l)[host] = span
}

// holdRun keeps a run's hosts, and its lead until the files that it stages out have left.
func (l *leases) holdRun(p *Problem, task, lead int, cores []Core, span Span) {
	for _, core := range cores {
		l.hold(p, core.Host, span)
	}
	l.hold(p, lead, Span{span.Start, span.Finish + p.StageOutTime(task, lead)})
}

// holdSender keeps the host of an edge's parent until the data have left it.
func (l *leases) holdSender(p *Problem, e Edge, parent Slot, to int) {
	if p.run.Host(parent.Host).Rental != nil {
		l.hold(p, parent.Host, Span{parent.Start, parent.Finish + p.SendTime(e, parent.Host, parent.Manner().Store, to)})
	}
}

// SendTime estimates for how long after its parent ends an edge needs that one's host: until the
// data are at the child's, or in the store. The zero Store is the default one.
func (p *Problem) SendTime(e Edge, from int, store Store, to int) float64 {
	if e.largest == noData || !p.run.HasStores() {
		return p.moveTime(e.largest, from, to)
	} else if store.s == nil {
		store = p.DefaultStore(e.Parent, from)
	}
	return p.WriteTime(e.largest, from, store)
}

// beyond returns what the leases add to the rent of others.
func (l *leases) beyond(p *Problem, others leases) (rent float64) {
	if len(*l) == 0 {
		return 0
	}
	for _, host := range slices.Sorted(maps.Keys(*l)) {
		before := 0.0
		if held, has := others[host]; has {
			l.hold(p, host, held)
			before = p.Host(host).Rent(held)
		}
		rent += p.Host(host).Rent((*l)[host]) - before
	}
	return rent
}

// hold adds what a slot needs. The task's parents are booked.
func (s *Schedule) hold(l *leases, slot Slot) {
	p := s.problem
	l.holdRun(p, slot.Task, slot.Host, slot.cores, Span{slot.Start, slot.Finish})
	for _, e := range p.parents[slot.Task] {
		parent, _ := s.Booked(e.Parent)
		if !s.bookedOn(e.Parent, slot.Host) || p.run.HasStores() {
			l.holdSender(p, e, parent, slot.Host)
		}
	}
}

// Rent estimates what a slot adds to the [Host.Rent] of the bookings so far. A host is needed until its outputs have left.
func (s *Schedule) Rent(slot Slot) float64 {
	if !s.problem.run.AnyRented() {
		return 0
	} else if math.IsInf(slot.Finish, 1) {
		return slot.Finish
	}
	for ; s.billed < len(s.bookings); s.billed++ { // so a planner that never asks pays nothing
		if booked := s.bookings[s.billed].Slot; !math.IsInf(booked.Finish, 1) {
			s.hold(&s.leases, booked)
		}
	}
	var added leases
	s.hold(&added, slot)
	return added.beyond(s.problem, s.leases)
}

// Rent estimates the [Host.Rent] of a plan's runs that have times. A host is needed until its outputs have left.
func (p *Problem) Rent(plan Plan) float64 {
	if !p.run.AnyRented() {
		return 0
	}
	var needed leases
	for run, inputs := range p.timedRuns(plan) {
		needed.holdRun(p, run.Task, run.lead(), run.Cores, *run.Planned)
		for _, in := range inputs {
			from := in.sender
			needed.holdSender(p, in.Edge, Slot{Host: from.lead(), Start: from.Planned.Start, Finish: from.Planned.Finish, manner: &from.Manner}, run.lead())
		}
	}
	return needed.beyond(p, nil)
}

func (r *Run) lead() int { return r.Cores[0].Host }

// A sentInput is an edge whose data have to move to a run.
type sentInput struct {
	Edge
	sender *Run
}

// timedRuns yields a plan's runs that have times, each with the inputs that earlier ones send it. The slice is reused.
func (p *Problem) timedRuns(plan Plan) iter.Seq2[*Run, []sentInput] {
	return func(yield func(*Run, []sentInput) bool) {
		copies := make([][]*Run, len(p.tasks))
		var inputs []sentInput
		for _, step := range plan {
			run := step.Run
			if run == nil || run.Planned == nil {
				continue
			}
			copies[run.Task], inputs = append(copies[run.Task], run), inputs[:0]
			for _, e := range p.parents[run.Task] {
				if from := p.sender(copies[e.Parent], run.lead()); from != nil {
					inputs = append(inputs, sentInput{e, from})
				}
			}
			if !yield(run, inputs) {
				return
			}
		}
	}
}

// sender returns the copy of a task that sends its outputs to a host, or nil if they are there.
func (p *Problem) sender(copies []*Run, to int) (first *Run) {
	for _, run := range copies {
		if run.lead() == to && !p.run.HasStores() {
			return nil
		} else if first == nil || run.Planned.Finish < first.Planned.Finish {
			first = run
		}
	}
	return first
}
