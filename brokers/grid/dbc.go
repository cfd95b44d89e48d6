package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/units"
)

// dbcParams are the parameters of [newDBC].
type dbcParams struct {
	Objective string         `default:"cost" choices:"cost,time,cost-time" doc:"the slot: the cheapest, the soonest, or the soonest of the cheapest"`
	Deadline  *units.Seconds `doc:"for each task, after its submit time; its own deadline counts too"`
	Budget    *float64       `min:"0" doc:"for the whole run; the jobs' own budgets count too"`
	Decline   bool           `default:"true" doc:"give up a task that cannot be done in time and within budget; if false it runs late, or dear"`
}

const dbcDetails = `Takes tasks in listed order, and gives each a slot that meets its deadline and that the budget
allows. With objective=time, a task may spend only its share of the remaining budget. A breach of the broker's own
deadline or budget is only a warning; the columns count those of tasks and jobs.

Source: Buyya, Murshed, Abramson and Venugopal, "Scheduling parameter sweep applications on global Grids: a deadline
and budget constrained cost–time optimization algorithm", Software: Practice and Experience 35(5), 2005. They measure
each resource's rate as they go, where we plan on estimates.`

// newDBC returns the deadline-and-budget-constrained broker. For cost it fills the earlier of equally cheap sites
// first. For time, shares are in proportion to the tasks' least costs, and what a task does not use goes back to the
// budget. A slot finishes when its files are home. A task with children aims to leave them their mean times before
// their deadlines.
//
// A slot costs the rent that it adds. A job also pays its share of the billing periods that others have begun. A
// period's rent is spread over the later tasks of the same turn that fit into it, in time and within their budgets, and
// have no cheaper host of the platform's own. If that decides for the lease, those tasks go there too. For time, it is
// spread only for a task that would otherwise break a limit or exceed its share. The run's budget must cover the whole
// rent, and a boot that is billed by the second is charged to the first task.
//
// For n tasks and e edges on m cores it takes O((n + e)·m) time.
func newDBC(params dbcParams, _ *brokers.Env) (brokers.Broker, error) {
	return &dbc{dbcParams: params, accounts: newAccounts(*cmp.Or(params.Budget, new(math.Inf(1))))}, nil
}

type dbc struct {
	dbcParams
	*accounts
}

func (b *dbc) Decide(view *brokers.View) error {
	b.settle(view)
	b.warn(view)
	p := view.Problem()
	if p.NumTasks() == 0 {
		return nil
	}
	schedule, order := p.NewSchedule(), slices.Collect(p.ByPriority(make([]float64, p.NumTasks())))
	inHand := &batch{Problem: p, schedule: schedule, aims: b.aims(p), pledges: map[int]pledge{}, free: map[int][]float64{}}
	b.expect(p)
	var (
		kept     []brokers.Task
		hosts    []int
		declined = make([]bool, p.NumTasks())
	)
	for i, task := range order {
		allowed := b.allowance(p.Task(task))
		if declined[task] = slices.ContainsFunc(p.Parents(task), func(e brokers.Edge) bool { return declined[e.Parent] }); declined[task] {
			continue
		}
		inHand.rest = order[i+1:]
		l := limits{b.deadline(p.Task(task)), inHand.aims[task], allowed}
		best := b.choose(inHand, task, &l)
		if declined[task] = b.Decline && (best.late || best.dear) && !math.IsInf(best.Finish, 1); declined[task] {
			lack, detail := b.whyDeclined(inHand, &best, &l)
			view.DeclineFor(p.Task(task), lack, detail)
			continue
		}
		b.charge(p, best, schedule.Rent(best.Slot))
		inHand.book(best.Slot)
		for _, pledged := range best.pledges {
			inHand.pledges[pledged.task] = pledged
		}
		kept, hosts = append(kept, p.Task(task)), append(hosts, best.Host)
	}
	if len(kept) < p.NumTasks() { // a plan runs all of its problem, so book the same slots in a smaller one
		var err error
		if p, err = view.ProblemOf(kept); err != nil {
			return err
		}
		schedule = p.NewSchedule()
		for task, host := range hosts {
			schedule.Book(schedule.On(task, host))
		}
	}
	plan, err := schedule.Plan()
	if err == nil {
		view.Follow(p, plan)
	}
	return err
}

// warn reports breaches of the broker's own limits, which no column counts.
func (b *dbc) warn(view *brokers.View) {
	for task := range view.Ended() {
		if b.Deadline != nil && task.State() == entities.Done && brokers.Rounded(task.Finish()) > brokers.Rounded(task.Submit()+float64(*b.Deadline)) {
			view.Warn("tasks have missed its deadline")
		}
	}
	if b.Budget != nil && b.run.left < -1e-9**b.Budget {
		view.Warn("it has gone over its budget")
	}
}

func (b *dbc) deadline(task brokers.Task) float64 {
	if b.Deadline == nil {
		return task.Deadline()
	}
	return min(task.Deadline(), task.Submit()+float64(*b.Deadline))
}

// aims returns when each task should finish for its descendants to be in time.
func (b *dbc) aims(p *brokers.Problem) []float64 {
	aims, means := make([]float64, p.NumTasks()), p.MeanTimes()
	for _, task := range slices.Backward(p.Order()) {
		aims[task] = b.deadline(p.Task(task))
		for _, e := range p.Children(task) {
			aims[task] = min(aims[task], aims[e.Child]-means[e.Child]-p.MeanEdgeTime(e))
		}
	}
	return aims
}

