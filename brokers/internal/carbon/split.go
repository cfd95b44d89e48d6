package carbon

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A slice is a time in which neither the forecasts nor the free hosts change.
type slice struct {
	brokers.Span
	offer *offer  // the cleanest that is free, or nil
	whole float64 // the carbon of all the task's work at its rate
	taken bool
}

func slicesOf(offers []*offer) []slice {
	var cuts []float64
	for _, o := range offers {
		for _, gap := range o.free {
			cuts = append(append(cuts, gap.Start, gap.Finish), o.steps(gap)...)
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	all, next := make([]slice, len(cuts)-1), make([]int, len(offers)) // each offer's first gap that is not over
	for i := range all {
		s := &all[i]
		s.Start, s.Finish = cuts[i], cuts[i+1]
		for k, o := range offers {
			for next[k] < len(o.free) && o.free[next[k]].Finish <= s.Start {
				next[k]++
			}
			if next[k] == len(o.free) || o.free[next[k]].Start > s.Start {
				continue
			}
			if whole := o.rate(s.Start) * o.length; s.offer == nil || whole < s.whole || whole == s.whole && i > 0 && all[i-1].offer == o {
				s.offer, s.whole = o, whole
			}
		}
	}
	return all
}

// split takes the cleanest slices until they hold the task's work, and what each interruption adds to it.
// With one offer and nothing to add, no pieces are cleaner.
func (c *broker) split(offers []*offer) (result option) {
	all, cost := slicesOf(offers), c.view.Preemption().Cost
	var order []int
	for i := range all {
		if all[i].offer != nil {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[a].whole, all[b].whole) })
	// Every piece is charged for resuming but the first, whose cost is in the estimate.
	left := 1 - cost/slices.MaxFunc(offers, func(a, b *offer) int { return cmp.Compare(a.length, b.length) }).length
	for _, i := range order {
		s := &all[i]
		joins := func(k int) bool { return k >= 0 && k < len(all) && all[k].taken && all[k].offer == s.offer }
		before, after, overhead := joins(i-1), joins(i+1), (s.offer.delay+cost)/s.offer.length
		if !before && !after {
			left += overhead
		}
		s.taken = true
		if need := float64(left * s.offer.length); need < s.Finish-s.Start {
			if after && !before {
				s.Start = s.Finish - need
			} else {
				s.Finish = s.Start + need
			}
			return joined(all)
		}
		left -= (s.Finish - s.Start) / s.offer.length
		if before && after {
			left -= overhead
		}
		if left <= workRounding {
			return joined(all)
		}
	}
	return result
}

// workRounding is the share of a task's work that rounding may account for.
const workRounding = 1e-9

// joined returns the slices that are taken, as pieces.
func joined(all []slice) (result option) {
	var last *offer
	for _, s := range all {
		if !s.taken || s.Finish <= s.Start {
			continue
		}
		result.carbon += s.offer.carbon(s.Start, s.Finish)
		if s.offer == last && result.pieces[len(result.pieces)-1].Finish == s.Start {
			result.pieces[len(result.pieces)-1].Finish = s.Finish
		} else {
			result.pieces, last = append(result.pieces, piece{s.Span, s.offer.shares}), s.offer
		}
	}
	return result
}

// suffice reports whether what is left of its pieces holds what is left of an interrupted task.
func (c *broker) suffice(task brokers.Task, pieces []piece) bool {
	done, cost := 0.0, task.ResumeCost()
	for _, p := range pieces {
		if !task.CanRun(p.lead()) {
			return false
		}
		o, _ := c.offerFrom(&shifted{task: task}, p.lead())
		done += (p.Finish - p.Start - o.delay - cost) / (o.length - cost)
	}
	return done >= 1-workRounding
}
