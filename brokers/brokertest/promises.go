package brokertest

import (
	"errors"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/simulation"
)

func anyHas(items []item, key string, test func(value string) bool) bool {
	return slices.ContainsFunc(items, func(it item) bool {
		value := valueOf(it.settings, key) + valueOf(it.fixed, key)
		return value != "" && test(value)
	})
}

func whatever(string) bool { return true }

// hasExactEstimates reports whether a planner is told the truth about all that will
// happen, on the network too unless it books links.
func (s sample) hasExactEstimates(booksLinks bool) bool {
	unlimited := !has(s.top, "network") && !has(s.platform, "bandwidth") &&
		!anyHas(s.stores, "bandwidth", whatever) && !anyHas(s.stores, "bandwidth_to", whatever)
	isStaged := anyHas(s.tasks, "stage_in", whatever) || anyHas(s.tasks, "stage_out", whatever) // no planner books links for that
	return (booksLinks && !isStaged || unlimited || valueOf(s.top, "network") == "ideal") &&
		!has(s.top, "noise") && !has(s.top, "until") && len(s.failures) == 0 && !s.hasChangingBandwidth() && len(s.vms) == 0 && len(s.files) == 0 && !s.mayRunOutOfRoom() &&
		!strings.Contains(valueOf(s.top, "dispatch"), "interval") && // tasks may reach the dispatcher in another order than they were booked
		!strings.Contains(valueOf(s.top, "recovery"), "checkpoint_time") &&
		!anyHas(s.tasks, "walltime", whatever) &&
		!anyHas(s.tasks, "reservation", whatever) && // no plan has those tasks
		!anyHas(s.hosts, "switch_latency", whatever) &&
		!anyHas(s.hosts, "rental", func(terms string) bool { return strings.Contains(terms, "available") }) && // a revocation is a failure
		!anyHas(s.hosts, "governor", func(name string) bool { return name == "ondemand" || name == "conservative" }) &&
		!anyHas(s.hosts, "background_load", func(load string) bool { return strings.HasPrefix(load, "{") })
}

func (s sample) mayRunOutOfRoom() bool {
	return anyHas(s.stores, "capacity", func(bytes string) bool { return bytes != ample })
}

// excuses reports whether the error is a fair outcome: planners do not foresee that
// stores fill up, and noise can make a datum too large for any.
func (s sample) excuses(err error) bool {
	return simulation.IsNoRoom(err) && s.mayRunOutOfRoom() || s.failsTooOften(err)
}

// failsTooOften reports whether failures that go on for ever have kept a transfer from ending, or an output from being read.
func (s sample) failsTooOften(err error) bool {
	return errors.Is(err, simulation.ErrFailsTooOften) && anyHas(s.failures, "mtbf", whatever)
}
