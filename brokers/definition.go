package brokers

import (
	"fmt"
	"math/rand/v2"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// A Definition is a broker as scenarios and the command line know it. It has the methods Name and Doc.
// Refusing(traits) returns the definition of a broker that cannot serve workloads with any of them.
// Detailing(text) returns one with the longer description that `simrun list NAME` prints, written as a doc comment is.
type Definition = definition.Definition

// Define names a broker. Build is called once for each run, possibly from
// several goroutines at once.
//
// Params is a struct, struct{} if the broker has no parameters. Each exported
// field is a key in snake case, and may be a string, bool, int, float64 or
// quantity from package units, or a slice of or pointer to one. Tags feed
// `simrun list NAME` and validation:
//
//	type params struct {
//		Particles int           `default:"10" min:"1" doc:"size of the swarm"`
//		Period    units.Seconds `default:"5min" doc:"time between rounds"`
//		Objective string        `default:"time" choices:"time,cost"`
//	}
func Define[Params any](name, doc string, build func(Params, *Env) (Broker, error)) Definition {
	return definition.New(definition.Broker, name, doc, func(params Params, env *definition.Env[Broker]) (Broker, error) {
		return build(params, (*Env)(env))
	})
}

// DefinePlanner is [Define] for a planner without state, which all runs share. Its only parameter is that of [Adapting].
func DefinePlanner(name, doc string, planner Planner) Definition {
	return Define(name, doc, func(a Adapting, _ *Env) (Broker, error) { return a.Adapt.Planning(planner), nil })
}

// DefinePlannerType is [Define] for a planner whose fields are its parameters. It adds the parameter of [Adapting], unless the
// planner has one of that name.
func DefinePlannerType[P Planner](name, doc string) Definition {
	type params struct {
		Planner P `key:",inline"`
		Adapting
	}
	return Define(name, doc, func(p params, _ *Env) (Broker, error) { return p.Adapt.Planning(p.Planner), nil })
}

// An Env is what a broker's constructor may draw on.
type Env definition.Env[Broker]

func (e *Env) inside() *definition.Env[Broker] { return (*definition.Env[Broker])(e) }

// Platform returns the run's platform, so that parameters that do not suit it can be refused
// before the run. Decide by the [View], which may show only part of it. Its tariffs are forecasts,
// and it shows neither later rents nor when hosts will be lost.
func (e *Env) Platform() *entities.Platform { return e.inside().Platform().Foreseen() }

// Rand returns the run's random stream for a purpose, from its beginning.
// Drawing from it changes nothing else in the run.
func (e *Env) Rand(purpose string) *rand.Rand { return e.inside().Key().Named(purpose).Rand() }

// ClaimVMs says that the broker being built places the workload's VMs, by itself or through one
// that it builds. For any other, first-fit does that before each of its turns.
func (e *Env) ClaimVMs() { e.inside().ClaimVMs() }

// OnEnd has a function called when the run ends, fails, is cancelled or is never begun, so that the broker can close
// what it has opened. The last to be given is called first. An error fails the run.
func (e *Env) OnEnd(end func() error) { e.inside().OnEnd(end) }

// Broker builds another broker, from a text such as "heft" or "name:key=value".
func (e *Env) Broker(spec string) (Broker, error) { return e.inside().Build(spec) }

// Planner is like Broker, for one that is a [Planner] too, as those of [Planning] are.
func (e *Env) Planner(spec string) (Planner, error) {
	broker, err := e.Broker(spec)
	if err != nil {
		return nil, err
	}
	planner, ok := broker.(Planner)
	if !ok {
		return nil, fmt.Errorf("broker %s decides online, and a planner is needed", spec)
	}
	if own, adapts := broker.(interface{ adaptation() Adapt }); adapts && !own.adaptation().isAuto() {
		return nil, fmt.Errorf("broker %s only makes plans here, so its adapt would have no effect; give that to the broker that follows them", spec)
	}
	return planner, nil
}
