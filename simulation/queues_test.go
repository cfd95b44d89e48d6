package simulation_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// A queue is a Poisson stream of jobs whose mean size is 1 s, at one host.
type queue struct {
	broker  string
	cores   int
	sharing entities.Sharing
	size    func(*rand.Rand) float64
}

func exponential(r *rand.Rand) float64 { return r.ExpFloat64() }
func constant(*rand.Rand) float64      { return 1 }

// twoSizes is 0.5 s for eight jobs in ten, and 3 s for the others. The mean of its square is 2.
func twoSizes(r *rand.Rand) float64 {
	if r.Float64() < 0.8 {
		return 0.5
	}
	return 3
}

// heavyTailed is lognormal, with a standard deviation of 2.9 s.
func heavyTailed(r *rand.Rand) float64 { return math.Exp(1.5*r.NormFloat64() - 1.125) }

func (q queue) config(load float64, jobs int, seed uint64) simulation.Config {
	stream := func(yield func(entities.Job, error) bool) {
		r, now := rand.New(rand.NewPCG(seed, 1)), 0.0
		for i := 0; i < jobs && yield(entities.NewJob(strconv.Itoa(i), []entities.Task{{Name: "t", Work: q.size(r), Submit: now, Cores: 1, Nodes: 1}}, nil, nil)); i++ {
			now += r.ExpFloat64() / (load * float64(q.cores))
		}
	}
	return simulation.Config{
		Platform: must(entities.PlatformOf(network.Star, network.Link{Bandwidth: 1}, entities.Host{Name: "h", Speed: 1, Cores: q.cores, Sharing: q.sharing})),
		Workload: &entities.Workload{Jobs: stream}, TrustWorkload: true, BrokerName: q.broker,
	}
}

// steadyState runs a stream without end for about 30,000 jobs.
func (q queue) steadyState(t *testing.T, load float64) simulation.Result {
	config := q.config(load, math.MaxInt, 1)
	config.Warmup, config.Until = 100, 30_000/(load*float64(q.cores))
	return must(simulation.Run(t.Context(), config))
}

func wantNear(t *testing.T, figure string, got *float64, want float64) {
	t.Helper()
	t.Logf("%s is %.4g, and in theory %.4g", figure, *got, want)
	if math.Abs(*got-want) > 0.04*want {
		t.Errorf("%s is off by more than 4%%", figure)
	}
}

// The response time of M/M/1 is exponential, with mean 1/(1-ρ).
func TestMM1HasExponentialResponseTimes(t *testing.T) {
	r := queue{broker: "fcfs", cores: 1, size: exponential}.steadyState(t, 0.4)
	wantNear(t, "the mean", r.MeanResponseTime, 1/0.6)
	wantNear(t, "the median", r.P50ResponseTime, math.Log(2)/0.6)
	wantNear(t, "the 95th percentile", r.P95ResponseTime, math.Log(20)/0.6)
	wantNear(t, "the throughput", r.Throughput, 0.4)
}

// With 4 cores and 2.4 of them busy, Erlang's C formula gives the chance to wait. The mean wait is that over 4 - 2.4.
func TestMMcFollowsErlangC(t *testing.T) {
	const a = 2.4
	waiting := a * a * a * a / 24 / (1 - a/4)
	chance := waiting / (1 + a + a*a/2 + a*a*a/6 + waiting)
	r := queue{broker: "fcfs", cores: 4, size: exponential}.steadyState(t, a/4)
	wantNear(t, "the mean response time", r.MeanResponseTime, 1+chance/(4-a))
	wantNear(t, "the utilization", r.Utilization, a/4)
}

// The mean wait is λ E[S²] / 2(1-ρ).
func TestMG1FollowsPollaczekKhinchine(t *testing.T) {
	wantNear(t, "M/D/1", queue{broker: "fcfs", cores: 1, size: constant}.steadyState(t, 0.5).MeanResponseTime, 1.5)
	wantNear(t, "M/G/1", queue{broker: "fcfs", cores: 1, size: twoSizes}.steadyState(t, 0.5).MeanResponseTime, 2)
}

