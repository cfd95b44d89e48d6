package brokers

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/decisions"
)

// A Schedule is a plan in the making. A planner asks it where a task would fit,
// books such a slot for each task, parents first, and takes the plan. The times
// count dispatch, routes, stores, cores, memory, resources, reservations and earlier plans.
//
// The first misuse is kept, and returned by [Schedule.Plan].
type Schedule struct {
	problem    *Problem
	skipGaps   bool
	hosts      []hostSchedule        // by host, unless the problem is sparse
	touched    map[int]*hostSchedule // if it is
	links      *linkBook             // or nil
	dispatcher *dispatchBook         // or nil
	trial      Trial
	taken      map[jobHost]bool
	leases     leases // of the first so many bookings
	billed     int
	fetched    fetchedFiles
	err        error

	bookings  []booking
	latest    []int32                      // by task: its last booking, or none
	readiness []readiness                  // by task
	late      map[int][][]latecomer        // by task of many parents, and host
	slots     map[taskHost]decisions.Slots // of the bookings that have shares of a unit, by their leads
	notes     map[int]string               // by booking
	spare     []timeline                   // for the next hosts that need some
}

const none = -1

type taskHost struct{ task, host int }

type hostSchedule struct {
	cores  []timeline   // made on first use
	memory *hostProfile // likewise, if it can run out
}

// ScheduleOptions are the rules of a schedule. They can serve as a broker's parameters.
type ScheduleOptions struct {
	// WithoutGaps puts a task after the last one on its cores, never between two.
	WithoutGaps bool `key:"-"`
	// BookLinks gives each transfer its links, and on the exclusive network its
	// ports, to itself. The plan then holds in any network model, and otherwise
	// only in the ideal one. On a platform with stores, such a schedule takes no copies.
	BookLinks bool `doc:"book links too, so that the plan holds under contention"`
}

// NewSchedule returns an empty schedule that uses gaps and books no links.
func (p *Problem) NewSchedule() *Schedule { return p.NewScheduleWith(ScheduleOptions{}) }

// NewScheduleWith returns an empty schedule.
func (p *Problem) NewScheduleWith(options ScheduleOptions) *Schedule {
	s := &Schedule{
		problem: p, skipGaps: options.WithoutGaps,
		bookings: make([]booking, 0, p.NumTasks()), latest: make([]int32, p.NumTasks()), readiness: make([]readiness, p.NumTasks()),
	}
	if p.isSparse() {
		s.touched = map[int]*hostSchedule{}
	} else {
		s.hosts = make([]hostSchedule, p.NumHosts())
	}
	if options.BookLinks {
		s.links = newLinkBook(s)
	}
	s.Reset()
	return s
}

// Reset takes all bookings back.
func (s *Schedule) Reset() {
	for task := range s.latest {
		s.latest[task] = none
	}
	clear(s.readiness)
	clear(s.late)
	clear(s.slots)
	clear(s.notes)
	clear(s.fetched)
	clear(s.touched)
	for host := range s.hosts {
		h := &s.hosts[host]
		for i := range h.cores {
			h.cores[i].reset(s.problem.FreeAt(Core{host, i}))
		}
		h.memory = nil
	}
	if s.links != nil {
		s.links.reset()
	}
	s.bookings, s.err, s.taken = s.bookings[:0], nil, nil
	s.leases, s.billed, s.dispatcher = nil, 0, s.problem.newDispatchBook()
}

func (s *Schedule) host(host int) *hostSchedule {
	if s.touched == nil {
		return &s.hosts[host]
	} else if s.touched[host] == nil {
		s.touched[host] = new(hostSchedule)
	}
	return s.touched[host]
}

func (s *Schedule) cores(host int) []timeline {
	h := s.host(host)
	if h.cores == nil {
		count := s.problem.run.Host(host).Cores
		if len(s.spare) < count { // neighbours in memory are quicker to scan
			const mostAtOnce = 64
			s.spare = make([]timeline, max(count, min(mostAtOnce, len(s.latest), s.problem.run.Platform().Cores())))
		}
		h.cores, s.spare = s.spare[:count], s.spare[count:]
		for i := range h.cores {
			h.cores[i] = newTimeline(s.problem.FreeAt(Core{host, i}))
			h.cores[i].reserved = s.problem.run.Host(host).Reserved()
		}
	}
	return h.cores
}

// memory returns the host's profile, or nil if the task need not consult it.
func (s *Schedule) memory(task, host int, length float64) *hostProfile {
	if !s.problem.mayRunOut(task, host, length) {
		return nil
	}
	h := s.host(host)
	if h.memory == nil {
		h.memory = s.problem.newHostProfile(host)
	}
	return h.memory
}

// Book takes slots in order: one from [Schedule.On] or [Schedule.Earliest], or those
// of a [Trial]. A task that is booked on a further host is copied there.
func (s *Schedule) Book(slots ...Slot) {
	s.problem.StopIfCancelled()
	for _, slot := range slots {
		if s.bookedOn(slot.Task, slot.Host) || s.links != nil && s.problem.run.HasStores() && s.latest[slot.Task] != none {
			s.fail("task %q was booked twice, on one host or with links to stores booked", s.name(slot.Task))
			break
		}
		s.record(slot)
		if math.IsInf(slot.Finish, 1) {
			s.explain(slot)
		} else {
			s.occupy(slot)
			s.fetched.add(s.problem, slot.Task, slot.Host)
		}
	}
	if s.links != nil {
		s.links.commit()
	}
}

func (s *Schedule) occupy(slot Slot) {
	cores := slot.cores
	if cores == nil {
		cores = []Core{{slot.Host, slot.core}}
	}
	free := take(&s.taken, s.problem.tasks[slot.Task], slot.Host) && (s.links == nil || s.links.hold(slot))
	if s.dispatcher != nil {
		s.dispatcher.book(s.readyToDispatch(slot.Task))
	}
	var slots decisions.Slots
	for i, core := range cores {
		free = s.cores(core.Host)[core.Index].Book(slot.Start, slot.Finish) && free
		if m := s.memory(slot.Task, core.Host, slot.Finish-slot.Start); m != nil && (i == 0 || core.Host != cores[i-1].Host) {
			slots = m.book(s.problem.tasks[slot.Task], slot.Start, slot.Finish, nil, slots)
		}
	}
	if slots != nil {
		if s.slots == nil {
			s.slots = map[taskHost]decisions.Slots{}
		}
		s.slots[taskHost{slot.Task, slot.Host}] = slots
	}
	if !free {
		s.fail("task %q was booked into a slot that another has taken; ask for slots anew after each booking", s.name(slot.Task))
	}
}

// storeOf returns the store that takes the outputs of a slot, or NoStore if there are none.
func (s *Schedule) storeOf(slot Slot) int {
	if store := slot.Manner().Store; store.s != nil || !s.problem.run.HasStores() {
		return store.number()
	}
	return s.problem.DefaultStore(slot.Task, slot.Host).index
}

func (s *Schedule) name(task int) string { return s.problem.tasks[task].Spec().Name }

func (s *Schedule) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}
