package brokers

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// MeanTimes returns each task's mean run time, over the hosts that can run it.
func (p *Problem) MeanTimes() []float64 {
	means, secondsAFlop := make([]float64, len(p.tasks)), 0.0
	for task, t := range p.tasks {
		if !t.Plain() {
			p.StopIfCancelled()
			if first, end := p.hostRange(task); end-first == 1 { // it names its host, and needs no row
				means[task] = p.Time(task, first)
			} else {
				means[task] = p.meanOver(task, p.timesWhereItRuns(task))
			}
			continue
		}
		if secondsAFlop == 0 { // all plain tasks have the same hosts
			paces := p.pacesOfHosts()
			for host := range paces.row {
				paces.row[host] = paces.stretch[host] / paces.speed[host]
			}
			secondsAFlop = p.meanOver(task, paces.row)
		}
		means[task] = t.Spec().Work * secondsAFlop
	}
	return means
}

// meanOver returns the mean of a row by host, over those that can run the task.
func (p *Problem) meanOver(task int, row []float64) float64 {
	sum, count := 0.0, 0
	if p.runsWhereUp(task) { // the same sum, without asking each host
		for host, down := range p.pacesOfHosts().down {
			if !down {
				sum, count = sum+row[host], count+1
			}
		}
		return sum / float64(count)
	}
	for host, end := p.hostRange(task); host < end; host++ {
		if p.CanRun(task, host) {
			sum, count = sum+row[host], count+1
		}
	}
	return sum / float64(count)
}

// MeanEdgeTime returns the mean time of an edge's bytes, over the pairs of
// distinct hosts that have a route. It is 0 with one host. With stores it is a write and a read. It is no less than dispatch takes.
func (p *Problem) MeanEdgeTime(e Edge) float64 {
	if e.largest == noData {
		return p.lag
	}
	if p.meanPath == nil {
		p.meanPath = new(p.run.Platform().MeanPath(p.site))
	}
	return max(p.lag, p.meanPath.Time(e.Bytes))
}

// BottomLevels returns each task's b-level, or upward rank: the longest path from
// its start to an exit or to the home of a file, in mean times.
func (p *Problem) BottomLevels() []float64 {
	levels := p.MeanTimes()
	for _, task := range slices.Backward(p.order) {
		below := p.meanStageOut(task)
		for _, e := range p.children[task] {
			below = max(below, p.MeanEdgeTime(e)+levels[e.Child])
		}
		levels[task] += below
	}
	return levels
}

// TopLevels returns each task's t-level, or downward rank: the longest path from
// an entry to its start, in mean times.
func (p *Problem) TopLevels() []float64 {
	means, levels := p.MeanTimes(), make([]float64, len(p.tasks))
	for _, task := range p.order {
		for _, e := range p.parents[task] {
			levels[task] = max(levels[task], levels[e.Parent]+means[e.Parent]+p.MeanEdgeTime(e))
		}
	}
	return levels
}

// CriticalPath returns the longest path from an entry to an exit, given the
// [Problem.BottomLevels]. It follows the edges that made those: picking tasks by equal
// priority instead could jump between two paths of the same length.
func (p *Problem) CriticalPath(bottom []float64) (path []int) {
	next, longest := -1, -1.0
	consider := func(task int, length float64) {
		if length = Rounded(length); length > longest {
			next, longest = task, length
		}
	}
	for task := range p.NumTasks() {
		if len(p.Parents(task)) == 0 {
			consider(task, bottom[task])
		}
	}
	for next >= 0 {
		path = append(path, next)
		children := p.Children(next)
		longest = -1
		if p.StagesOut(next) { // the path may end with its files
			longest = math.Nextafter(Rounded(p.meanStageOut(next)), -1)
		}
		next = -1
		for _, e := range children {
			consider(e.Child, p.MeanEdgeTime(e)+bottom[e.Child])
		}
	}
	return path
}

// Levels groups the tasks by the length of their longest chain of ancestors, each
// group in listed order. No task of a level depends on another of it.
func (p *Problem) Levels() (levels [][]int) {
	depth := make([]int, len(p.tasks))
	for _, task := range p.order {
		for _, e := range p.parents[task] {
			depth[task] = max(depth[task], depth[e.Parent]+1)
		}
		if depth[task] == len(levels) {
			levels = append(levels, nil)
		}
	}
	for task, level := range depth {
		levels[level] = append(levels[level], task)
	}
	return levels
}

// ByPriority yields every task once: always the one of highest priority among
// those whose parents have all been yielded. Ties, as [Rounded] sees them, go to
// the earlier task.
func (p *Problem) ByPriority(priority []float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		var ready pq.Queue[struct{}]
		offer := func(task int) { ready.Push(pq.Item[struct{}]{Key: -Rounded(priority[task]), Tie: task}) }
		waiting := make([]int, len(p.tasks))
		for task := range p.tasks {
			if waiting[task] = len(p.parents[task]); waiting[task] == 0 {
				offer(task)
			}
		}
		for ready.Len() > 0 {
			p.StopIfCancelled()
			task := ready.Pop().Tie
			if !yield(task) {
				return
			}
			for _, e := range p.children[task] {
				if waiting[e.Child]--; waiting[e.Child] == 0 {
					offer(e.Child)
				}
			}
		}
	}
}

// Rounded returns x to about twelve digits. Ranks that are equal on paper then
// tie, although they were summed in different orders.
func Rounded(x float64) float64 {
	const dropped = 1<<12 - 1
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	return math.Float64frombits((math.Float64bits(x) + dropped/2) &^ dropped)
}
