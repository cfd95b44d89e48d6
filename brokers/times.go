package brokers

import (
	"math"

	"github.com/gridloom/gridloom/entities"
)

// paces are what the hosts bring to an estimate, side by side, so that a task's
// estimates on all of them take one short loop.
type paces struct {
	speed, stretch []float64 // by host
	row            []float64 // scratch, by host
	down           []bool    // by host
}

func (p *Problem) pacesOfHosts() *paces {
	if p.paces.speed == nil {
		hosts := p.NumHosts()
		room := make([]float64, 3*hosts)
		p.paces = paces{speed: room[:hosts], stretch: room[hosts : 2*hosts], row: room[2*hosts:], down: make([]bool, hosts)}
		for i := range p.run.NumHosts() {
			h := p.run.Host(i)
			p.paces.speed[i], p.paces.stretch[i], p.paces.down[i] = h.Speed, h.StretchIn(nil, p.Now()), h.Down()
		}
	}
	return &p.paces
}

// Times sets times[host] to [Problem.Time] for every host, several times quicker than asking for each.
func (p *Problem) Times(task int, times []float64) {
	times = times[:p.NumHosts()]
	copy(times, p.timesWhereItRuns(task))
	if p.times != nil || p.runsAnywhere(task) {
		return
	}
	for host := range times {
		if !p.CanRun(task, host) {
			times[host] = math.Inf(1)
		}
	}
}

// runsAnywhere reports true only if the task can run on every host.
func (p *Problem) runsAnywhere(task int) bool { return p.run.AllUp() && p.runsWhereUp(task) }

// runsWhereUp reports true only if the task can run on just the hosts that are up.
func (p *Problem) runsWhereUp(task int) bool {
	t := p.tasks[task]
	return p.site == entities.AllSites && t.TakesAnyCore() && !t.Tight() && (p.run.AllUp() || p.run.FitsUp(t))
}

// timesWhereItRuns returns a row by host that is [Problem.Time] where the task can run, and
// anything elsewhere. It is good until the next call. The arithmetic is that of state.Run's Estimate.
func (p *Problem) timesWhereItRuns(task int) []float64 {
	if p.times != nil {
		return p.times[task*p.hosts:][:p.hosts]
	}
	t, paces := p.tasks[task], p.pacesOfHosts()
	row := paces.row
	speed, stretch := paces.speed[:len(row)], paces.stretch[:len(row)]
	switch usual := !t.IsBatch() && t.FromScratch(); {
	case usual && !t.Timed():
		for host, work := 0, t.Spec().Work; host < len(row); host++ {
			row[host] = work / speed[host] * stretch[host]
		}
	case usual && p.run.NamesAll(t.Spec().Terms.Times.Hosts):
		for host, seconds := range t.Spec().Terms.Times.Seconds[:len(row)] {
			row[host] = seconds * stretch[host]
		}
	default:
		for host := range row {
			row[host] = p.estimate(task, host)
		}
	}
	return row
}
