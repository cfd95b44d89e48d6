// Package explain says why one broker lost to another on one instance, and what a task waited for.
//
// It reads only a result's tables and scenario. Its answers are plain values that encode as JSON.
package explain

import (
	"cmp"
	"sync"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A Run is one run of a result that has the detail tables.
type Run struct {
	result   *traces.Result
	row      traces.Run
	catalog  *scenario.Catalog
	setup    *scenario.Setup
	scenario map[string]any // by key, without the broker

	originalModel int    // of the result that it comes from, or was made again from
	warning       string // why it has no decisions, though they were wanted

	once    sync.Once
	history *history
	failure error // to read it
}

// Open finds a run, and rebuilds its platform and workload.
func Open(result *traces.Result, runID int64, catalog *scenario.Catalog) (*Run, error) {
	if !result.Manifest.Trace {
		return nil, input.Position{File: result.Dir}.Errorf("it has no detail tables; sweep with --decisions to keep them")
	}
	row, err := Find(result, runID)
	if err != nil {
		return nil, err
	}
	return openRow(result, row, catalog)
}

func openRow(result *traces.Result, row traces.Run, catalog *scenario.Catalog) (*Run, error) {
	r := &Run{result: result, row: row, catalog: catalog, originalModel: result.Manifest.Model}
	if err := r.rebuild(); err != nil {
		return nil, err
	}
	return r, nil
}

// Find returns the row of a run that has finished well.
func Find(result *traces.Result, runID int64) (traces.Run, error) {
	row, err := rowOf(result, runID)
	if err == nil && row.Status != traces.StatusOK {
		err = input.Position{File: result.Dir}.Errorf("run %d failed, so there is nothing to explain: %s", runID, null.OrZero(row.Error))
	}
	return row, err
}

func rowOf(result *traces.Result, runID int64) (traces.Run, error) {
	for row, err := range result.Runs() {
		if err != nil || row.RunID == runID {
			return row, err
		}
	}
	return traces.Run{}, input.Position{File: result.Dir}.Errorf("it has no finished run %d; its runs table lists those that it has", runID)
}

// Load reads the tables of some runs of one instance, side by side, unless it has before. From then on they
// need their folders no more, and goroutines may share them.
func Load(runs ...*Run) error {
	for _, r := range runs {
		if err := checkInstance(runs[0], r); err != nil {
			return err
		}
	}
	workload, failures := sync.OnceValues(runs[0].readWorkload), make([]error, len(runs))
	var reading sync.WaitGroup
	for i, r := range runs {
		reading.Go(func() {
			r.once.Do(func() { r.history, r.failure = r.read(workload) })
			failures[i] = r.failure
		})
	}
	reading.Wait()
	return cmp.Or(failures...)
}

// Log returns what a timeline shows of a run that is loaded.
func (r *Run) Log() *timeline.Log { return r.history.Log }
