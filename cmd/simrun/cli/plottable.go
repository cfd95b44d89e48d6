package cli

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
)

// tableName is the one figure of plot that is not drawn.
const tableName = "table"

func (a *app) plotTable(ctx context.Context, dir string, f *plotFlags) error {
	if _, err := a.subjectOf(tableName, f); err != nil {
		return err
	}
	ofDrawings := []string{"width", "height", "dpi", "x-label", "y-label", "x-scale", "y-scale"}
	if i := slices.IndexFunc(ofDrawings, f.changed); i >= 0 {
		return usageErrorf("--%s does not go with table, which LaTeX lays out", ofDrawings[i])
	}
	table, err := untilInterrupted(ctx, func() (compare.Summary, error) { return a.findTable(dir, f) })
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := table.WriteLaTeX(&file); err != nil {
		return err
	}
	return a.writePlotted(&file, table.Title, table.Note, f)
}

func (a *app) findTable(dir string, f *plotFlags) (none compare.Summary, err error) {
	sweep, compareOn, err := a.comparer(dir, f)
	if err != nil {
		return none, err
	}
	metrics := strings.FieldsFunc(f.options.Metric, func(r rune) bool { return r == ',' })
	if len(metrics) == 0 {
		metrics = sweep.Telling()
		metrics = metrics[:min(len(metrics), figure.TableMetrics)]
	}
	columns := make([]*figure.Comparison, len(metrics))
	for i, metric := range metrics {
		if columns[i], err = compareOn(metric); err != nil {
			return none, err
		}
	}
	return figure.Table(columns...)
}
