package environment

import (
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

type placementOptions struct {
	Hosts         int    `min:"0" max:"1000000" doc:"how many hosts are shown; 0 is as many as the platform has"`
	Objective     string `default:"auto" choices:"auto,energy,rejected,response_time,gpu_utilization" doc:"what the rewards add up to"`
	Wait          bool   `default:"true" doc:"a task that fits nowhere waits for room; if false, it is rejected"`
	OvercommitCPU bool   `default:"true" key:"overcommit_cpu" doc:"a VM for which no host has CPU to spare may go to any that it fits"`
}

// A placement has the agent give each request a host that has room for it now. The requests are the workload's VMs
// in order of arrival, or if it has none, its ready tasks in order. One that finds no room is not asked for, and holds up no other.
// A VM then waits or is rejected, as the workload's when_full says.
//
// With VMs, empty hosts are switched off and tasks go to the VMs by round-robin, both as under first-fit.
//
// # Options
//
//   - hosts, by default the number of the platform's own: the rows H of hosts.
//   - objective, auto: or energy, rejected, response_time or gpu_utilization.
//   - wait, true: a task that finds no room waits; if false it is rejected, as under pack.
//   - overcommit_cpu, true: a VM for which no host has CPU to spare may go to any that it fits; if false it finds no room.
//
// # Action
//
// One of the H rows of hosts. For a VM it is legal if the VM fits that host, whose cores are as fast as its own, and
// which has CPU to spare with every VM at its full speed. For a task it is legal if the host is eligible, has the cores, memory
// and resources free, and has routes for the inputs. A share of a GPU takes the fullest one that has room. A task of
// several hosts is led by the chosen one, and takes the first others of its site that have room. A task whose inputs
// can reach no eligible host is rejected.
//
// The rows are the hosts that carry VMs, or else all hosts, in the platform's order. If those are more than H, they are the first H that are legal.
//
// # Observation
//
// All figures are from 0 to 1. CPU is flop/s for VMs, and cores for tasks. CPU, memory, GPUs, speed and watts are shown over the most
// that any of the hosts has. Memory without a limit is 1. Rows that are not needed are 0.
//
// The field hosts is H × 9.
//
//	0  1 if the host is legal
//	1  1 if it has a VM or a task
//	2  the CPU that it would have left with the request; 0 if it is not legal
//	3  its free CPU
//	4  its free memory
//	5  its free GPUs, shares included
//	6  all its CPU
//	7  its speed
//	8  the watts that the request adds, on a straight line from idle to busy, with those at idle if it is empty; 0 if it is not legal
//
// The field request has 6 figures.
//
//	0  its CPU on each host, or in all if it is spread; a VM's is that on the fastest host
//	1  its memory
//	2  its GPUs
//	3  its number of hosts n, as n/(n+1)
//	4  a task's estimate t on the first legal host, as t/(t + 1 h); 0 for a VM, whose lifetime no broker knows
//	5  the number n of requests behind it, as n/(n+H)
//
// # Reward
//
//   - energy: a step costs the joules that the hosts take until the next, by their loads after each turn, and the last makes up
//     for any error. The return is exactly minus energy.
//   - rejected: each VM that is rejected costs 1, and the return is exactly minus vms_rejected. Without VMs each task
//     that is not done does, and the return is exactly tasks_done − tasks.
//   - response_time: each job in flight costs 1 a second, so that all waiting counts. The return is as in [workflow].
//   - gpu_utilization: a step earns what it adds to that figure by the estimates, and the last makes up for any error.
//     The return is exactly gpu_utilization, which is to be high.
//
// For VMs, auto is energy if any host has power, and otherwise rejected. For tasks it is response_time if they
// wait, and otherwise gpu_utilization if there are GPUs, and rejected if not. An objective counts nothing else: what is
// rejected takes no energy and no time. Energy without power, and gpu_utilization without GPUs or with VMs, are refused.
//
// For VMs that all find CPU to spare, or without overcommit_cpu, the first legal host is the choice of first-fit. That with the least column 2
// is the choice of best-fit, and that with the most the choice of worst-fit.
type placement struct {
	requests
	rows   int
	judge  func() Judge
	energy *energyForecast // nil unless that is judged

	hosts []brokers.Host
	most  hostFigures
	shown []hostRow // for the request at hand; empty until it is asked for
}

// requests are the VMs or the tasks that wait in a turn. The first is at hand.
type requests interface {
	candidates(view *brokers.View) []brokers.Host
	look(view *brokers.View)
	// next passes over requests without room, and returns a test of the hosts for the first that has some, or nil.
	next(view *brokers.View, hosts []brokers.Host) func(brokers.Host) bool
	describe(first brokers.Host, most hostFigures) request
	// cpu returns what a host has, what its tenants take, and what the request at hand would.
	cpu(host brokers.Host) (all, taken, asked float64)
	place(view *brokers.View, host brokers.Host)
	// watts estimates what a host draws once the turn is over.
	watts(host brokers.Host) float64
}

type request struct {
	cpu, memory, gpus, estimate float64
	hosts, behind               int
}

type hostFigures struct{ cpu, memory, gpus, speed, watts float64 }

const (
	gpu = "gpu"

	placementHostColumns, placementRequestColumns = 9, 6
)

func newPlacement(options placementOptions, env *brokers.Env) (Environment, error) {
	platform := env.Platform()
	hasVMs := slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool { return h.CarriesVMs })
	hasPower := slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool { return h.Power != nil })
	gpus := platform.Resources().Of(gpu)
	tasks := &taskRequests{waits: options.Wait}
	p := &placement{requests: tasks, rows: hostRows(options.Hosts, platform)}
	switch objective := options.objective(hasVMs, hasPower, gpus > 0); {
	case objective == "energy" && !hasPower:
		return nil, errors.New("the objective energy needs hosts with power; give them some, or choose another objective")
	case objective == "energy":
		p.judge = func() Judge {
			p.energy = new(energyForecast)
			return judgeEnergy(p.energy)
		}
	case objective == "gpu_utilization" && (hasVMs || gpus == 0):
		return nil, errors.New("the objective gpu_utilization needs hosts with the resource gpu, and a workload without VMs; choose another objective")
	case objective == "gpu_utilization":
		p.judge = func() Judge { return judgeGPUUtilization(gpus, &tasks.forecast) }
	case objective == "response_time":
		p.judge = judgeResponseTime
	case hasVMs:
		p.judge = judgeRejectedVMs
	default:
		p.judge = func() Judge { return judgeLostTasks(&tasks.declined) }
	}
	var err error
	if hasVMs {
		p.requests, err = newVMRequests(options.OvercommitCPU, env)
	}
	return p, err
}

