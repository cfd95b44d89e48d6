package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/network"
)

// plans turns a broker's decisions into steps.
type plans struct {
	*world
	runs int

	lastOnCore     [][]*step // by host, made on first use
	lastOnResource map[network.Resource]*step
	inTurn         map[int][]*step    // by source; a failure may void the last and leave an earlier one
	resources      []network.Resource // scratch
	holders        map[int][]*step    // by host: starts of memory's users that no later one waits for yet
}

// assign carries out an online decision: a run that keeps no place in any list.
func (p *plans) assign(placement *board.Placement) {
	p.steps.unblock(&p.newRun(placement).step)
}

func (p *plans) follow(plan []board.Step) {
	p.recovery.lodgers.abandon()
	made := make([]*step, len(plan))
	for i, entry := range plan {
		switch {
		case entry.Run != nil:
			r := p.newRun(entry.Run)
			p.queueOnCores(r)
			p.queueOnMemory(r)
			p.switches.rentInTime(r)
			made[i] = &r.step
		case entry.Move != nil:
			made[i] = p.staging.planned(entry.Move)
			p.queueOnRoute(made[i], entry.Move)
			p.queueOnSender(made[i], entry.Move)
		default:
			made[i] = new(step)
			p.steps.add(made[i])
		}
		for _, earlier := range entry.After {
			p.steps.wait(made[i], made[earlier])
		}
		p.steps.unblock(made[i])
	}
}

func (p *plans) newRun(placement *board.Placement) *run {
	t := p.lifecycle.task(placement.Task)
	p.runs++
	r := &t.firstRun
	if r.task != nil {
		r = new(run)
	}
	r.world, r.task, r.placement, r.nextCopy, r.serial = p.world, t, placement, t.runs, p.runs
	r.action, t.runs = r, r
	p.steps.add(&r.step)
	p.recovery.lodgers.add(r)
	if t.State == entities.Waiting {
		r.blockers++
	}
	for _, d := range t.job.Spec.Inputs(int(t.Index)) {
		if d.Datum != entities.NoDatum {
			p.steps.wait(&r.step, p.staging.implied(&t.job.tasks[d.Parent], d.Datum, t, placement.Lead()))
		}
	}
	p.staging.stageIn(r)
	p.lifecycle.claim(t, false)
	p.switches.foresee(r)
	p.recorder.placed(placement)
	return r
}

func (p *plans) queueOnCores(r *run) {
	if p.lastOnCore == nil {
		p.lastOnCore = make([][]*step, len(p.board.Hosts))
	}
	cores := r.placement.Booking.Cores
	for _, share := range r.placement.Shares {
		if p.lastOnCore[share.Host] == nil {
			p.lastOnCore[share.Host] = make([]*step, p.board.Hosts[share.Host].Cores)
		}
		for _, core := range cores[:share.Cores] {
			last := &p.lastOnCore[share.Host][core-p.board.Platform.FirstCore(share.Host)]
			p.steps.wait(&r.step, *last)
			*last = &r.step
		}
		cores = cores[share.Cores:]
	}
}

// queueOnRoute has exclusive ports serve a plan's moves in list order, and links too
// for moves that go alone.
func (p *plans) queueOnRoute(s *step, m *board.Move) {
	if !m.Alone && p.board.Network != network.Exclusive {
		return
	}
	if p.lastOnResource == nil {
		p.lastOnResource = map[network.Resource]*step{}
	}
	p.resources = p.board.AppendResources(p.resources[:0], m.From, m.To)
	for _, r := range p.resources {
		if m.Alone || r.IsPort() {
			p.steps.wait(s, p.lastOnResource[r])
			p.lastOnResource[r] = s
		}
	}
}

func (p *plans) queueOnSender(s *step, m *board.Move) {
	if !m.InTurn {
		return
	} else if p.inTurn == nil {
		p.inTurn = map[int][]*step{}
	}
	sends := p.inTurn[m.From]
	for len(sends) > 0 && sends[0].ended {
		sends = sends[1:]
	}
	for len(sends) > 0 && sends[len(sends)-1].ended {
		sends = sends[:len(sends)-1]
	}
	if len(sends) > 0 {
		p.steps.wait(s, sends[len(sends)-1])
	}
	p.inTurn[m.From] = append(sends, s)
}

// queueOnMemory keeps a step from taking memory that an earlier one, still
// waiting for its data, was planned to have.
func (p *plans) queueOnMemory(r *run) {
	for _, share := range r.placement.Shares {
		if !p.board.HoldsMemory(r.placement, share.Host) {
			continue
		}
		if r.extras == nil {
			r.extras = new(runExtras)
		}
		if r.extras.started == nil {
			r.extras.started = new(step)
			p.steps.add(r.extras.started)
		}
		if p.holders == nil {
			p.holders = map[int][]*step{}
		}
		earlier := p.holders[share.Host]
		if p.board.MemoryBinds(share.Host) {
			for _, start := range earlier {
				p.steps.wait(&r.step, start)
			}
			earlier = earlier[:0]
		} else if len(earlier) == cap(earlier) {
			earlier = slices.Grow(slices.DeleteFunc(earlier, func(s *step) bool { return s.ended }), len(earlier)/2)
		}
		p.holders[share.Host] = append(earlier, r.extras.started)
	}
}
