// Package experiment is the library's front door: it runs a scenario, once or as
// a sweep, as the simrun command does.
package experiment

import (
	"fmt"
	"os"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
)

// A Scenario says what to simulate. Its fields are the command's flags of the same
// names: each overrides the file, or stands in for it.
type Scenario struct {
	// File is a scenario in YAML or JSON, or the folder of a result, which stands
	// for the scenario that made it. Text is the same without a file.
	File, Text string

	// Each is a name, a file, or "name:key=value,key=value".
	Platform, Workload, Broker string
	Network                    string
	Until, Warmup              string // times, as in "30d"

	Seed *int64
	Set  []string // "path=value", applied last and in order
}

// IsInputError reports whether err blames the scenario or a file that it names,
// and not a run.
func IsInputError(err error) bool { return input.IsError(err) }

// load returns a scenario's document, and a resolver for it.
func load(s Scenario, own []define.Definition, warn func(string)) (*scenario.Resolver, scenario.Document, error) {
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		return nil, scenario.Document{}, err
	}
	resolver := scenario.NewResolver(catalog, warn)
	document, err := resolver.Load(scenario.Source(s))
	return resolver, document, err
}

func orStandardError(warn func(string)) func(string) {
	if warn != nil {
		return warn
	}
	return func(warning string) { fmt.Fprintln(os.Stderr, "warning:", text.Printable(warning)) }
}
