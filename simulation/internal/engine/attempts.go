package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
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
	catalog    *catalog.Catalog
	machines   *compute.Machines
	power      *cluster.Power
	vms        *cluster.VMs
	starter    *starter
	dispatcher *dispatcher
	observer   *events.Observer
	recovery   entities.Recovery

	onStart      func()
	onNews       func(*state.Task)
	settle       func(*attempt) // ends the attempt's task
	onMemoryLost func(*attempt)
}

// attempts makes an attempt of each placement, and starts, ends or stops it.
type attempts struct {
	attemptsConfig
	onHosts []steps.Refs // by host
	made    int
	running int
}

func newAttempts(c attemptsConfig) attempts {
	return attempts{attemptsConfig: c, onHosts: make([]steps.Refs, c.run.NumHosts())}
}

func (s *attempts) anyRunning() bool { return s.running > 0 }

func (s *attempts) nextSerial() int {
	s.made++
	return s.made
}

// add returns the attempt of a placement, blocked once. An urgent one takes the place in the order that its task has lost.
func (s *attempts) add(p *state.Placement, urgent bool) *attempt {
	t := s.tasks.of(p.Task())
	a := &t.first
	if a.task != nil {
		a = new(attempt)
	}
	a.owner, a.task, a.placement, a.serial, a.next = s, t, p, s.nextSerial(), t.attempts
	if urgent && t.attempts == nil {
		a.serial = t.serial
	}
	t.attempts, a.ahead = a, a.isPlanned() || t.State() == entities.Waiting
	a.job = t.Job()
	s.writer.Pin(a.job)
	s.graph.Add(&a.Step, a)
	s.listOnHosts(a)
	if t.State() == entities.Waiting {
		s.graph.Block(&a.Step)
	} else if s.dispatcher.takesTime() {
		s.dispatcher.admit(a)
	}
	s.mover.Fetch(&a.Step, t.Task, p.Lead())
	if reads := s.catalog.Read(t.Task, p.Lead()); reads != nil {
		a.ownExtras().reads = reads
		s.awaitFiles(a)
	}
	if urgent || t.serial != 0 && !a.isPlanned() { // steps of a plan may wait for it, so it must not wait for them
		s.mover.Hasten(&a.Step, t.Task, p.Lead())
	}
	if from := p.MovedFrom(); from != nil {
		a.ownExtras().memory = s.mover.MoveMemory(&a.Step, t.Task, from, p.Shares(), func() { s.onMemoryLost(a) })
	}
	s.foresee(a)
	if observe := s.observer.TaskPlaced; observe != nil {
		observe(events.TaskPlaced{Task: t.Event(), Time: s.run.Now(), Shares: p.Shares(), Planned: p.Planned()})
	}
	return a
}

// assign carries out online decisions: attempts that keep no place in any plan.
func (s *attempts) assign(placements []*state.Placement) {
	s.graph.Expect(len(placements))
	if len(placements) == 1 { // of a stream, whose hosts have left the cache
		host := placements[0].Lead()
		prefetch.Value(&s.onHosts[host])
		prefetch.Value(&s.starter.queues[host])
		s.machines.Prefetch(host)
	}
	for _, p := range placements {
		if !p.Released() {
			s.graph.Unblock(&s.add(p, false).Step)
		}
	}
}

// mostExpected caps the room that is reserved in a host's lists. The room follows the cores placed there, which few tasks may
// hold.
const mostExpected = 128

func (s *attempts) listOnHosts(a *attempt) {
	for _, share := range a.placement.Shares() {
		list := &s.onHosts[share.Host]
		if placed := s.run.Host(share.Host).Placed().Cores; placed == share.Cores { // all earlier ones have left
			*list = (*list)[:0]
		} else if *list == nil {
			*list = make(steps.Refs, 0, min(placed, mostExpected))
		}
		list.Add(&a.Step)
	}
}