// A job of any size is slowed by 1/(1-ρ), whatever the sizes of the others.
func TestProcessorSharingIsInsensitive(t *testing.T) {
	for _, size := range []func(*rand.Rand) float64{constant, twoSizes} {
		r := queue{broker: "round-robin", cores: 1, sharing: entities.TimeShared, size: size}.steadyState(t, 0.5)
		wantNear(t, "the mean response time", r.MeanResponseTime, 2)
		wantNear(t, "the mean slowdown", r.MeanJobSlowdown, 2)
	}
}

// By Schrage and Miller's formula, a job of 0.5 s waits 0.5 × 0.25 / (2 × 0.8) and then runs undisturbed. One of 3 s waits
// 0.5 × 2 / (2 × 0.5 × 0.8), and the short jobs stretch all but its last 0.5 s by 1 / 0.8.
func TestSRPTFollowsSchrageAndMiller(t *testing.T) {
	const short, long = 0.078125 + 0.5, 1.25 + 2.5/0.8 + 0.5
	r := queue{broker: "srpt", cores: 1, size: twoSizes}.steadyState(t, 0.5)
	wantNear(t, "the mean response time", r.MeanResponseTime, 0.8*short+0.2*long)
	wantNear(t, "the mean slowdown", r.MeanJobSlowdown, 0.8*short/0.5+0.2*long/3)
}

// alarms counts the runs, of so many seeds, that are called unstable.
func (q queue) alarms(t *testing.T, load float64, jobs, seeds int) (count int) {
	for seed := range uint64(seeds) {
		warnings := must(simulation.Run(t.Context(), q.config(load, jobs, seed))).Warnings
		if slices.ContainsFunc(warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningUnstable }) {
			count++
		}
	}
	return count
}

func TestOnlyAQueueThatGrowsIsUnstable(t *testing.T) {
	single, shared := queue{broker: "fcfs", cores: 1, size: exponential}, queue{broker: "round-robin", cores: 1, sharing: entities.TimeShared, size: exponential}
	for _, c := range []struct {
		name string
		queue
		load float64
		want int
	}{
		{"a high load", single, 0.9, 0},
		{"an overload", single, 1.4, 5},
		{"an overload of a time-shared host", shared, 1.4, 5},
		{"a static bag", single, math.Inf(1), 0},
		{"a large host that is filling up", queue{broker: "fcfs", cores: 2000, size: constant}, 0.8, 0},
	} {
		if got := c.alarms(t, c.load, 1000, 5); got != c.want {
			t.Errorf("%s: %d of 5 runs are unstable, want %d", c.name, got, c.want)
		}
	}
}

var alarmSeeds = flag.Int("alarms", 0, "how many seeds TestRatesOfAlarm takes for each queue, load and length")

// This makes the figures in docs/reference/results.md.
func TestRatesOfAlarm(t *testing.T) {
	if *alarmSeeds == 0 {
		t.Skip("give -alarms 50")
	}
	queues := []queue{
		{broker: "fcfs", cores: 1, size: exponential}, {broker: "fcfs", cores: 16, size: exponential},
		{broker: "fcfs", cores: 1, size: heavyTailed}, {broker: "round-robin", cores: 1, sharing: entities.TimeShared, size: exponential},
	}
	for _, jobs := range []int{100, 1000, 10_000} {
		line := fmt.Sprint(jobs, " jobs:")
		for _, load := range []float64{0.8, 0.9, 1, 1.1, 1.25, 1.5, 2} {
			count := 0
			for _, q := range queues {
				count += q.alarms(t, load, jobs, *alarmSeeds)
			}
			line += fmt.Sprintf(" %v%% at %v;", 100*float64(count)/float64(len(queues)**alarmSeeds), load)
		}
		t.Log(line)
	}
}
