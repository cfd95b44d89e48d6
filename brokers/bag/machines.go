package bag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// machines are what the classic heuristics map tasks to, and the bookings so far.
//
// In a bag every task needs only one free core to start, none stages files out, and
// no host is reserved. Each
// core is then a machine, which ends after the sum of its tasks' times. In any other problem
// a machine is a whole host, and a schedule works out the cores and the times.
type machines struct {
	p     *brokers.Problem
	cores []brokers.Core // by machine; the Index counts only in a bag

	free    []float64     // by machine; 0 except in a bag
	runs    []brokers.Run // in a bag
	rows    [][]float64   // by task: its times by machine, or nil where they are looked up
	scratch []float64     // by machine

	schedule *brokers.Schedule // otherwise
	wide     []bool            // likewise, by task

	lastTask, lastMachine int // booked
}

func newMachines(p *brokers.Problem) *machines {
	m := &machines{p: p, cores: make([]brokers.Core, 0, p.NumHosts()), lastMachine: -1}
	if !formsBag(p) {
		m.schedule, m.wide = newSchedule(p), make([]bool, p.NumTasks())
	}
	for task := range m.wide {
		m.wide[task] = p.Task(task).MultiHost()
	}
	for host := range p.NumHosts() {
		if !m.isBag() {
			m.cores, m.free = append(m.cores, brokers.Core{Host: host}), append(m.free, 0)
			continue
		}
		for index := range p.Host(host).Cores() {
			core := brokers.Core{Host: host, Index: index}
			m.cores, m.free = append(m.cores, core), append(m.free, p.FreeAt(core))
		}
	}
	m.tabulate()
	return m
}

// newGreedyMachines is for a rule that puts each task where it finishes first. For a task that arrives alone, it leaves out hosts that cannot win.
func newGreedyMachines(p *brokers.Problem) *machines {
	if p.NumTasks() != 1 || !p.FitsAnyCore(0) || !formsBag(p) {
		return newMachines(p)
	}
	m := &machines{p: p, rows: make([][]float64, 1), lastMachine: -1}
	for host := range newSchedule(p).Contenders(0) {
		time := p.Time(0, host)
		for index := range p.Host(host).Cores() {
			core := brokers.Core{Host: host, Index: index}
			m.cores, m.free, m.rows[0] = append(m.cores, core), append(m.free, p.FreeAt(core)), append(m.rows[0], time)
		}
	}
	return m
}

func formsBag(p *brokers.Problem) bool {
	for host := 0; p.HasReservations() && host < p.NumHosts(); host++ {
		for range p.Host(host).Reservations() {
			return false
		}
	}
	for task := range p.NumTasks() {
		if !waitsForNothing(p, task) {
			return false
		}
	}
	return true
}

// tabulate copies a bag's times while there is room. Those of plain tasks are quicker to
// work out than to fetch from a table too large for the cache.
func (m *machines) tabulate() {
	const mostTimes, mostCached = 1 << 24, 1 << 17
	m.rows, m.scratch = make([][]float64, m.p.NumTasks()), make([]float64, m.count())
	isSmall, room := len(m.rows) <= mostCached/m.count(), mostTimes/m.count()
	for task := 0; m.isBag() && task < len(m.rows) && room > 0; task++ {
		if isSmall || !m.p.FitsAnyCore(task) {
			m.rows[task], room = make([]float64, m.count()), room-1
			m.lookUp(task, m.rows[task])
		}
	}
}

func (m *machines) lookUp(task int, times []float64) {
	// No host comes after its first machine, so from the back none is overwritten too soon.
	m.p.Times(task, times)
	if len(times) > m.p.NumHosts() {
		for machine, core := range slices.Backward(m.cores) {
			times[machine] = times[core.Host]
		}
	}
}

func (m *machines) isBag() bool { return m.schedule == nil }

func (m *machines) count() int { return len(m.cores) }

// time is +Inf if the task cannot run there.
func (m *machines) time(task, machine int) float64 {
	if row := m.rows[task]; row != nil {
		return row[machine]
	}
	return m.p.Time(task, m.cores[machine].Host)
}

// finish returns when the task would be complete if it were booked there next.
func (m *machines) finish(task, machine int) float64 {
	if m.isBag() {
		return m.free[machine] + m.time(task, machine)
	}
	return m.p.Completion(m.schedule.On(task, machine))
}

// finishes returns two rows by machine, whose sums are the task's finishes. They are
// good until the next call.
func (m *machines) finishes(task int) (base, added []float64) {
	m.p.StopIfCancelled()
	switch {
	case m.rows[task] != nil:
		return m.free, m.rows[task]
	case m.isBag():
		m.lookUp(task, m.scratch)
	default:
		for machine := range m.scratch {
			m.scratch[machine] = m.finish(task, machine)
		}
	}
	return m.free, m.scratch
}

// earliest returns the machine that would finish the task soonest. Ties go to a faster one, then the first.
func (m *machines) earliest(task int) (best int, finish float64) {
	finish = math.Inf(1)
	base, added := m.finishes(task)
	for machine := range base {
		if f := base[machine] + added[machine]; clearlyBefore(f, finish) || !clearlyBefore(finish, f) && !math.IsInf(f, 1) && m.faster(task, machine, best) {
			best, finish = machine, f
		}
	}
	return best, finish
}

func (m *machines) faster(task, machine, than int) bool {
	return m.p.Faster(task, m.cores[machine].Host, m.cores[than].Host)
}

func (m *machines) book(task, machine int) {
	m.lastTask, m.lastMachine = task, machine
	if !m.isBag() {
		m.schedule.Book(slotOn(m.schedule, task, machine))
		return
	}
	m.free[machine] += m.time(task, machine)
	m.runs = append(m.runs, brokers.Run{Task: task, Cores: m.cores[machine : machine+1 : machine+1]})
}

// delayed reports whether the last booking may have put off a task's finish on a machine.
func (m *machines) delayed(task, machine int) bool {
	return machine == m.lastMachine || m.wide != nil && (m.wide[task] || m.wide[m.lastTask] || m.p.HasDispatcher())
}

func (m *machines) plan() (brokers.Plan, error) {
	if m.isBag() {
		return m.p.Sequence(m.runs)
	}
	return m.schedule.Plan()
}

// slotOn returns the task's slot on the host, or if its inputs cannot get there, its
// earliest on any.
func slotOn(schedule *brokers.Schedule, task, host int) brokers.Slot {
	if slot := schedule.On(task, host); !math.IsInf(slot.Finish, 1) {
		return slot
	}
	return schedule.Earliest(task)
}
