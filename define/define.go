// Package define gives names to workload generators, platforms, power models and governors of your own,
// as package brokers does to brokers. Hand the definitions to cli.Main, or to package experiment. Scenarios can then
// ask for them, and sweep their parameters.
//
// Params is always a struct whose fields are the keys, as for [brokers.Define]. Each function may be
// called from several goroutines at once. It must give the same result for the same arguments,
// since verify, reports and resumed sweeps call it again.
//
// A panic or an impossible answer is an error that names the definition. In a sweep, a fault that shows
// only during a run fails that run. A result that uses a definition can be verified only by a program that has it.
package define

import "github.com/gridloom/gridloom/internal/keys/definition"

// A Definition is anything that scenarios can ask for by name. A brokers.Definition is one too.
// It takes the place of a built-in one of its kind and name.
type Definition = definition.Definition
