package brokers

import (
	"iter"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// tables are a small problem's estimates, worked out once. Planners that copy tasks
// ask for each of them hundreds of times.
type tables struct {
	hosts  int
	simple []bool         // by task
	times  []float64      // by task and host, or nil
	paths  []network.Path // by source and destination, or nil

	// Data go straight from host to host, all routes between two are the remote one, and
	// none inside a host is slower.
	alike  bool
	remote network.Path

	lag float64 // of dispatch
}

func (p *Problem) tabulate() {
	const mostHosts, mostTimes = 32, 1 << 16
	hosts := p.NumHosts()
	p.tables = tables{hosts: hosts, lag: p.run.Dispatch().Lag(), simple: make([]bool, len(p.tasks))}
	for task, t := range p.tasks {
		p.simple[task] = t.Plain() || !t.Distinct() && t.Spec().Cores == 1 && t.Spec().Nodes == 1 &&
			len(t.Terms().Resources) == 0 && (t.Terms().Memory == 0 || !p.run.MemoryBindsAnywhere())
	}
	if hosts > 1 && p.run.Platform().Topology().Uniform() && !p.run.HasStores() && p.run.Carriers() == nil {
		local, remote := p.run.Path(0, 0), p.run.Path(0, 1)
		p.alike, p.remote = local.Latency <= remote.Latency && local.Bandwidth >= remote.Bandwidth, remote
	}
	if hosts <= min(mostHosts, len(p.tasks)) && hosts*len(p.tasks) <= mostTimes {
		times := make([]float64, hosts*len(p.tasks))
		for task := range p.tasks {
			p.Times(task, times[task*hosts:])
		}
		p.times, p.paths = times, make([]network.Path, 0, hosts*hosts)
		for from := range hosts {
			for to := range hosts {
				p.paths = append(p.paths, p.run.Path(from, to))
			}
		}
	}
}

// NumSites returns the number of sites.
func (p *Problem) NumSites() int { return len(p.run.Platform().Sites()) }

// AtSite returns the problem with every task kept to the hosts of one site, except
// those that name their host. It reports false if some task cannot run there. A
// plan for it is a plan for p.
func (p *Problem) AtSite(site int) (*Problem, bool) {
	kept := *p
	kept.site, kept.meanPath = site, nil
	spare := map[*state.Job]int{} // hosts that are left for its distinct tasks
	for task := range p.tasks {
		if host, end := kept.hostRange(task); host == end || p.tasks[task].Distinct() && !kept.takeSpare(task, spare) {
			return nil, false
		}
	}
	kept.tabulate()
	kept.findTails()
	return &kept, true
}

// takeSpare counts a host off for a distinct task, and reports whether one was left.
func (p *Problem) takeSpare(task int, spare map[*state.Job]int) bool {
	job := p.tasks[task].Job()
	if _, isCounted := spare[job]; !isCounted {
		for range p.Eligible(task) {
			spare[job]++
		}
	}
	spare[job]--
	return spare[job] >= 0
}

// hostRange returns the first host that can run a task, and where the last has ended.
func (p *Problem) hostRange(task int) (first, end int) {
	if p.runsAnywhere(task) {
		return 0, p.hosts
	}
	first, end = p.run.Candidates(p.tasks[task])
	if p.site != entities.AllSites && !p.tasks[task].Pinned() {
		hosts := p.run.Platform().Sites()[p.site].Hosts
		first, end = hosts[0], hosts[len(hosts)-1]+1
	}
	for first < end && !p.CanRun(task, first) {
		first++
	}
	return first, end
}

// Eligible yields the hosts that can run a task.
func (p *Problem) Eligible(task int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for host, end := p.hostRange(task); host < end; host++ {
			if p.CanRun(task, host) && !yield(host) {
				return
			}
		}
	}
}

// CanRun reports whether the host can be the task's only or lead host. Every
// task has at least one such.
func (p *Problem) CanRun(task, host int) bool {
	t := p.tasks[task]
	return (p.site == entities.AllSites || p.site == p.run.Platform().SiteOf(host) || t.Pinned()) &&
		p.run.CanLead(t, host) && !p.run.Shuns(t, host)
}

// Time estimates the task's run time on a host; +Inf unless it can run there.
func (p *Problem) Time(task, host int) float64 {
	if p.times != nil {
		return p.times[task*p.hosts+host]
	}
	return p.estimate(task, host)
}

func (p *Problem) estimate(task, host int) float64 {
	if !p.CanRun(task, host) {
		return math.Inf(1)
	}
	return p.run.Estimate(p.tasks[task], host)
}

