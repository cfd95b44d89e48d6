package cloud

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// PlaceParams are the parameters of [Place]. Embed them to add your own. The defaults are
// filled in for a scenario; a literal in Go gets none.
type PlaceParams struct {
	Base          string `default:"round-robin" doc:"the broker of the tasks"`
	OvercommitCPU bool   `default:"true" key:"overcommit_cpu" doc:"a VM for which no host has CPU to spare goes where it gets most; otherwise it waits"`
}

const fitDetails = `Takes VMs in order of arrival, and never moves them. A host has room if the VM fits, its cores are
fast enough, and it has the CPU for all its VMs at full speed. A waiting VM holds up no other.`

// Place returns a broker like first-fit, whose rule chooses among the hosts that have room; `simrun list first-fit`
// describes it.
//
// A VM without a speed counts at its host's. An empty host is switched off, or put to sleep if it can only sleep; one
// that goes to rest by itself is left to that. Each waiting VM takes O(hosts) time whenever one arrives or leaves.
func Place(params PlaceParams, rule Placement, env *brokers.Env) (brokers.Broker, error) {
	return newPlacer(params, rule, env)
}

// Fit returns [Place] with one rule, for [brokers.Define].
func Fit(rule Placement) func(PlaceParams, *brokers.Env) (brokers.Broker, error) {
	return func(params PlaceParams, env *brokers.Env) (brokers.Broker, error) { return Place(params, rule, env) }
}

type placer struct {
	books
	rule       Placement
	overcommit bool
	tasks      brokers.Broker
}

func newPlacer(params PlaceParams, rule Placement, env *brokers.Env) (*placer, error) {
	if rule == nil {
		return nil, errors.New("it has no placement rule")
	}
	env.ClaimVMs()
	tasks, err := env.Broker(params.Base)
	return &placer{rule: rule, overcommit: params.OvercommitCPU, tasks: tasks}, err
}

func (p *placer) Decide(view *brokers.View) error {
	if view.NumVMs() > 0 {
		p.placeAndRest(view, false)
	}
	return p.tasks.Decide(view)
}

// placeAndRest tries the waiting VMs if there may be room that there was not.
func (p *placer) placeAndRest(view *brokers.View, demandChanged bool) {
	first := p.open(view)
	if demandChanged || hasNews(view) {
		p.placePending(view)
	}
	for i := 0; first && i < len(p.carriers); i++ {
		restIfEmpty(view, p.carriers[i].host)
	}
	for host := range view.Vacated() {
		restIfEmpty(view, host)
	}
}

func hasNews(view *brokers.View) bool {
	for range view.Vacated() {
		return true
	}
	return view.VMsArrived() || view.HostsChanged()
}

func (p *placer) placePending(view *brokers.View) {
	surveyed := false
	for pending := range view.PendingVMs() {
		if !surveyed {
			p.survey(false)
			surveyed = true
		}
		vm := p.known(pending)
		vm.samples = nil // if its host has failed
		host := p.rule.best(vm, p.carriers, func(host *Carrier) bool { return host.speedShare(vm) == 1 && pending.Fits(host.host) })
		if host == nil && p.overcommit {
			host = p.leastShort(vm)
		}
		if host != nil {
			view.PlaceVM(pending, host.host)
			host.hold(vm)
			host.add(vm)
		}
	}
}

// speedShare returns how much of a VM's speed the host's cores have, up to 1.
func (c *Carrier) speedShare(vm *VM) float64 {
	if math.IsInf(vm.speed, 1) {
		return 1
	}
	return min(1, c.speed/vm.speed)
}

// leastShort returns the first host on which the VM would get the largest share of its speed, or nil.
func (p *placer) leastShort(vm *VM) (best *Carrier) {
	most := 0.0
	for _, host := range p.carriers {
		share := host.speedShare(vm) * min(1, host.capacity/(host.demand+vm.DemandOn(host)))
		if share > most && vm.vm.Fits(host.host) && p.rule(vm, host) < math.Inf(1) {
			best, most = host, share
		}
	}
	return best
}
