package verify

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A Report is the outcome of auditing a result.
type Report struct {
	OK    bool `json:"ok"`    // there is no violation
	Model int  `json:"model"` // of the result; the audit is by traces.Model

	// NotChecked has the checks that a result of an older model fails only by rules that have changed since, each with its reason.
	NotChecked []string `json:"not_checked"`

	Runs        int64 `json:"runs"` // that the scenario has
	RunsChecked int64 `json:"runs_checked"`
	RunsFailed  int64 `json:"runs_failed"` // they ended in an error, and have nothing to check
	RunsMissing int64 `json:"runs_missing"`

	SchedulesAudited bool  `json:"schedules_audited"` // the result has the detail tables
	TaskRows         int64 `json:"task_rows"`
	TransferRows     int64 `json:"transfer_rows"`
	PowerRows        int64 `json:"power_rows"`
	PStateRows       int64 `json:"pstate_rows"`
	OutageRows       int64 `json:"outage_rows"`
	StoreRows        int64 `json:"store_rows"`
	HostRows         int64 `json:"host_rows"`
	// These were held to bounds only, since replaying their rates would take too long.
	TransfersNotReplayed int64 `json:"transfers_not_replayed"`

	Violations []Violation    `json:"violations"` // the first few of each rule
	Counts     map[Rule]int64 `json:"violation_counts"`
}

// A folderAudit goes through a result's tables side by side.
type folderAudit struct {
	findings
	summary  Report
	resolver *scenario.Resolver
	sweep    *scenario.Sweep
	detail   *detailReader              // nil without detail tables
	groups   *tableReader[traces.Group] // nil in a result of the first release
	reading  amendment                  // of the inputs
	nextRun  int64
}

// Folder audits the result of a run or a sweep, with one run in memory at a time.
// It needs none of the brokers, but the user's other definitions. An error means that the result or one of its
// inputs cannot be read, or that ctx has ended.
func Folder(ctx context.Context, dir string, own ...scenario.Definition) (*Report, error) {
	result, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	model := result.Manifest.Model
	if model > traces.Model {
		return nil, input.Position{File: dir}.Errorf("%s", result.Manifest.ModelWarning())
	}
	f := &folderAudit{findings: findings{listed: []Violation{}, counts: map[Rule]int64{}, model: model, leftOut: []string{}}}
	if f.resolver, f.sweep, err = expand(result, own); err != nil {
		return nil, err
	}
	f.reading = changedReading(&result.Manifest, f.resolver)
	if err := f.checkFiles(dir); err != nil {
		return nil, err
	}
	if f.checkManifest(&result.Manifest) {
		err = f.checkRuns(ctx, result)
	}
	if err != nil {
		return nil, err
	}
	f.summary.OK, f.summary.Runs, f.summary.Violations, f.summary.Counts = len(f.listed) == 0, f.sweep.Runs, f.listed, f.counts
	f.summary.Model, f.summary.NotChecked = model, f.leftOut
	return &f.summary, nil
}

// checkFiles finds detail files that have no runs file. A [traces.Result] passes
// over them, but pandas and DuckDB would count their rows.
func (f *folderAudit) checkFiles(dir string) error {
	for _, table := range traces.AllTables()[1:] {
		entries, err := confined.ReadDir(filepath.Join(dir, table))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return input.Position{File: dir}.Locate(err)
		}
		for _, entry := range entries {
			if _, err := confined.Stat(filepath.Join(dir, "runs", entry.Name())); err != nil && strings.HasSuffix(entry.Name(), ".parquet") {
				f.report(Sweep, "%s/%s belongs to no file of the runs table", table, entry.Name())
			}
		}
	}
	return nil
}

func (f *folderAudit) checkRuns(ctx context.Context, result *traces.Result) error {
	if result.Manifest.Trace {
		f.detail, f.summary.SchedulesAudited = newDetailReader(result, f.reportStray), true
		defer f.detail.close()
	}
	if result.Has("groups") {
		f.groups = newTableReader("groups", result.Groups(), func(row *traces.Group) int64 { return row.RunID }, f.reportStray)
		defer f.groups.close()
	}
	for run, err := range result.Runs() {
		if err == nil && f.admit(run.RunID) {
			err = f.checkRun(&run)
		}
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
	}
	f.skipTo(f.sweep.Runs)
	if f.groups != nil {
		f.groups.skipThrough(math.MaxInt64)
		if f.groups.err != nil {
			return f.groups.err
		}
	}
	if f.detail != nil {
		return f.detail.finish()
	}
	return nil
}

func (f *folderAudit) reportStray(table string, runID, rows int64) {
	current := f.run
	f.run = &runID
	f.report(Sweep, "the %s table has %d rows of it that are out of order, or belong to no ok row of the runs table", table, rows)
	f.run = current
}

func (f *folderAudit) checkRun(run *traces.Run) error {
	point, err := f.sweep.Point(run.RunID)
	if err != nil {
		return err
	}
	f.checkPoint(run, &point.Row)
	if run.Status != traces.StatusOK {
		f.summary.RunsFailed++
		return nil
	}
	var detail *traces.Detail
	if f.detail != nil {
		if detail, err = f.detail.read(run.RunID); err != nil {
			return err
		}
		f.summary.TaskRows += int64(len(detail.Tasks))
		f.summary.TransferRows += int64(len(detail.Transfers))
		f.summary.PowerRows += int64(len(detail.Power))
		f.summary.PStateRows += int64(len(detail.PStates))
		f.summary.OutageRows += int64(len(detail.Outages))
		f.summary.StoreRows += int64(len(detail.Stores))
		f.summary.HostRows += int64(len(detail.Hosts))
	}
	f.since(f.reading, func() { err = f.audit(point.Document, run, detail) })
	if input.IsError(err) && f.model < traces.Model { // its inputs are unchanged, and were read then
		f.leaveOut("the schedule: this build refuses its inputs: " + err.Error())
		return nil
	}
	return err
}

func (f *folderAudit) audit(document scenario.Document, run *traces.Run, detail *traces.Detail) error {
	setup, err := f.resolver.Resolve(document)
	if err != nil {
		return err
	}
	if f.model == 1 { // that had no such key, and assumed safe storage
		setup.Disruptions.Recovery.Data = entities.DataKept
	}
	a := newAudit(setup, &f.findings)
	err = a.check(run, detail)
	if err == nil && detail != nil {
		a.checkUtilizations(run.Own, f.resolver.Catalog.Metrics.Has)
	}
	if err == nil && f.groups != nil {
		a.checkGroups(&run.Metrics, f.groups.read(run.RunID), detail)
	}
	f.summary.RunsChecked++
	f.summary.TransfersNotReplayed += int64(a.notReplayed)
	return err
}
