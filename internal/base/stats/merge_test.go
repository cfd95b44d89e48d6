package stats

import (
	"math"
	"testing"
)

// The numbers 1 to n are dealt to two parts, whose sizes lie on either side of each change of method.
func TestMergedPercentiles(t *testing.T) {
	for _, sizes := range [][2]int{{3, 7}, {2000, 100}, {3000, 97_000}, {10, 120_000}, {110_000, 110_000}} {
		var parts [2]Percentiles
		n := sizes[0] + sizes[1]
		for i := range n {
			parts[min(1, i/sizes[0])].Add(float64(n - i))
		}
		var whole Percentiles
		whole.Merge(&parts[0])
		whole.Merge(&parts[1])
		for _, percent := range []int64{1, 50, 95, 100} {
			want, slack := math.Ceil(float64(int64(n)*percent)/100), 0.0
			if n > mostKept {
				slack = want / 1000
			}
			if got := whole.At(percent); math.Abs(got-want) > slack {
				t.Errorf("%v: percentile %d is %v, want %v", sizes, percent, got, want)
			}
		}
	}
}
