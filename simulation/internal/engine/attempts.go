package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
	"github.com/gridloom/gridloom/traces"
)

type attemptsConfig struct {
	run        *state.Run
	writer     state.TaskWriter
	graph      *steps.Graph
	tasks      *taskTable
	mover      *data.Mover
	machines   *compute.Machines
	power      *cluster.Power
	dispatcher *dispatcher
	observer   *events.Observer
	recovery   entities.Recovery

	onStart func()
	onNews  func(*state.Task)
	settle  func(*attempt) // ends the attempt's task
}

// attempts makes an attempt of each placement, and starts, ends or stops it.
type attempts struct {
	attemptsConfig
	assigned []steps.Refs // by host: those that are in no plan
	made     int
	running  int
}

func newAttempts(c attemptsConfig) attempts {
	return attempts{attemptsConfig: c, assigned: make([]steps.Refs, c.run.NumHosts())}
}

func (s *attempts) anyRunning() bool { return s.running > 0 }

// add returns the attempt of a placement, blocked once.
func (s *attempts) add(p *state.Placement) *attempt {
	t := s.tasks.of(p.Task())
	a := &t.first
	if a.task != nil {
		a = new(attempt)
	}
	s.made++
	a.owner, a.task, a.placement, a.serial, a.next = s, t, p, s.made, t.attempts
	t.attempts = a
	s.writer.Pin(t.Job())
	if a.isPlanned() {
		s.graph.AddTied(&a.Step, a)
	} else {
		s.graph.Add(&a.Step, a)
		s.listOnHosts(a)
	}
	if t.State() == entities.Waiting {
		s.graph.Block(&a.Step)
	}
	s.mover.Fetch(&a.Step, t.Task, p.Lead())
	s.foresee(a)
	if observe := s.observer.TaskPlaced; observe != nil {
		observe(events.TaskPlaced{Task: t.Event(), Time: s.run.Now(), Shares: p.Shares(), Planned: p.Planned()})
	}
	return a
}

// assign carries out online decisions: attempts that keep no place in any plan.
func (s *attempts) assign(placements []*state.Placement) {
	s.graph.Expect(len(placements))
	for _, p := range placements {
		s.graph.Unblock(&s.add(p).Step)
	}
}

// mostExpected limits the room that a host's lists get for the cores placed on it, which may be those of few tasks.
const mostExpected = 128

func (s *attempts) listOnHosts(a *attempt) {
	for _, share := range a.placement.Shares() {
		list := &s.assigned[share.Host]
		if placed := s.run.Host(share.Host).Placed().Cores; placed == share.Cores { // all earlier ones have left
			*list = (*list)[:0]
		} else if *list == nil {
			*list = make(steps.Refs, 0, min(placed, mostExpected))
		}
		list.Add(&a.Step)
	}
}

// assignedTo returns the attempts on some hosts that are in no plan. A wide one may come twice.
func (s *attempts) assignedTo(hosts []int) (found []*attempt) {
	for _, host := range hosts {
		for _, step := range s.assigned[host].Open() {
			found = append(found, attemptOf(step))
		}
	}
	return found
}

// foresee has the hosts of an attempt on in time. It is called as its task is placed, and as that becomes ready.
func (s *attempts) foresee(a *attempt) {
	if !s.power.AnyRests() || a.Ended() {
		return
	}
	if planned := a.placement.Planned(); planned != nil && planned.Start > s.run.Now() {
		s.power.Expect(a.placement.Shares(), planned.Start, refTo(a))
	} else if a.task.State() != entities.Waiting {
		s.power.Expect(a.placement.Shares(), s.dispatcher.clearOfReservations(a, s.mover.Arrival(a.task.Task, a.Lead())), refTo(a))
	}
}

func (s *attempts) taskIsReady(t *task) {
	for a := t.attempts; a != nil; a = a.next {
		s.graph.Unblock(&a.Step)
	}
	for a := t.attempts; a != nil; a = a.next {
		s.foresee(a)
	}
}

// callOff is for a task that ends before it is ready. Its attempts stay in their places as barriers, so that
// later steps keep their order.
func (s *attempts) callOff(t *task) {
	for a := t.attempts; a != nil; a = a.next {
		a.cancelled = true
		s.release(a)
		s.graph.Unblock(&a.Step)
	}
}

