package refine

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A search is simulated annealing over lists.
type search struct {
	timer
	random *rand.Rand
	copies bool
	quick  bool // the timer's times are those of the plan
	choices
	fixed    map[int32][]brokers.Core // by task, for those of several cores
	eligible [][]int32                // by task, made on demand

	current  list
	critical []int32 // positions in current, last first
	proposal list
	best     list // or nil, if none has beaten the start
	least    float64
}

func newSearch(p *brokers.Problem, random *rand.Rand, copies bool) *search {
	s := &search{
		timer:  timer{tables: newTables(p), latest: make([]int32, p.NumTasks())},
		random: random, copies: copies, eligible: make([][]int32, p.NumTasks()), quick: true,
	}
	for task := range p.NumTasks() {
		s.quick = s.quick && p.TakesOneCore(task)
	}
	for host := range p.NumHosts() {
		for range p.Host(host).Reservations() {
			s.quick = false
			break
		}
	}
	return s
}

// plan returns the plan of a list. Unlike other plans it allows for switches of P-state.
func (s *search) plan(l list) (brokers.Plan, error) {
	if s.traffic != nil {
		return s.planWithTraffic(l)
	}
	runs, stalls := make([]brokers.Run, len(l)), false
	for i, r := range l {
		if runs[i] = (brokers.Run{Task: int(r.task), Cores: s.fixed[r.task], Manner: s.manner(&r)}); runs[i].Cores == nil {
			runs[i].Cores = []brokers.Core{s.cores[r.core]}
		}
		stalls = stalls || r.state != none && s.Host(int(r.host)).SwitchLatency() > 0
	}
	plan, err := s.Sequence(runs)
	if err == nil && stalls {
		timed := s.listOf(plan)
		s.time(timed, 0, math.Inf(1))
		for i, r := range runsOf(plan) {
			*r.Planned = brokers.Span{Start: timed[i].start, Finish: timed[i].finish}
		}
	}
	return plan, err
}

// listOf returns a plan's runs, each in the first of its P-states if it can be tuned. It
// notes the cores of wide tasks.
func (s *search) listOf(plan brokers.Plan) (l list) {
	s.fixed = map[int32][]brokers.Core{}
	for _, r := range runsOf(plan) {
		if len(r.Cores) > 1 || s.Task(r.Task).Cores() > 1 {
			if s.fixed[int32(r.Task)] != nil {
				continue // one copy of a wide task is enough to start from
			}
			s.fixed[int32(r.Task)] = r.Cores
		}
		entry := run{task: int32(r.Task), host: int32(r.Cores[0].Host), core: s.number(r.Cores[0]), state: none, store: none}
		if len(r.Phases) > 0 {
			s.setState(&entry, int32(r.Phases[0].PState))
		}
		if r.Store != (brokers.Store{}) {
			entry.store = int32(r.Store.Index())
		}
		l = append(l, entry)
	}
	return l
}

// improve returns the best plan that it finds from a start, or nil if none is better.
//
// A small problem cools in a fraction of the budget, and its valleys are deep: moving
// one task of six can double the makespan. So it gets several rounds, most far hotter.
func (s *search) improve(start list, budget int, j judge) brokers.Plan {
	s.current = start
	s.best, s.least = nil, j.score(s.current, 0, math.Inf(1))
	if math.IsInf(s.least, 1) {
		return nil
	}
	const evaluationsForEachTask = 150
	rounds := max(1, budget/(evaluationsForEachTask*s.NumTasks()))
	for round := range rounds {
		if s.best != nil {
			s.current = append(s.current[:0], s.best...)
		}
		s.anneal(j, budget/rounds, j.heat*math.Pow(4, float64((rounds-1-round)%5)))
	}
	if s.best == nil {
		return nil
	}
	plan, _ := s.plan(s.best) // nil if it makes none, and then the start stands
	return plan
}

func (s *search) anneal(j judge, evaluations int, heat float64) {
	const tidyEvery = 256
	var score float64
	for i := range evaluations {
		s.StopIfCancelled()
		if i == 0 || i%tidyEvery == 0 && heat > 0 {
			if i > 0 {
				s.current = s.tidy(s.current)
			}
			score = j.score(s.current, 0, math.Inf(1))
		} else {
			from, changed := s.propose()
			if !changed {
				continue
			}
			// Drawing the threshold first lets an evaluation stop early.
			temperature := heat * s.least * (1 - float64(i)/float64(evaluations))
			limit := float64(score*(1+1e-12)) + float64(temperature*s.random.ExpFloat64())
			proposed := j.score(s.proposal, from, limit)
			if !(proposed <= limit) || math.IsInf(proposed, 1) {
				continue
			}
			s.current, s.proposal, score = s.proposal, s.current, proposed
		}
		s.traceCriticalPath()
		if score < s.least {
			s.best, s.least = append(s.best[:0], s.current...), score
		}
	}
}

func (s *search) traceCriticalPath() {
	last := int32(0)
	for i := range s.current {
		if s.current[i].finish > s.current[last].finish {
			last = int32(i)
		}
	}
	for i := 0; s.stagesOut && i < len(s.current); i++ {
		if s.delivered(&s.current[i]) > s.delivered(&s.current[last]) {
			last = int32(i)
		}
	}
	s.critical = s.critical[:0]
	for ; last != none; last = s.current[last].cause {
		s.critical = append(s.critical, last)
	}
}

func (s *search) hostsOf(task int32) []int32 {
	if s.eligible[task] == nil {
		var hosts []int32
		for host := range s.Eligible(int(task)) {
			hosts = append(hosts, int32(host))
		}
		if task > 0 && slices.Equal(hosts, s.eligible[0]) { // mostly all are alike
			hosts = s.eligible[0]
		}
		s.eligible[task] = hosts
	}
	return s.eligible[task]
}
