// Package carbon is the broker carbon-aware.
package carbon

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// Params are its parameters.
type Params struct {
	Interrupt bool    `doc:"a task may run in pieces, and on other hosts from piece to piece"`
	Margin    float64 `min:"0" max:"100" doc:"the share of a task's estimate that is kept free before its deadline"`

	Rebookings int `default:"32" min:"0" max:"1000000" doc:"how many tasks may be booked anew to make room, on average for each that arrives"`
}

// Details describes the broker to its users.
const Details = `Books each ready task the cleanest time and hosts that keep its deadline. Tasks that are ready
together choose by deadline. A task that has no deadline, or cannot keep it, starts as soon as there is room. Its
limits:
  - It weighs only the watts that a task adds. Waiting lengthens the run, and the idle power can outweigh the saving.
  - It foresees no arrivals, and stops no task for a more urgent one. So a busy platform can miss deadlines that edf
    keeps. Under overload, more rebookings keep more deadlines, and take longer.
  - Bookings do not move up when a task ends early. Use margin with noise, or where transfers compete.
  - Tasks choose one at a time, so the total need not be the least possible.

Source: Wiesner et al., "Let's Wait Awhile", Middleware 2021, who have one site without limits.`

// A broker books one span for a task, or with Interrupt the cleanest pieces. It counts the cost of a preemption, and
// interrupts nothing if progress would be lost. It allows for fetching inputs, staging out and waking a host. Ties go
// to the earlier finish, and then to the earlier host.
//
// All that wait are booked anew when a host fails or is repaired, and as often as Rebookings allows when a task finds
// no time. With 4,000 tasks of an hour on average, due in a day, at 1.9 times what 64 cores can do, the default misses
// 287 deadlines. A limit that never binds misses 250, and takes six times as long.
//
// Tasks that have no deadline, or cannot keep it, queue by deadline and arrival, and none passes another. They take the
// cleanest free host, or if late the one on which they end first. A host without power or a carbon intensity is used
// only if no other has room in time. A VM has the intensity of its carrier, and nothing waits for a cleaner time on one
// with a lifetime or an idle timeout.
//
// Booking a task takes O(s log s + b) time for each host, with s steps of the forecast and b bookings before its
// deadline.
type broker struct {
	Params
	view     *brokers.View
	bookings hostBookings
	dues     dueDates

	tasks    map[brokers.Task]*shifted
	arrivals int
	blocked  int // tasks that are not ready

	rebooked  int // tasks, by all tries to make room
	hasWarned bool

	timers pq.Queue[*shifted] // by when a piece begins, or one that is not the last ends
	ending pq.Queue[*shifted] // on their last piece, by its end
	queue  pq.Queue[*shifted] // to start at once, by due time
	asked  float64            // the last time to be woken at
}

// A shifted is a task with what is booked for it.
type shifted struct {
	task   brokers.Task
	serial int
	stage  stage
	due    float64
	pieces []piece // that are not over, in order

	in     *pq.Queue[*shifted] // or nil
	handle pq.Handle
}

type stage uint8

const (
	blocked stage = iota // it is not ready
	waiting              // for its next piece, or in the queue
	placed
	paused // it has been taken back, and is about to arrive again
)

// New returns the broker for one run.
func New(p Params, _ *brokers.Env) (brokers.Broker, error) {
	return &broker{Params: p}, nil
}

// Decide implements [brokers.Broker].
func (c *broker) Decide(view *brokers.View) error {
	if c.view = view; c.tasks == nil {
		c.begin()
	}
	ready := c.readNews()
	c.extendOverruns()
	if view.HostsChanged() {
		for _, s := range c.booked() {
			c.book(s, nil)
			ready = append(ready, s)
		}
	}
	for c.plan(ready); c.timers.Len() > 0 && c.timers.First().Key <= view.Now(); {
		c.advance(c.timers.First().Value)
	}
	c.serveQueue()
	if c.timers.Len() > 0 && c.timers.First().Key != c.asked {
		c.asked = c.timers.First().Key
		view.WakeAt(c.asked)
	}
	return nil
}

func (c *broker) begin() {
	c.tasks, c.bookings, c.dues = map[brokers.Task]*shifted{}, make(hostBookings, c.view.NumHosts()), dueDates{}
	if c.Interrupt && c.view.Preemption().LosesProgress {
		c.Interrupt = false
		c.view.Warn("no task is interrupted, as it would lose its progress")
	}
	for i := range c.view.NumHosts() {
		if isRated(c.view.Host(i)) {
			return
		}
	}
	c.view.Warn("no host has both power and carbon_intensity, so no work is shifted")
}