// on returns the attempts that have any of some hosts, and have not been called off, in the order they were decided.
func (s *attempts) on(hosts []int) (found []*attempt) {
	for _, host := range hosts {
		for _, step := range s.onHosts[host].Open() {
			if a := attemptOf(step); !a.cancelled {
				found = append(found, a)
			}
		}
	}
	slices.SortFunc(found, bySerial)
	return slices.Compact(found)
}

func bySerial(a, b *attempt) int { return a.serial - b.serial }

// of returns the attempt of a placement, or nil if it has none yet.
func (s *attempts) of(p *state.Placement) *attempt {
	for a := s.tasks.of(p.Task()).attempts; a != nil; a = a.next {
		if a.placement == p {
			return a
		}
	}
	return nil
}

// hasten frees a blocked attempt from the order of its plan. It then waits only for its task, its launch and its data.
func (s *attempts) hasten(a *attempt) {
	if a.Ended() || !a.Blocked() {
		return
	}
	s.graph.StartOver(&a.Step)
	if a.task.State() == entities.Waiting || a.isDispatching() {
		s.graph.Block(&a.Step)
	}
	s.mover.Hasten(&a.Step, a.task.Task, a.Lead())
	s.awaitFiles(a)
	s.graph.Unblock(&a.Step)
}

// foresee has the hosts of an attempt on in time. It is called as its task is placed, and as that becomes ready.
func (s *attempts) foresee(a *attempt) {
	if !s.power.AnyRests() || a.Ended() {
		return
	}
	now, waits := s.run.Now(), a.task.State() == entities.Waiting
	if planned := a.placement.Planned(); planned != nil && (planned.Start > now || planned.Start == now && waits) { // its parents may take no time
		s.power.Expect(a.placement.Shares(), planned.Start, refTo(a))
	} else if !waits {
		s.power.Expect(a.placement.Shares(), s.starter.clearOfReservations(a, s.arrival(a)), refTo(a))
	}
}

func (s *attempts) taskIsReady(t *task) {
	for a := t.attempts; a != nil; a = a.next {
		if s.dispatcher.takesTime() {
			s.dispatcher.admit(a)
		}
		s.graph.Unblock(&a.Step)
	}
	for a := t.attempts; a != nil; a = a.next {
		s.foresee(a)
	}
}

func (s *attempts) taskWaitsAgain(t *task) {
	for a := t.attempts; a != nil; a = a.next {
		s.graph.Block(&a.Step)
		s.dispatcher.withdraw(a)
	}
}

// callOff is for a task that ends before it is ready. Its attempts stay in their places as barriers, so that
// later steps keep their order.
func (s *attempts) callOff(t *task) {
	for a := t.attempts; a != nil; a = a.next {
		if !a.Ended() {
			a.cancelled = true
			s.release(a)
			s.unfetch(a)
			s.dispatcher.withdraw(a)
			s.graph.Unblock(&a.Step)
		}
	}
}

