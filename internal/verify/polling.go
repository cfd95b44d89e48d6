package verify

import (
	"math"

	"github.com/gridloom/gridloom/traces"
)

// findPolling finds when ranks poll on each host: from the arrival of a job that names it, to the
// finish in the job's row, which is checked with that table.
func (a *audit) findPolling(rows []traces.Job) {
	var finishes map[string]*float64
	changes := map[*host][]change{}
	for _, j := range a.jobs[:a.jobsGiven] {
		for i := range j.tasks {
			for _, name := range j.tasks[i].TermsOrNone().Polling {
				if finishes == nil {
					finishes = finishesByJob(rows)
				}
				h, finish := a.hostNamed(name), math.MaxFloat64
				if given := finishes[j.Name()]; given != nil {
					finish = *given
				}
				if h != nil && j.arrival() < min(finish, a.end) {
					changes[h] = append(changes[h], change{j.arrival(), 1}, change{min(finish, a.end), -1})
				}
			}
		}
	}
	for h, own := range changes {
		h.polling = newProfile(own)
	}
}

func finishesByJob(rows []traces.Job) map[string]*float64 {
	finishes := make(map[string]*float64, len(rows))
	for i := range rows {
		finishes[rows[i].Job] = rows[i].Finish
	}
	return finishes
}

func (h *host) pollsAt(time float64) bool {
	return h.polling != nil && h.polling.during(time, time)[0].level > 0
}

// spinning returns 1 while some cores of the host have work or poll, and 0 otherwise.
func (h *host) spinning(demand profile) profile {
	isIdle := func(level float64) float64 { return 1 - min(1, level) }
	if h.polling == nil {
		return demand.mapped(func(cores float64) float64 { return min(1, cores) })
	}
	return demand.mapped(isIdle).times(h.polling.mapped(isIdle)).mapped(isIdle)
}

// drawWhilePolling is that of a host at full load, of which only the cores with tasks do work.
func (h *host) drawWhilePolling(from float64, groups []group) draw {
	d := draw{from: from, state: idle}
	for state, g := range groups {
		each := h.PState(state).Power.Busy() / float64(h.Cores)
		d.watts, d.working = d.watts+each*float64(g.cores), d.working+each*float64(g.busy)
		if g.busy > 0 {
			d.state = busy
		}
	}
	return d
}
