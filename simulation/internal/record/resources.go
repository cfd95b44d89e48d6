package record

import (
	"strings"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
)

// unitSeconds are, by countable resource, the amounts that attempts have held times their lengths.
type unitSeconds map[string]float64

func (s unitSeconds) attemptEnded(e events.AttemptEnded) {
	for _, onHost := range e.Held {
		for _, held := range onHost {
			s[held.Name] += float64(held.Amount * (e.Finish - e.Start))
		}
	}
}

// AddUtilizations returns the figures of a run that has ended, with one more for each countable resource.
// A figure that has that name already stays.
func (r *Recorder) AddUtilizations(figures map[string]float64) map[string]float64 {
	for _, total := range r.run.Platform().Resources() {
		column, share := traces.UtilizationOf(total.Name).Name, ratio(r.held[total.Name], total.Amount*r.metrics.Makespan)
		if _, taken := figures[column]; taken || share == nil {
			continue
		} else if figures == nil {
			figures = map[string]float64{}
		}
		figures[column] = *share
	}
	return figures
}

// unitsOf returns the cell of the column resource_units.
func unitsOf(held [][]events.Holding) string {
	hosts := make([]string, len(held))
	for i, onHost := range held {
		words := make([]string, len(onHost))
		for k, h := range onHost {
			words[k] = h.Name + ":" + text.Ranges(h.Units, ',')
		}
		hosts[i] = strings.Join(words, " ")
	}
	return strings.Join(hosts, ";")
}
