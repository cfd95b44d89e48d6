package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/network"
)

// mayContend reports whether a plan sends data over any link or port that transfers compete for.
func mayContend(p *brokers.Problem, plan brokers.Plan) bool {
	if p.Network() == network.Ideal {
		return false
	}
	hosts := map[brokers.Task][]int{}
	for _, run := range runsOf(plan) {
		task, to := p.Task(run.Task), run.Cores[0].Host
		hosts[task] = append(hosts[task], to)
		for d := range task.Inputs() {
			sources := hosts[d.Producer()]
			if host, placed := d.Producer().Host(); placed {
				sources = []int{host.Index()}
			}
			if p.NumStores() > 0 || slices.ContainsFunc(sources, func(from int) bool { return len(p.Resources(from, to)) > 0 }) {
				return true
			}
		}
	}
	return false
}

// passUnderContention adds plans that book their links, and returns the best of all on the run's own network.
// Booking usually wins, but it wastes a link that could carry several transfers at full speed.
func (r *refinement) passUnderContention(goal objective) brokers.Plan {
	unbooked := len(r.plans)
	_ = r.addStarts([]brokers.Planner{sparing(0), sparing(0.5), sparing(1.5), sparing(4)}) // there are others
	if r.quick && r.NumStores() == 0 {
		r.searchWithTraffic(goal)
	}
	if (!r.CanRehearse() || readsEarlierOutputs(r.Problem)) && len(r.plans) > unbooked { // only those that book can be believed
		best, _ := measure{objective: goal, bound: math.Inf(1)}.bestOf(r.plans[unbooked:]) // only a rehearsal fails
		return best
	}
	return r.bestRehearsed(goal)
}

// readsEarlierOutputs reports whether some input comes from a task outside the problem, as when tasks are planned again.
// A rehearsal lets those arrive without contention, and so would favour the plans that scatter their readers.
func readsEarlierOutputs(p *brokers.Problem) bool {
	for task := range p.NumTasks() {
		for d := range p.Task(task).Inputs() {
			if _, placed := d.Producer().Host(); placed && d.Bytes() > 0 {
				return true
			}
		}
	}
	return false
}

// sparing returns HEFT with links booked, to which each second of a task's transfers counts as so many of delay.
func sparing(weight float64) brokers.Planner {
	return brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
		schedule := p.NewScheduleWith(brokers.ScheduleOptions{BookLinks: true})
		inputs := func(task, host int) (ready, charge float64) { // with the network to themselves
			for _, e := range p.Parents(task) {
				parent, _ := schedule.Booked(e.Parent)
				time := p.EdgeTime(e, parent.Host, host)
				ready, charge = max(ready, parent.Finish+time), charge+float64(weight*time)
			}
			return ready, charge
		}
		for task := range p.ByPriority(p.BottomLevels()) {
			best := schedule.Earliest(task)
			_, charge := inputs(task, best.Host)
			least := p.Completion(best) + charge
			for host := 0; charge > 0 && host < p.NumHosts(); host++ {
				ready, less := inputs(task, host)
				if less >= charge || ready+p.Time(task, host)+less >= least {
					continue
				}
				if slot := schedule.On(task, host); p.Completion(slot)+less < least {
					best, least = slot, p.Completion(slot)+less
				}
			}
			schedule.Book(best)
		}
		return schedule.Plan()
	})
}

// quickestAlone returns the host that would end soonest if it ran all tasks, with no transfer at all.
func quickestAlone(p *brokers.Problem) (quickest int) {
	soonest := math.Inf(1)
	for host := range p.NumHosts() {
		cores, busy := p.Host(host).Cores(), 0.0
		for i := range cores {
			busy += p.FreeAt(brokers.Core{Host: host, Index: i})
		}
		for task := range p.NumTasks() {
			busy += p.Time(task, host)
		}
		if end := busy / float64(cores); end < soonest {
			quickest, soonest = host, end
		}
	}
	return quickest
}

// searchWithTraffic adds what it finds from the plan that is best once its links are booked.
func (r *refinement) searchWithTraffic(goal objective) {
	starts := slices.Clip(r.plans)
	if alone, err := onOneHost(quickestAlone(r.Problem)).Plan(r.Problem); err == nil {
		starts = append(starts, alone)
	}
	r.traffic = newTraffic(r.Problem)
	defer func() { r.traffic = nil }()
	j := r.judgeWithTraffic(goal)
	start := r.bestList(starts, j)
	if start == nil {
		return
	}
	found := r.improve(slices.Clone(start), r.Evaluations, j)
	if found == nil {
		found, _ = r.plan(start) // nil if it makes none, and then the others stand
	}
	if found != nil {
		r.plans = append(r.plans, found)
	}
}

// What a second of moves for each host counts, in seconds: always, and beyond that in a stream at a pressure of 1 or more.
const linkWeight, streamLinkWeight = 0.5, 1

// judgeWithTraffic also charges for the time of moves. Few steps shorten a plan at once, and
// one that frees a link makes room for those that do, and for later jobs.
func (s *search) judgeWithTraffic(goal objective) judge {
	j, weight := s.judgeBy(measure{objective: goal, bound: math.Inf(1)}), linkWeight
	if goal.stream != nil {
		weight += float64(streamLinkWeight * min(1, goal.stream.pressure))
	}
	perSecond := weight / float64(s.hosts)
	if goal.stream == nil {
		perSecond *= goal.perSecond
	}
	const hottestUpTo = 100 // tasks; in a larger plan each step matters less
	return judge{heat: j.heat * min(1, hottestUpTo/float64(s.NumTasks())), score: func(l list, from int, limit float64) float64 {
		score, moving := j.score(l, from, limit), 0.0
		for i := 0; score <= limit && i < len(s.traffic.moves); i++ {
			moving += s.traffic.moves[i].Finish - s.traffic.moves[i].Start
		}
		return score + float64(perSecond*moving)
	}}
}

// bestList returns nil if no plan makes a list that ends. The order in which runs are booked decides who gets
// a link, so it tries each plan in order of start, and in HEFT's.
func (s *search) bestList(plans []brokers.Plan, j judge) (best list) {
	rank, least := make([]int, s.NumTasks()), math.Inf(1)
	for i, task := range slices.Collect(s.ByPriority(s.BottomLevels())) {
		rank[task] = i
	}
	for _, plan := range plans {
		byStart := s.listOf(plan)
		byRank := slices.Clone(byStart)
		slices.SortStableFunc(byRank, func(a, b run) int { return rank[a.task] - rank[b.task] })
		for _, l := range []list{byStart, byRank} {
			if score := j.score(l, 0, least); score < least {
				best, least = l, score
			}
		}
	}
	return best
}

// bestRehearsed passes over a plan whose rehearsal fails. No plan does better than it expects, so not all need one.
// Of equals it takes the one that expects the most, as its times are the truest, and then the earlier.
func (r *refinement) bestRehearsed(goal objective) brokers.Plan {
	type candidate struct {
		brokers.Plan
		expected float64
	}
	candidates := make([]candidate, len(r.plans))
	for i, plan := range r.plans {
		candidates[i] = candidate{plan, goal.of(plan, r.Finish(plan))}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.expected, b.expected) })
	rehearsed := measure{objective: goal, bound: math.Inf(1), simulate: r.CanRehearse()}
	best, least := candidates[0], math.Inf(1)
	for _, c := range candidates {
		if c.expected > least {
			break
		}
		if score, _ := rehearsed.score(c.Plan); score < least || score == least && c.expected > best.expected {
			best, least = c, score
		}
	}
	return best.Plan
}
