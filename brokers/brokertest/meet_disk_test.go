package brokertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/traces"
)

// throughParquet stores a run, and has verify, report and explain read it.
func (j judge) throughParquet(ctx context.Context, s sample, want outcome, folder string) error {
	defer func() { _ = os.RemoveAll(folder) }() // a long run would fill the disk
	own, other := filepath.Join(folder, "own"), filepath.Join(folder, "other")
	keepsDecisions := want.run.Events%3 > 0
	got, err := j.store(ctx, s, own, keepsDecisions)
	if got.PlanSeconds, got.WallSeconds = 0, 0; err != nil {
		return err
	} else if !reflect.DeepEqual(got.Run, want.run) {
		return fmt.Errorf("written to disk, the run has other figures;\n%+v\n%+v", got.Run, want.run)
	} else if err := experiment.Verify(ctx, own); err != nil {
		return err
	} else if err := report.Write(io.Discard, own, report.Options{Catalog: j.resolver.Catalog, Program: []string{"simrun"}}); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	s.broker = item{name: "mct"}
	if _, err := j.store(ctx, s, other, keepsDecisions); err != nil { // which other samples judge
		other = own
	}
	if err := j.explain(want, own, other); err != nil {
		return fmt.Errorf("explain: %w", err)
	}
	return nil
}

func (j judge) store(ctx context.Context, s sample, folder string, keepsDecisions bool) (experiment.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, j.timeout, errTimeout)
	defer cancel()
	all := j.resolver.Catalog.Brokers
	options := experiment.Options{Brokers: []brokers.Definition{all[len(all)-1].Definition}, Out: folder, Decisions: keepsDecisions, Warn: func(string) {}}
	return experiment.Run(ctx, experiment.Scenario{Text: s.yaml()}, options)
}

// explain compares the run in the first folder with that in the second, and tells the story of its last task.
func (j judge) explain(want outcome, folders ...string) error {
	var runs []*explain.Run
	totals := map[string][]float64{}
	for _, folder := range folders {
		result, err := traces.Open(folder)
		if err != nil {
			return err
		}
		run, openErr := explain.Open(result, 0, j.resolver.Catalog)
		row, findErr := explain.Find(result, 0)
		if err := errors.Join(openErr, findErr); err != nil {
			return err
		}
		runs, totals[explain.Makespan] = append(runs, run), append(totals[explain.Makespan], row.Makespan)
		if row.MeanResponseTime != nil {
			totals[explain.ResponseTime] = append(totals[explain.ResponseTime], *row.MeanResponseTime)
		}
	}
	for _, metric := range []string{explain.Makespan, explain.ResponseTime} {
		if len(totals[metric]) < len(runs) {
			continue
		} else if c, err := explain.Compare(runs[0], runs[1], metric); err != nil {
			return err
		} else if err := checkCauses(c, totals[metric][0], totals[metric][1]); err != nil {
			return err
		}
	}
	if len(want.detail.Tasks) == 0 {
		return nil
	}
	last := want.detail.Tasks[len(want.detail.Tasks)-1]
	stories, err := explain.Stories(runs[:1], last.Job, last.Task)
	if err != nil {
		return err
	}
	return checkWaits(stories[0])
}

func checkCauses(c *explain.Comparison, a, b float64) error {
	var sum explain.Part
	tolerance := 1e-9 * max(a, b)
	for _, part := range c.Parts {
		if sum.A, sum.B = sum.A+part.A, sum.B+part.B; min(part.A, part.B) < -tolerance && part.Cause != explain.OtherJobs {
			return fmt.Errorf("a cause of the %s takes less than no time; %+v", c.Metric, part)
		}
	}
	if !(math.Abs(sum.A-a) <= tolerance && math.Abs(sum.B-b) <= tolerance) {
		return fmt.Errorf("the causes of the %s do not add up to %v and %v; %+v", c.Metric, a, b, c.Parts)
	}
	return nil
}

// checkWaits wants the waits of each attempt to follow each other, up to its start.
func checkWaits(story *explain.Story) error {
	for _, attempt := range story.Attempts {
		end := attempt.Start
		for _, wait := range slices.Backward(attempt.Waits) {
			if wait.Finish != end || wait.Start > wait.Finish {
				return fmt.Errorf("the waits of task %q do not lead up to its start; %+v", story.Task, attempt)
			}
			end = wait.Start
		}
	}
	return nil
}
