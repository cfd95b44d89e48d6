// Package timeline reads the tables of one run into the data behind its figures.
// Whatever the size of the run, what it returns is small enough to draw.
package timeline

import (
	"cmp"
	"iter"
	"math"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A Run is what happened in a run, over time.
type Run struct {
	traces.Run
	Begin, End   float64 // the clock at the ends of the makespan, or of the window
	Windowed     bool    // the panels and series cover only a part of the run
	Hosts, Cores int     // of the platform, without the workload's VMs

	Panels []Panel            // of the Gantt chart; none if nothing happened
	Owners [divisions][]Owner // by Division; none without a panel of the cores
	Path   Path
	Plan   Plan

	TaskCores    int    // those of the hosts and VMs that can run tasks
	Busy, Queued Series // cores that tasks hold; tasks that are ready and not running
	VMsPlaced    Series
	Watts        Series
	WorkingWatts Series // the part that is computing or data access
}

// A Window is a part of a run, by its clock. A To of 0 is the end, so the zero value is all of it.
type Window struct{ From, To float64 }

// Read reads one run. The catalog serves to rebuild the workload, whose dependencies the
// tables lack; if that fails, the critical path infers them.
//
// It takes O(n log n) time and O(n) space in the run's rows.
func Read(result *traces.Result, runID int64, catalog *scenario.Catalog, window Window) (*Run, error) {
	row, err := find(result, runID)
	if err != nil {
		return nil, err
	}
	l, err := Load(result, row, nil)
	if err != nil {
		return nil, err
	}
	l.Trace(func() *Graph { return readGraph(result, runID, catalog) })
	begin, end := l.Begin, l.End
	if window != (Window{}) {
		if begin, end = max(begin, window.From), min(end, cmp.Or(window.To, end)); !(begin < end) {
			return nil, input.Position{File: result.Dir}.Errorf("run %d has nothing in that time; it lasts from %g s to %g s", runID, l.Begin, l.End)
		}
	}
	r := l.runWith(l.panels(begin, end), begin, end)
	for by := ByKind; by < divisions && r.Panels != nil && r.Panels[0].Kind == Task; by++ {
		most := math.MaxInt
		if by >= ByJob && r.Panels[0].Heat != nil {
			most = MostOwners
		}
		r.Owners[by] = Census(by, most, l)
	}
	r.countCores(l)
	r.Plan, r.Busy, r.Queued, r.VMsPlaced = l.plan(), l.busy(begin, end), l.queued(begin, end), l.placed(begin, end)
	return r, r.addPower(result)
}

func (l *Log) runWith(panels []Panel, begin, end float64) *Run {
	return &Run{Run: l.Row, Begin: begin, End: end, Windowed: begin > l.Begin || end < l.End, Panels: panels, Path: l.Path}
}

func (r *Run) countCores(l *Log) {
	for _, h := range l.Hosts {
		if !h.vm {
			r.Hosts, r.Cores = r.Hosts+1, r.Cores+h.Cores
		}
		if !h.carrier {
			r.TaskCores += h.Cores
		}
	}
}

func find(result *traces.Result, runID int64) (traces.Run, error) {
	at := input.Position{File: result.Dir}
	for row, err := range result.Runs() {
		switch {
		case err != nil:
			return row, err
		case row.RunID != runID:
		case row.Status != traces.StatusOK:
			return row, at.Errorf("run %d failed: %s", runID, null.OrZero(row.Error))
		default:
			return row, nil
		}
	}
	return traces.Run{}, at.Errorf("it has no finished run %d; its runs table lists those that it has", runID)
}

// Each visits the rows of one run, and reads no further.
func Each[Row any](rows iter.Seq2[Row, error], runID int64, runOf func(*Row) int64, visit func(*Row)) error {
	var row Row // outside the loop, so that it is allocated once
	var err error
	for row, err = range rows {
		if err != nil || runOf(&row) > runID {
			break
		} else if runOf(&row) == runID {
			visit(&row)
		}
	}
	return err
}
