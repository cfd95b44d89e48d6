package gym

import (
	"math"
	"reflect"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation"
)

// A merger has a log run on one host with all the cores of its machine, as most of a wide job's cost is for each of its hosts.
//
// A batch queue counts the cores of equal hosts. So if jobs take any cores and nothing else, and no host fails or is reserved, the
// schedule is the same. If all times are whole seconds, sums do not depend on their order, and the figures are the same to the last bit.
type merger struct {
	platform *entities.Platform // the last that was asked about
	merged   *entities.Platform // or nil, if that cannot be
}

// mostMergedJobs keeps a long stream from being read ahead.
const mostMergedJobs = 100_000

// merge puts a run on one host, if the run allows that. It returns a function that counts the hosts that the unmerged run would
// have used, or nil if it has changed nothing.
func (m *merger) merge(c *simulation.Config) (hostsUsed func() int64) {
	if m.platform != c.Platform {
		m.platform, m.merged = c.Platform, mergedPlatform(c.Platform)
	}
	w := *c.Workload
	if m.merged == nil || len(c.Failures)+len(c.Reservations)+len(c.Metrics)+len(w.Transfers)+len(w.VMs)+len(w.Files) > 0 ||
		c.Noise.Runtime > 0 || c.Dispatch != (entities.Dispatch{}) || !isWhole(c.Until) || w.Tasks == 0 || w.Tasks > mostMergedJobs {
		return nil
	}
	jobs := make([]entities.Job, 0, w.Tasks)
	for job, err := range w.Jobs {
		if err != nil || len(job.Tasks()) != 1 || !takesAnyCores(&job.Tasks()[0], &m.merged.Hosts()[0]) {
			return nil
		}
		jobs = append(jobs, job)
	}
	w.Jobs = entities.NewWorkload(jobs, nil).Jobs
	busy, most, each := 0, 0, c.Platform.Hosts()[0].Cores
	c.Platform, c.Workload, c.Observers = m.merged, &w, append(c.Observers, events.Observer{
		AttemptStarted: func(e events.Attempt) { busy += e.Shares[0].Cores; most = max(most, busy) },
		AttemptEnded:   func(e events.AttemptEnded) { busy -= e.Shares[0].Cores },
	})
	// A job takes the first free cores, so a host is used only when all before it are full.
	return func() int64 { return int64((most + each - 1) / each) }
}

// mergedPlatform returns nil unless there are several hosts, which are equal and have only cores and speed.
func mergedPlatform(p *entities.Platform) *entities.Platform {
	hosts := p.Hosts()
	plain := entities.Host{Cores: hosts[0].Cores, Speed: hosts[0].Speed}
	for _, host := range hosts {
		host.Name, host.Line = "", 0
		if !reflect.DeepEqual(host, plain) {
			return nil
		}
	}
	if len(hosts) == 1 || len(p.Stores())+len(p.Failures()) > 0 || !isWhole(plain.Speed) {
		return nil
	}
	plain.Name, plain.Cores = hosts[0].Name, len(hosts)*plain.Cores
	merged, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: math.Inf(1)}, plain)
	if err != nil { // it has too many cores
		return nil
	}
	return merged
}

func takesAnyCores(t *entities.Task, all *entities.Host) bool {
	if t.Nodes > 1 || t.Cores > all.Cores || !isWhole(t.Submit) || !isWhole(t.Work/all.Speed) {
		return false
	} else if t.Terms == nil {
		return t.Cores == 1
	}
	rest := *t.Terms
	rest.Walltime, rest.Overuse, rest.Spread, rest.User, rest.Logged, rest.Priority = 0, false, false, "", nil, 0
	return (t.Cores == 1 || t.Terms.Spread) && isWhole(t.Terms.Walltime) && reflect.ValueOf(&rest).Elem().IsZero()
}

func isWhole(x float64) bool { return x == math.Floor(x) }
