package resource

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/btree"
)

// A treeProfile keeps its steps in a B-tree. It never releases, so it has no steps to join.
type treeProfile struct {
	steps *btree.BTreeG[*step]
}

func (p *treeProfile) stepAt(time float64) (at *step) {
	p.steps.DescendLessOrEqual(&step{time: time}, func(s *step) bool {
		at = s
		return false
	})
	return at
}

func (p *treeProfile) Earliest(from, _, length float64, room Room) float64 {
	start := from
	p.steps.AscendGreaterOrEqual(p.stepAt(from), func(s *step) bool {
		switch {
		case s.time >= start+length:
			return false
		case !room.Holds(s.use):
			start = never
		case start == never:
			start = s.time
		}
		return true
	})
	return start
}

func (p *treeProfile) Add(from, until float64, amounts Amounts, sign int) {
	for _, time := range [...]float64{from, until} {
		if at := p.stepAt(time); at.time < time {
			p.steps.ReplaceOrInsert(&step{time, at.use})
		}
	}
	p.steps.AscendRange(&step{time: from}, &step{time: until}, func(s *step) bool {
		s.use.Add(amounts, sign)
		return true
	})
}

type bookable interface {
	Earliest(from, latest, length float64, room Room) float64
	Add(from, until float64, amounts Amounts, sign int)
}

func inBlocks() bookable { return new(NewProfile(0)) }

func inTree() bookable {
	p := &treeProfile{steps: btree.NewG(16, func(a, b *step) bool { return a.time < b.time })}
	p.steps.ReplaceOrInsert(new(step))
	return p
}

// backfill gives each job of a queue its earliest start on 64 cores.
func backfill(p bookable, jobs int) (starts []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range jobs {
		need, length := Amounts{Cores: 1 << random.IntN(6)}, 1+1000*random.Float64()
		start := p.Earliest(0, never, length, RoomIn(Amounts{Cores: 64}).Less(need))
		p.Add(start, start+length, need, +1)
		starts = append(starts, start)
	}
	return starts
}

func TestTheTreeBackfillsAlike(t *testing.T) {
	if !slices.Equal(backfill(inBlocks(), 500), backfill(inTree(), 500)) {
		t.Error("the starts differ")
	}
}

func BenchmarkProfile(b *testing.B) {
	for _, jobs := range []int{50, 2000} {
		for _, kind := range []struct {
			name  string
			empty func() bookable
		}{{"blocks", inBlocks}, {"btree", inTree}} {
			b.Run(fmt.Sprint(jobs, "/", kind.name), func(b *testing.B) {
				for b.Loop() {
					backfill(kind.empty(), jobs)
				}
			})
		}
	}
}
