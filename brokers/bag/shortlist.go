package bag

import "math"

// An option is when a task would finish on a machine.
type option struct {
	machine int
	finish  float64
}

const noMachine = -1

func (m *machines) beats(task int, a, b option) bool {
	return a.finish < b.finish || a.finish == b.finish && !math.IsInf(a.finish, 1) && m.faster(task, a.machine, b.machine)
}

// A shortlist is the machines that were best for a task when it last tried them all.
// Finishes only rise, so while two of them still beat what the rest offered then, the
// rest need not be tried. The zero value has tried none.
type shortlist struct {
	options []listed
	cutoff  float64 // no other machine finishes the task sooner
}

type listed struct {
	option         // its finish is a lower bound
	time   float64 // in a bag
}

const shortlistLength = 16

// bestTwo returns the two options that finish first; those that it lacks never do.
func (s *shortlist) bestTwo(m *machines, task int) (best, second option) {
	if s.options != nil {
		if best, second = s.review(m, task); second.finish <= s.cutoff {
			return best, second
		}
	}
	s.drawUp(m, task)
	return s.review(m, task)
}

func (s *shortlist) review(m *machines, task int) (best, second option) {
	best = option{noMachine, math.Inf(1)}
	second = best
	for i := range s.options {
		o := &s.options[i]
		if !m.beats(task, o.option, second) {
			continue
		}
		o.finish = m.free[o.machine] + o.time
		if !m.isBag() {
			o.finish = m.finish(task, o.machine)
		}
		if m.beats(task, o.option, best) {
			best, second = o.option, best
		} else if o.finish < second.finish {
			second = o.option
		}
	}
	return best, second
}

func (s *shortlist) drawUp(m *machines, task int) {
	if s.options == nil {
		s.options = make([]listed, 0, min(shortlistLength, m.count()))
	}
	options, cutoff := s.options[:0], math.Inf(1)
	base, added := m.finishes(task)
	for machine := range base {
		finish := base[machine] + added[machine]
		if finish > cutoff || finish == cutoff && (math.IsInf(finish, 1) || !m.faster(task, machine, options[len(options)-1].machine)) {
			continue
		}
		if len(options) < shortlistLength {
			options = append(options, listed{})
		}
		i := len(options) - 1
		for ; i > 0 && m.beats(task, option{machine, finish}, options[i-1].option); i-- {
			options[i] = options[i-1]
		}
		options[i] = (listed{option{machine, finish}, added[machine]})
		if len(options) == shortlistLength {
			cutoff = options[shortlistLength-1].finish
		}
	}
	s.options, s.cutoff = options, cutoff
}
