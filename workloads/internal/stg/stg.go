// Package stg reads the Standard Task Graph Set of Tobita and Kasahara: a count of tasks,
// and then a row for each with its id, cost, number of predecessors, and their ids.
//
// A # starts a comment, and a negative cost is 0. A second number after the count is ignored. Files differ on whether
// the count includes the dummy entry and exit. So a count is noted only if the rows are fewer, are over two more, or
// lack the exit that goes with their entry.
package stg

import (
	"bytes"
	"iter"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

const (
	leadingFields = 3 // of a row, ahead of its predecessors
	dummies       = 2 // the entry and the exit, which a count may omit
	largestCost   = 1e18
)

// rows yields the number and text of each line that has more than a comment.
func rows(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		line := 0
		for row := range bytes.Lines(text) {
			line++
			row, _, _ = bytes.Cut(row, []byte("#"))
			if row = bytes.TrimSpace(row); len(row) > 0 && !yield(line, row) {
				return
			}
		}
	}
}

func whole(field []byte) (n int, ok bool) {
	n, err := strconv.Atoi(string(field))
	return n, err == nil && n >= 0
}

func isNotWhole(field []byte) bool {
	_, ok := whole(field)
	return !ok
}

// isDummy reports whether a row has no cost.
func isDummy(fields [][]byte) bool { return string(fields[1]) == "0" }

// taskCount reads the first line, where a second number may follow the count.
func taskCount(row []byte) (count int, ok bool) {
	fields := bytes.Fields(row)
	count, _ = whole(fields[0])
	return count, len(fields) <= 2 && !slices.ContainsFunc(fields, isNotWhole)
}

// Recognize reports whether text starts with a count, and a row of just the length that it states.
// A dummy entry of any length will do after a lone count, so that a variant is told how it differs.
func Recognize(text []byte) bool {
	const longestLine = 1 << 20
	counted, lone := false, false
	for _, row := range rows(text) {
		if len(row) > longestLine {
			return false
		} else if counted {
			fields := bytes.Fields(row)
			if len(fields) < leadingFields || isNotWhole(fields[0]) {
				return false
			}
			predecessors, ok := whole(fields[2])
			return ok && (predecessors == len(fields)-leadingFields || lone && predecessors == 0 && isDummy(fields))
		} else if _, counted = taskCount(row); !counted {
			return false
		}
		lone = !isNotWhole(row)
	}
	return false
}

// Read returns the graph as one job. A unit of cost is a second.
func Read(file *input.File, options workflow.Options, notes *input.Notes) (entities.Job, error) {
	builder := workflow.NewBuilder(file, notes)
	count, countLine, tasks := 0, 0, 0
	hasEntry, hasExit := false, false
	for line, row := range rows(file.Text) {
		if countLine == 0 {
			var ok bool
			if count, ok = taskCount(row); !ok {
				return entities.Job{}, file.At(line).Errorf("the first line must be the number of tasks")
			}
			countLine = line
			continue
		}
		fields := bytes.Fields(row)
		if err := addTask(builder, fields, file.At(line), notes); err != nil {
			return entities.Job{}, err
		}
		tasks++
		hasEntry, hasExit = hasEntry || tasks == 1 && isDummy(fields), isDummy(fields)
	}
	switch {
	case tasks < count:
		notes.Add(countLine, "count above the number of rows left out; the file may be truncated")
	case hasEntry && !hasExit && tasks < count+dummies:
		notes.Add(countLine, "dummy entry without a dummy exit; the file may be truncated")
	case tasks-dummies > count:
		notes.Add(countLine, "count below the number of rows left out")
	}
	return builder.Job("", options)
}

func addTask(b *workflow.Builder, fields [][]byte, at input.Position, notes *input.Notes) error {
	if len(fields) < leadingFields {
		return at.Errorf("a row needs an id, a cost and a number of predecessors; the file may be truncated")
	}
	cost, err := strconv.ParseFloat(string(fields[1]), 64)
	if err != nil || !(-largestCost <= cost && cost <= largestCost) {
		return at.Errorf("the cost must be a number of at most %v, not %.40q", largestCost, fields[1])
	} else if cost < 0 {
		notes.Add(at.Line, "negative cost taken as 0")
	}
	predecessors := fields[leadingFields:]
	if stated, ok := whole(fields[2]); !ok || stated != len(predecessors) {
		return at.Errorf("the row states %.40q predecessors and lists %d; the file is truncated, or is a variant with communication costs or more columns, which is not supported",
			fields[2], len(predecessors))
	}
	task, err := taskID(b, fields[0], at)
	if err != nil {
		return err
	}
	for _, field := range predecessors {
		parent, err := taskID(b, field, at)
		if err != nil {
			return err
		}
		b.AddEdge(parent, task, at.Line)
	}
	if err := b.AddTask(task, at.Line, nil); err != nil {
		return err
	}
	return b.SetCost(task, at.Line, workflow.Cost{Seconds: max(0, cost), Cores: workflow.Unstated, Memory: workflow.Unstated})
}

// taskID goes by the number, so that 07 is 7.
func taskID(b *workflow.Builder, field []byte, at input.Position) (workflow.TaskID, error) {
	n, ok := whole(field)
	if !ok {
		return 0, at.Errorf("an id must be a whole number, not %.40q", field)
	}
	return b.TaskID([]byte(strconv.Itoa(n))), nil
}