// begin is when an attempt lacks nothing but room.
func (s *attempts) begin(a *attempt) {
	if a.cancelled {
		s.markStarted(a)
		s.end(a)
	} else {
		s.starter.enqueue(a)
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
	if s.recovery.Checkpoint > 0 || !a.task.FromScratch() {
		s.measure(a)
	}
	s.writer.Start(p)
	if p.HoldsResources() {
		a.ownExtras().held = s.run.Held(p)
	}
	if observe := s.observer.AttemptStarted; observe != nil {
		observe(a.event(s.run.Now()))
	}
	request := compute.Request{Shares: p.Shares(), Cores: p.Cores(), Memory: a.needs(p.Shares()[0]).Memory, Walltime: a.task.TimeLimit()}
	if p.Estimate() > 0 { // or it is not worth a switch
		request.Phases = p.Phases()
	}
	a.execution = s.machines.Start(request, a)
}

// measure works out how long an attempt takes that has checkpoints, or earlier work to start from.
func (s *attempts) measure(a *attempt) {
	x := a.ownExtras()
	x.partial, x.saved, x.cost, x.ran = true, a.task.Saved(), a.task.ResumeCost(), a.task.Ran()
	for _, share := range a.placement.Shares() {
		x.whole = max(x.whole, a.trueSeconds(share.Host))
	}
	x.duration = x.cost + s.recovery.Duration(x.whole*(1-x.saved))
}

// progress returns the shares of its task's work that are done, and saved by checkpoints, when a fraction of an attempt is over.
func (s *attempts) progress(a *attempt, fraction float64) (done, checkpointed float64) {
	if !a.isPartial() {
		return fraction, 0
	}
	x := a.extras
	if x.cost > 0 {
		fraction = (float64(fraction*x.duration) - x.cost) / (x.duration - x.cost)
	}
	work := x.whole * (1 - x.saved)
	if !(fraction > 0 && work > 0) {
		return x.saved, x.saved
	}
	return x.saved + s.recovery.Worked(work, fraction)/x.whole, x.saved + s.recovery.Kept(work, fraction)/x.whole
}

// progressOf is progress for a placement that runs.
func (s *attempts) progressOf(p *state.Placement) (done, checkpointed, start float64) {
	a := s.of(p)
	done, checkpointed = s.progress(a, s.machines.Done(a.execution))
	return done, checkpointed, a.execution.Start()
}

// finish is when an attempt has done its work, or has been killed.
func (s *attempts) finish(a *attempt, outcome compute.Outcome) {
	a.killed = outcome.Killed
	s.vacate(a)
	if !a.killed {
		s.mover.Produced(a.task.Task, a.Lead())
	}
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

// withdraw takes back an attempt that has not started. Unfetch comes next.
func (s *attempts) withdraw(a *attempt) {
	s.dispatcher.withdraw(a)
	s.starter.withdraw(a)
	s.release(a)
	s.markStarted(a)
	s.drop(a)
}

// unfetch gives up the data of an attempt that will not start.
func (s *attempts) unfetch(a *attempt) {
	s.mover.Unfetch(a.task.Task, a.Lead())
	if a.extras != nil {
		a.extras.memory.Cancel()
	}
	if reads := a.takeReads(); reads != nil {
		reads.Abandon()
	}
}

// abort stops an attempt that runs. The caller must tell of it.
func (s *attempts) abort(a *attempt) compute.Outcome {
	outcome := s.machines.Abort(a.execution)
	s.vacate(a)
	s.drop(a)
	return outcome
}

// save keeps what the checkpoints of an attempt had kept when a fraction of it was over.
func (s *attempts) save(a *attempt, fraction float64) {
	if _, checkpointed := s.progress(a, fraction); checkpointed > 0 {
		s.writer.Save(a.task.Task, checkpointed)
	}
}

func (s *attempts) vacate(a *attempt) {
	s.running--
	a.execution = nil
	if reads := a.takeReads(); reads != nil {
		reads.Release()
	}
	s.vms.HaveRun(a.placement.Shares())
	s.release(a)
	for _, share := range a.placement.Shares() {
		s.starter.reopen(share.Host)
	}
	s.onNews(a.task.Task)
}

// release gives up an attempt's placement.
func (s *attempts) release(a *attempt) {
	s.writer.Release(a.placement)
	s.starter.need(a, false)
	s.power.Released(a.placement.Shares())
	s.vms.Released(a.placement.Shares())
}

func (s *attempts) drop(a *attempt) {
	a.cancelled, a.task.serial = true, a.serial
	a.task.unlink(a)
	s.end(a)
}

func (s *attempts) end(a *attempt) {
	s.graph.End(&a.Step)
	s.writer.Unpin(a.job)
}

func (s *attempts) tell(a *attempt, outcome compute.Outcome, ended entities.State, cause string, last bool) {
	if observe := s.observer.AttemptEnded; observe != nil {
		observe(events.AttemptEnded{
			Attempt: a.event(outcome.Start), Finish: s.run.Now(), State: ended, Cause: cause, Cores: outcome.Cores, Cost: outcome.Cost,
			Preempted: cause == traces.CauseBroker, Again: a.task.WasDone(), Last: last,
		})
	}
}

// isAboutToEnd reports whether an attempt that runs is over but for rounding.
func (s *attempts) isAboutToEnd(a *attempt) bool { return s.machines.AboutToEnd(a.execution) }
