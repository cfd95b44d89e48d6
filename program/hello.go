package program

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

const protocolVersion = 1

type hello struct {
	header
	Protocol int `json:"protocol"`
}

type helloReply struct {
	plainReply
	Protocol int           `json:"protocol"`
	Digest   string        `json:"digest"`
	Brokers  []declaration `json:"brokers"`
}

// A declaration is what a program says of one broker.
type declaration struct {
	Name        string      `json:"name"`
	Doc         string      `json:"doc"`
	Params      []parameter `json:"params"`
	PlacesVMs   bool        `json:"places_vms"`
	Refuses     []string    `json:"refuses"`
	Environment *policyFor  `json:"environment"`
}

func greet(p *process) (*helloReply, error) {
	var r helloReply
	if err := p.call(hello{header{"hello"}, protocolVersion}, &r); err != nil {
		return nil, err
	} else if r.Protocol != protocolVersion {
		return nil, p.fail("its reply to hello has protocol %d, but this version speaks only %d", r.Protocol, protocolVersion)
	}
	return &r, nil
}

func (p *Program) define(declared []declaration) (all []brokers.Definition, _ error) {
	if len(declared) == 0 {
		return nil, errors.New("it has no brokers")
	}
	seen := map[string]bool{}
	for _, d := range declared {
		if err := definition.CheckName(definition.Broker, d.Name); err != nil {
			return nil, err
		} else if seen[d.Name] {
			return nil, fmt.Errorf("two brokers are called %s", d.Name)
		}
		one, err := p.defineOne(d)
		if err != nil {
			return nil, fmt.Errorf("broker %s: %w", d.Name, err)
		}
		all, seen[d.Name] = append(all, one), true
	}
	return all, nil
}

func (p *Program) defineOne(d declaration) (none brokers.Definition, _ error) {
	params, err := structOf(d.Params)
	if err != nil {
		return none, err
	}
	refused, err := traitsOf(d.Refuses)
	if err != nil {
		return none, err
	}
	newBroker := newOnline
	if d.Environment != nil {
		if newBroker, err = d.Environment.constructor(); err != nil {
			return none, err
		}
	}
	return definition.Declare(definition.Broker, d.Name, d.Doc, p.digest, params, func(values reflect.Value, inside *definition.Env[brokers.Broker]) (brokers.Broker, error) {
		env := (*brokers.Env)(inside)
		if d.PlacesVMs {
			env.ClaimVMs()
		}
		return newBroker(p.newSession(d, values, env), env)
	}).Refusing(refused), nil
}

var traits = map[string]entities.Traits{
	"dependencies": entities.Dependencies, "multi_core": entities.MultiCore, "multi_host": entities.MultiHost,
	"distinct_hosts": entities.DistinctHosts, "vms": entities.VMs, "shared_files": entities.SharedFiles,
}

func traitsOf(names []string) (all entities.Traits, _ error) {
	for _, name := range names {
		if traits[name] == 0 {
			return 0, input.Unknown("trait", name, slices.Sorted(maps.Keys(traits)))
		}
		all |= traits[name]
	}
	return all, nil
}

// orNull returns the JSON of a value that may have been left out.
func orNull(value jsontext.Value) jsontext.Value {
	if len(value) == 0 {
		return jsontext.Value("null")
	}
	return value
}
