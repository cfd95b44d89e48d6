package definition

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// An Env is what a broker's constructor may draw on. It is the inside of a brokers.Env,
// and B is always brokers.Broker, which cannot be named here.
type Env[B any] struct {
	// NewBidder makes a brokers.Bidder from a text that names one. It is nil outside a scenario.
	NewBidder func(spec string) (any, error)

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