// readNews returns the tasks that have become ready and need a booking.
func (c *broker) readNews() (ready []*shifted) {
	resumed := map[brokers.Task][]piece{}
	for task := range c.view.Interrupted() {
		if s := c.tasks[task]; s != nil && s.stage == paused && !c.view.HostsChanged() {
			resumed[task] = s.pieces
		}
		c.forget(task)
	}
	for task := range c.view.Ended() {
		c.forget(task)
		if job := task.OfJob(); job.Ended() {
			delete(c.dues, job)
		}
	}
	admit := func(s *shifted) {
		s.stage, s.due = waiting, c.dues.of(c.view, s.task, c.Margin)
		c.blocked--
		if pieces := resumed[s.task]; pieces != nil && c.suffice(s.task, pieces) {
			c.book(s, pieces)
		} else {
			ready = append(ready, s)
		}
	}
	for task := range c.view.Arrived() {
		c.forget(task)
		s := &shifted{task: task, serial: c.arrivals}
		c.tasks[task], c.arrivals, c.blocked = s, c.arrivals+1, c.blocked+1
		if task.State() == entities.Ready {
			admit(s)
		}
	}
	if c.blocked > 0 { // Ready lists all that wait, so it is not asked without need
		for task := range c.view.Ready() {
			if s := c.tasks[task]; s != nil && s.stage == blocked {
				admit(s)
			}
		}
	}
	return ready
}

func (c *broker) forget(task brokers.Task) {
	if s := c.tasks[task]; s != nil {
		if c.book(s, nil); s.stage == blocked {
			c.blocked--
		}
		delete(c.tasks, task)
	}
}

// await moves a task to a queue, or with nil to none.
func (s *shifted) await(in *pq.Queue[*shifted], key float64) {
	if s.in != nil {
		s.in.Remove(&s.handle)
	}
	if s.in = in; in != nil {
		in.Push(pq.Item[*shifted]{Key: key, Tie: s.serial, Value: s, Handle: &s.handle})
	}
}

// book replaces a task's pieces, and sets its timer.
func (c *broker) book(s *shifted, pieces []piece) {
	for _, p := range s.pieces {
		c.bookings.remove(s, p)
	}
	for _, p := range pieces {
		c.bookings.add(s, p)
	}
	switch s.pieces = pieces; {
	case len(pieces) == 0 || s.stage == paused:
		s.await(nil, 0)
	case s.stage == waiting:
		s.await(&c.timers, pieces[0].Start)
	case len(pieces) > 1:
		s.await(&c.timers, pieces[0].Finish)
	default:
		s.await(&c.ending, pieces[0].Finish)
	}
}

// booked returns the tasks that wait for a piece.
func (c *broker) booked() (all []*shifted) {
	for _, s := range c.tasks {
		if s.stage == waiting && s.pieces != nil && s.task.NeedsPlace() {
			all = append(all, s)
		}
	}
	return all
}

// extendOverruns keeps the hosts of a task that outlasts its estimate booked, for a tenth of its time so far.
func (c *broker) extendOverruns() {
	for now := c.view.Now(); c.ending.Len() > 0 && !isWithin(now, c.ending.First().Key); {
		s := c.ending.First().Value
		longer := s.pieces[0]
		longer.Finish = now + (now-longer.Start)/10
		c.book(s, []piece{longer})
	}
}

// advance begins or ends a task's next piece.
func (c *broker) advance(s *shifted) {
	switch task := s.task; {
	case s.stage == placed && task.State() == entities.Running:
		c.view.Preempt(task)
		s.stage = paused
		c.book(s, s.pieces[1:])
	case s.stage == placed: // it has had to wait on its host for the whole piece
		c.view.Unassign(task)
		s.stage = paused
		c.book(s, s.pieces[1:])
	case !task.NeedsPlace():
		c.forget(task)
	case !task.CanRun(s.pieces[0].lead()):
		c.book(s, nil)
		c.plan([]*shifted{s})
	default:
		c.start(s, s.pieces)
	}
}

func (c *broker) start(s *shifted, pieces []piece) {
	c.view.Assign(s.task, pieces[0].lead())
	s.stage = placed
	c.book(s, pieces)
}

// serveQueue starts tasks until one has no room.
func (c *broker) serveQueue() {
	for c.queue.Len() > 0 {
		if s := c.queue.First().Value; !s.task.NeedsPlace() {
			c.forget(s.task)
		} else if pieces := c.searchNow(s); pieces != nil {
			c.start(s, pieces)
		} else {
			return
		}
	}
}
