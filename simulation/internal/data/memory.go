package data

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// Memory is the memory of a task on its way to other hosts.
type Memory struct{ parts []*staging }

// MoveMemory has a step wait until a task's memory has gone from each of its old hosts to the new one of the same
// rank. If one of the old hosts goes down before, onLost is told.
func (m *Mover) MoveMemory(waiter *steps.Step, t *state.Task, from, to []entities.Share, onLost func()) (memory Memory) {
	file := &entities.File{Name: t.Name(), Bytes: t.Terms().Memory}
	for i := 0; i < max(len(from), len(to)) && file.Bytes > 0; i++ {
		if src, dst := from[i%len(from)].Host, to[i%len(to)].Host; src != dst {
			s := m.stage(t, file, events.TaskMemory, src, dst)
			s.readers, s.onLost, memory.parts = 1, onLost, append(memory.parts, s)
			m.graph.Wait(waiter, &s.Step)
			m.memories.add(src, s)
		}
	}
	return memory
}

// Cancel stops what of the memory has not arrived.
func (m Memory) Cancel() {
	for _, s := range m.parts {
		s.readers = 0
		s.settle()
	}
}

// LoseMemory is for a host that has failed, or a VM that has stopped. Memory is on no storage, so what has yet
// to leave is lost, even where data are kept.
func (m *Mover) LoseMemory(host int) {
	for _, s := range m.memories[host] {
		if s.Ended() {
			continue
		}
		s.sourceFailed = true
		m.transfers.Cancel(&s.Transfer, s)
		m.graph.StartOver(&s.Step) // it may be waiting for the repair of its new host
		m.graph.Unblock(&s.Step)
	}
	delete(m.memories, host)
}

// hasFailed reports whether a host, or the one that carries a VM, can take no memory. One that a broker only withholds can.
func (m *Mover) hasFailed(host int) bool { return m.run.Host(m.run.Node(host)).Mode() == power.Failed }

// memories are the stagings of memory, by the host that they leave. Some may have ended.
type memories map[int][]*staging

func (l *memories) add(host int, s *staging) {
	if *l == nil {
		*l = memories{}
	}
	(*l)[host] = append(slices.DeleteFunc((*l)[host], (*staging).Ended), s)
}
