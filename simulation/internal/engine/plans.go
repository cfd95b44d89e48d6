package engine

import (
	"maps"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// plans turns a plan into steps, and has each wait for those ahead of it on its cores, its memory and its route.
// In a plan that lets ready tasks pass, only moves keep an order, and only among themselves.
type plans struct {
	run      *state.Run
	graph    *steps.Graph
	tasks    *taskTable
	attempts *attempts
	mover    *data.Mover
	power    *cluster.Power

	lastOnCore     [][]steps.Ref // by host, made on first use
	lastOnResource routeOrder
	inTurn         map[int]*steps.Step // by source: a barrier that ends after all its sends
	holders        map[int]steps.Refs  // by host: starts of memory's users that no later one waits for yet
	keptLast       int                 // the entries of the two maps of moves when they were last pruned
	resources      []network.Resource  // scratch
}

// A routeOrder has the last move on each link and port.
type routeOrder map[network.Resource]*steps.Step

func (p *plans) follow(plan []state.Step) {
	p.forgetEndedMoves()
	made := make([]*steps.Step, len(plan))
	awaited := p.awaitedTasks(plan)
	var own routeOrder
	for i, entry := range plan {
		after := entry.After
		switch {
		case entry.Run != nil && !entry.Run.Released():
			t := p.tasks.of(entry.Run.Task())
			urgent := awaited[t]
			if urgent && t.serial == 0 { // it has no old place to take
				t.serial = p.attempts.nextSerial()
			}
			a := p.attempts.add(entry.Run, urgent)
			if urgent {
				after = nil
			} else if entry.Run.InOrder() {
				p.queueOnCores(a)
				p.queueOnMemory(a)
			}
			p.rentInTime(a)
			made[i] = &a.Step
		case entry.Move != nil:
			made[i] = p.mover.Planned(entry.Producer, entry.Move)
			if entry.Passing {
				p.queueOnRoute(made[i], entry.Move, &own)
			} else {
				p.queueOnRoute(made[i], entry.Move, &p.lastOnResource)
			}
			p.queueOnSender(made[i], entry.Move)
		default:
			made[i] = p.graph.NewBarrier()
		}
		for _, earlier := range after {
			p.graph.Wait(made[i], made[earlier])
		}
		p.graph.Unblock(made[i])
	}
}

// awaitedTasks says for which tasks of a plan a step of an earlier decision waits, be it through others. Were such a task to
// queue behind that step, they would wait for each other. It has lost its place, or another broker has placed its child first.
func (p *plans) awaitedTasks(plan []state.Step) (awaited map[*task]bool) {
	for _, entry := range plan {
		if entry.Run == nil || entry.Run.Released() || !entry.Run.Task().Job().Pinned() {
			continue
		} else if awaited == nil {
			awaited = map[*task]bool{}
		}
		p.isAwaited(p.tasks.of(entry.Run.Task()), awaited)
	}
	return awaited
}

func (p *plans) isAwaited(t *task, known map[*task]bool) bool {
	awaited, isKnown := known[t]
	if !isKnown {
		awaited = slices.ContainsFunc(t.Outputs(), func(d entities.Dependency) bool {
			child := p.tasks.of(t.Job().Task(d.Child))
			return child.hasAttemptToStart() || !child.State().Ended() && !child.hasAttemptToCome() && p.isAwaited(child, known)
		}) || p.mover.IsAwaited(t.Task)
		known[t] = awaited
	}
	return awaited
}

// forgetEndedMoves takes amortised constant time for each move. One that is kept keeps all those of its job in memory.
func (p *plans) forgetEndedMoves() {
	if len(p.lastOnResource)+len(p.inTurn) <= 2*p.keptLast {
		return
	}
	maps.DeleteFunc(p.lastOnResource, func(_ network.Resource, last *steps.Step) bool { return last.Ended() })
	maps.DeleteFunc(p.inTurn, func(_ int, all *steps.Step) bool { return all.Ended() })
	p.keptLast = len(p.lastOnResource) + len(p.inTurn)
}

func (p *plans) rentInTime(a *attempt) {
	if planned := a.placement.Planned(); planned != nil && p.run.AnyRented() {
		p.power.RentInTime(a.placement.Shares(), planned.Start, refTo(a))
	}
}

func (p *plans) queueOnCores(a *attempt) {
	if p.lastOnCore == nil {
		p.lastOnCore = make([][]steps.Ref, p.run.NumHosts())
	}
	cores := a.placement.Cores()
	for _, share := range a.placement.Shares() {
		if p.lastOnCore[share.Host] == nil {
			p.lastOnCore[share.Host] = make([]steps.Ref, p.run.Host(share.Host).Cores)
		}
		for _, core := range cores[:share.Cores] {
			last := &p.lastOnCore[share.Host][core-p.run.Platform().FirstCore(share.Host)]
			p.graph.Wait(&a.Step, last.Open())
			*last = a.Ref()
		}
		cores = cores[share.Cores:]
	}
}

// queueOnRoute has exclusive ports serve a plan's moves in list order, and links too
// for moves that go alone.
func (p *plans) queueOnRoute(s *steps.Step, m *decisions.Move, last *routeOrder) {
	if !m.Alone && p.run.Network() != network.Exclusive {
		return
	}
	if *last == nil {
		*last = routeOrder{}
	}
	p.resources = p.run.AppendResources(p.resources[:0], m.From, m.To)
	for _, r := range p.resources {
		if m.Alone || r.IsPort() {
			p.graph.Wait(s, (*last)[r])
			(*last)[r] = s
		}
	}
}

// queueOnSender has a move wait for all earlier ones, and not just the last, which may be cancelled.
func (p *plans) queueOnSender(s *steps.Step, m *decisions.Move) {
	if !m.InTurn {
		return
	} else if p.inTurn == nil {
		p.inTurn = map[int]*steps.Step{}
	}
	earlier, all := p.inTurn[m.From], p.graph.NewBarrier()
	p.graph.Wait(s, earlier)
	p.graph.Wait(all, earlier)
	p.graph.Wait(all, s)
	p.graph.Unblock(all)
	p.inTurn[m.From] = all
}

// queueOnMemory keeps an attempt from taking memory or resources that an earlier one, still
// waiting for its data, was planned to have.
func (p *plans) queueOnMemory(a *attempt) {
	for _, share := range a.placement.Shares() {
		if !p.run.HoldsLimited(a.placement, share.Host) {
			continue
		}
		extras := a.ownExtras()
		if extras.started == nil {
			extras.started = p.graph.NewBarrier()
		}
		if p.holders == nil {
			p.holders = map[int]steps.Refs{}
		}
		earlier := p.holders[share.Host]
		if p.run.Binds(a.task.Task, share.Host) {
			for _, start := range earlier {
				p.graph.Wait(&a.Step, start.Open())
			}
			earlier = earlier[:0]
		}
		earlier.Add(extras.started)
		p.holders[share.Host] = earlier
	}
}
