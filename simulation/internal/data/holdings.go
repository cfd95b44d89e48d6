package data

import (
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// A holding says that a host has an output of a task. It may outlast the task's job.
type holding struct {
	producer *state.Task
	job      int // the number of that job
}

func (h holding) isStale() bool {
	return h.producer.Job().Number() != h.job || !h.producer.Job().InFlight()
}

// holdings are the outputs that one host has got since it last lost its disk.
type holdings []holding

func (m *Mover) noteHolding(host int, producer *state.Task) {
	if m.transfers.byHost == nil { // no host can lose data
		return
	} else if m.holdings == nil {
		m.holdings = make([]holdings, m.run.NumHosts())
	}
	list := m.holdings[host]
	if len(list) == cap(list) { // the room that is left pays for the next pruning
		list = slices.DeleteFunc(list, holding.isStale)
		list = slices.Grow(list, len(list))
	}
	m.holdings[host] = append(list, holding{producer, producer.Job().Number()})
}

// LoseDisk notes that all outputs and staged files on a host are gone. It returns the tasks in flight whose outputs
// were among them, some more than once.
func (m *Mover) LoseDisk(host int) (producers []*state.Task) {
	if m.disksLost == nil {
		m.disksLost = make([]int32, m.run.NumHosts())
	}
	m.disksLost[host]++
	if m.holdings == nil {
		return nil
	}
	for _, h := range m.holdings[host] {
		if !h.isStale() {
			producers = append(producers, h.producer)
		}
	}
	m.holdings[host] = m.holdings[host][:0]
	return producers
}
