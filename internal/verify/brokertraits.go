package verify

import (
	"regexp"
	"sync"

	"github.com/gridloom/gridloom/internal/scenario"
)

// brokerTraits are what a run's broker may have done without leaving a row that says so.
type brokerTraits struct {
	hasOwnBroker      func() bool // it is, or uses, one that is not built in, and so may have done anything
	unassigns, copies bool
}

// The parameter with which built-in brokers unassign tasks, and the brokers that copy them.
var (
	unassigning = regexp.MustCompile(`\b(replan|srpt|las|tiresias|edf|uniform-progress|preempt)\b`)
	copying     = regexp.MustCompile(`\b(ldbs|hdbs|hets|refine)\b`)
)

// readBroker takes the broker with its parameters, which name any inner ones.
func (a *audit) readBroker(spec string) {
	a.brokerTraits = brokerTraits{sync.OnceValue(func() bool { return !isBuiltIn(a.setup) }), unassigning.MatchString(spec), copying.MatchString(spec)}
}

// isBuiltIn reports whether the run's broker is, and uses only, those that come with Gridloom. None
// of them suspends a VM, or switches a host that rests by itself. Neither need leave a row.
func isBuiltIn(setup *scenario.Setup) bool {
	builtIn, err := scenario.NewCatalog(nil)
	if err == nil {
		_, err = scenario.NewResolver(builtIn, nil).NewBroker(setup)
	}
	return err == nil
}

// mayTakeBack reports whether the broker may have unassigned tasks, which leaves no row.
func (a *audit) mayTakeBack() bool { return a.preemptions > 0 || a.unassigns || a.hasOwnBroker() }

// mayBeCopy reports whether a plan may have had the attempt beside another of its task. Built-in
// planners give their steps times, and copy only tasks that have children.
func (a *audit) mayBeCopy(at *attempt) bool {
	return a.copies && at.row.PlannedStart != nil && len(at.task.job.Outputs(at.task.index)) > 0 || a.hasOwnBroker()
}
