package verify

import "github.com/gridloom/gridloom/internal/scenario"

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
func (a *audit) mayTakeBack() bool { return a.preemptions > 0 || a.replans || a.hasOwnBroker() }

// mayBeCopy reports whether a plan may have had the attempt beside another of its task. Built-in
// planners give their steps times, and copy only tasks that have children.
func (a *audit) mayBeCopy(at *attempt) bool {
	return at.row.PlannedStart != nil && len(at.task.job.Outputs(at.task.index)) > 0 || a.hasOwnBroker()
}
