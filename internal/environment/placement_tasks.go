package environment

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// taskRequests are the [requests] of a workload without VMs.
type taskRequests struct {
	waits   bool
	waiting []brokers.Task
	offered []int // by site: the cores that it has now for the task at hand, if that takes several hosts
	rooms   roomCache

	declined int
	forecast gpuForecast
}

func (*taskRequests) candidates(view *brokers.View) []brokers.Host {
	return slices.Collect(view.Hosts())
}

func (r *taskRequests) look(view *brokers.View) {
	r.waiting = slices.AppendSeq(r.waiting[:0], view.Ready())
	r.rooms.forget()
}

func (r *taskRequests) next(view *brokers.View, hosts []brokers.Host) func(brokers.Host) bool {
	for ; len(r.waiting) > 0; r.waiting = r.waiting[1:] {
		view.StopIfCancelled()
		task := r.waiting[0]
		if !task.NeedsPlace() {
			continue
		}
		r.rooms.open(task, view.NumHosts())
		r.countOffers(view, task, hosts)
		inReach := func(host brokers.Host) bool {
			_, can := canLead(view, task, host)
			return can
		}
		isLegal := func(host brokers.Host) bool { return r.hasRoom(task, host) && inReach(host) }
		switch {
		case slices.ContainsFunc(hosts, isLegal):
			return isLegal
		case !slices.ContainsFunc(hosts, inReach):
			declineStranded(view, task)
			r.declined++
		case !r.waits:
			view.DeclineFor(task, "room", "finds no host with room, and may not wait")
			r.declined++
		}
	}
	return nil
}

// coresOffered returns how many cores a task could take on a host now.
func (r *taskRequests) coresOffered(task brokers.Task, host brokers.Host) int {
	cores := task.Cores()
	if task.Spread() {
		cores = min(cores, host.FreeCores())
	}
	if cores == 0 || !r.rooms.has(task, host, cores) || math.IsInf(task.Estimate(host), 1) {
		return 0
	}
	return cores
}

func (r *taskRequests) countOffers(view *brokers.View, task brokers.Task, hosts []brokers.Host) {
	if !task.MultiHost() {
		return
	}
	r.offered = append(r.offered[:0], make([]int, view.NumSites())...)
	for host := range task.NamedHosts() {
		if r.coresOffered(task, host) == 0 {
			return
		}
	}
	for _, host := range hosts {
		r.offered[host.SiteIndex()] += r.coresOffered(task, host)
	}
}

func (r *taskRequests) hasRoom(task brokers.Task, lead brokers.Host) bool {
	return (!task.MultiHost() || r.offered[lead.SiteIndex()] >= task.Cores()*task.Nodes()) && r.coresOffered(task, lead) > 0
}

func (r *taskRequests) cpu(host brokers.Host) (all, taken, asked float64) {
	return float64(host.Cores()), float64(host.Cores() - host.FreeCores()), float64(r.waiting[0].Cores())
}

func (r *taskRequests) describe(first brokers.Host, _ hostFigures) request {
	task := r.waiting[0]
	return request{
		cpu: float64(task.Cores()), memory: task.Memory(), gpus: task.Resources().Of(gpu), estimate: task.Estimate(first),
		hosts: task.Nodes(), behind: len(r.waiting) - 1,
	}
}

func (r *taskRequests) place(view *brokers.View, lead brokers.Host) {
	task := r.waiting[0]
	shares, length := r.sharesWithRoom(view, task, lead), task.Estimate(lead)
	r.forecast.seconds += float64(task.Resources().Of(gpu) * float64(len(shares)) * length)
	r.forecast.end = later(r.forecast.end, view.Now()+length)
	view.AssignShares(task, shares)
	r.rooms.change(shares)
	r.waiting = r.waiting[1:]
}

func (*taskRequests) watts(host brokers.Host) float64 {
	if host.Load() == 0 && host.Mode() != power.On {
		return 0
	}
	return wattsAt(host, float64(host.Load())/float64(host.Cores()))
}

// sharesWithRoom returns the lead or the hosts that the task names, and then the first others of the site that it needs.
func (r *taskRequests) sharesWithRoom(view *brokers.View, task brokers.Task, lead brokers.Host) (shares []brokers.Share) {
	required := slices.Collect(task.NamedHosts())
	if required == nil {
		required = []brokers.Host{lead}
	}
	missing := task.Cores() * task.Nodes()
	take := func(host brokers.Host, most int) {
		if cores := min(most, r.coresOffered(task, host)); cores > 0 {
			shares, missing = append(shares, brokers.Share{Host: host, Cores: cores}), missing-cores
		}
	}
	for i, host := range required {
		take(host, missing-len(required[i+1:]))
	}
	for host := range view.SiteHosts(lead) {
		if missing == 0 {
			break
		} else if !slices.Contains(required, host) {
			take(host, missing)
		}
	}
	return shares
}