// begin is when an attempt lacks nothing but room.
func (s *attempts) begin(a *attempt) {
	if a.cancelled {
		s.markStarted(a)
		s.end(a)
	} else {
		s.dispatcher.enqueue(a)
	}
}

func (s *attempts) markStarted(a *attempt) {
	if a.extras != nil && a.extras.started != nil {
		s.graph.Unblock(a.extras.started)
	}
}

// start gives an attempt its cores, for which all its hosts have room.
func (s *attempts) start(a *attempt) {
	p := a.placement
	s.running++
	s.onStart()
	s.markStarted(a)
	s.writer.Start(p)
	if s.recovery.Checkpoint > 0 {
		s.planCheckpoints(a)
	}
	if observe := s.observer.AttemptStarted; observe != nil {
		observe(a.event(s.run.Now()))
	}
	request := compute.Request{Shares: p.Shares(), Cores: p.Cores(), Memory: a.needs(p.Shares()[0]).Memory, Walltime: a.task.Terms().TimeLimit()}
	if p.Estimate() > 0 { // or it is not worth a switch
		request.Phases = p.Phases()
	}
	a.execution = s.machines.Start(request, a)
}

func (s *attempts) planCheckpoints(a *attempt) {
	c := a.ownExtras()
	c.checkpointed, c.saved = true, a.task.Saved()
	for _, share := range a.placement.Shares() {
		c.whole = max(c.whole, a.trueSeconds(share.Host))
	}
	c.duration = s.recovery.Duration(c.whole * (1 - c.saved))
}

// finish is when an attempt has done its work, or has been killed.
func (s *attempts) finish(a *attempt, outcome compute.Outcome) {
	a.killed = outcome.Killed
	s.vacate(a)
	last := a.task.endsWith(a)
	if a.killed {
		s.tell(a, outcome, entities.Killed, traces.CauseWalltime, last)
	} else {
		s.tell(a, outcome, entities.Done, "", last)
	}
	if last {
		s.settle(a)
	}
	s.end(a)
}

// withdraw takes back an attempt that has not started.
func (s *attempts) withdraw(a *attempt) {
	s.dispatcher.withdraw(a)
	if !a.cancelled {
		s.release(a)
	}
	s.drop(a)
}

// abort stops an attempt that runs. The caller must tell of it.
func (s *attempts) abort(a *attempt) compute.Outcome {
	outcome := s.machines.Abort(a.execution)
	s.vacate(a)
	s.drop(a)
	return outcome
}

// save keeps what the checkpoints of an attempt had kept when a share of it was done.
func (s *attempts) save(a *attempt, done float64) {
	if c := a.extras; a.isCheckpointed() {
		if kept := s.recovery.Kept(c.whole*(1-c.saved), done); kept > 0 {
			s.writer.Save(a.task.Task, c.saved+kept/c.whole)
		}
	}
}

func (s *attempts) vacate(a *attempt) {
	s.running--
	a.execution = nil
	s.release(a)
	for _, share := range a.placement.Shares() {
		s.dispatcher.reopen(share.Host)
	}
	s.onNews(a.task.Task)
}

// release gives up an attempt's placement.
func (s *attempts) release(a *attempt) {
	s.writer.Release(a.placement)
	s.dispatcher.need(a, false)
	s.power.Released(a.placement.Shares())
}

func (s *attempts) drop(a *attempt) {
	a.cancelled = true
	a.task.unlink(a)
	s.end(a)
}

func (s *attempts) end(a *attempt) {
	s.graph.End(&a.Step)
	s.writer.Unpin(a.task.Job())
}

func (s *attempts) tell(a *attempt, outcome compute.Outcome, ended entities.State, cause string, last bool) {
	if observe := s.observer.AttemptEnded; observe != nil {
		observe(events.AttemptEnded{Attempt: a.event(outcome.Start), Finish: s.run.Now(), State: ended, Cause: cause, Cores: outcome.Cores, Cost: outcome.Cost, Last: last})
	}
}

// isAboutToEnd reports whether an attempt that runs is over but for rounding.
func (s *attempts) isAboutToEnd(a *attempt) bool { return s.machines.AboutToEnd(a.execution) }
