package entities_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// A Weibull distribution of shape 1 has a deviation equal to its mean, and one of shape 2 √(4/π − 1) times that.
func TestDrawnOutagesHaveTheirMeansAndShapes(t *testing.T) {
	failure := entities.Failure{MTBF: 100, Shape: 2, Repair: 10, Key: sim.NewKey(1)}
	var ups, downs []float64
	for o, since := failure.Outages(0), 0.0; len(ups) < 20_000; o.Next() {
		ups, downs, since = append(ups, o.Down-since), append(downs, o.Up-o.Down), o.Up
	}
	upMean, upDeviation := stat.MeanStdDev(ups, nil)
	downMean, downDeviation := stat.MeanStdDev(downs, nil)
	for i, pair := range [][2]float64{{upMean, 100}, {upDeviation, 100 * math.Sqrt(4/math.Pi-1)}, {downMean, 10}, {downDeviation, 10}} {
		if math.Abs(pair[0]/pair[1]-1) > 0.04 { // four standard errors of the loosest
			t.Errorf("figure %d is %v, want %v", i, pair[0], pair[1])
		}
	}
}
