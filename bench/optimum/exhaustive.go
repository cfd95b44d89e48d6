package main

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// exhaustive finds a shortest plan for a few tasks on single-core hosts, on the ideal
// network. Some optimal plan starts every run as early as its order allows, so it tries
// all lists of runs whose starts rise, and cuts off those that cannot win.
type exhaustive struct{ Copies bool }

type search struct {
	*brokers.Problem
	copies bool

	finish  [][]float64 // by task and host; +Inf if it is not there
	hopeful [][]float64 // scratch, likewise
	free    []float64
	placed  []int // by task: its runs
	runs    []brokers.Run

	best     []brokers.Run
	shortest float64
}

func (e exhaustive) Plan(p *brokers.Problem) (brokers.Plan, error) {
	s := search{Problem: p, copies: e.Copies, free: make([]float64, p.NumHosts()), placed: make([]int, p.NumTasks()), shortest: math.Inf(1)}
	if e.Copies { // a good plan to beat saves most of the search
		plan, err := exhaustive{}.Plan(p)
		if err != nil {
			return nil, err
		}
		for _, step := range plan {
			s.best, s.shortest = append(s.best, *step.Run), plan.Finish()
		}
	}
	for range p.NumTasks() {
		s.finish = append(s.finish, slices.Repeat([]float64{math.Inf(1)}, p.NumHosts()))
		s.hopeful = append(s.hopeful, make([]float64, p.NumHosts()))
	}
	s.extend(0, -1, 0)
	return p.Sequence(s.best)
}

func (s *search) arrival(finish [][]float64, e brokers.Edge, host int) float64 {
	least := math.Inf(1)
	for from, at := range finish[e.Parent] {
		if at < least {
			least = min(least, at+s.EdgeTime(e, from, host))
		}
	}
	return least
}

func (s *search) start(finish [][]float64, task, host int) float64 {
	start := s.free[host]
	for _, e := range s.Parents(task) {
		start = max(start, s.arrival(finish, e, host))
	}
	return start
}

// bound lets every run still to come have any host to itself.
func (s *search) bound(lastStart float64) (end float64) {
	for _, task := range s.Order() {
		for host := range s.free {
			s.hopeful[task][host] = s.finish[task][host]
			if s.placed[task] == 0 || s.copies {
				s.hopeful[task][host] = min(s.finish[task][host], max(lastStart, s.start(s.hopeful, task, host))+s.Time(task, host))
			}
		}
		end = max(end, slices.Min(s.hopeful[task]))
	}
	return end
}

// extend takes runs that start together in the order of their hosts. No task takes no time.
func (s *search) extend(lastStart float64, lastHost int, end float64) {
	if max(end, s.bound(lastStart)) >= s.shortest*(1-1e-12) {
		return
	}
	if !slices.Contains(s.placed, 0) {
		s.best, s.shortest = slices.Clone(s.runs), end
		return
	}
	for task := range s.placed {
		for host, free := range s.free {
			start := s.start(s.finish, task, host)
			finish := start + s.Time(task, host)
			if start < lastStart || start == lastStart && host < lastHost || finish >= s.shortest || s.placed[task] > 0 && !s.copyHelps(task, host, finish) {
				continue
			}
			s.finish[task][host], s.free[host], s.placed[task] = finish, finish, s.placed[task]+1
			s.runs = append(s.runs, brokers.Run{Task: task, Cores: []brokers.Core{{Host: host}}})
			s.extend(start, host, max(end, finish))
			s.finish[task][host], s.free[host], s.placed[task] = math.Inf(1), free, s.placed[task]-1
			s.runs = s.runs[:len(s.runs)-1]
		}
	}
}

// copyHelps reports whether a further run would serve some edge sooner somewhere.
func (s *search) copyHelps(task, host int, finish float64) bool {
	for to := 0; s.copies && math.IsInf(s.finish[task][host], 1) && to < len(s.free); to++ {
		for _, e := range s.Children(task) {
			arrival := finish + s.EdgeTime(e, host, to)
			if arrival < s.arrival(s.finish, e, to) && math.IsInf(s.finish[e.Child][to], 1) && arrival+s.Time(e.Child, to) < s.shortest {
				return true
			}
		}
	}
	return false
}
