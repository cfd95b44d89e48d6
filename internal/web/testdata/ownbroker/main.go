// Command ownbroker is simrun with a broker of its own, whose texts look like markup.
package main

import (
	"os"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

type params struct {
	Patience int    `default:"1" min:"1" doc:"<img src=x onerror=alert(1)>"`
	Fault    string `default:"none" choices:"none,exit"`
}

func newMine(p params, env *brokers.Env) (brokers.Broker, error) {
	if p.Fault == "exit" {
		os.Exit(3)
	}
	return env.Broker("round-robin")
}

func main() { cli.Main(brokers.Define("mine", "Is <img src=x onerror=alert(2)>.", newMine)) }
