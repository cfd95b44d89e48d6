package refine

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// propose makes proposal a neighbour of current, and returns the first position at
// which they differ.
func (s *search) propose() (from int, changed bool) {
	s.proposal = append(s.proposal[:0], s.current...)
	at := s.random.IntN(len(s.current))
	if s.random.IntN(10) < 6 {
		at = int(s.critical[s.random.IntN(len(s.critical))])
	}
	if s.states && s.random.IntN(4) == 0 {
		return s.retune(at)
	} else if len(s.stores) > 0 && s.random.IntN(5) == 0 {
		return s.redirect(at)
	}
	switch kind := s.random.IntN(10); {
	case kind == 0 && s.random.IntN(4) == 0 && len(s.fixed) == 0:
		return s.gather(at)
	case kind < 3 && s.fixed[s.current[at].task] == nil:
		return s.move(at)
	case kind < 5 && s.fixed[s.current[at].task] == nil:
		return s.swap(at)
	case kind < 7 || !s.copies:
		return s.shift(at)
	case kind < 9:
		return s.copyParent(at)
	default:
		return s.dropCopy(at)
	}
}

// window returns the positions that a run can take: after the first run of each
// parent, and, unless another copy of it is there to serve, before that of each child.
func (s *search) window(l list, at int) (first, last int) {
	task := int(l[at].task)
	for i := range l {
		s.latest[l[i].task] = none
	}
	for i := len(l) - 1; i >= 0; i-- {
		if i != at {
			s.latest[l[i].task] = int32(i) // here, its first position
		}
	}
	first, last = 0, len(l)-1
	for _, e := range s.Parents(task) {
		first = max(first, int(s.latest[e.Parent])+1)
	}
	for _, e := range s.Children(task) {
		if child := s.latest[e.Child]; int(child) > at {
			last = min(last, int(child)-1)
		}
	}
	return first, last
}

// reposition moves a run within the proposal, and returns the first position changed.
func (s *search) reposition(at, to int) int {
	l, r := s.proposal, s.proposal[at]
	if to < at {
		copy(l[to+1:], l[to:at])
	} else {
		copy(l[at:], l[at+1:to+1])
	}
	l[to] = r
	return min(at, to)
}

func (s *search) shift(at int) (from int, changed bool) {
	first, last := s.window(s.proposal, at)
	if first >= last {
		return 0, false
	}
	to := first + s.random.IntN(last-first+1)
	return s.reposition(at, to), to != at
}

// put gives a run a core of a host, unless the task has another run there.
func (s *search) put(at int, host int32) bool {
	r := &s.proposal[at]
	for i := 0; len(s.proposal) > s.NumTasks() && i < len(s.proposal); i++ {
		if other := &s.proposal[i]; other.task == r.task && other.host == host && i != at {
			return false
		}
	}
	if !s.CanRun(int(r.task), int(host)) {
		return false
	}
	r.host, r.core = host, s.number(brokers.Core{Host: int(host), Index: s.random.IntN(s.Host(int(host)).Cores())})
	s.setState(r, r.state)
	return true
}

// move takes a run to the host of the run that it waited for, or to any. With links booked, it often takes it to a parent or a child.
func (s *search) move(at int) (from int, changed bool) {
	r := s.current[at]
	hosts := s.hostsOf(r.task)
	host := hosts[s.random.IntN(len(hosts))]
	if r.cause != none && s.current[r.cause].host != r.host && s.random.IntN(2) == 0 {
		host = s.current[r.cause].host
	}
	if s.traffic != nil && s.random.IntN(2) == 0 {
		host = s.hostOfRelative(r.task, host)
	}
	if !s.put(at, host) || s.proposal[at].core == r.core {
		return 0, false
	}
	if s.random.IntN(2) == 0 {
		if from, changed = s.shift(at); changed {
			return from, true
		}
	}
	return at, true
}

// hostOfRelative returns the host of one of a task's parents or children, if it has any.
func (s *search) hostOfRelative(task, otherwise int32) int32 {
	parents, children := s.Parents(int(task)), s.Children(int(task))
	if len(parents)+len(children) == 0 {
		return otherwise
	}
	relative := s.random.IntN(len(parents) + len(children))
	if relative < len(parents) {
		relative = parents[relative].Parent
	} else {
		relative = children[relative-len(parents)].Child
	}
	return s.current[slices.IndexFunc(s.current, func(r run) bool { return int(r.task) == relative })].host
}

// gather takes all the runs of a run's core to another run's core. Where edges are dear,
// the way there by single moves is all uphill.
func (s *search) gather(at int) (from int, changed bool) {
	source, target := s.current[at].core, s.current[s.random.IntN(len(s.current))]
	from = slices.IndexFunc(s.current, func(r run) bool { return r.core == source || r.core == target.core })
	for _, r := range s.current {
		s.latest[r.task] = none
	}
	s.proposal = s.proposal[:0]
	for _, r := range s.current {
		if r.core == source {
			r.host, r.core = target.host, target.core
			s.setState(&r, r.state)
		}
		if r.host == target.host {
			if s.latest[r.task] != none { // it is there already
				from = min(from, len(s.proposal))
				continue
			}
			s.latest[r.task] = 0
		}
		s.proposal = append(s.proposal, r)
	}
	return from, source != target.core
}

// swap exchanges the cores of a run and one that is near it in time.
func (s *search) swap(at int) (from int, changed bool) {
	reach := min(2*len(s.cores), 64)
	other := at - reach + s.random.IntN(2*reach+1)
	if other < 0 || other >= len(s.current) {
		return 0, false
	}
	a, b := s.current[at], s.current[other]
	if a.core == b.core || s.fixed[b.task] != nil || !s.put(at, b.host) || !s.put(other, a.host) {
		return 0, false
	}
	s.proposal[at].core, s.proposal[other].core = b.core, a.core
	return min(at, other), true
}

// copyParent copies a parent of a run to its host: the one it waited for, if any.
func (s *search) copyParent(at int) (from int, changed bool) {
	r := s.current[at]
	parents := s.Parents(int(r.task))
	if len(parents) == 0 {
		return 0, false
	}
	parent := int32(parents[s.random.IntN(len(parents))].Parent)
	if r.cause != none && s.current[r.cause].host != r.host {
		parent = s.current[r.cause].task
	}
	s.proposal = slices.Insert(s.proposal, at, run{task: parent, state: none, store: none})
	if s.fixed[parent] != nil || !s.put(at, r.host) {
		return 0, false
	}
	first, _ := s.window(s.proposal, at)
	if first > at {
		return 0, false
	}
	return s.reposition(at, first+s.random.IntN(at-first+1)), true
}

func (s *search) dropCopy(at int) (from int, changed bool) {
	task := s.current[at].task
	s.proposal = slices.Delete(s.proposal, at, at+1)
	return at, slices.ContainsFunc(s.proposal, func(r run) bool { return r.task == task })
}
