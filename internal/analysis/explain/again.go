package explain

import (
	"fmt"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// Obtain opens a run, or makes it again if its tables were not kept, or its decisions are wanted and were not.
// The function makes it alone, with decisions, and returns its folder. If that fails, tables without decisions still serve.
func Obtain(result *traces.Result, row traces.Run, catalog *scenario.Catalog, decisions bool, again func() (dir string, _ error)) (*Run, error) {
	if result.Manifest.Trace && (result.Manifest.Decisions || !decisions) {
		return openRow(result, row, catalog)
	}
	r, err := OpenMade(catalog, again)
	if err == nil {
		r.originalModel, err = result.Manifest.Model, r.repeats(row)
	}
	if err == nil || !result.Manifest.Trace {
		return r, err
	}
	warning := fmt.Sprintf("the run of %s could not be made again for its decisions: %v", row.Broker, err)
	if r, err = openRow(result, row, catalog); err == nil {
		r.warning = warning
	}
	return r, err
}

// OpenMade opens the single run whose folder a function makes.
func OpenMade(catalog *scenario.Catalog, create func() (dir string, _ error)) (*Run, error) {
	dir, err := create()
	if err != nil {
		return nil, err
	}
	made, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	return Open(made, 0, catalog)
}

// repeats returns an error unless the run, which was made again, has the figures of its original.
func (r *Run) repeats(original traces.Run) error {
	if r.row.Makespan != original.Makespan || r.row.TasksDone != original.TasksDone || null.OrZero(r.row.MeanWait) != null.OrZero(original.MeanWait) ||
		original.MeanResponseTime != nil && null.OrZero(r.row.MeanResponseTime) != *original.MeanResponseTime {
		return input.Position{}.Errorf("run %d gives other figures when it is made again, so the broker or the simulator has changed; sweep again", original.RunID)
	}
	return nil
}
