package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/units"
)

// dbcParams are the parameters of [newDBC].
type dbcParams struct {
	Objective string         `default:"cost" choices:"cost,time,cost-time"`
	Deadline  *units.Seconds `doc:"for each task, after its submit time; its own deadline counts too"`
	Budget    *float64       `min:"0" doc:"for the whole run; the jobs' own budgets count too"`
	Decline   bool           `default:"true" doc:"give up a task that cannot be done in time and within budget; if false it runs late, or dear"`
}

// newDBC returns the deadline-and-budget-constrained broker. It takes tasks in listed order,
// and gives each a slot that meets its deadline and that it can afford:
//
//   - cost: the cheapest. Of sites that are equally cheap, it fills the earlier one first.
//   - cost-time: the cheapest, and of those the one that finishes first.
//   - time: the one that finishes first, of those within the task's share of what is left
//     of the budget. Shares are in proportion to the tasks' least costs.
//
// A slot costs the rent that it adds. A job also pays its share of the billing periods that others have begun.
// A task with children aims to leave them their mean times before their deadlines.
//
// It follows Buyya, Murshed, Abramson and Venugopal, "Scheduling parameter sweep applications
// on global Grids: a deadline and budget constrained cost–time optimization algorithm",
// Software: Practice and Experience 35(5), 2005, planning on estimates where that measures
// rates as it goes. For n tasks and e edges on m cores it takes O((n + e)·m) time.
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
	schedule, aims := p.NewSchedule(), b.aims(p)
	b.expect(p)
	var (
		kept     []brokers.Task
		hosts    []int
		declined = make([]bool, p.NumTasks())
	)
	for task := range p.ByPriority(make([]float64, p.NumTasks())) {
		allowed := b.allowance(p.Task(task))
		if declined[task] = slices.ContainsFunc(p.Parents(task), func(e brokers.Edge) bool { return declined[e.Parent] }); declined[task] {
			continue
		}
		best := b.choose(p, schedule, task, limits{b.deadline(p.Task(task)), aims[task], allowed})
		if declined[task] = b.Decline && (best.late || best.dear) && !math.IsInf(best.Finish, 1); declined[task] {
			view.Decline(p.Task(task))
			continue
		}
		b.charge(p, best, schedule.Rent(best.Slot))
		schedule.Book(best.Slot)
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
	ofPaid                        float64 // what its job would pay on top, of periods that others have begun
	site                          int
	late, dear, behind, overShare bool
}

func (b *dbc) choose(p *brokers.Problem, schedule *brokers.Schedule, task int, l limits) (best option) {
	above := func(x, limit float64) bool { return brokers.Rounded(x) > brokers.Rounded(limit) }
	deadline, aim := brokers.Rounded(l.deadline), brokers.Rounded(l.aim)
	most, share := brokers.Rounded(min(l.run.most, l.job.most)), brokers.Rounded(min(l.run.share, l.job.share))
	first, stagesOut := true, p.StagesOut(task)
	for host := range p.Eligible(task) {
		o := option{Slot: schedule.On(task, host), site: p.Host(host).SiteIndex(), cost: math.Inf(1)}
		if !math.IsInf(o.Finish, 1) {
			o.cost = schedule.Cost(o.Slot)
		}
		cost, finish := brokers.Rounded(o.cost), brokers.Rounded(o.Finish)
		o.completion, o.late, o.behind = o.Finish, finish > deadline, finish > aim
		o.dear, o.overShare = cost > most, cost > share
		if stagesOut {
			o.completion, o.behind = p.Completion(o.Slot), o.behind || above(o.Finish+p.StageOutTime(task, host), l.deadline)
		}
		if len(b.tenancies) > 0 && !math.IsInf(o.Finish, 1) {
			o.ofPaid = b.shareOfPaid(p, o.Slot)
			o.dear, o.overShare = o.dear || above(o.cost+o.ofPaid, l.job.most), o.overShare || above(o.cost+o.ofPaid, l.job.share)
		}
		if first || b.compare(&o, &best) < 0 {
			best, first = o, false
		}
	}
	return best
}

func (b *dbc) compare(x, y *option) int {
	byCost, byTime := cmp.Compare(brokers.Rounded(x.cost), brokers.Rounded(y.cost)), cmp.Compare(brokers.Rounded(x.completion), brokers.Rounded(y.completion))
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
