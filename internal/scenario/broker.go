package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

// NewBroker builds a setup's broker for one run. If it is an [io.Closer], it must be closed.
func (r *Resolver) NewBroker(s *Setup) (brokers.Broker, error) { return r.Catalog.newBroker(s) }

// NamedBroker is NewBroker for a text such as "heft" or "name:key=value", which may name one of a user's own.
func NamedBroker(spec string, own []brokers.Definition, platform *entities.Platform, workload *entities.Workload, key sim.Key) (brokers.Broker, error) {
	catalog, err := NewCatalog(own)
	if err != nil {
		return nil, err
	}
	node, err := config.Expand(config.NewScalar(spec, input.Position{}))
	if err != nil {
		return nil, err
	}
	return catalog.newBroker(&Setup{Platform: platform, Workload: workload, broker: node, key: key})
}

func (c *Catalog) newBroker(s *Setup) (brokers.Broker, error) {
	b := builder{Catalog: c, setup: s, opened: new(closing)}
	broker, claimsVMs, err := b.build(s.broker, c.Brokers, s.key.Named("broker"), 0)
	switch {
	case err != nil || s.Workload.VMs == nil || claimsVMs:
	case b.placer != "": // first-fit would leave it no VM to place
		err = s.broker.At.Errorf("broker %s places VMs, but %s does not leave that to it; write %[1]s:base=%[2]s, or in a broker of your own call env.ClaimVMs",
			b.placer, s.broker.Get(config.UseKey).Text)
	default:
		broker, err = placingByFirstFit(broker, s.Platform)
	}
	if err != nil {
		Discard(b.opened)
		return nil, err
	}
	b.opened.Broker = broker
	return b.opened, nil
}

// WithFirstFit has first-fit place the VMs before each turn of a broker of tasks.
func WithFirstFit(tasks brokers.Broker, platform *entities.Platform) (brokers.Broker, error) {
	broker, err := placingByFirstFit(tasks, platform)
	whole := &closing{Broker: broker}
	whole.adopt(tasks)
	return whole, err
}

func placingByFirstFit(tasks brokers.Broker, platform *entities.Platform) (brokers.Broker, error) {
	env := definition.NewEnv(sim.Key{}, platform, func(string) (brokers.Broker, error) { return tasks, nil }, nil)
	return cloud.Place(cloud.PlaceParams{OvercommitCPU: true}, cloud.FirstFit, (*brokers.Env)(env))
}

// BrokerOf returns the broker that a flag's text names, and checks its parameters.
func (c *Catalog) BrokerOf(flag, spec string) (Entry, error) {
	node, err := config.Expand(config.NewScalar(spec, input.Position{File: flag}))
	if err != nil {
		return Entry{}, err
	}
	entry, _, err := brokerParams(node, c.Brokers, &Setup{Workload: new(entities.Workload)})
	return entry, err
}

func brokerParams(node *config.Node, among []Entry, s *Setup) (entry Entry, params any, err error) {
	use := node.Get(config.UseKey)
	if use == nil {
		return entry, nil, node.At.Errorf("the broker needs a name, as in broker: heft, or use: heft")
	}
	entry, known := definition.Find(among, use)
	if !known {
		return entry, nil, unknownBroker(use, among)
	}
	if refused := entry.Definition.Refuses() & s.Workload.Traits; refused != 0 {
		return entry, nil, use.At.Errorf("broker %s cannot serve %s, which this workload has", entry.Name, refused)
	}
	params, err = entry.Decode(node)
	return entry, params, err
}

// unknownBroker says where else a broker may be, unless its name looks like a slip. A result has no slips.
func unknownBroker(use *config.Node, among []Entry) error {
	names := definition.Names(among)
	if filepath.Base(use.At.File) == traces.ManifestFile {
		return use.At.Errorf("unknown broker %q; a result starts no program, so give the --program that made it, or use the Go program that did", use.Text)
	}
	err := input.Unknown("broker", use.Text, names)
	if !isSlipOfAny(use.Text, names) {
		err = fmt.Errorf("%w (`simrun list brokers` has all; a broker in another program needs --program COMMAND)", err)
	}
	return use.At.Locate(err)
}

func isSlipOfAny(name string, known []string) bool {
	return slices.ContainsFunc(known, func(other string) bool { return input.IsSlip(name, other) })
}

const mostNestedBrokers = 20

// A builder makes the brokers of one run.
type builder struct {
	*Catalog
	opened *closing
	setup  *Setup
	placer string // one of them that has claimed the VMs
}

func (b *builder) build(node *config.Node, among []Entry, key sim.Key, depth int) (broker brokers.Broker, claimsVMs bool, err error) {
	entry, params, err := brokerParams(node, among, b.setup)
	if err != nil {
		return nil, false, err
	}
	built := 0
	env := definition.NewEnv(key, b.setup.Platform, func(spec string) (brokers.Broker, error) {
		inner, err := config.Expand(config.NewScalar(spec, node.At))
		if err != nil {
			return nil, err
		} else if depth == mostNestedBrokers {
			return nil, errors.New("brokers build each other without end")
		}
		built++
		among := b.Brokers
		if !entry.Own && !mentions(node, inner.Get(config.UseKey)) { // a default, which no user's broker replaces
			among = b.builtInBrokers
		}
		broker, _, err := b.build(inner, among, key.Indexed(built), depth+1)
		return broker, err
	}, b.opened.onEnd)
	bidders := 0
	env.NewBidder = func(spec string) (any, error) {
		bidders++
		return b.buildBidder(config.NewScalar(spec, node.At), key.Named("bidder").Indexed(bidders))
	}
	if broker, err = definition.Build[brokers.Broker](entry, params, env); err == nil && broker == nil {
		err = errors.New("its constructor returned no broker")
	}
	if err == nil {
		b.opened.adopt(broker)
	}
	if err != nil && !input.IsError(err) { // it has rejected its parameters
		err = node.At.Errorf("broker %s: %w", entry.Name, err)
	}
	if env.ClaimsVMs() {
		b.placer = entry.Name
	}
	return broker, env.ClaimsVMs(), err
}

func (b *builder) buildBidder(spec *config.Node, key sim.Key) (brokers.Bidder, error) {
	node, err := config.Expand(spec)
	if err != nil {
		return nil, err
	}
	use := node.Get(config.UseKey)
	entry, known := definition.Find(b.Bidders, use)
	if !known {
		return nil, spec.At.Locate(input.Unknown(string(definition.Bidder), cmp.Or(use, spec).Text, definition.Names(b.Bidders)))
	}
	params, err := entry.Decode(node)
	if err != nil {
		return nil, err
	}
	bidder, err := definition.Build[brokers.Bidder](entry, params, key)
	if err == nil && bidder == nil {
		err = errors.New("its constructor returned no bidder")
	}
	if err != nil {
		return nil, spec.At.Errorf("bidder %s: %w", entry.Name, err)
	}
	return bidder, nil
}

// mentions reports whether a broker's parameters have a name as one of their words.
func mentions(node, name *config.Node) bool {
	return name == nil || slices.Contains(definition.Words(node.Without(config.UseKey).String()), name.Text)
}
