package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/text"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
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
		{traces.CauseBroker, entities.Rejected, traces.WarningRejected, "declined by the broker"},
		{traces.CauseFailure, entities.Failed, traces.WarningFailed, "out of retries"},
		{traces.CauseParent, entities.Failed, traces.WarningFailed, "after a parent that was not done"},
	}
}

func warningf(kind traces.WarningKind, format string, args ...any) traces.Warning {
	return traces.Warning{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// A misfit is the tasks that were rejected for lack of one thing, and why the first was.
type misfit struct {
	loss
	board.Lack
}

func (r *recorder) misfit(t *task) {
	lack := r.board.WhyUnfit(t.Task)
	i := slices.IndexFunc(r.misfits, func(m misfit) bool { return m.Of == lack.Of })
	if i < 0 {
		i, r.misfits = len(r.misfits), append(r.misfits, misfit{Lack: lack})
	}
	r.misfits[i].add(t.Spec.Name)
}

// someOf names the first few.
func someOf(names []string) string {
	const most = 5
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

func (r *recorder) warnings() (warnings []traces.Warning) {
	for _, m := range r.misfits {
		warnings = append(warnings, warningf(traces.WarningRejected, "%d of %d tasks rejected for lack of %s; the first is %q, which %s", m.count, r.metrics.Tasks, m.Of, m.first, m.Detail))
	}
	for _, kind := range lossKinds() {
		if loss := r.losses[kind.cause]; loss.count > 0 {
			warnings = append(warnings, warningf(kind.warning, "%d of %d tasks %s, %s; the first is %q", loss.count, r.metrics.Tasks, kind.state, kind.reason, loss.first))
		}
	}
	for _, warning := range r.board.Warnings {
		warnings = append(warnings, warningf(traces.WarningBroker, "broker %s: %s", r.turns.name, text.Printable(warning)))
	}
	if r.carrier.unlimited > 0 {
		warnings = append(warnings, warningf(traces.WarningBandwidth, "%v moved in no time, as the platform has no bandwidth; set platform.bandwidth, to inf if that is meant", units.Bytes(r.carrier.unlimited)))
	}
	if r.metered > 0 && len(r.unmetered) > 0 {
		warnings = append(warnings, warningf(traces.WarningEnergy, "energy leaves out %s that worked but had no power: %s", text.Count(len(r.unmetered), "host"), someOf(r.unmetered)))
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
