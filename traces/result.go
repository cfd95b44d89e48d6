package traces

import (
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
)

// A Result is the folder of a run or a sweep, opened for reading. Its tables come
// in order of run_id, however the runs were spread over files.
type Result struct {
	Dir      string
	Manifest Manifest
	parts    []string // as they were when it was opened
}

// Open reads a result's manifest.
func Open(dir string) (*Result, error) {
	at := input.Position{File: filepath.Join(dir, ManifestFile)}
	text, err := confined.ReadFile(at.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, input.Position{File: dir}.Errorf("there is no result here: it has no %s", ManifestFile)
	} else if info, statErr := confined.Stat(dir); statErr == nil && !info.IsDir() {
		return nil, input.Position{File: dir}.Errorf("there is no result here: it is a file; give the folder that was the --out of a run or a sweep")
	}
	r := &Result{Dir: dir, Manifest: Manifest{Model: 1}}
	if err == nil {
		err = json.Unmarshal(text, &r.Manifest)
	}
	if err != nil {
		return nil, at.Locate(err)
	}
	if version := r.Manifest.FormatVersion; version < 1 || version > FormatVersion {
		return nil, at.Errorf("it has format version %d, and this build reads up to %d", version, FormatVersion)
	}
	for _, metric := range r.Manifest.Metrics {
		if err := metric.Check(); err != nil {
			return nil, at.Locate(err)
		}
	}
	entries, err := confined.ReadDir(filepath.Join(dir, "runs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".parquet") {
			r.parts = append(r.parts, entry.Name())
		}
	}
	return r, nil
}

// paths returns a table's files. Those of a part that has no runs file yet do not count.
func (r *Result) paths(table string) ([]string, error) {
	if !slices.Contains(AllTables(), table) {
		return nil, input.Position{}.Locate(input.Unknown("table", table, AllTables()))
	}
	if r.Manifest.predates(table) {
		return nil, input.Position{File: r.Dir}.Errorf("it has no %s table, which earlier releases did not write; make it again, with another --out", table)
	}
	if table == decisionsTable && !r.Manifest.Decisions {
		return nil, input.Position{File: r.Dir}.Errorf("it has no decisions table; make it again with --decisions")
	}
	if !r.Has(table) {
		return nil, input.Position{File: r.Dir}.Errorf("it has only the runs table and its groups; sweep with --trace to keep the table %s too, or make one run again with `simrun run %s --run N --out DIR`", table, r.Dir)
	}
	paths := make([]string, len(r.parts))
	for i, part := range r.parts {
		paths[i] = filepath.Join(r.Dir, table, part)
	}
	return paths, nil
}

// Runs yields the runs table.
func (r *Result) Runs() iter.Seq2[Run, error] {
	axes, layout := r.Manifest.Axes, NewLayout(r.Manifest.Axes, r.Manifest.Metrics...)
	return func(yield func(Run, error) bool) {
		for record, err := range r.records("runs") {
			run := Run{Swept: make([]Cell, len(axes))}
			for i, field := range record.fields {
				if column := layout.findNear(field.name, i); column >= 0 {
					if bad := layout.set(&run, column, record.values[i][0]); bad != nil {
						err = input.Position{File: r.Dir}.Errorf("cannot read the %s of run %d: %w", field.name, run.RunID, bad)
					}
				}
			}
			for i, axis := range axes {
				run.Swept[i] = layout.Cell(&run, layout.Find(axis.Name))
			}
			if !yield(run, err) {
				return
			}
		}
	}
}

// findNear is Find with a guess, which is right for files of this version.
func (l *Layout) findNear(name string, guess int) int {
	if guess < len(l.columns) && l.columns[guess].Name == name {
		return guess
	}
	return l.Find(name)
}

// Has reports whether the result has a table. That depends on its format version, and on the flags that made it.
func (r *Result) Has(table string) bool { return slices.Contains(r.Manifest.Tables(), table) }

// Groups yields the groups table.
func (r *Result) Groups() iter.Seq2[Group, error] {
	return typed(r, "groups", func(row *Group) int64 { return row.RunID })
}

// Jobs yields the jobs table.
func (r *Result) Jobs() iter.Seq2[Job, error] {
	return typed(r, "jobs", func(row *Job) int64 { return row.RunID })
}

// Tasks yields the tasks table.
func (r *Result) Tasks() iter.Seq2[Task, error] {
	return typed(r, "tasks", func(row *Task) int64 { return row.RunID })
}

// Transfers yields the transfers table.
func (r *Result) Transfers() iter.Seq2[Transfer, error] {
	return typed(r, "transfers", func(row *Transfer) int64 { return row.RunID })
}

// Power yields the power table.
func (r *Result) Power() iter.Seq2[Power, error] {
	return typed(r, "power", func(row *Power) int64 { return row.RunID })
}

// Hosts yields the hosts table.
func (r *Result) Hosts() iter.Seq2[Host, error] {
	return typed(r, "hosts", func(row *Host) int64 { return row.RunID })
}

// PStates yields the pstates table.
func (r *Result) PStates() iter.Seq2[PState, error] {
	return typed(r, "pstates", func(row *PState) int64 { return row.RunID })
}

// Outages yields the outages table.
func (r *Result) Outages() iter.Seq2[Outage, error] {
	return typed(r, "outages", func(row *Outage) int64 { return row.RunID })
}

// Stores yields the stores table.
func (r *Result) Stores() iter.Seq2[Store, error] {
	return typed(r, "stores", func(row *Store) int64 { return row.RunID })
}

// Submitted yields the submitted table.
func (r *Result) Submitted() iter.Seq2[Submitted, error] {
	return typed(r, "submitted", func(row *Submitted) int64 { return row.RunID })
}

// VMs yields the vms table.
func (r *Result) VMs() iter.Seq2[VM, error] {
	return typed(r, "vms", func(row *VM) int64 { return row.RunID })
}

func typed[Row any](r *Result, table string, runID func(*Row) int64) iter.Seq2[Row, error] {
	return merge(r, table, runID, rowReader[Row])
}
