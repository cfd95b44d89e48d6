// Package environment puts a broker's decisions as a series of choices, each with an observation, a mask and a reward.
// A learner is trained on one by stepping a simulation, and its policy then serves as a broker through the same code.
package environment

import (
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/traces"
)

// An Environment serves one run. What it shows, a broker could know.
type Environment interface {
	// Spaces depend only on the options, and on the number of the platform's own hosts.
	Spaces() Spaces
	// Look begins each turn.
	Look(view *brokers.View)
	// Asks makes the decisions that need no choice, and reports whether there is one to make now.
	// If not, the turn is over.
	Asks(view *brokers.View) bool
	// Observe describes the choice. Both slices come zeroed, and at least one action must be marked legal.
	Observe(view *brokers.View, observation []float32, mask []bool)
	// Act makes the choice. An action that is not legal counts as the first that is.
	Act(view *brokers.View, action int)
	// Judge returns what measures the run. It sees the truth, and so only training calls for it.
	Judge() Judge
}

// A Judge gives the return so far. The reward of a step is how much that has changed.
type Judge struct {
	Observer events.Observer
	Return   func(now float64) float64

	// Begin, if not nil, is told before the run how many tasks will come after the warm-up, and when that ends.
	Begin func(tasks int, warmup float64)
	// Final, if not nil, takes the place of Return for a run that has reached its end, and not its time limit.
	Final func(summary *traces.Metrics) float64
}

// Spaces are the shapes of observations and actions.
type Spaces struct {
	Fields  []Field `json:"fields"` // one after another, they make an observation
	Actions int     `json:"actions"`
}

// A Field is an array of numbers within bounds, row by row.
type Field struct {
	Name  string  `json:"name"`
	Shape []int   `json:"shape"`
	Low   float32 `json:"low"`
	High  float32 `json:"high"`
}

// Size returns how many numbers an observation has.
func (s Spaces) Size() (size int) {
	for _, field := range s.Fields {
		numbers := 1
		for _, length := range field.Shape {
			numbers *= length
		}
		size += numbers
	}
	return size
}

// A Maker makes an environment for each run.
type Maker func(env *brokers.Env) (Environment, error)

// A kind is an environment by name.
type kind struct {
	name   string
	decode func(options *config.Node) (Maker, error)
	keys   func() []string
}

var kinds = []kind{define("queue", newQueue), define("workflow", newWorkflow), define("placement", newPlacement)}

func define[Options any](name string, build func(Options, *brokers.Env) (Environment, error)) kind {
	return kind{name, func(node *config.Node) (Maker, error) {
		var options Options
		err := config.MustSchema[Options]().Decode(node, &options)
		return func(env *brokers.Env) (Environment, error) { return build(options, env) }, err
	}, func() []string { return config.MustSchema[Options]().Keys() }}
}

// Options returns the keys of an environment's options, or nil if there is none of that name.
func Options(name string) []string {
	for _, k := range kinds {
		if k.name == name {
			return k.keys()
		}
	}
	return nil
}

// Find returns the maker of the environment of a name, with options given as a map.
func Find(name string, options *config.Node) (Maker, error) {
	var names []string
	for _, k := range kinds {
		names = append(names, k.name)
		if k.name == name {
			return k.decode(options)
		}
	}
	return nil, fmt.Errorf("there is no environment %q; there are %s", name, strings.Join(names, ", "))
}
