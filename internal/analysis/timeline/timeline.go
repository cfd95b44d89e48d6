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
	Owners [divisions][]Owner // by Division; none unless the panel of the cores has all its bars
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
	l, err := readLog(result, runID)
	if err != nil {
		return nil, err
	}
	r := &Run{Run: row, Plan: l.plan()}
	if !math.IsInf(l.begin, 0) {
		r.Begin = l.begin
	}
	r.End = r.Begin + row.Makespan
	r.countCores(l)
	r.Path = l.criticalPath(r.Begin, r.End, readGraph(result, runID, catalog, l))
	if window != (Window{}) {
		from, to := max(r.Begin, window.From), min(r.End, cmp.Or(window.To, r.End))
		if !(from < to) {
			return nil, input.Position{File: result.Dir}.Errorf("run %d has nothing in that time; it lasts from %g s to %g s", runID, r.Begin, r.End)
		}
		r.Begin, r.End, r.Windowed = from, to, from > r.Begin || to < r.End
	}
	if err := r.addPanels(l, result); err != nil {
		return nil, err
	}
	r.Busy, r.Queued, r.VMsPlaced = l.busy(r.Begin, r.End), l.queued(r.Begin, r.End), l.placed(r.Begin, r.End)
	r.Watts, r.WorkingWatts = l.power(r.Begin, r.End)
	return r, nil
}

// addPanels spares a run that is too large for bars the work of finding their owners.
func (r *Run) addPanels(l *log, result *traces.Result) error {
	inWindow := 0
	for _, a := range l.attempts {
		if a.isWithin(r.Begin, r.End) {
			inWindow++
		}
	}
	if inWindow <= mostBars {
		if err := l.readOwners(result, r.RunID); err != nil {
			return err
		}
	}
	if r.Panels = l.panels(r.Begin, r.End); r.Panels != nil && r.Panels[0].Kind == Task && r.Panels[0].Heat == nil {
		r.Owners = l.owners()
	}
	return nil
}

func (r *Run) countCores(l *log) {
	for _, h := range l.hosts {
		if !h.vm {
			r.Hosts, r.Cores = r.Hosts+1, r.Cores+h.cores
		}
		if !h.carrier {
			r.TaskCores += h.cores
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

// each visits the rows of one run, and reads no further.
func each[Row any](rows iter.Seq2[Row, error], runID int64, runOf func(*Row) int64, visit func(*Row)) error {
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
