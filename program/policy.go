package program

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// policyFor names the environment whose choices a broker makes.
type policyFor struct {
	Name    string         `json:"name"`
	Options jsontext.Value `json:"options"`
}

type choose struct {
	header
	Observation []float32 `json:"observation"`
	Mask        []bool    `json:"mask"`
}

type chooseReply struct {
	plainReply
	Action *int `json:"action"`
}

func (e *policyFor) constructor() (func(*session, *brokers.Env) (brokers.Broker, error), error) {
	options, err := config.ParseJSON(&input.File{Path: "options", Text: orNull(e.Options)})
	if err != nil {
		return nil, err
	} else if options.Kind == config.Null {
		options.Kind = config.Map
	}
	newEnvironment, err := environment.Find(e.Name, options)
	return func(s *session, env *brokers.Env) (brokers.Broker, error) {
		made, err := newEnvironment(env)
		if err != nil {
			return nil, err
		}
		s.begin.Spaces = new(made.Spaces())
		agent := environment.Broker(made, s.choose)
		return brokers.Func(func(view *brokers.View) error {
			if err := s.open(view); err != nil {
				return err
			}
			return agent.Decide(view)
		}), nil
	}, err
}

// choose is an [environment.Policy].
func (s *session) choose(observation []float32, mask []bool) (int, error) {
	var r chooseReply
	if err := s.call(&choose{header{"choose"}, observation, mask}, &r); err != nil {
		return 0, err
	} else if r.Action == nil || *r.Action < 0 || *r.Action >= len(mask) {
		return 0, s.fail("its reply to choose needs an action from 0 to %d: %s", len(mask)-1, excerpt(s.line))
	}
	return *r.Action, nil
}
