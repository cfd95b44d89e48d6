package verify

import (
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

const MostPerRule = mostPerRule

// RunWithEffort is Run with another bound on the checks of fair sharing.
func RunWithEffort(effort int, setup *scenario.Setup, run traces.Run, detail *traces.Detail) (found []Violation, notReplayed int, err error) {
	a := newAudit(setup, new(findings))
	a.effort = effort
	err = a.check(&run, detail)
	return a.listed, a.notReplayed, err
}
