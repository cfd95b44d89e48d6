package cloud

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// autoscaleParams are the parameters of [newAutoscale].
type autoscaleParams struct {
	Base   string        `default:"easy" doc:"the broker that places the tasks"`
	By     string        `default:"queue" choices:"queue,load" doc:"what it watches"`
	Queue  float64       `default:"1" min:"0" doc:"by queue: the waiting cores that it tolerates for each core that it has"`
	Load   float64       `default:"0.7" min:"0.01" max:"1" doc:"by load: the share of its cores that it aims to have busy"`
	Period units.Seconds `default:"1min" min:"1e-6" doc:"between looks"`
	Min    int           `min:"0" doc:"VMs that it always keeps"`
	Max    *int          `min:"0" doc:"VMs that it rents at most, unless a task can run on none of them"`
	Type   string        `doc:"the only type that it rents; otherwise the cheapest for its speed first"`
}

const autoscaleDetails = `Once a period, and when tasks arrive at an empty queue, it rents up to the cores that it
wants. When no task waits, it gives back idle VMs just before their next billing period. The base broker sees only
owned and rented hosts. It can serve one site, as in two-level:sites=[cloud=autoscale].`

// newAutoscale returns the broker. By queue, it wants so many cores that no more than Queue cores of ready tasks wait
// for each, and no fewer than are busy. By load, it wants so many that the busy ones are the given share, as in target
// tracking, and one if any task waits. Under a planner all arriving tasks count as waiting, as that places a whole job
// on what there is.
//
// It goes beyond Max or Type for a task that could otherwise never run, and by one VM a look while tasks have waited a
// whole period with no host busy or failed. It keeps a VM until its outputs have left. A broker above it counts every
// VM that the site could rent among its cores.
//
// It skips the looks that could only repeat the last. A look takes time linear in the hosts and in the tasks that have
// not ended.
func newAutoscale(params autoscaleParams, env *brokers.Env) (brokers.Broker, error) {
	if params.Max != nil && *params.Max < params.Min {
		return nil, errors.New("max is below min")
	}
	isOfType := func(h entities.Host) bool { return h.Rental != nil && h.Rental.Type == params.Type }
	if params.Type != "" && !slices.ContainsFunc(env.Platform().Hosts(), isOfType) {
		return nil, fmt.Errorf("the platform has no rented hosts of type %q", params.Type)
	}
	inner, err := env.Broker(params.Base)
	_, plans := inner.(brokers.Planner)
	pricesChange := slices.ContainsFunc(env.Platform().Hosts(), func(h entities.Host) bool { return h.Rental != nil && h.Rental.Prices != nil })
	return &autoscale{autoscaleParams: params, inner: inner, plans: plans, pricesChange: pricesChange, open: map[brokers.Task]bool{}, kept: map[brokers.Host]bool{}}, err
}

type autoscale struct {
	autoscaleParams
	inner brokers.Broker
	plans bool // it places a whole job on what there is when that arrives

	pricesChange bool

	rentable []brokers.Host // best value first
	open     map[brokers.Task]bool
	kept     map[brokers.Host]bool // it has rented them itself, so their leases do not run out
	tight    []brokers.Task        // open, and some host is too slow for their walltimes
	begun    bool
	ticker   ticker
	seen     *observation // at the last turn, if that had a look
	stalled  bool         // at the last look tasks waited while nothing ran, and none has ended since
	queued   bool         // the last turn left a ready task without a place
}

func (a *autoscale) Decide(view *brokers.View) error {
	if !a.begun {
		a.begin(view)
	}
	if len(a.rentable) == 0 {
		return a.inner.Decide(view)
	}
	if view.HostsChanged() { // a failure ends a lease, and the broker below may begin another before the next look
		maps.DeleteFunc(a.kept, func(host brokers.Host, _ bool) bool { _, leased := host.Lease(); return !leased })
	}
	arrived, ended := false, false
	for task := range view.Arrived() {
		if !a.open[task] && anyTooSlow(view, task) {
			a.tight = append(a.tight, task)
		}
		a.open[task], arrived = true, true
	}
	for task := range view.Ended() {
		delete(a.open, task)
		a.stalled, ended = false, true
	}
	due, before := a.ticker.due(view), a.seen
	looking := due || arrived && !a.queued
	a.seen = nil
	if looking {
		a.seen = new(a.look(view, due))
	} else {
		a.rentFastEnough(view, func(host brokers.Host) { a.rent(view, host) })
	}
	// What one look has left alone, so will the next, unless something happens.
	isSettled := due && !arrived && !ended && before != nil && *before == *a.seen && !before.waitsForTime
	unplaced := 0
	if isSettled {
		unplaced = count(view.Unplaced())
	}
	err := a.inner.Decide(view)
	if looking && (len(a.open) > 0 || a.seen.vms > a.Min) {
		if a.ticker.paused = isSettled && !view.HostsChanged() && count(view.Unplaced()) == unplaced; !a.ticker.paused {
			view.WakeAt(a.ticker.next)
		}
	}
	a.queued = false
	for range view.Ready() {
		a.queued = true
		break
	}
	return err
}

