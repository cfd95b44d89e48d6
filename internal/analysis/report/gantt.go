package report

import (
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/gantt"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// A ganttChart is what assets/report.js draws.
type ganttChart struct {
	Caption, Command string
	Keys             []gantt.Key
	Data             *gantt.Data
}

func newGantt(r *timeline.Run, colors figure.Coloring, labels *figure.Labels, caption string) *ganttChart {
	s := &ganttChart{Caption: caption, Keys: gantt.Keys(colors.Keys(r, labels)), Data: gantt.New(r.Begin, r.End, colors, labels)}
	for _, p := range r.Panels {
		s.Data.Add(p, false)
	}
	return s
}
