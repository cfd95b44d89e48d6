package verify

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// A strayFunc is told of consecutive rows of one run that nobody has asked for.
type strayFunc func(table string, runID, rows int64)

// A detailReader hands out the detail tables run by run, in rising order.
type detailReader struct {
	jobs      *tableReader[traces.Job]
	tasks     *tableReader[traces.Task]
	transfers *tableReader[traces.Transfer]
	submitted *tableReader[traces.Submitted]
	power     *tableReader[traces.Power]
	pstates   *tableReader[traces.PState]
	outages   *tableReader[traces.Outage]
	hosts     *tableReader[traces.Host]
	stores    *tableReader[traces.Store]
	vms       *tableReader[traces.VM]
	replicas  *tableReader[traces.Replica]
	reads     *tableReader[traces.Read]
	sales     *tableReader[traces.Sale]
	sites     *tableReader[traces.Site]
}

func newDetailReader(result *traces.Result, stray strayFunc) *detailReader {
	return &detailReader{
		newTableReader("jobs", orNone(result, "jobs", result.Jobs()), func(row *traces.Job) int64 { return row.RunID }, stray),
		newTableReader("tasks", result.Tasks(), func(row *traces.Task) int64 { return row.RunID }, stray),
		newTableReader("transfers", result.Transfers(), func(row *traces.Transfer) int64 { return row.RunID }, stray),
		newTableReader("submitted", result.Submitted(), func(row *traces.Submitted) int64 { return row.RunID }, stray),
		newTableReader("power", result.Power(), func(row *traces.Power) int64 { return row.RunID }, stray),
		newTableReader("pstates", result.PStates(), func(row *traces.PState) int64 { return row.RunID }, stray),
		newTableReader("outages", result.Outages(), func(row *traces.Outage) int64 { return row.RunID }, stray),
		newTableReader("hosts", result.Hosts(), func(row *traces.Host) int64 { return row.RunID }, stray),
		newTableReader("stores", result.Stores(), func(row *traces.Store) int64 { return row.RunID }, stray),
		newTableReader("vms", result.VMs(), func(row *traces.VM) int64 { return row.RunID }, stray),
		newTableReader("replicas", orNone(result, "replicas", result.Replicas()), func(row *traces.Replica) int64 { return row.RunID }, stray),
		newTableReader("reads", orNone(result, "reads", result.Reads()), func(row *traces.Read) int64 { return row.RunID }, stray),
		newTableReader("sales", orNone(result, "sales", result.Sales()), func(row *traces.Sale) int64 { return row.RunID }, stray),
		newTableReader("sites", orNone(result, "sites", result.Sites()), func(row *traces.Site) int64 { return row.RunID }, stray),
	}
}

// orNone has no rows for a table that the result's format lacks.
func orNone[Row any](result *traces.Result, table string, rows iter.Seq2[Row, error]) iter.Seq2[Row, error] {
	if !result.Has(table) {
		return func(func(Row, error) bool) {}
	}
	return rows
}

// A table is a [tableReader] of any rows.
type table interface {
	skipThrough(last int64)
	failure() error
	close()
}

func (d *detailReader) tables() []table {
	return []table{d.jobs, d.tasks, d.transfers, d.submitted, d.power, d.pstates, d.outages, d.hosts, d.stores, d.vms, d.replicas, d.reads, d.sales, d.sites}
}

func (d *detailReader) read(runID int64) (*traces.Detail, error) {
	detail := &traces.Detail{
		Jobs: d.jobs.read(runID), Tasks: d.tasks.read(runID), Transfers: d.transfers.read(runID), Power: d.power.read(runID), PStates: d.pstates.read(runID),
		Outages: d.outages.read(runID), Hosts: d.hosts.read(runID), Stores: d.stores.read(runID), VMs: d.vms.read(runID), Submitted: d.submitted.read(runID),
		Replicas: d.replicas.read(runID), Reads: d.reads.read(runID), Sales: d.sales.read(runID), Sites: d.sites.read(runID),
	}
	return detail, d.err()
}

// finish treats all the rows that are left as stray.
func (d *detailReader) finish() error {
	for _, t := range d.tables() {
		t.skipThrough(math.MaxInt64)
	}
	return d.err()
}

func (d *detailReader) err() (first error) {
	for _, t := range d.tables() {
		first = cmp.Or(first, t.failure())
	}
	return first
}

func (d *detailReader) close() {
	for _, t := range d.tables() {
		t.close()
	}
}

// A tableReader is one row ahead of what it has handed out.
type tableReader[Row any] struct {
	table string
	runID func(*Row) int64
	stray strayFunc
	next  func() (Row, error, bool)
	stop  func()

	row    Row
	hasRow bool
	err    error
}

func newTableReader[Row any](table string, rows iter.Seq2[Row, error], runID func(*Row) int64, stray strayFunc) *tableReader[Row] {
	r := &tableReader[Row]{table: table, runID: runID, stray: stray}
	r.next, r.stop = iter.Pull2(rows)
	r.advance()
	return r
}

func (r *tableReader[Row]) failure() error { return r.err }

func (r *tableReader[Row]) close() { r.stop() }

func (r *tableReader[Row]) advance() {
	r.row, r.err, r.hasRow = r.next()
	r.hasRow = r.hasRow && r.err == nil
}

func (r *tableReader[Row]) read(runID int64) (rows []Row) {
	for r.skipThrough(runID - 1); r.hasRow && r.runID(&r.row) == runID; r.skipThrough(runID - 1) {
		if len(rows) == cap(rows) { // append alone would copy a long table five times over
			rows = slices.Grow(rows, len(rows))
		}
		rows = append(rows, r.row)
		r.advance()
	}
	return rows
}

func (r *tableReader[Row]) skipThrough(last int64) {
	for r.hasRow && r.runID(&r.row) <= last {
		runID, rows := r.runID(&r.row), int64(0)
		for ; r.hasRow && r.runID(&r.row) == runID; r.advance() {
			rows++
		}
		r.stray(r.table, runID, rows)
	}
}
