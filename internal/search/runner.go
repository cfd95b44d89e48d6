package search

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// Options say where and how a search makes its runs. Each round has a folder in Out, and Progress counts settings.
type Options struct {
	sweep.Options
	Settings int // about how many to try; if 0, a calibration goes by its keys
}

// A runner makes the sweeps of a search.
type runner struct {
	resolver *scenario.Resolver
	options  sweep.Options

	tried, toTry int // settings, for showing progress
	rounds       int
	runs, failed int64
	firstFailure string
	shirkers     int
}

// noSetting returns the setting that leaves a scenario as it is.
func noSetting() *config.Node { return &config.Node{Kind: config.Map} }

// check refuses a scenario or a space that no run could be made of, and reads all their files.
func (r *runner) check(d scenario.Document, space *scenario.Space) error {
	samples := []*config.Node{noSetting()}
	for _, sample := range space.Samples() {
		if !slices.ContainsFunc(samples, func(other *config.Node) bool { return other.String() == sample.String() }) {
			samples = append(samples, sample)
		}
	}
	plan, err := sweep.PlanOf(r.resolver, d.Trying(samples, 0, 1))
	if err != nil {
		return err
	}
	return plan.Check()
}

// round makes the next round, and returns the runs of each setting.
func (r *runner) round(ctx context.Context, d scenario.Document, settings []*config.Node, first, repeats int64) ([][]traces.Run, error) {
	r.rounds++
	runs, _, err := r.sweep(ctx, filepath.Join("rounds", fmt.Sprintf("%03d", r.rounds)), d.Trying(settings, first, repeats), func(string) {})
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(runs, len(runs)/len(settings))), nil
}

// sweep makes the runs that a folder lacks, and returns all.
func (r *runner) sweep(ctx context.Context, folder string, d scenario.Document, warn func(string)) (runs []traces.Run, _ *traces.Manifest, err error) {
	plan, err := sweep.PlanOf(r.resolver, d)
	if err != nil {
		return nil, nil, err
	}
	options := r.options
	options.Out, options.Warn, options.Progress = filepath.Join(options.Out, folder), warn, nil
	job, err := plan.Open(options)
	if input.IsError(err) && !options.Overwrite && r.rounds > 0 && owned.Result(options.Out) != nil { // the first folder would have shown any other change
		return nil, nil, input.Position{File: r.options.Out}.Errorf("it holds a search with another metric or number of settings; choose another folder, or start over with --overwrite")
	} else if err != nil {
		return nil, nil, err
	}
	err = job.Run(ctx)
	job.Close()
	if err != nil {
		return nil, nil, err
	}
	result, err := traces.Open(options.Out)
	if err != nil {
		return nil, nil, err
	}
	for run, err := range result.Runs() {
		if err != nil {
			return nil, nil, err
		}
		runs = append(runs, run)
		r.count(&run)
	}
	return runs, &result.Manifest, nil
}

func (r *runner) advance(settings int) {
	r.tried += settings
	if r.options.Progress != nil {
		r.options.Progress(int64(min(r.tried, r.toTry)), int64(r.toTry))
	}
}

func (r *runner) count(run *traces.Run) {
	r.runs++
	if run.Status != traces.StatusOK {
		if r.failed++; r.failed == 1 {
			r.firstFailure = *run.Error
		}
	}
}

// warnOfFailures says why some settings were dropped.
func (r *runner) warnOfFailures() {
	if r.failed > 0 {
		r.options.Warn(fmt.Sprintf("%d of %d runs failed, and their settings were dropped; the first with: %s", r.failed, r.runs, r.firstFailure))
	}
	if r.shirkers > 0 {
		r.options.Warn(fmt.Sprintf("settings that leave more tasks undone than the defaults were dropped: %d", r.shirkers))
	}
}

// warnOfEnds says which values of the best setting the ranges may have held back.
func (r *runner) warnOfEnds(space *scenario.Space, best *config.Node) {
	for _, path := range space.AtEnds(best) {
		r.options.Warn(fmt.Sprintf("the best %s is at an end of its range, so a better one may lie beyond", path))
	}
}
