// Package definition has the insides of a brokers.Definition and a brokers.Env, which are its types
// by other names. So a scenario can build brokers, though package brokers exports no way to.
//
// B is always brokers.Broker, which cannot be named here.
package definition

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// A Definition makes one kind of broker.
type Definition[B any] struct {
	label  Label
	params func() any
	build  func(params any, env *Env[B]) (B, error)
}

// A Label is what is known of a broker before it is built.
type Label struct {
	Name, Doc string
	Refuses   entities.Traits
}

// New returns the definition of a constructor.
func New[Params, B any](label Label, build func(Params, *Env[B]) (B, error)) Definition[B] {
	return Definition[B]{
		label:  label,
		params: func() any { return new(Params) },
		build: func(params any, env *Env[B]) (none B, _ error) {
			typed, ok := params.(*Params)
			if !ok {
				return none, fmt.Errorf("broker %s takes %T, not %T", label.Name, typed, params)
			}
			return build(*typed, env)
		},
	}
}

// Label returns the definition's label, to read or change.
func (r *Definition[B]) Label() *Label { return &r.label }

// NewParams returns a pointer to a zero value of the broker's parameters.
func (r *Definition[B]) NewParams() any { return r.params() }

// Build makes the broker for one run, from a filled-in result of NewParams.
func (r *Definition[B]) Build(params any, env *Env[B]) (B, error) { return r.build(params, env) }

// An Env is what a broker's constructor may draw on.
type Env[B any] struct {
	claimsVMs bool
	key       sim.Key
	platform  *entities.Platform
	build     func(spec string) (B, error)
	onEnd     func(func() error)
}

// NewEnv returns the environment of a run on a platform. Its random numbers derive from
// key, build makes other brokers, and onEnd takes what is to be called at its end.
func NewEnv[B any](key sim.Key, platform *entities.Platform, build func(spec string) (B, error), onEnd func(func() error)) *Env[B] {
	return &Env[B]{key: key, platform: platform, build: build, onEnd: onEnd}
}

// ClaimVMs notes that the broker places the VMs.
func (e *Env[B]) ClaimVMs() { e.claimsVMs = true }

// ClaimsVMs reports whether it does.
func (e *Env[B]) ClaimsVMs() bool { return e.claimsVMs }

// Key returns that of the broker's random numbers.
func (e *Env[B]) Key() sim.Key { return e.key }

// Platform returns the run's platform.
func (e *Env[B]) Platform() *entities.Platform { return e.platform }

// Build makes another broker.
func (e *Env[B]) Build(spec string) (B, error) { return e.build(spec) }

// OnEnd has a function called at the end of the run.
func (e *Env[B]) OnEnd(end func() error) { e.onEnd(end) }
