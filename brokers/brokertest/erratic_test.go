package brokertest_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/power"
)

// erratic takes every kind of legal decision, at random.
type erratic struct {
	*rand.Rand
	delegates bool
	locals    []*brokers.Local
	whims     int // left, of those that could go on for ever
	regrets   int // how many more decisions it may take back

	isTop     bool // and not a site's
	moves     int  // migrations left
	suspends  bool
	suspended []brokers.VM
	withheld  []brokers.Host
}

var erraticBroker = brokers.Define("erratic", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
	random := env.Rand("whims")
	return &erratic{Rand: random, isTop: true, delegates: random.IntN(3) == 0, whims: 10, regrets: 12 * random.IntN(3), moves: 12, suspends: random.IntN(3) == 0}, nil
})

func TestTheCoreServesAnErraticBroker(t *testing.T) {
	t.Parallel()
	brokertest.Config{Scenarios: 10 * *scenarios, Seed: *seed}.Check(t, erraticBroker)
}

func pick[T any](e *erratic, values []T) T { return values[e.IntN(len(values))] }

func (e *erratic) oneIn(n int) bool { return e.IntN(n) == 0 }

func (e *erratic) hasWhim(oneIn int) bool {
	if e.whims == 0 || !e.oneIn(oneIn) {
		return false
	}
	e.whims--
	return true
}

func (e *erratic) Decide(view *brokers.View) error {
	if e.isTop {
		defer e.meddle(view)
	}
	e.fiddle(view)
	e.takeBack(view)
	if e.hasWhim(3) {
		if view.WakeAt(view.Now() + pick(e, []float64{0.5, 1, 2})); e.oneIn(2) {
			return nil
		}
	}
	if e.delegates && view.NumVMs() == 0 { // with VMs, some sites run no tasks
		e.delegate(view)
	}
	for task := range view.Unplaced() {
		if e.oneIn(60) {
			view.Decline(task)
		}
	}
	switch e.IntN(4) {
	case 0:
		problem := view.Problem()
		view.Follow(problem, e.plan(view, problem))
	case 1:
		for task := range view.Unplaced() {
			if e.oneIn(2) {
				e.assign(view, task)
			}
		}
	}
	for task := range view.Ready() {
		e.assign(view, task)
	}
	if e.oneIn(4) { // also what it has just decided
		e.takeBack(view)
	}
	e.fiddle(view)
	return nil
}

func (e *erratic) takeBack(view *brokers.View) {
	regret := func(task brokers.Task, undo func(brokers.Task)) {
		if e.regrets == 0 || !e.oneIn(4) {
			return
		}
		if e.regrets--; e.oneIn(3) {
			view.Move(task, pick(e, slices.Collect(view.Eligible(task))))
		} else {
			undo(task)
		}
	}
	for task := range view.Running() {
		regret(task, view.Preempt)
	}
	for task := range view.Assigned() {
		regret(task, view.Unassign)
	}
}

func (e *erratic) fiddle(view *brokers.View) {
	for host := range view.Hosts() {
		if _, isRented := host.Rental(); isRented || view.NumVMs() == 0 { // the others are VMs
			e.fiddleWith(view, host)
		}
	}
}

// fiddleWith also rents a host, or gives it back.
func (e *erratic) fiddleWith(view *brokers.View, host brokers.Host) {
	if e.oneIn(6) {
		view.SetPState(host, e.IntN(host.NumPStates()))
	}
	mode := pick(e, []power.Mode{power.On, power.Off, power.Asleep})
	if _, has := host.Rest(mode); e.oneIn(3) && (mode == power.On || has && host.Load() == 0) {
		view.Switch(host, mode)
	}
}

func (e *erratic) newLocal() brokers.Broker {
	if e.oneIn(3) {
		return brokers.Planning(brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
			schedule := p.NewSchedule()
			for task := range p.ByPriority(p.BottomLevels()) {
				schedule.Book(schedule.Earliest(task))
			}
			plan, err := schedule.Plan()
			for _, step := range plan {
				if step.Run != nil {
					step.Run.Planned = nil // the others will not keep to it
				}
			}
			return plan, err
		}))
	}
	return &erratic{Rand: e.Rand, whims: 3, regrets: 3 * e.IntN(2)}
}

func (e *erratic) delegate(view *brokers.View) {
	for site := len(e.locals); site < view.NumSites(); site++ {
		e.locals = append(e.locals, view.Delegate(site, e.newLocal()))
	}
	if e.hasWhim(6) {
		pick(e, e.locals).Replace(e.newLocal())
	}
	for task := range view.Unplaced() {
		local := pick(e, e.locals)
		if _, fits := local.Fits(task); fits && e.oneIn(2) {
			local.Hand(task)
		}
	}
}

func (e *erratic) assign(view *brokers.View, task brokers.Task) {
	host := pick(e, slices.Collect(view.Eligible(task)))
	if e.oneIn(4) {
		view.AssignShares(task, view.SharesFrom(task, host))
	} else {
		view.AssignWith(task, host, brokers.Manner{Phases: e.phases(host), Store: e.store(view)})
	}
}

func (e *erratic) phases(host brokers.Host) (phases []brokers.Phase) {
	for _, share := range pick(e, [][]float64{nil, {1}, {0.5, 0.5}, {0.25, 0, 0.75}, {0.1, 0.2, 0.7}}) {
		phases = append(phases, brokers.Phase{PState: e.IntN(host.NumPStates()), Share: share})
	}
	return phases
}

func (e *erratic) store(view *brokers.View) (store brokers.Store) {
	if view.NumStores() > 0 && e.oneIn(2) {
		return view.Store(e.IntN(view.NumStores()))
	}
	return store
}
