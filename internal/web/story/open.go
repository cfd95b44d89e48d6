package story

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

func openSide(ctx context.Context, env *view.Env, from source, row traces.Run) (*side, error) {
	s := &side{key: from.key, rows: row.Tasks}
	scratch := ""
	cleanUp := func() { _ = os.RemoveAll(scratch) } // a leftover goes with the viewer's other temporary files
	s.run, s.why = explain.Obtain(from.result, row, env.Catalog, from.key.again, func() (_ string, err error) {
		if scratch, err = os.MkdirTemp("", "explain-"); err != nil {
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
