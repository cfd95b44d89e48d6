package report

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
)

// A repeat is a command that lacks only a run's number.
type repeat struct {
	Command string
	Last    int64
}

const (
	mostListedRuns     = 1000
	mostListedFailures = 100
)

// runLists are the first of a sweep's runs, and of those that failed.
type runLists struct {
	*source
	all, failed    table
	runs, failures int
	responses      []string // of the rows of all
	isStream       bool
	err            error
}

func (s *source) newRunLists() *runLists {
	return &runLists{
		source: s,
		all:    table{Header: []string{"run", "broker", "settings", "status", "makespan (s)"}, Text: 4},
		failed: table{Header: []string{"run", "broker", "settings", "error", "repeat it"}, Text: 5},
	}
}

// note passes the runs on, so that the table is read only once.
func (l *runLists) note(runs iter.Seq2[traces.Run, error]) iter.Seq2[traces.Run, error] {
	return func(yield func(traces.Run, error) bool) {
		for row, err := range runs {
			if l.err = err; err == nil {
				l.add(&row)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func (l *runLists) add(row *traces.Run) {
	cells := func(more ...string) []string {
		return append([]string{strconv.FormatInt(row.RunID, 10), clip(row.Broker, 80), strings.Join(l.settings(row), ", ")}, more...)
	}
	makespan := amount(row.Makespan)
	if row.Status != traces.StatusOK {
		if l.failures, makespan = l.failures+1, "–"; l.failures <= mostListedFailures {
			l.failed.Rows = append(l.failed.Rows, cells(errorOf(row), l.command("run", "--run", strconv.FormatInt(row.RunID, 10))))
		}
	}
	if l.runs++; l.runs <= mostListedRuns {
		l.all.Rows = append(l.all.Rows, cells(row.Status, makespan))
		l.responses = append(l.responses, cmp.Or(say("%s", row.MeanResponseTime, amount), "–"))
	}
	if compare.IsStream(&row.Metrics) {
		l.isStream = true
	}
}

func (l *runLists) sections() (sections []section) {
	if l.failures > mostListedFailures {
		l.failed.Note = fmt.Sprintf("The first %d.", mostListedFailures)
	}
	if l.failures > 0 {
		sections = append(sections, section{Title: "Failed runs", Notes: []string{text.Count(l.failures, "run") + " failed, and no figure has them."}, Tables: []table{l.failed}})
	}
	if l.isStream {
		l.all.Header[4] = "mean response time (s)"
		for i, row := range l.all.Rows {
			row[4] = l.responses[i]
		}
	}
	if l.runs > mostListedRuns {
		l.all.Note = fmt.Sprintf("The first %s of %s. All are printed by: %s", text.Count(mostListedRuns, ""), text.Count(l.runs, ""), l.command("export", "runs"))
	}
	return append(sections, section{
		Title: "Repeat any run", Notes: []string{"This makes the run again, alone. Add --out DIR to keep its schedule, for a report of its own."},
		Repeat: &repeat{l.command("run", "--run"), l.Manifest.Runs - 1},
		Folds:  []section{{Title: "The runs and their numbers", Tables: []table{l.all}}},
	})
}
