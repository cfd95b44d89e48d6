package dag

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const hetsDetails = `Merged tasks go to one host, and keep their names and transfers. Chains are merged untested, which
can cost much on unlike hosts. Other merges are kept while they shorten the schedule, up to 32 of each kind. Source:
«Планирование вычислений в гетерогенных кластерных системах» (Scheduling in heterogeneous cluster systems). Its dynamic
priority never changes the order, and is left out.`

// hets rewrites the graph in four ways, and then takes ready tasks by falling b-level, using gaps. Ties go to the task
// with more edges, then the shorter, then the earlier; then to the earlier host.
//
// Where the paper asks whether a rewrite pays, a copy must bring its reader's start forward. It makes a whole schedule
// for each merge that it tries, except of chains.
type hets struct {
	Copies        bool `default:"true" doc:"copy entry tasks, and tasks with heavy outputs, to their readers"`
	MergeChains   bool `default:"true" doc:"merge tasks of one parent and one child into their chain"`
	MergeBranches bool `default:"true" doc:"merge parallel branches where one has the slack"`
	MergeParents  bool `default:"true" doc:"merge two parents of a task"`
	brokers.ScheduleOptions
}

// mostMerges bounds the merges of each kind, each of which costs a whole schedule.
const mostMerges = 32

// Plan implements [brokers.Planner].
func (h hets) Plan(p *brokers.Problem) (brokers.Plan, error) {
	g := newMergedGraph(p)
	l := hetsList{graph: g, copier: newCopier(p, h.ScheduleOptions, 0)}
	if h.Copies {
		l.generations, l.copyable = mostTries, worthCopying(p)
	}
	if h.MergeChains {
		g.mergeChains()
	}
	length, current := l.run(), true
	// Each kind of merge goes on for as long as the schedule gets shorter.
	for _, kind := range []struct {
		on   bool
		next func() (a, b int, found bool)
	}{{h.MergeBranches, g.nextBranches}, {h.MergeParents, func() (int, int, bool) { return g.nextParents(l.finish) }}} {
		for merges := 0; kind.on && merges < mostMerges; merges++ {
			a, b, found := kind.next()
			if !found {
				break
			}
			undo, finish := g.merge(a, b), slices.Clone(l.finish)
			merged := l.run()
			if current = merged < length; !current {
				undo()
				l.finish = finish
				break
			}
			length = merged
		}
	}
	if !current {
		l.run()
	}
	return l.schedule.Plan()
}

// worthCopying marks the tasks with n ≥ 2 children that are entries, or that send
// more than n times what they receive.
func worthCopying(p *brokers.Problem) []bool {
	bytes := func(edges []brokers.Edge) (sum float64) {
		for _, e := range edges {
			sum += e.Bytes
		}
		return sum
	}
	worth := make([]bool, p.NumTasks())
	for task := range worth {
		in, out := p.Parents(task), p.Children(task)
		worth[task] = len(out) >= 2 && (len(in) == 0 || bytes(out) > float64(len(out))*bytes(in))
	}
	return worth
}

// hetsList is the list scheduling of a merged graph.
type hetsList struct {
	copier
	graph  *mergedGraph
	finish []float64 // by task, in the last run
	rank   []int     // by task: its place in the order of priority

	ready   pq.Queue[struct{}]
	waiting []int
	buffer  []brokers.Slot
}

func (l *hetsList) rankTasks() {
	p, g := l.problem, l.graph
	order := slices.Clone(p.Order())
	edges := func(task int) int { return len(p.Parents(task)) + len(p.Children(task)) }
	slices.SortFunc(order, func(a, b int) int {
		if byLevel := cmp.Compare(g.bottom[b], g.bottom[a]); byLevel != 0 {
			return byLevel
		}
		return cmp.Or(edges(b)-edges(a), cmp.Compare(brokers.Rounded(g.means[a]), brokers.Rounded(g.means[b])), a-b)
	})
	l.rank, l.waiting, l.finish = make([]int, len(order)), make([]int, len(order)), make([]float64, len(order))
	for i, task := range order {
		l.rank[task] = i
	}
}

// run schedules the graph afresh, and returns when it ends.
func (l *hetsList) run() (end float64) {
	if l.rank == nil {
		l.rankTasks()
	}
	l.schedule.Reset()
	for node := range l.graph.inOrder(l.waiting, &l.ready, l.rank) {
		l.buffer = l.place(l.graph.members[node], l.buffer)
		for _, task := range l.graph.members[node] {
			slot, _ := l.schedule.Booked(task)
			l.finish[task], end = slot.Finish, max(end, l.problem.Completion(slot))
		}
	}
	return brokers.Rounded(end)
}