type limits struct {
	deadline, aim float64
	allowance
}

// An option is a slot, and the limits that it breaks.
type option struct {
	brokers.Slot
	completion                    float64
	cost                          float64 // what it adds to the run's bill
	quote                         float64 // that, less the rent that the pledged tasks take over
	ofPaid                        float64 // what its job pays beyond the cost: of periods that others have begun, less what the pledged take over
	pledges                       []pledge
	site                          int
	isLastResort                  bool // no host that is not rented keeps the limits
	late, dear, behind, overShare bool
}

func above(x, limit float64) bool { return brokers.Rounded(x) > brokers.Rounded(limit) }

func (o *option) weigh(l *limits) {
	o.dear = above(o.cost, l.run.most) || above(o.cost+o.ofPaid, l.job.most)
	o.overShare = above(o.quote, l.run.share) || above(o.cost+o.ofPaid, l.job.share)
}

// relieved returns the option with so many core-seconds in the paid time in which it ends.
func (o option) relieved(k *sharedRent, work float64, l *limits) option {
	if o.ofPaid -= k.relief(work); o.ofPaid < 0 {
		o.quote += o.ofPaid
	}
	o.weigh(l)
	return o
}

func (b *dbc) optionOn(p *batch, task, host int, l *limits) option {
	o := option{Slot: p.schedule.On(task, host), site: p.Host(host).SiteIndex(), cost: math.Inf(1)}
	if !math.IsInf(o.Finish, 1) {
		o.cost = p.schedule.Cost(o.Slot)
		if len(b.tenancies) > 0 {
			o.ofPaid = b.shareOfPaid(p.Problem, o.Slot)
		}
	}
	o.quote, o.completion, o.late, o.behind = o.cost, o.Finish, above(o.Finish, l.deadline), above(o.Finish, l.aim)
	if p.StagesOut(task) {
		o.completion, o.behind = p.Completion(o.Slot), o.behind || above(o.Finish+p.StageOutTime(task, host), l.deadline)
	}
	o.weigh(l)
	return o
}

func (b *dbc) choose(p *batch, task int, l *limits) (best option) {
	if pledged, is := p.pledges[task]; is {
		o := b.optionOn(p, task, pledged.host, l)
		o.ofPaid = pledged.rent
		o.weigh(l)
		if !o.late && !o.dear && !math.IsInf(o.Finish, 1) && p.schedule.Rent(o.Slot) == 0 {
			return o
		}
	}
	var leases []option
	first, anyOwn := true, false
	for host := range p.Eligible(task) {
		o := b.optionOn(p, task, host, l)
		if first || b.compare(&o, &best) < 0 {
			best, first = o, false
		}
		if _, rented := p.Host(host).Rental(); rented {
			leases = append(leases, o)
		} else {
			anyOwn = anyOwn || !o.dear && !o.behind
		}
	}
	if b.Objective == "time" && !best.dear && !best.overShare && !best.behind {
		return best // to share a lease is to queue for it
	}
	for _, o := range leases {
		k, found := b.sharedRentOf(p, &o)
		if !found || b.compare(new(o.relieved(&k, k.room, l)), &best) >= 0 {
			continue
		}
		o.isLastResort = !anyOwn
		pledges, work := b.sharers(p, &o, &k)
		if o = o.relieved(&k, work, l); b.compare(&o, &best) < 0 {
			o.pledges = pledges
			best = o
		}
	}
	return best
}

// whyDeclined names the limit that a task's best option breaks. A slot in time that is too dear lacks budget.
func (b *dbc) whyDeclined(p *batch, best *option, l *limits) (lack, detail string) {
	if !best.dear {
		for host := range p.Eligible(best.Task) {
			if o := b.optionOn(p, best.Task, host, l); !o.late && (best.late || o.cost+o.ofPaid < best.cost+best.ofPaid) {
				best = &o
			}
		}
	}
	switch {
	case !best.dear:
		submit := p.Task(best.Task).Submit()
		return "time", fmt.Sprintf("needs %v from its submit time, but its deadline allows %v", units.Seconds(best.Finish-submit), units.Seconds(l.deadline-submit))
	case above(best.cost, l.run.most):
		return "budget", fmt.Sprintf("would cost %.6g, but %.6g is left of the run's budget", best.cost, l.run.most)
	default:
		return "budget", fmt.Sprintf("would cost %.6g, but %.6g is left of its job's budget", best.cost+best.ofPaid, l.job.most)
	}
}

func (b *dbc) compare(x, y *option) int {
	byCost, byTime := cmp.Compare(brokers.Rounded(x.quote), brokers.Rounded(y.quote)), cmp.Compare(brokers.Rounded(x.completion), brokers.Rounded(y.completion))
	if order := cmp.Or(falseFirst(x.dear, y.dear), falseFirst(x.late, y.late), falseFirst(x.behind, y.behind)); order != 0 {
		return order
	}
	switch {
	case x.dear:
		return cmp.Or(byCost, byTime)
	case x.behind:
		return cmp.Or(byTime, byCost)
	case b.Objective == "cost":
		return cmp.Or(byCost, x.site-y.site, byTime)
	case b.Objective == "cost-time" || x.overShare && y.overShare:
		return cmp.Or(byCost, byTime)
	default:
		return cmp.Or(falseFirst(x.overShare, y.overShare), byTime, byCost)
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
