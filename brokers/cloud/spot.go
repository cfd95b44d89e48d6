package cloud

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// uniformProgressParams are the parameters of [newUniformProgress].
type uniformProgressParams struct {
	Greedy         bool          `doc:"it never catches up, and goes on demand only when its slack has run out"`
	Period         units.Seconds `default:"10min" min:"1e-6" doc:"between its looks at a task's progress"`
	DeadlineFactor float64       `default:"2" min:"1" doc:"a task without a deadline is due after so many times its run time and changeovers"`
}

const uniformProgressDetails = `A task takes a spot VM whenever it can, until the notice. Without one, it waits until
it is behind even progress to its deadline. It then runs on demand until it is two changeovers ahead. A changeover is a
boot, staging and the cost of resuming. With only two changeovers of slack left, it stays on demand.

Source: Wu et al., "Can't Be Late", 2024; we had no costs to check against. They have one job, billed by the second at
fixed prices. Here tasks choose by deadline, pass over spot VMs that cost more, and use billing periods up.`

// newUniformProgress returns the broker. Every host that is no spot VM counts as on demand. A task takes the cheapest
// host that has room and is in time, and ties go to the earlier. It is preempted at the notice of a revocation, to keep
// its progress; if that would be lost, the broker is greedy.
//
// A task also goes on demand for good when its slack is a thousandth of its run time, and leaves a spot VM whose
// revocation would leave it too little time. It stays on one whose price rises. So a task with two changeovers to spare
// meets its deadline, if its estimate is right and an on-demand host has room.
//
// A turn takes time linear in the open tasks times the hosts.
func newUniformProgress(params uniformProgressParams, _ *brokers.Env) (brokers.Broker, error) {
	return &uniformProgress{uniformProgressParams: params, known: map[brokers.Task]bool{}}, nil
}

type uniformProgress struct {
	uniformProgressParams
	tasks []*spotTask // by deadline
	known map[brokers.Task]bool
}

type spotTask struct {
	brokers.Task
	origin, deadline float64
	whole            float64 // its seconds on demand, from scratch

	// As it was last placed.
	onSpot           bool
	left, seconds    float64 // on demand, and on its host
	changeover, look float64 // the second is when it is next to be looked at
}

func (u *uniformProgress) Decide(view *brokers.View) error {
	u.tasks = slices.DeleteFunc(u.tasks, func(t *spotTask) bool {
		isOver := !t.Valid() || t.State().Ended()
		if isOver {
			delete(u.known, t.Task)
		}
		return isOver
	})
	for task := range view.Ready() {
		if !u.known[task] {
			u.admit(view, task)
		}
	}
	wake := math.Inf(1)
	for _, t := range u.tasks {
		if !t.NeedsPlace() && u.mustLeave(view, t) {
			if t.State() == entities.Running {
				view.Preempt(t.Task)
			} else {
				view.Unassign(t.Task)
			}
		}
		if t.NeedsPlace() {
			u.place(view, t)
		}
		if t.look > view.Now() {
			wake = min(wake, t.look)
		}
	}
	if !math.IsInf(wake, 1) {
		view.WakeAt(wake)
	}
	return nil
}

func (u *uniformProgress) admit(view *brokers.View, task brokers.Task) {
	t := &spotTask{Task: task, origin: view.Now(), deadline: task.Deadline()}
	o := offersFor(view, t)
	t.whole = o.left
	if math.IsInf(t.deadline, 1) {
		t.deadline = t.origin + u.DeadlineFactor*(o.left+2*o.changeover)
	}
	at, _ := slices.BinarySearchFunc(u.tasks, t, func(a, b *spotTask) int { return cmp.Or(cmp.Compare(a.deadline, b.deadline), -1) })
	u.tasks, u.known[task] = slices.Insert(u.tasks, at, t), true
}

// offers are the hosts that a task could take now.
type offers struct {
	spot, demand     brokers.Host // or zero
	left, changeover float64      // on the on-demand host, even if that has no room; the first is 0 if there is none
	spotIsDearer     bool         // and so is not offered
	revocation       float64      // the first of the VMs that are passed over for their notice, or +Inf
}

func offersFor(view *brokers.View, t *spotTask) (o offers) {
	type rank struct{ isFull, lateness, cost float64 }
	beats := func(a, b rank) bool {
		return cmp.Or(cmp.Compare(a.isFull, b.isFull), cmp.Compare(a.lateness, b.lateness), cmp.Compare(a.cost, b.cost)) < 0
	}
	var best [2]brokers.Host // on demand, and spot
	var ranks [2]rank
	o.revocation = math.Inf(1)
	for host := range view.Eligible(t.Task) {
		if !host.Up() {
			continue
		} else if at, isRevoked := host.Revocation(); isRevoked {
			o.revocation = min(o.revocation, at)
			continue
		}
		in, _ := t.StagingTimes(host)
		start, seconds, kind := max(host.OnAt(), view.Now()+max(in, t.DispatchTime())), t.Estimate(host), 0
		r := rank{lateness: brokers.Rounded(max(0, start+seconds-t.deadline))}
		r.cost = brokers.Rounded(host.Rent(brokers.Span{Start: start, Finish: start + seconds}) + seconds*float64(t.Cores())*host.Price()/3600 + t.StagingCost(host))
		if !host.HasRoom(t.Task, t.Cores()) {
			r.isFull = 1
		}
		if host.Spot() {
			kind = 1
		}
		if best[kind] == (brokers.Host{}) || beats(r, ranks[kind]) {
			best[kind], ranks[kind] = host, r
		}
	}
	if best[0] != (brokers.Host{}) {
		o.left = t.Estimate(best[0]) - t.ResumeCost()
	}
	for kind, host := range best {
		if host == (brokers.Host{}) {
			continue
		}
		in, _ := t.StagingTimes(host)
		o.changeover = max(o.changeover, max(in, t.DispatchTime())+bootOf(host)+view.Preemption().Cost)
		if ranks[kind].isFull > 0 {
			best[kind] = brokers.Host{}
		}
	}
	o.demand, o.spot = best[0], best[1]
	if o.demand != (brokers.Host{}) && o.spot != (brokers.Host{}) && ranks[1].cost > ranks[0].cost && ranks[0].lateness <= ranks[1].lateness {
		o.spot, o.spotIsDearer = brokers.Host{}, true
	}
	return o
}

