package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/internal/config"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/recipe"
	"github.com/gridloom/gridloom/sim"
)

// NewBroker builds a setup's broker for one run.
func (r *Resolver) NewBroker(s *Setup) (brokers.Broker, error) {
	b := builder{Resolver: r, setup: s}
	broker, claimsVMs, err := b.build(s.broker, r.Catalog.Brokers, s.key.Named("broker"), 0)
	switch {
	case err != nil || s.Workload.VMs == nil || claimsVMs:
		return broker, err
	case b.placer != "": // first-fit would leave it no VM to place
		return nil, s.broker.At.Errorf("broker %s places VMs, but %s does not leave that to it; write %[1]s:base=%[2]s, or in a broker of your own call env.ClaimVMs",
			b.placer, s.broker.Get(config.UseKey).Text)
	}
	return withFirstFit(broker, s)
}

// withFirstFit has first-fit place the VMs before each turn of a broker of tasks.
func withFirstFit(tasks brokers.Broker, s *Setup) (brokers.Broker, error) {
	env := recipe.NewEnv(s.key, s.Platform, func(string) (brokers.Broker, error) { return tasks, nil })
	return cloud.Place(cloud.PlaceParams{OvercommitCPU: true}, cloud.FirstFit, (*brokers.Env)(env))
}

func recipeOf(d brokers.Definition) *recipe.Recipe[brokers.Broker] {
	return (*recipe.Recipe[brokers.Broker])(&d)
}

func brokerParams(node *config.Node, among []BrokerEntry, s *Setup) (entry BrokerEntry, params any, err error) {
	use := node.Get(config.UseKey)
	if use == nil {
		return entry, nil, node.At.Errorf("the broker needs a name, as in broker: heft, or use: heft")
	}
	entry, known := find(among, use)
	if !known {
		return entry, nil, use.At.Locate(input.Unknown("broker", use.Text, names(among)))
	}
	if refused := entry.Definition.Refuses() & s.Workload.Traits; refused != 0 {
		return entry, nil, use.At.Errorf("broker %s cannot serve %s, which this workload has", entry.Name, refused)
	}
	params = recipeOf(entry.Definition).NewParams()
	return entry, params, entry.Params.Decode(node.Without(config.UseKey), params)
}

const mostNestedBrokers = 20

// A builder makes the brokers of one run.
type builder struct {
	*Resolver
	setup  *Setup
	placer string // one of them that has claimed the VMs
}

func (b *builder) build(node *config.Node, among []BrokerEntry, key sim.Key, depth int) (broker brokers.Broker, claimsVMs bool, err error) {
	entry, params, err := brokerParams(node, among, b.setup)
	if err != nil {
		return nil, false, err
	}
	built := 0
	env := recipe.NewEnv(key, b.setup.Platform, func(spec string) (brokers.Broker, error) {
		inner, err := config.Expand(config.NewScalar(spec, node.At))
		if err != nil {
			return nil, err
		} else if depth == mostNestedBrokers {
			return nil, errors.New("brokers build each other without end")
		}
		built++
		among := b.Catalog.Brokers
		if !entry.own && !mentions(node, inner.Get(config.UseKey)) { // a default, which no user's broker replaces
			among = b.Catalog.builtIn
		}
		broker, _, err := b.build(inner, among, key.Indexed(built), depth+1)
		return broker, err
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
	if env.ClaimsVMs() {
		b.placer = entry.Name
	}
	return broker, env.ClaimsVMs(), err
}

// mentions reports whether a broker's parameters have a name as one of their words.
func mentions(node, name *config.Node) bool {
	return name == nil || slices.Contains(brokerWord.FindAllString(node.Without(config.UseKey).String(), -1), name.Text)
}
