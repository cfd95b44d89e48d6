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
// its inputs from other hosts. Data that several tasks share count for each.
func (s *Schedule) Cost(slot Slot) float64 {
	p := s.problem
	perHour := p.Host(slot.Host).Price()
	if slot.cores != nil {
		perHour = 0
		for _, core := range slot.cores {
			perHour += p.Host(core.Host).Price()
		}
	}
	cost := perHour*(slot.Finish-slot.Start)/3600 + p.run.StagingCost(p.tasks[slot.Task], slot.Host)
	if p.run.AnyRented() {
		cost += s.Rent(slot)
	}
	for _, e := range p.parents[slot.Task] {
		if parent, _ := s.Booked(e.Parent); p.run.HasStores() { // both ends pay, even on one host
			cost += p.run.TransferPrice(p.run.Node(parent.Host), e.Bytes) + p.run.TransferPrice(p.run.Node(slot.Host), e.Bytes)
		} else {
			cost += p.run.TransferCost(parent.Host, slot.Host, e.Bytes)
		}
	}
	return cost
}
