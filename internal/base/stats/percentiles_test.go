package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPercentilesAreThoseOfTheSortedNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"with ties and zeros": func() float64 { return float64(r.IntN(5) / 3 * r.IntN(4)) },
		"close together":      func() float64 { return 1024 + r.Float64() },
		"far apart":           func() float64 { return math.Exp(60 * r.NormFloat64()) },
	} {
		var p Percentiles
		var all []float64
		for _, count := range []int{1, 2, 20, 101, mostKept, mostKept + 1} {
			for len(all) < count {
				all = append(all, draw())
				p.Add(all[len(all)-1])
			}
			slices.Sort(all)
			for _, percent := range []int64{50, 95, 99} {
				want, allowed := all[int(math.Ceil(float64(count)*float64(percent)/100))-1], 0.0
				if count > mostKept {
					allowed = 0.001 * want
				}
				if got := p.At(percent); math.Abs(got-want) > allowed {
					t.Errorf("%s: percentile %d of %d is %v, want %v", name, percent, count, got, want)
				}
			}
		}
		if p.all != nil {
			t.Errorf("%s: a long stream is kept whole", name)
		}
	}
}
