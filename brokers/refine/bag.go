package refine

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A balancer shortens the plan of a bag. There the order does not matter, so a core's
// finish is a sum, and a move or a swap is judged in constant time.
//
// Few steps change the makespan itself. So it lowers the sum of the cores' finishes, each
// to a high power, which also rewards taking a task to a host that suits it. As the power
// rises, only the last core counts.
type balancer struct {
	*tables
	random *rand.Rand
	lanes  []lane
	laneOf []int32 // by task
	first  []int32 // by host, and one more: its first lane

	unit      float64 // of time, from the plan's beginning
	squarings int     // the power is 2 to this
}

// A lane is a core and its tasks.
type lane struct {
	core    brokers.Core
	tasks   []int32
	finish  float64 // after the plan's beginning
	penalty float64
}

// isBag reports whether the runs of a plan could go in any order.
func (s *search) isBag(plan brokers.Plan) bool {
	return s.quick && !s.stagesOut && len(plan) == s.NumTasks() && !slices.ContainsFunc(runsOf(plan), func(r brokers.Run) bool {
		return len(s.Parents(r.Task)) > 0 || s.Release(r.Task, r.Cores[0].Host) > s.Now()
	})
}

// balance returns the shortest plan that it finds, in steps that together cost about as
// much as so many evaluations of a list.
func (s *search) balance(start brokers.Plan, evaluations int) (brokers.Plan, error) {
	const mostStepsAnEvaluation, firstSquarings, lastSquarings, firstSlack = 1024, 3, 9, 0.07
	b := newBalancer(&s.tables, s.random, start)
	stage := evaluations * min(s.NumTasks(), 8+s.NumTasks()/4, mostStepsAnEvaluation) / (lastSquarings - firstSquarings + 1)
	// Finding the last core, and keeping the best mapping, must not outweigh the steps between.
	stride := max(16, len(b.lanes), s.NumTasks()/32)
	best, least := slices.Clone(b.laneOf), b.lanes[b.last()].finish
	for b.squarings = firstSquarings; b.squarings <= lastSquarings && least > 0; b.squarings++ {
		b.unit = b.lanes[b.last()].finish
		for i := range b.lanes {
			b.lanes[i].penalty = b.penalty(b.lanes[i].finish, len(b.lanes[i].tasks))
		}
		for left := stage; left > 0; left -= stride {
			s.StopIfCancelled()
			last := b.last()
			for range stride {
				b.step(last, firstSlack*float64(left)/float64(stage))
			}
			if end := b.lanes[b.last()].finish; end < least*(1-1e-12) {
				best, least = append(best[:0], b.laneOf...), end
			}
		}
	}
	runs := runsOf(start)
	for i := range runs {
		runs[i] = brokers.Run{Task: runs[i].Task, Cores: []brokers.Core{b.lanes[best[runs[i].Task]].core}}
	}
	return s.Sequence(runs)
}

func newBalancer(t *tables, random *rand.Rand, start brokers.Plan) *balancer {
	b := &balancer{tables: t, random: random, laneOf: make([]int32, t.NumTasks()), first: make([]int32, t.hosts+1)}
	for host := range t.hosts {
		for i := range t.Host(host).Cores() {
			core := brokers.Core{Host: host, Index: i}
			b.lanes = append(b.lanes, lane{core: core, finish: t.FreeAt(core) - t.Now()})
		}
		b.first[host+1] = int32(len(b.lanes))
	}
	for _, run := range runsOf(start) {
		task, at := int32(run.Task), b.first[run.Cores[0].Host]+int32(run.Cores[0].Index)
		l := &b.lanes[at]
		b.laneOf[task], l.tasks, l.finish = at, append(l.tasks, task), l.finish+b.timeOn(task, l)
	}
	return b
}

func (b *balancer) timeOn(task int32, l *lane) float64 {
	if b.times == nil {
		return b.Time(int(task), l.core.Host)
	}
	return b.times[int(task)*b.hosts+l.core.Host]
}

// last returns the lane whose tasks end last.
func (b *balancer) last() int {
	last := int(b.laneOf[0])
	for i := range b.lanes {
		if l := &b.lanes[i]; l.finish > b.lanes[last].finish && len(l.tasks) > 0 {
			last = i
		}
	}
	return last
}

func (b *balancer) penalty(finish float64, tasks int) float64 {
	x := finish / b.unit
	for range b.squarings {
		if x < 1e-100 { // going on would be slow, and change no sum
			return 0
		}
		x *= x
	}
	if tasks == 0 { // what earlier plans have left on it is not this one's makespan
		return 0
	}
	return x
}

// step tries to move a task, often one of the last lane, to another lane, or to swap it
// with one there. It accepts a rise in the two lanes' penalties of up to slack, as a share.
func (b *balancer) step(last int, slack float64) {
	pick, dice := b.random.IntN, b.random.Uint64()
	anyTask, leans, swaps := dice%4 > 0, dice/4%4 > 0, dice/16%8 > 0
	source := last
	if anyTask || len(b.lanes[last].tasks) == 0 {
		source = int(b.laneOf[pick(len(b.laneOf))])
	}
	from := &b.lanes[source]
	i := pick(len(from.tasks))
	task, target := from.tasks[i], pick(len(b.lanes))
	for try := 0; leans && try < 2; try++ { // to hosts that suit it
		if other := pick(len(b.lanes)); other != source && b.timeOn(task, &b.lanes[other]) < b.timeOn(task, &b.lanes[target]) {
			target = other
		}
	}
	to := &b.lanes[target]
	if source == target {
		return
	}
	fromFinish, toFinish := from.finish-b.timeOn(task, from), to.finish+b.timeOn(task, to)
	j, moved := none, 1
	if swaps && len(to.tasks) > 0 {
		j, moved = pick(len(to.tasks)), 0
		fromFinish, toFinish = fromFinish+b.timeOn(to.tasks[j], from), toFinish-b.timeOn(to.tasks[j], to)
	}
	fromPenalty, toPenalty := b.penalty(fromFinish, len(from.tasks)-moved), b.penalty(toFinish, len(to.tasks)+moved)
	if !(fromPenalty+toPenalty <= (from.penalty+to.penalty)*(1+slack)) {
		return
	}
	from.finish, from.penalty, to.finish, to.penalty = fromFinish, fromPenalty, toFinish, toPenalty
	b.laneOf[task] = int32(target)
	if j == none {
		end := len(from.tasks) - 1
		from.tasks[i] = from.tasks[end]
		from.tasks, to.tasks = from.tasks[:end], append(to.tasks, task)
	} else {
		b.laneOf[to.tasks[j]] = int32(source)
		from.tasks[i], to.tasks[j] = to.tasks[j], task
	}
}
