// Package myheft is the program in docs/brokers.md.
package myheft

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

func plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule := p.NewSchedule()
	for task := range p.ByPriority(p.BottomLevels()) {
		schedule.Book(schedule.Earliest(task))
	}
	return schedule.Plan()
}

func Main() { cli.Main(brokers.DefinePlanner("my-heft", "HEFT again.", brokers.PlannerFunc(plan))) }
