package program

import (
	"context"
	"reflect"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/environment"
)

type begin struct {
	header
	Broker string              `json:"broker"`
	Params map[string]any      `json:"params"`
	Seed   uint64              `json:"seed"`
	Hosts  []hostSpec          `json:"hosts"`
	Spaces *environment.Spaces `json:"spaces,omitzero"`
}

// A session is one run's use of a process. It takes that at the first turn, so a run that is refused needs none.
type session struct {
	program   *Program
	begin     begin
	platform  *entities.Platform
	placesVMs bool

	*process             // nil before the first turn
	detach   func() bool // from the run's context
}

func (p *Program) newSession(d declaration, params reflect.Value, env *brokers.Env) *session {
	s := &session{program: p, platform: env.Platform(), placesVMs: d.PlacesVMs}
	s.begin = begin{header: header{"begin"}, Broker: d.Name, Params: map[string]any{}, Seed: env.Rand("program").Uint64N(1 << 53)}
	for i, param := range d.Params {
		s.begin.Params[param.Name] = params.Field(i).Interface()
	}
	env.OnEnd(func() error { s.end(); return nil })
	return s
}

// open begins the run, unless it has begun.
func (s *session) open(view *brokers.View) error {
	if s.process != nil {
		return nil
	}
	s.begin.Hosts = describeHosts(view, s.platform)
	ctx := view.Context()
	if idle := s.program.takeIdle(); idle != nil {
		if idle.isQuiet() {
			if err := s.beginOn(ctx, idle); err == nil || idle.stoppedFor() == nil || idle.runs == 0 || ctx.Err() != nil {
				return err
			}
			s.detach()
			s.process = nil
		}
		s.program.discard(idle) // what an earlier run has done to a process must not fail this one
	}
	process, err := s.program.fresh(ctx)
	if err != nil {
		return err
	}
	return s.beginOn(ctx, process)
}

func (s *session) beginOn(ctx context.Context, p *process) error {
	s.process, s.detach = p, p.stopWith(ctx)
	if p.runs > 0 {
		p.said.take()
	}
	return p.call(&s.begin, new(plainReply))
}

// end gives the process back. The run has all its decisions, so nothing that happens now can spoil it.
func (s *session) end() {
	p := s.process
	if p == nil {
		return
	}
	s.process = nil
	p.startClock()
	isSound := p.stoppedFor() == nil && p.send(header{"end"}) == nil
	p.alarm.Stop()
	p.runs++
	if s.detach() && isSound {
		s.program.release(p)
	} else {
		s.program.discard(p)
	}
}
