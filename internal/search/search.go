// Package search finds good settings of a scenario: the best for a metric, or those that best predict recorded runs.
// It tries them in rounds, each an ordinary sweep, and depends on nothing but their results and the scenario's seed. So
// it resumes by starting over, and finding the rounds made.
//
// A space within the budget is tried whole. Otherwise half of the budget goes to CMA-ES, and the rest to Nelder and Mead's
// simplex from the best point. If the simplex stalls on steps or choices, CMA-ES goes on.
//
// All settings run on the same repeats. A setting first gets a quarter of them, and at least two. The best third of a
// generation goes on to the rest, and so does each step of the simplex.
package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A candidate is a setting, and how it has done.
type candidate struct {
	setting *config.Node
	point   []float64 // at which a search has found it, or nil
	repeats int64     // on which it has run
	sum     float64
	runs    int
	undone  map[int64]float64 // by repeat: the shares of its runs' tasks, summed
	early   float64           // its mean loss on the first repeats, which all have
}

// loss is +Inf if any run has failed or has none, or if the candidate shirks.
func (c *candidate) loss() float64 { return c.sum / float64(c.runs) }

// A searcher minimises the mean loss of a scenario's runs.
type searcher struct {
	runner         *runner
	document       scenario.Document
	space          *scenario.Space
	loss           func(*traces.Run) (loss float64, known bool)
	budget         int // of settings
	seed           int64
	mayLeaveUndone bool // more tasks than the scenario as it is does

	first, repeats int64 // on which the promising settings run
	isRandom       bool  // two repeats of a run have differed

	known map[string]*candidate
	tried []*candidate // in order
}

// search returns the best setting that has run on all repeats; of equal ones the first tried. The scenario as it is comes first.
func (s *searcher) search(ctx context.Context) (_ *candidate, err error) {
	s.known = map[string]*candidate{}
	field := []*candidate{s.candidate(noSetting())}
	for _, setting := range s.space.All(s.budget) {
		field = append(field, s.candidate(setting))
	}
	if _, err = s.race(ctx, field, 1); err != nil {
		return nil, err
	}
	if isOpen := len(field) == 1; isOpen {
		share := s.budget
		if len(s.space.Ordered()) > 0 {
			share /= 2
		}
		if err = s.explore(ctx, share); err != nil {
			return nil, err
		} else if err = s.polish(ctx); err != nil {
			return nil, err
		}
		if !s.space.IsSmooth() { // the simplex may have stalled on a step
			if err = s.explore(ctx, s.budget); err != nil {
				return nil, err
			}
		}
	}
	// Good settings may have lost to better ones of their generation, or have come before any repeats differed.
	_, err = s.race(ctx, slices.Concat(field[:1], sortedByEarly(s.tried)[:min(population, len(s.tried))]), 1)
	return slices.MinFunc(s.tried, s.compare), err
}

func (s *searcher) candidate(setting *config.Node) *candidate {
	c := s.known[setting.String()]
	if c == nil {
		c = &candidate{setting: setting, undone: map[int64]float64{}}
		s.known[setting.String()], s.tried = c, append(s.tried, c)
	}
	return c
}

func (s *searcher) at(point []float64) *candidate {
	c := s.candidate(s.space.At(point))
	c.point = point
	return c
}

func sortedByEarly(field []*candidate) []*candidate {
	return slices.SortedStableFunc(slices.Values(field), func(a, b *candidate) int { return cmp.Compare(a.early, b.early) })
}

// earlyRepeats returns on how many repeats every setting runs.
func (s *searcher) earlyRepeats() int64 { return min(s.repeats, max(2, (s.repeats+3)/4)) }

// race runs settings on the early repeats, and then on the rest the best third and the first so many. It returns their places, from 0 for the best.
func (s *searcher) race(ctx context.Context, field []*candidate, seeded int) (places []int, err error) {
	var fresh []*candidate
	for _, c := range field {
		if c.repeats == 0 && !slices.Contains(fresh, c) {
			fresh = append(fresh, c)
		}
	}
	if err := s.extend(ctx, fresh, s.earlyRepeats()); err != nil {
		return nil, err
	}
	for _, c := range fresh {
		c.early = c.loss()
	}
	s.runner.advance(len(fresh))
	var promising []*candidate
	for _, c := range slices.Concat(field[:seeded], sortedByEarly(field)[:(len(field)+2)/3]) {
		if c.repeats < s.repeats && !math.IsInf(c.early, 1) && !slices.Contains(promising, c) {
			promising = append(promising, c)
		}
	}
	if s.isRandom {
		err = s.extend(ctx, promising, s.repeats)
	}
	order := slices.SortedStableFunc(slices.Values(field), s.compare)
	for _, c := range field {
		places = append(places, slices.Index(order, c))
	}
	return places, err
}

// compare puts first the settings that have not failed, and of those, the ones that have run on more repeats.
func (s *searcher) compare(a, b *candidate) int {
	if math.IsInf(a.loss(), 1) || math.IsInf(b.loss(), 1) {
		return cmp.Compare(a.loss(), b.loss())
	}
	return cmp.Or(cmp.Compare(b.repeats, a.repeats), cmp.Compare(a.loss(), b.loss()))
}

// extend runs candidates that have had the same repeats, until they have had so many.
func (s *searcher) extend(ctx context.Context, candidates []*candidate, repeats int64) error {
	if len(candidates) == 0 {
		return nil
	}
	settings, had := make([]*config.Node, len(candidates)), candidates[0].repeats
	for i, c := range candidates {
		settings[i] = c.setting
	}
	runs, err := s.runner.round(ctx, s.document, settings, s.first+had, repeats-had)
	for i := range runs {
		c := candidates[i]
		c.repeats, c.runs = repeats, c.runs+len(runs[i])
		s.noteRandomness(runs[i])
		for k := range runs[i] {
			c.sum += s.lossOf(&runs[i][k])
			if run := &runs[i][k]; run.Tasks > 0 {
				c.undone[run.Repeat] += 1 - float64(run.TasksDone)/float64(run.Tasks)
			}
		}
		if !s.mayLeaveUndone && !math.IsInf(c.sum, 1) && s.shirks(c) {
			c.sum = math.Inf(1)
			s.runner.shirkers++
		}
	}
	return err
}

// noteRandomness looks at the runs of a sweep, whose repeats are adjacent.
func (s *searcher) noteRandomness(runs []traces.Run) {
	for i := 1; i < len(runs); i++ {
		s.isRandom = s.isRandom || runs[i].Repeat > runs[i-1].Repeat && stats.Compare(s.lossOf(&runs[i]), s.lossOf(&runs[i-1])) != 0
	}
}

// shirks reports whether a candidate leaves more tasks undone than the scenario as it is, on the repeats that both have had. That flatters most metrics.
func (s *searcher) shirks(c *candidate) bool {
	var own, usual float64
	for repeat := s.first; repeat < s.first+min(c.repeats, s.tried[0].repeats); repeat++ {
		own, usual = own+c.undone[repeat], usual+s.tried[0].undone[repeat]
	}
	return stats.Compare(own, usual) > 0
}

func (s *searcher) lossOf(run *traces.Run) float64 {
	if loss, known := s.loss(run); run.Status == traces.StatusOK && known && stats.Finite(loss) != nil {
		return loss
	}
	return math.Inf(1)
}
