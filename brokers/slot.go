package brokers

import (
	"cmp"
	"iter"
	"slices"
)

// A Slot is a place and time at which a task fits. It is good until the next
// booking. If the task cannot run there, Start and Finish are +Inf.
type Slot struct {
	Task, Host    int // the only or lead host
	Start, Finish float64

	core   int     // on Host, if it takes one
	cores  []Core  // if it takes several
	manner *Manner // or nil
}

// Hosts yields the slot's hosts, each once, the lead first.
func (s Slot) Hosts() iter.Seq[int] {
	hosts := []int{s.Host}
	for _, core := range s.cores {
		if !slices.Contains(hosts, core.Host) {
			hosts = append(hosts, core.Host)
		}
	}
	return slices.Values(hosts)
}

// Manner returns the P-states and the store with which the task would run.
func (s Slot) Manner() Manner { return *cmp.Or(s.manner, &Manner{}) }

// WithStore returns the slot with the task's outputs going to a store.
func (s Slot) WithStore(store Store) Slot {
	s.manner = &Manner{s.Manner().Phases, store}
	return s
}

func (s *Slot) phases() []Phase {
	if s.manner == nil {
		return nil
	}
	return s.manner.Phases
}

// Cost estimates what a slot costs: its cores, its [Schedule.Rent], the files that its task stages, and
// its inputs from other hosts. Data that several tasks share count for each, but a shared [File] only once for each host.
func (s *Schedule) Cost(slot Slot) float64 {
	p := s.problem
	perHour := p.Host(slot.Host).Price()
	if slot.cores != nil {
		perHour = 0
		for _, core := range slot.cores {
			perHour += p.Host(core.Host).Price()
		}
	}
	return perHour*(slot.Finish-slot.Start)/3600 + s.Rent(slot) + s.TransferCost(slot)
}

// TransferCost is the part of [Schedule.Cost] that is for files and inputs.
func (s *Schedule) TransferCost(slot Slot) float64 {
	p := s.problem
	cost := s.fetched.stagingCost(p, slot.Task, slot.Host)
	for _, e := range p.parents[slot.Task] {
		parent, _ := s.Booked(e.Parent)
		cost += p.EdgeCost(e, parent.Host, slot.Host)
	}
	return cost
}

// EdgeCost returns what the hosts at its ends charge for an edge's data. With stores both do, even if they are one.
func (p *Problem) EdgeCost(e Edge, from, to int) float64 {
	if p.run.HasStores() {
		return p.run.TransferPrice(p.run.Node(from), e.Bytes) + p.run.TransferPrice(p.run.Node(to), e.Bytes)
	}
	return p.run.TransferCost(from, to, e.Bytes)
}

// TransferCost is [Schedule.TransferCost] for all of a plan's runs that have times.
func (p *Problem) TransferCost(plan Plan) (cost float64) {
	var fetched fetchedFiles
	for run, inputs := range p.timedRuns(plan) {
		cost += fetched.stagingCost(p, run.Task, run.lead())
		fetched.add(p, run.Task, run.lead())
		for _, in := range inputs {
			cost += p.EdgeCost(in.Edge, in.sender.lead(), run.lead())
		}
	}
	return cost
}