// place gives a task a host, or says when it may need one.
func (u *uniformProgress) place(view *brokers.View, t *spotTask) {
	o, now := offersFor(view, t), view.Now()
	t.left, t.changeover, t.whole = o.left, o.changeover, max(t.whole, o.left)
	lastChance, behindFrom := t.lastChance(o.left), math.Inf(1)
	if !u.Greedy && t.whole > 0 && !view.Preemption().LosesProgress {
		behindFrom = t.origin + (1-o.left/t.whole)*(t.deadline-t.origin)
	}
	host, hasDemand := o.spot, o.demand != brokers.Host{}
	if hasDemand && (now >= lastChance || host == brokers.Host{} && now >= u.tickAfter(t, behindFrom)) {
		host = o.demand
	}
	t.look = min(lastChance, u.tickAfter(t, behindFrom))
	if o.spotIsDearer { // a change of price brings no turn
		t.look = min(t.look, u.tickAfter(t, now))
	}
	if t.look <= now || o.revocation < t.look { // a run waits for a VM to come back only once it has gone
		t.look = o.revocation
	}
	if host != (brokers.Host{}) {
		view.Assign(t.Task, host)
		t.onSpot, t.seconds = host.Spot(), t.Estimate(host)
		t.look = u.nextLook(view, t, host)
	}
}

// lastChance returns when a task with so many seconds left must go on demand for good. The thousandth of its time keeps changes of host from coming ever faster.
func (t *spotTask) lastChance(left float64) float64 {
	return t.deadline - left - max(2*t.changeover, t.whole/1000)
}

// tickAfter returns the first of a task's looks after a time.
func (u *uniformProgress) tickAfter(t *spotTask, time float64) float64 {
	period := float64(u.Period)
	return t.origin + (math.Floor((time-t.origin)/period+1e-9)+1)*period
}

// startOn returns when a placed task has started, or at best will.
func (t *spotTask) startOn(host brokers.Host) float64 {
	if t.State() == entities.Running {
		return t.Start()
	}
	return host.OnAt()
}

// leftAt returns the seconds on demand that a placed task will have left at a time.
func (t *spotTask) leftAt(host brokers.Host, time float64) float64 {
	start := t.startOn(host)
	if time <= start || t.seconds == 0 {
		return t.left
	}
	return t.left * max(0, 1-(time-start)/t.seconds)
}

// nextLook returns when a placed task is to leave its host, as far as can be foreseen; +Inf for never.
func (u *uniformProgress) nextLook(view *brokers.View, t *spotTask, host brokers.Host) float64 {
	start := t.startOn(host)
	finish := start + t.seconds
	// Each margin is linear in time from the start to the finish, and the task leaves where it falls to 0.
	reached := func(margin func(time float64) float64) float64 {
		first, last := margin(start), margin(finish)
		if !(last < 0) || t.left == 0 {
			return math.Inf(1)
		}
		return start + t.seconds*max(0, first)/(max(0, first)-last)
	}
	keepsProgress := !view.Preemption().LosesProgress
	terms, _ := host.Rental()
	if t.onSpot {
		return reached(func(time float64) float64 { // a revocation must leave it time enough
			if keepsProgress && terms.Notice > 0 {
				return t.deadline - t.leftAt(host, time) - t.changeover - time
			}
			return t.deadline - t.left - t.changeover - time
		})
	} else if u.Greedy || !keepsProgress {
		return math.Inf(1)
	}
	ahead := reached(func(time float64) float64 {
		return t.whole*(time+2*t.changeover-t.origin)/(t.deadline-t.origin) - (t.whole - t.leftAt(host, time))
	})
	leave := paidUntil(host, view.Now(), u.tickAfter(t, ahead-1e-6*float64(u.Period)))
	if leave < finish && leave > start && leave < t.lastChance(t.leftAt(host, leave)) {
		return leave
	}
	return math.Inf(1)
}

// paidUntil returns the end of the billing period that a host will be in at a time, if it is rented now at the latest.
func paidUntil(host brokers.Host, now, time float64) float64 {
	terms, _ := host.Rental()
	if terms.Billing == 0 {
		return time
	}
	lease, leased := host.Lease()
	if !leased {
		lease.Start = now
	}
	return lease.Start + terms.Paid(time-lease.Start)
}

func (u *uniformProgress) mustLeave(view *brokers.View, t *spotTask) bool {
	host, _ := t.Host()
	if at, isRevoked := host.Revocation(); isRevoked && (t.State() != entities.Running || t.Start()+t.seconds > at) {
		return true
	} else if view.Now() < t.look {
		return false
	}
	if t.look = u.nextLook(view, t, host); t.look > view.Now()+1e-9*t.whole { // it has started late
		return false
	}
	return !t.onSpot || offersFor(view, t).demand != brokers.Host{}
}

func bootOf(host brokers.Host) float64 {
	if _, rented := host.Rental(); !rented {
		return 0
	}
	off, _ := host.Rest(power.Off)
	return off.Leave.Seconds
}
