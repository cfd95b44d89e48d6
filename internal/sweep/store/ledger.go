package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/traces"
)

// A Tally counts finished runs.
type Tally struct {
	Finished, Failed int64
	FirstFailures    []Failure // a few, by run_id
	Warnings         traces.WarningSummary
}

// A Failure is a run that ended in an error.
type Failure struct {
	RunID          int64
	Error, Command string
}

const mostFailuresKept = 3

// ledger is which runs the files read so far hold.
type ledger struct {
	runs         int64
	mine         func(runID int64) bool
	read         map[string]bool
	finished     []atomic.Uint64 // a bit for each run; workers read it without a lock
	withFailures []string        // of the files read
	all          int64
	tally        Tally
}

// An outcome is the columns of the runs table that the ledger needs.
type outcome struct {
	RunID    *int64  `parquet:"run_id"`
	Error    *string `parquet:"error"`
	Command  *string `parquet:"command"`
	Warnings *string `parquet:"warnings"`
}

func (l *ledger) has(id int64) bool { return l.finished[id/64].Load()&(1<<(id%64)) != 0 }

func (l *ledger) refresh(dir string) error {
	if l.finished == nil {
		l.finished = make([]atomic.Uint64, l.runs/64+1)
	}
	entries, err := confined.ReadDir(filepath.Join(dir, "runs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if l.read[entry.Name()] || !strings.HasSuffix(entry.Name(), ".parquet") {
			continue
		}
		path := filepath.Join(dir, "runs", entry.Name())
		failed := l.tally.Failed
		if err := l.readFile(path); err != nil {
			return input.Position{File: path}.Errorf("%w; move this file away, and any runs that it had are made again", err)
		}
		l.read[entry.Name()] = true
		if l.tally.Failed > failed {
			l.withFailures = append(l.withFailures, entry.Name())
		}
	}
	return nil
}

func (l *ledger) readFile(path string) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library's, on a damaged file
			err = fmt.Errorf("%v", cause)
		}
	}()
	content, err := confined.ReadFile(path)
	if err != nil {
		return err
	}
	outcomes, err := parquet.Read[outcome](bytes.NewReader(content), int64(len(content)))
	for _, o := range outcomes {
		if o.RunID == nil || *o.RunID < 0 || *o.RunID >= l.runs || l.has(*o.RunID) {
			return errors.New("it has a run that is not of this sweep, or is in another file too")
		}
		run := traces.Run{RunID: *o.RunID, Error: o.Error, Command: o.Command}
		if o.Warnings != nil {
			if err := json.Unmarshal([]byte(*o.Warnings), &run.Warnings); err != nil {
				return err
			}
		}
		l.add(&run)
	}
	return err
}

func (l *ledger) add(run *traces.Run) {
	id := run.RunID
	l.finished[id/64].Or(1 << (id % 64))
	l.all++
	if !l.mine(id) {
		return
	}
	l.tally.Warnings.Add(id, run.Warnings)
	l.tally.Finished++
	if run.Error == nil {
		return
	}
	l.tally.Failed++
	first := append(slices.Clone(l.tally.FirstFailures), Failure{id, *run.Error, *cmp.Or(run.Command, new(string))})
	slices.SortFunc(first, func(a, b Failure) int { return cmp.Compare(a.RunID, b.RunID) })
	l.tally.FirstFailures = first[:min(len(first), mostFailuresKept)]
}
