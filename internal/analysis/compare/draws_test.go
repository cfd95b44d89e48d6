package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A design is a sweep of brokers that are equally good, with a mean makespan of 100.
type design struct {
	brokers, settings, seeds, repeats int
	shared                            float64 // of a broker's variance, the part that all settings of a draw share
	lost                              float64 // the chance that a run fails or is missing
}

func (d design) sweep(random *rand.Rand) *sweep {
	s := newSweep("workload.n", "seed")
	for broker := range d.brokers {
		for draw := range d.seeds * d.repeats {
			luck, seed := random.NormFloat64(), int64(draw/d.repeats)
			for setting := range d.settings {
				run := traces.Run{Broker: string(rune('a' + broker)), Seed: seed, Repeat: int64(draw % d.repeats), Status: traces.StatusOK}
				run.Swept = []traces.Cell{integer(int64(setting)), integer(seed)}
				run.Makespan = 100 + math.Sqrt(d.shared)*luck + math.Sqrt(1-d.shared)*random.NormFloat64()
				s.manifest.Runs++
				if chance := random.Float64(); chance < d.lost/2 {
					continue
				} else if chance < d.lost {
					run.Status = traces.StatusError
				}
				s.runs = append(s.runs, run)
			}
		}
	}
	return s
}

func findsADifference(groups ...Group) bool {
	return slices.ContainsFunc(tests(groups...), func(d *Difference) bool { return d.Verdict != Unclear })
}

func TestFalseAlarmsAndCoverage(t *testing.T) {
	const sweeps = 500
	for name, d := range map[string]design{
		"settings that are nearly copies": {2, 5, 1, 10, 0.95, 0},
		"independent settings":            {2, 5, 1, 12, 0, 0},
		"a sweep over seeds":              {2, 3, 6, 2, 0.9, 0},
		"lost runs":                       {2, 5, 1, 12, 0.9, 0.3},
		"many brokers":                    {5, 2, 1, 12, 0.5, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			misses := func(e stats.Estimate, truth float64) bool { return truth < *e.Low || truth > *e.High }
			errors := map[string]float64{}
			for range sweeps {
				r := d.sweep(random).compare(t, Options{By: []string{"workload.n"}})
				b := r.Overall.Brokers[1]
				for kind, erred := range map[string]bool{
					"false alarms": findsADifference(r.Overall), "false alarms in any group": findsADifference(r.Groups...),
					"means missed": misses(b.Shared, 100), "own means missed": misses(b.Own, 100), "differences missed": misses(b.Difference.Estimate, 0),
				} {
					if erred {
						errors[kind] += 1.0 / sweeps
					}
				}
			}
			t.Log(errors)
			margin := 3 * math.Sqrt(0.05*0.95/sweeps)
			for _, kind := range []string{"false alarms", "means missed", "own means missed", "differences missed"} {
				if math.Abs(errors[kind]-0.05) > margin {
					t.Errorf("%.1f%% %s, want about 5%%", 100*errors[kind], kind)
				}
			}
			// Holm's correction is cautious where the groups are alike.
			if rate := errors["false alarms in any group"]; rate > 0.05+margin {
				t.Errorf("%.1f%% false alarms in any group, want at most 5%%", 100*rate)
			}
		})
	}
}

func TestTheTestIsOnTheMeansOfDraws(t *testing.T) {
	s := newSweep("workload.n").add("a", []int64{1}, 10, 11, 12, 13, 14, 15).add("a", []int64{2}, 20, 21, 22, 23, 24, 25).
		add("b", []int64{1}, 11, 12, 13, 14, 15, 16).add("b", []int64{2}, 17, 16, 15, 14, 13, 12)
	r := s.compare(t, Options{By: []string{"workload.n"}})
	// The draws differ by -1, -2, … -6, with a variance of 3.5. All six have one sign, which has a chance of 2/2⁶.
	margin := 2.570581835636314 * math.Sqrt(3.5/6)
	b := r.Overall.Brokers[1]
	check(t, "difference", &Difference{estimate(6, -3.5, -3.5-margin, -3.5+margin), new(-20.0), new(1.0 / 32), new(1.0 / 32), true, new(-1.0), Better}, b.Difference)
	check(t, "wins are of instances", Tally{6, 0, 6}, b.Versus[0])
	check(t, "and so are ranks", 1.5, *b.MeanRank)
	check(t, "the groups are one family", 2.0/32, *r.Groups[1].Brokers[1].Difference.PHolm)
	check(t, "warnings", []string{"no difference within a group can be significant with 6 draws and 2 tests; that takes at least 7 repeats"}, r.Warnings)
}

func TestDifferencesThatCancelAreNotEqual(t *testing.T) {
	s := newSweep("workload.n").add("a", []int64{1}, 1, 2).add("a", []int64{2}, 5, 6).add("b", []int64{1}, 5, 6).add("b", []int64{2}, 1, 2)
	check(t, "verdict", Unclear, s.compare(t, Options{}).Overall.Brokers[1].Difference.Verdict)
}

func TestOneDrawHasNoTestOrInterval(t *testing.T) {
	for warning, repeats := range map[string]int{"all runs share one seed and repeat": 1, "copies": 10} {
		s := newSweep("workload.n")
		for n := range int64(20) {
			s.add("a", []int64{n}, slices.Repeat([]float64{float64(n + 2)}, repeats)...).add("b", []int64{n}, slices.Repeat([]float64{float64(n + 1)}, repeats)...)
		}
		r := s.compare(t, Options{Pareto: []string{"makespan", "bytes_moved"}})
		b, mean := r.Overall.Brokers[1], stats.Estimate{N: 1, Mean: new(10.5)}
		check(t, "mean", mean, b.Shared)
		check(t, "on the front", mean, b.Pareto.Means[0])
		check(t, "difference", &Difference{Estimate: stats.Estimate{N: 1, Mean: new(-1.0)}, Percent: new(-100 / 11.5), Verdict: Unclear}, b.Difference)
		check(t, "wins", Tally{Better: 20 * repeats}, b.Versus[0])
		if len(r.Warnings) != 1 || !strings.HasPrefix(r.Warnings[0], warning) {
			t.Errorf("got the warnings %q, want %q", r.Warnings, warning)
		}
	}
}

func TestOnlyABrokerWithoutRandomnessHasCopies(t *testing.T) {
	s := newSweep("workload.n").add("a", []int64{1}, 5, 5, 5).add("b", []int64{1}, 5, 5, 5).add("a", []int64{2}, 7, failed, 7).add("b", []int64{2}, 8, 9, 8)
	for _, metric := range []string{"makespan", "hosts_used"} { // the second is always 0
		g := s.compare(t, Options{Metric: metric}).Overall
		check(t, "copies", []int{3, 0}, each(g, func(b Broker) int { return b.Copies }))
		check(t, "draws", []int{1, 3, 3}, []int{g.Brokers[0].Shared.N, g.Brokers[1].Shared.N, g.Brokers[1].Difference.N})
	}
}
