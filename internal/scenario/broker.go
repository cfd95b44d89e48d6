package scenario

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/internal/config"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/recipe"
	"github.com/gridloom/gridloom/sim"
)

// NewBroker builds a setup's broker for one run.
func (r *Resolver) NewBroker(s *Setup) (brokers.Broker, error) {
	broker, err := r.buildBroker(s.broker, s, s.key.Named("broker"), 0)
	if entry, _ := find(r.Catalog.Brokers, s.broker.Get(config.UseKey)); err == nil && s.Workload.VMs != nil && !entry.Definition.PlacesVMs() {
		return withFirstFit(broker, s)
	}
	return broker, err
}

// withFirstFit has first-fit place the VMs before each turn of a broker of tasks.
func withFirstFit(tasks brokers.Broker, s *Setup) (brokers.Broker, error) {
	env := recipe.NewEnv(s.key, s.Platform, func(string) (brokers.Broker, error) { return tasks, nil })
	return cloud.Place(cloud.PlaceParams{OvercommitCPU: true}, cloud.FirstFit, (*brokers.Env)(env))
}

func recipeOf(d brokers.Definition) *recipe.Recipe[brokers.Broker] {
	return (*recipe.Recipe[brokers.Broker])(&d)
}

func (r *Resolver) brokerParams(node *config.Node, s *Setup) (entry BrokerEntry, params any, err error) {
	use := node.Get(config.UseKey)
	if use == nil {
		return entry, nil, node.At.Errorf("the broker needs a name, as in broker: heft, or use: heft")
	}
	entry, known := find(r.Catalog.Brokers, use)
	if !known {
		return entry, nil, use.At.Locate(input.Unknown("broker", use.Text, names(r.Catalog.Brokers)))
	}
	if refused := entry.Definition.Refuses() & s.Workload.Traits; refused != 0 {
		return entry, nil, use.At.Errorf("broker %s cannot serve %s, which this workload has", entry.Name, refused)
	}
	params = recipeOf(entry.Definition).NewParams()
	return entry, params, entry.Params.Decode(node.Without(config.UseKey), params)
}

const mostNestedBrokers = 20

func (r *Resolver) buildBroker(node *config.Node, s *Setup, key sim.Key, depth int) (broker brokers.Broker, err error) {
	entry, params, err := r.brokerParams(node, s)
	if err != nil {
		return nil, err
	}
	built := 0
	env := recipe.NewEnv(key, s.Platform, func(spec string) (brokers.Broker, error) {
		inner, err := config.Expand(config.NewScalar(spec, node.At))
		if err != nil {
			return nil, err
		} else if depth == mostNestedBrokers {
			return nil, errors.New("brokers build each other without end")
		}
		built++
		return r.buildBroker(inner, s, key.Indexed(built), depth+1)
	})
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("broker %s: its constructor panicked: %v", entry.Name, cause)
		}
	}()
	if broker, err = recipeOf(entry.Definition).Build(params, env); err == nil && broker == nil {
		err = errors.New("its constructor returned no broker")
	}
	if err != nil && !input.IsError(err) { // it has rejected its parameters
		err = node.At.Errorf("broker %s: %w", entry.Name, err)
	}
	return broker, err
}
