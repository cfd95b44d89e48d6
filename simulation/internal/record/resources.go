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

// AddUtilizations returns the figures of a run that has ended, with one more for each countable resource, and for
// each store that has a column. A figure that has that name already stays.
func (r *Recorder) AddUtilizations(figures map[string]float64) map[string]float64 {
	add := func(name string, used, amount float64) {
		column, share := traces.UtilizationOf(name).Name, ratio(used, amount*r.metrics.Makespan)
		if _, taken := figures[column]; taken || share == nil {
			return
		} else if figures == nil {
			figures = map[string]float64{}
		}
		figures[column] = *share
	}
	for _, total := range r.run.Platform().Resources() {
		add(total.Name, r.held[total.Name], total.Amount)
	}
	for i, store := range r.run.Platform().Stores() {
		if store.Column != "" {
			add(store.Column, r.traffic.stores[i].busy, 1)
		}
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
