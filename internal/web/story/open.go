package story

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// scratchPattern names the hidden folders, in the served one, of runs that are being made again.
const scratchPattern = ".simrun-explain-*"

func openSide(ctx context.Context, env *view.Env, from source, row traces.Run) (*side, error) {
	s := &side{key: from.key, rows: row.Tasks}
	scratch := ""
	cleanUp := func() { _ = os.RemoveAll(scratch) } // a leftover is removed by a later call
	s.run, s.why = explain.Obtain(from.result, row, env.Catalog, from.key.again, func() (_ string, err error) {
		removeLeftovers()
		if scratch, err = os.MkdirTemp(".", scratchPattern); err != nil {
			return "", err
		}
		options := experiment.Options{Definitions: env.Definitions, Out: filepath.Join(scratch, "run"), Decisions: true, RunID: &row.RunID, Warn: func(string) {}}
		_, err = experiment.Run(ctx, experiment.Scenario{File: from.result.Dir}, options)
		return options.Out, err
	})
	if ctx.Err() != nil || s.why != nil && !from.result.Manifest.Trace {
		cleanUp()
		return nil, cmp.Or(context.Cause(ctx), s.why)
	}
	s.log = sync.OnceValues(func() (*timeline.Log, error) {
		defer cleanUp()
		if s.run == nil {
			return loadAlone(from.result, row)
		} else if err := explain.Load(s.run); err != nil {
			return nil, err
		}
		return s.run.Log(), nil
	})
	s.chart = sync.OnceValue(func() *timeline.Chart {
		log, _ := s.log()
		return timeline.NewChart(log)
	})
	if scratch != "" {
		begin(s.log) // which frees the folder, even if the other run is refused
	}
	return s, nil
}

func loadAlone(result *traces.Result, row traces.Run) (*timeline.Log, error) {
	log, err := timeline.Load(result, row, nil)
	if err == nil {
		log.Trace(func() *timeline.Graph { return nil })
	}
	return log, err
}

// removeLeftovers removes those of viewers that were killed.
func removeLeftovers() {
	folders, _ := confined.Glob(scratchPattern) // the pattern is well-formed
	for _, folder := range folders {
		if info, err := confined.Stat(folder); err == nil && info.IsDir() && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(folder) // it harms nothing
		}
	}
}