func (o placementOptions) objective(hasVMs, hasPower, hasGPUs bool) string {
	switch {
	case o.Objective != "auto":
		return o.Objective
	case hasVMs && hasPower:
		return "energy"
	case !hasVMs && o.Wait:
		return "response_time"
	case !hasVMs && hasGPUs:
		return "gpu_utilization"
	}
	return "rejected"
}

// Spaces implements [Environment].
func (p *placement) Spaces() Spaces {
	return Spaces{Actions: p.rows, Fields: []Field{
		{Name: "hosts", Shape: []int{p.rows, placementHostColumns}, High: 1},
		{Name: "request", Shape: []int{placementRequestColumns}, High: 1},
	}}
}

// Judge implements [Environment].
func (p *placement) Judge() Judge { return p.judge() }

// Look implements [Environment].
func (p *placement) Look(view *brokers.View) {
	p.shown = p.shown[:0]
	p.look(view)
}

// Asks implements [Environment].
func (p *placement) Asks(view *brokers.View) bool {
	if len(p.shown) > 0 {
		return true
	} else if p.hosts == nil {
		p.hosts = p.candidates(view)
	}
	isLegal := p.next(view, p.hosts)
	for i := 0; isLegal != nil && i < len(p.hosts) && len(p.shown) < p.rows; i++ {
		if legal := isLegal(p.hosts[i]); legal || len(p.hosts) <= p.rows {
			p.shown = append(p.shown, hostRow{p.hosts[i], legal})
		}
	}
	if isLegal == nil && p.energy != nil {
		p.meter(view.Now())
	}
	return isLegal != nil
}

func (p *placement) meter(now float64) {
	*p.energy = energyForecast{joules: p.energy.upTo(now), since: now}
	for _, host := range p.hosts {
		p.energy.watts += p.watts(host)
	}
}

// wattsAt returns what a host that is on draws at a load.
func wattsAt(host brokers.Host, load float64) float64 {
	if curve := host.PState(host.RestingPState()).Power; curve != nil {
		return curve.At(min(load, 1)).Total
	}
	return 0
}

// Observe implements [Environment].
func (p *placement) Observe(_ *brokers.View, observation []float32, mask []bool) {
	if p.most.cpu == 0 {
		p.measure()
	}
	for i, shown := range p.shown {
		mask[i] = shown.legal
		p.showHost(observation[i*placementHostColumns:][:placementHostColumns], shown)
	}
	const hour = 3600
	r, row := p.describe(chosenRow(p.shown, 0).host, p.most), observation[p.rows*placementHostColumns:]
	row[0], row[1], row[2] = partOf(r.cpu, p.most.cpu), partOf(r.memory, p.most.memory), partOf(r.gpus, p.most.gpus)
	row[3], row[4], row[5] = saturated(float64(r.hosts), 1), saturated(r.estimate, hour), saturated(float64(r.behind), float64(p.rows))
}

func (p *placement) measure() {
	most := &p.most
	for _, host := range p.hosts {
		cpu, _, _ := p.cpu(host)
		_, watts := host.Power()
		most.cpu, most.memory, most.gpus = max(most.cpu, cpu), max(most.memory, host.Capacity().Memory), max(most.gpus, host.Resources().Of(gpu))
		most.speed, most.watts = max(most.speed, host.RestingSpeed()), max(most.watts, watts)
	}
	if most.memory == 0 {
		most.memory = math.MaxFloat64 // no host has a limit, so no request counts
	}
}

func (p *placement) showHost(row []float32, shown hostRow) {
	host, most := shown.host, &p.most
	all, taken, asked := p.cpu(host)
	row[1], row[3], row[4] = indicator(host.Load() > 0), partOf(all-taken, most.cpu), partOf(host.FreeMemory(), most.memory)
	row[5] = partOf(host.Resources().Of(gpu)-host.PlacedResources().Of(gpu), most.gpus)
	row[6], row[7] = partOf(all, most.cpu), partOf(host.RestingSpeed(), most.speed)
	if shown.legal {
		idle, busy := host.Power()
		added := float64((busy - idle) * max(0, min(asked, all-taken)) / all)
		if host.Load() == 0 {
			added += idle
		}
		row[0], row[2], row[8] = 1, partOf(all-taken-asked, most.cpu), partOf(added, most.watts)
	}
}

// Act implements [Environment].
func (p *placement) Act(view *brokers.View, action int) {
	p.place(view, chosenRow(p.shown, action).host)
	p.shown = p.shown[:0]
}