// TimeIn is [Problem.Time] for a task that asks for P-states. Time itself assumes the host's resting one.
// It is +Inf too if only those states would have the task killed at its walltime.
func (p *Problem) TimeIn(task, host int, phases []Phase) float64 {
	if !p.CanRun(task, host) || p.slowedToDeath(task, host, phases) {
		return math.Inf(1)
	}
	return p.run.EstimateIn(p.tasks[task], host, phases)
}

// FitsAnyCore reports whether the task could start at once on any core, and takes a
// time inversely proportional to its speed. Of two such tasks, the one that is
// shorter on one host is no longer on any.
func (p *Problem) FitsAnyCore(task int) bool {
	return p.FitsAnyCoreFrom(task)+p.lag <= p.Now()
}

// FitsAnyCoreFrom is for a task that would be [Problem.FitsAnyCore] but for its submit time or its dispatch. It returns when the task may be
// dispatched, and +Inf for any other. Of two tasks with the same such time, the shorter finishes no later on any host.
func (p *Problem) FitsAnyCoreFrom(task int) float64 {
	if t := p.tasks[task]; t.Plain() && len(t.Inputs()) == 0 {
		return p.run.DispatchFrom(t)
	}
	return math.Inf(1)
}

// HasReservations reports whether any host is ever reserved.
func (p *Problem) HasReservations() bool { return p.run.AnyReserved() }

// HasDispatcher reports whether tasks take turns to be dispatched, so that a booking may put off any other task on any host.
func (p *Problem) HasDispatcher() bool { return p.run.Dispatch().Interval > 0 }

// TakesOneCore reports whether the task takes one core, is not distinct, and needs no countable resources,
// and no memory that can run out.
func (p *Problem) TakesOneCore(task int) bool { return p.simple[task] }

// Copyable reports whether the task is [Problem.TakesOneCore], and
// the platform has no stores, with which copies gain nothing. Only such tasks can go into a [Trial].
func (p *Problem) Copyable(task int) bool { return p.simple[task] && !p.run.HasStores() }

// EdgeTime estimates how long after its parent ends an edge is served, as on the
// ideal network. That is no less than the child's dispatch takes. It is +Inf if there is no route.
func (p *Problem) EdgeTime(e Edge, from, to int) float64 {
	if p.largestOutputs != nil {
		return p.EdgeTimeThrough(e, from, Store{}, to)
	}
	return p.serveTime(e.largest, from, to)
}

// serveTime is EdgeTime without stores.
func (p *Problem) serveTime(largest float64, from, to int) float64 {
	return max(p.lag, p.moveTime(largest, from, to))
}

func (p *Problem) moveTime(largest float64, from, to int) float64 {
	if largest == noData {
		return 0
	}
	if p.paths != nil {
		return p.paths[from*p.hosts+to].Time(largest)
	}
	return p.run.Path(from, to).Time(largest)
}

// Release estimates the earliest start of a task on a host, for all that lies
// outside the problem: the time, its submit time, its own dispatch, files to stage in or read, and parents placed earlier.
// When tasks are planned again, an input that is on the host or under way to it is not sent again.
func (p *Problem) Release(task, host int) float64 {
	release := p.run.DispatchFrom(p.tasks[task]) + p.lag
	if p.outside != nil {
		for _, in := range p.outside[task] {
			release = max(release, p.outsideArrival(in, host), in.parent.Finish()+p.lag)
		}
	}
	if t := p.tasks[task]; t.StagesIn() {
		in, _ := p.run.StagingTimes(t, host)
		release = max(release, p.Now()+in)
	}
	return release
}

// sentArrival estimates when an output of a task outside the problem can be used on a host, if it is there or under way.
func (p *Problem) sentArrival(parent *state.Task, datum, host int) (at float64, sent bool) {
	if !p.again || datum == entities.NoDatum || !parent.Placed() {
		return 0, false
	}
	at, sent = p.run.DatumArrival(parent, datum, host)
	return max(at, parent.Finish()), sent // the parent may be running again
}

func (p *Problem) outsideArrival(in outsideInput, host int) float64 {
	if at, sent := p.sentArrival(in.parent, in.datum, host); sent {
		return at
	}
	from := in.parent.Host()
	if in.store == state.NoStore || in.largest == noData {
		return max(p.Now(), in.parent.Finish()) + p.moveTime(in.largest, from, host)
	}
	store := p.Store(in.store)
	return max(p.Now(), in.parent.Finish()+p.WriteTime(in.largest, from, store)) + p.ReadTime(in.largest, store, host)
}

// FreeAt estimates when a core will have served the earlier plans, and its host be on.
func (p *Problem) FreeAt(core Core) float64 {
	return p.run.Host(core.Host).CoreFree(core.Index, p.Now())
}
