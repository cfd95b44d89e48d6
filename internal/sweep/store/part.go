// Package store writes results so that a file appears under its name only when
// it is whole, and a run appears once or not at all.
package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// A Part is some runs on their way into a result: a file for each table, in a
// folder of its own until it is committed. Detail rows stream to disk, and must
// come in order of run_id.
type Part struct {
	dir    string
	tables []string
	layout *traces.Layout
	runs   []traces.Run
	groups []traces.Group
	sink   *traces.Sink
	detail []tableFile
}

type tableFile interface {
	finish() error
	abandon()
}

func newPart(scratch string, manifest *traces.Manifest) (*Part, error) {
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(scratch, "part-")
	if err != nil {
		return nil, err
	}
	p := &Part{dir: dir, tables: manifest.Tables(), layout: traces.NewLayout(manifest.Axes, manifest.Metrics...)}
	if manifest.Trace {
		p.sink = &traces.Sink{
			Job: addTable[traces.Job](p, "jobs"), Task: addTable[traces.Task](p, "tasks"), Transfer: addTable[traces.Transfer](p, "transfers"),
			Power: addTable[traces.Power](p, "power"), PState: addTable[traces.PState](p, "pstates"),
			Outage: addTable[traces.Outage](p, "outages"), Host: addTable[traces.Host](p, "hosts"), Store: addTable[traces.Store](p, "stores"),
			Submitted: addTable[traces.Submitted](p, "submitted"), VM: addTable[traces.VM](p, "vms"),
			Replica: addTable[traces.Replica](p, "replicas"), Read: addTable[traces.Read](p, "reads"),
			Sale: addTable[traces.Sale](p, "sales"), Site: addTable[traces.Site](p, "sites"),
		}
		if manifest.Decisions {
			p.sink.Decision = addTable[traces.Decision](p, "decisions")
		}
	}
	return p, nil
}

func addTable[Row any](p *Part, table string) (write func(Row) error) {
	file := &rowFile[Row]{path: p.staged(table)}
	p.detail = append(p.detail, file)
	return file.write
}

// staged has no .parquet ending, so that no reader's glob finds it.
func (p *Part) staged(table string) string { return filepath.Join(p.dir, table) }

// Sink returns where detail rows go, or nil if the result keeps none.
func (p *Part) Sink() *traces.Sink { return p.sink }

// Add adds a run whose detail has been written.
func (p *Part) Add(run traces.Run, groups []traces.Group) {
	p.runs, p.groups = append(p.runs, run), append(p.groups, groups...)
}

// Groups returns those of the runs added.
func (p *Part) Groups() []traces.Group { return p.groups }

// Runs returns the runs added.
func (p *Part) Runs() []traces.Run { return p.runs }

// Discard removes whatever has not been committed.
func (p *Part) Discard() {
	for _, file := range p.detail {
		file.abandon()
	}
	_ = os.RemoveAll(p.dir) // a leftover is hidden, and harms nothing
}

// finish completes the files of a part that has at least one run.
func (p *Part) finish() error {
	for _, file := range p.detail {
		if err := file.finish(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(p.groups, func(a, b traces.Group) int { return cmp.Compare(a.RunID, b.RunID) })
	groups := rowFile[traces.Group]{path: p.staged("groups"), batch: p.groups}
	defer groups.abandon()
	if err := groups.finish(); err != nil {
		return err
	}
	slices.SortFunc(p.runs, func(a, b traces.Run) int { return cmp.Compare(a.RunID, b.RunID) })
	return writeRuns(p.staged("runs"), p.layout, p.runs)
}

func (p *Part) name() string { return fmt.Sprintf("part-%09d.parquet", p.runs[0].RunID) }

// moveInto puts the finished files into a result, the runs file last.
func (p *Part) moveInto(dir string) error {
	for _, table := range slices.Backward(p.tables) {
		folder := filepath.Join(dir, table)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := owned.Move(p.staged(table), filepath.Join(folder, p.name())); err != nil {
			return err
		}
	}
	return nil
}
