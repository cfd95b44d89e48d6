package cloud

import (
	"cmp"
	"errors"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tick"
	"github.com/gridloom/gridloom/units"
)

// ConsolidateParams are the parameters of [Consolidate]. Embed them to add your own.
type ConsolidateParams struct {
	Period      units.Seconds `default:"300s" min:"1e-3" doc:"time between rounds"`
	Overload    string        `default:"thr" choices:"thr,iqr,mad,lr" doc:"the test for an overloaded host"`
	Safety      *float64      `min:"0" doc:"by default 0.8 for thr, 1.5 for iqr, 2.5 for mad and 1.2 for lr"`
	Select      string        `default:"mmt" choices:"mmt,random,correlation" doc:"which VM leaves an overloaded host: that of least memory, any, or the most correlated"`
	Place       string        `default:"power" choices:"power,added-power,first-fit,best-fit,worst-fit" doc:"where a VM goes; power is where the draw rises least"`
	AcrossSites bool          `doc:"VMs may migrate to other sites"`
	PlaceParams
}

// Rules are the policy of [Consolidate]. One that is nil is as its parameters say.
type Rules struct {
	Overload OverloadTest
	Select   Selection
	Place    Placement
}

const consolidateDetails = `Places VMs as first-fit does, and samples their demand once a period. It takes VMs off each
overloaded host, and places them by falling demand. It then tries to empty the other hosts, least loaded first. A host
with load r is overloaded, for safety s, if:
  - thr: r > s;
  - iqr: r > 1 − s × the interquartile range of its last 30 loads;
  - mad: the same with the median absolute deviation;
  - lr: s × the next value of a least-squares line through its last 10 loads ≥ 1.

With fewer than 12 samples, or 10 for lr, the last three use r > 0.7. A VM that no host accepts stays, and its host may
stay overloaded.

Source: Beloglazov and Buyya, "Optimal Online Deterministic Algorithms and Adaptive Heuristics for Energy and
Performance Efficient Dynamic Consolidation of Virtual Machines in Cloud Data Centers", 2012. The rule place=power is
that of their program; added-power counts switching on, and packs tighter.`

// Consolidate returns the broker consolidate, with any of its rules replaced; `simrun list consolidate` describes it.
//
// A target needs the memory, a route, the CPU for the last samples, and cores as fast as the VM now uses. It must not
// be overloaded before or after, and is woken if need be. All VMs of a host that is to be emptied move, or none. A VM
// that boots or migrates is not moved, and counts at the host that it is bound for.
//
// A round takes O(VMs × hosts) time at worst.
func Consolidate(params ConsolidateParams, rules Rules, env *brokers.Env) (brokers.Broker, error) {
	if !(params.Period > 0) {
		return nil, errors.New("period must be positive")
	}
	safety := func(usual float64) float64 { return *cmp.Or(params.Safety, &usual) }
	if rules.Overload == nil {
		rules.Overload = map[string]OverloadTest{
			"thr": Threshold(safety(0.8)), "iqr": IQR(safety(1.5)), "mad": MAD(safety(2.5)), "lr": Trend(safety(1.2)),
		}[params.Overload]
	}
	if rules.Select == nil {
		rules.Select = map[string]Selection{"mmt": LeastMemory, "random": AtRandom(env.Rand("select")), "correlation": MostCorrelated}[params.Select]
	}
	if rules.Place == nil {
		rules.Place = map[string]Placement{
			"power": LeastPower, "added-power": LeastAddedPower, "first-fit": FirstFit, "best-fit": BestFit, "worst-fit": WorstFit,
		}[params.Place]
	}
	if rules.Overload == nil || rules.Select == nil {
		return nil, errors.New("it has no overload test, or no selection rule")
	}
	p, err := newPlacer(params.PlaceParams, rules.Place, env)
	return &consolidator{placer: p, rebalancer: &round{Rules: rules, acrossSites: params.AcrossSites}, period: float64(params.Period)}, err
}

type consolidator struct {
	*placer
	rebalancer interface {
		run(view *brokers.View, hosts []*Carrier) error
	}
	period float64
	next   float64 // the time of the next round, or 0 if there is to be none
	quiet  int     // rounds since a VM last had work, came or went
}

func (c *consolidator) Decide(view *brokers.View) error {
	if view.NumVMs() == 0 {
		return c.tasks.Decide(view)
	}
	due := c.next > 0 && view.Now() >= c.next
	if due {
		c.next, c.quiet = 0, c.quiet+1
		c.survey(true)
		if err := c.rebalancer.run(view, c.carriers); err != nil {
			return err
		}
	}
	c.placeAndRest(view, due)
	err := c.tasks.Decide(view)
	if hasNews(view) || c.next == 0 && anyHasWork(view, due && tasksAwaitVMs(view)) {
		c.quiet = 0
	}
	// Once all histories are zero, further rounds would only repeat the last.
	if c.next == 0 && c.quiet <= window && view.NumRunningVMs() > 0 {
		_, c.next = tick.Around(view.Now(), c.period)
		view.WakeAt(c.next)
	}
	return err
}

// anyHasWork reports whether a running VM has a curve, or has been given tasks that are not held up.
func anyHasWork(view *brokers.View, heldUp bool) bool {
	for host := range view.Carriers() {
		for vm := range host.VMs() {
			if guest, hasTasks := vm.Guest(); vm.Running() && (!hasTasks || !heldUp && guest.Load() > 0) {
				return true
			}
		}
	}
	return false
}

// tasksAwaitVMs reports whether no task runs, and those that are placed seem to be held up by a VM that has no host.
func tasksAwaitVMs(view *brokers.View) bool {
	anyPending, anyAwaited := false, false
	for vm := range view.PendingVMs() {
		guest, hasTasks := vm.Guest()
		anyPending, anyAwaited = true, anyAwaited || hasTasks && guest.Load() > 0
	}
	if !anyPending {
		return false
	}
	for range view.Running() {
		return false
	}
	for task := range view.Assigned() {
		if !anyAwaited && task.State() != entities.Waiting { // its inputs may be on their way
			return false
		}
	}
	return true
}