func count(tasks iter.Seq[brokers.Task]) (n int) {
	for range tasks {
		n++
	}
	return n
}

func (a *autoscale) begin(view *brokers.View) {
	a.begun, a.ticker = true, ticker{origin: view.Now(), period: float64(a.Period)}
	for host := range view.Hosts() {
		if _, rented := host.Rental(); rented {
			a.rentable = append(a.rentable, host)
		}
	}
	a.rankByValue()
}

// rankByValue goes by the present prices.
func (a *autoscale) rankByValue() {
	value := func(h brokers.Host) float64 {
		terms, _ := h.Rental()
		return brokers.Rounded(terms.Price / (h.Speed() * float64(h.Cores())))
	}
	slices.SortFunc(a.rentable, func(x, y brokers.Host) int { return cmp.Or(cmp.Compare(value(x), value(y)), x.Index()-y.Index()) })
}

func (a *autoscale) mayRent(host brokers.Host) bool {
	terms, _ := host.Rental()
	return a.Type == "" || terms.Type == a.Type
}

func (a *autoscale) rent(view *brokers.View, host brokers.Host) {
	view.Withhold(host, false)
	view.Switch(host, power.On)
	a.kept[host] = true
}

// rentFastEnough rents hosts for the waiting tasks that would be killed on those at hand. That cannot
// wait for a look, as the broker below would place them meanwhile.
func (a *autoscale) rentFastEnough(view *brokers.View, rent func(brokers.Host)) {
	a.tight = slices.DeleteFunc(a.tight, func(task brokers.Task) bool { return !a.open[task] })
	for _, task := range a.tight {
		if a.waits(task) {
			for _, host := range sparesInTime(view, task, a.rentable) {
				rent(host)
			}
		}
	}
}

func (a *autoscale) waits(task brokers.Task) bool {
	return task.NeedsPlace() && (a.plans || task.State() == entities.Ready)
}

// An observation is the fleet and the demand as one look has left them.
type observation struct {
	fleet
	waiting      int  // cores
	waitsForTime bool // time alone will have a host rented or given back
}

func (a *autoscale) look(view *brokers.View, periodic bool) observation {
	if a.pricesChange {
		a.rankByValue()
	}
	have, waitsForTime := survey(view), false
	wanted, waiting := a.wantedCores(have.busy)
	rent := func(host brokers.Host) {
		a.rent(view, host)
		have.cores, have.vms = have.cores+host.Cores(), have.vms+1
	}
	a.rentFastEnough(view, rent)
	for _, host := range a.rentable {
		if (have.cores < wanted || have.vms < a.Min) && (a.Max == nil || have.vms < *a.Max) && isSpare(host) && a.mayRent(host) {
			rent(host)
		}
	}
	for task := range view.Ready() { // hosts that are down are eligible only if it cannot do without them
		if needsNoSpare(task) {
			continue
		}
		if lead, needed := firstSpareFor(view, task); needed {
			for _, share := range view.SharesFrom(task, lead) {
				if isSpare(share.Host) {
					rent(share.Host)
				}
			}
		}
	}
	if periodic {
		// The broker below may hold a job back for the sake of a task that is not ready, or not in view.
		stalls := waiting > 0 && have.busy == 0 && !anyFailed(view)
		spare := slices.IndexFunc(a.rentable, isSpare)
		if waitsForTime = stalls && spare >= 0; waitsForTime && a.stalled {
			rent(a.rentable[spare])
		}
		a.stalled = stalls
	}
	for _, host := range slices.Backward(a.rentable) {
		lease, leased := host.Lease()
		isIdle := leased && host.Load() == 0 && host.Up()
		isSurplus := isIdle && waiting == 0 && have.vms > a.Min && have.cores-host.Cores() >= wanted
		waitsForTime = waitsForTime || isSurplus || isIdle && !a.kept[host]
		if isSurplus && lease.Finish < a.ticker.next && !host.HoldsOutputs() {
			view.Switch(host, power.Off)
			view.Withhold(host, true)
			have.cores, have.vms, a.kept[host] = have.cores-host.Cores(), have.vms-1, false
		}
	}
	return observation{have, waiting, waitsForTime}
}

// wantedCores leaves out the tasks that are queued on a host, as no further VM can help those.
func (a *autoscale) wantedCores(running int) (wanted, waiting int) {
	for task := range a.open {
		if a.waits(task) {
			waiting += task.Cores() * task.Nodes()
		}
	}
	const rounding = 1e-9
	if a.By == "load" {
		return max(min(1, waiting), int(math.Ceil(float64(running)/a.Load-rounding))), waiting
	}
	return max(running, int(math.Ceil(float64(running+waiting)/(1+a.Queue)-rounding))), waiting
}
