package engine

import (
	"cmp"
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/text"
	"github.com/gridloom/gridloom/traces"
)

// A loss is the tasks that ended other than done, for one cause.
type loss struct {
	count int
	first string
}

func (l *loss) add(name string) { l.count, l.first = l.count+1, cmp.Or(l.first, name) }

type lossKind struct {
	cause   string
	state   entities.State
	warning traces.WarningKind
	reason  string
}

func lossKinds() []lossKind {
	return []lossKind{
		{traces.CauseWalltime, entities.Killed, traces.WarningKilled, "over the walltime"},
		{traces.CauseNoFit, entities.Rejected, traces.WarningRejected, "fitting no hosts"},
		{traces.CauseBroker, entities.Rejected, traces.WarningRejected, "declined by the broker"},
		{traces.CauseFailure, entities.Failed, traces.WarningFailed, "out of retries"},
		{traces.CauseParent, entities.Failed, traces.WarningFailed, "after a parent that was not done"},
	}
}

func warningf(kind traces.WarningKind, format string, args ...any) traces.Warning {
	return traces.Warning{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (r *recorder) warnings() (warnings []traces.Warning) {
	for _, kind := range lossKinds() {
		if loss := r.losses[kind.cause]; loss.count > 0 {
			warnings = append(warnings, warningf(kind.warning, "%d of %d tasks %s, %s; the first is %q", loss.count, r.metrics.Tasks, kind.state, kind.reason, loss.first))
		}
	}
	for _, warning := range r.board.Warnings {
		warnings = append(warnings, warningf(traces.WarningBroker, "broker %s: %s", r.turns.name, text.Printable(warning)))
	}
	for _, part := range []struct {
		column, key string
		devices     int
	}{{"energy_cost", "electricity_price", r.priced}, {"carbon", "carbon_intensity", r.rated}} {
		if part.devices > 0 && part.devices < r.metered {
			warnings = append(warnings, warningf(traces.WarningEnergy, "%s covers only the %d of %d devices with power that have %s", part.column, part.devices, r.metered, part.key))
		}
	}
	return append(warnings, r.cloud.warnings()...)
}
