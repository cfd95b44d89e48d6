package report

import (
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/figure"
)

// summary returns a section with the table of brokers by metrics and its LaTeX, if any metric has a value.
func (s *source) summary(columns []*figure.Comparison) []section {
	summary, err := figure.Table(columns...)
	var latex strings.Builder
	if err != nil || summary.WriteLaTeX(&latex) != nil {
		return nil
	}
	var metrics []string
	for _, c := range columns {
		metrics = append(metrics, c.Metric.Name)
	}
	t := brokerTable(summary.Table())
	t.Title, t.bold = "", func(row, column int) bool { return summary.Columns[column-1].IsBest(row) }
	flags := slices.Concat([]string{"--metric", strings.Join(metrics, ",")}, s.directions(metrics...))
	source := section{Title: "As LaTeX", Command: s.plotTo("table.tex", "table", flags), Code: latex.String()}
	return []section{{Title: summary.Title, Tables: []table{t}, Folds: []section{source}}}
}
