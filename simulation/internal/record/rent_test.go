package record

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

type rentAttempt struct{ start, finish, cores int }

// plainShares counts core-seconds one by one, and hands each period to the users of the first used one
// from it on, or else of the last.
func plainShares(attempts []rentAttempt, period, periods int, price float64) []float64 {
	seconds, totals := make([][]int, periods), make([]int, periods)
	for p := range periods {
		seconds[p] = make([]int, len(attempts))
		for i, a := range attempts {
			for second := p * period; second < (p+1)*period; second++ {
				if a.start <= second && second < a.finish {
					seconds[p][i] += a.cores
					totals[p] += a.cores
				}
			}
		}
	}
	shares := make([]float64, len(attempts))
	for p := range periods {
		payer := -1
		for q := range periods {
			if totals[q] > 0 && payer < p {
				payer = q
			}
		}
		for i := 0; i < len(attempts) && payer >= 0; i++ {
			shares[i] += price * float64(seconds[payer][i]) / float64(totals[payer])
		}
	}
	return shares
}

func TestRentSplitMatchesACountOfSeconds(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		length, billing := rapid.IntRange(1, 30).Draw(t, "length"), rapid.IntRange(0, 7).Draw(t, "billing")
		attempts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) rentAttempt {
			start := rapid.IntRange(0, length).Draw(t, "start")
			return rentAttempt{start, rapid.IntRange(start, length).Draw(t, "finish"), rapid.IntRange(1, 3).Draw(t, "cores")}
		}), 0, 5).Draw(t, "attempts")
		hasBudget := rapid.SliceOfN(rapid.Bool(), len(attempts), len(attempts)).Draw(t, "budgets")
		// With tenths, times that meet the end of a period on paper miss it by rounding.
		since, tick := rapid.SampledFrom([]float64{0, 0.7, 1000}).Draw(t, "since"), rapid.SampledFrom([]float64{1, 0.1}).Draw(t, "tick")

		period, periods := length, 1
		if billing > 0 {
			period, periods = billing, (length+billing-1)/billing
		}
		price := float64(period) * tick // at 1 a second
		split, users, paid := newRentSplit(since, &entities.Rental{Billing: float64(billing) * tick, Price: 3600}), make([]*rentUser, len(attempts)), make([]float64, len(attempts))
		now := since
		for second := 0; second <= length; second++ {
			for i, a := range attempts {
				var pay func(float64)
				if hasBudget[i] {
					pay = func(amount float64) { paid[i] += amount }
				}
				if a.start == second {
					users[i] = split.join(now, a.cores, pay)
				}
				if a.finish == second {
					split.leave(now, a.cores, users[i])
				}
			}
			if second < length {
				now += tick
			}
		}
		split.close(now, price*float64(periods))

		for i, want := range plainShares(attempts, period, periods, price) {
			if hasBudget[i] && !(math.Abs(paid[i]-want) <= 1e-8) {
				t.Fatalf("attempt %d pays %v, want %v", i, paid[i], want)
			}
		}
	})
}
