package bag_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// plainGreedy is a planner that tries every task of a round on every machine, for every
// placement. The task of least rank goes where it finishes first.
type plainGreedy func(p *brokers.Problem, task int, finishes []float64) float64

func isBag(p *brokers.Problem) bool {
	if slices.Collect(p.Host(0).Reservations()) != nil {
		return false
	}
	for task := range p.NumTasks() {
		if !p.Copyable(task) || len(p.Parents(task)) > 0 || p.Release(task, 0) > p.Now() {
			return false
		}
	}
	return true
}

func (rank plainGreedy) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule, cores, byCore := p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: true}), coresOf(p), isBag(p)
	var (
		runs []brokers.Run
		free []float64
	)
	for _, core := range cores {
		free = append(free, p.FreeAt(core))
	}
	finishes := func(task int) (all []float64) {
		for i := 0; byCore && i < len(cores); i++ {
			all = append(all, free[i]+p.Time(task, cores[i].Host))
		}
		for host := 0; !byCore && host < p.NumHosts(); host++ {
			all = append(all, schedule.On(task, host).Finish)
		}
		return all
	}
	for _, round := range p.Levels() {
		for len(round) > 0 {
			var ranks []float64
			for _, task := range round {
				ranks = append(ranks, rank(p, task, finishes(task)))
			}
			next := slices.Index(ranks, slices.Min(ranks))
			task, all := round[next], finishes(round[next])
			machine := slices.Index(all, slices.Min(all))
			if byCore {
				runs, free[machine] = append(runs, brokers.Run{Task: task, Cores: cores[machine:][:1]}), all[machine]
			} else {
				schedule.Book(schedule.On(task, machine))
			}
			round = slices.Delete(round, next, next+1)
		}
	}
	if byCore {
		return p.Sequence(runs)
	}
	return schedule.Plan()
}

func TestGreedyPlannersMatchPlainTwins(t *testing.T) {
	for name, c := range map[string]struct {
		fast  brokers.Planner
		plain plainGreedy
	}{
		"mct":     {bag.MCT{}, func(*brokers.Problem, int, []float64) float64 { return 0 }},
		"min-min": {bag.MinMin{}, func(_ *brokers.Problem, _ int, f []float64) float64 { return slices.Min(f) }},
		"max-min": {bag.MaxMin{}, func(_ *brokers.Problem, _ int, f []float64) float64 { return -slices.Min(f) }},
		"sufferage": {bag.Sufferage{}, func(_ *brokers.Problem, _ int, f []float64) float64 {
			f = slices.Sorted(slices.Values(append(f, math.Inf(1))))
			return f[0] - f[1]
		}},
		"qos-min-min": {bag.QoSMinMin{}, func(p *brokers.Problem, task int, f []float64) float64 {
			if len(p.Task(task).Needs()) > 0 {
				return slices.Min(f) - 1e4
			}
			return slices.Min(f)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			plain, fast := brokers.Planning(c.plain), brokers.Planning(c.fast)
			proptest.Check(t, 40, func(r *rapid.T) {
				with := features{arrivals: true, anything: rapid.Bool().Draw(r, "anything")}
				dispatch := rapid.SampledFrom([]string{"", "", "dispatch: {interval: 2}\n", "dispatch: {startup: 1, delay: 2}\n"}).Draw(r, "dispatch")
				requireSameSlots(t, r, dispatch+drawScenario(r, with), plain, fast)
			})
			speeds := ""
			for host := range 40 {
				speeds += fmt.Sprintf("{name: h%d, speed: %v},", host, 1e9*math.Sqrt(float64(2+host)))
			}
			for _, scenario := range []string{
				"workload: etc:tasks=90,hosts=40,class=c_lolo",
				"workload: etc:tasks=150,hosts=20,class=i_hihi,interval=1000,arrivals=bursty,burst=30",
				"workload: qos:tasks=30,hosts=70",
				"workload: bag:tasks=300,interval=2\nplatform: {hosts: [{name: a, count: 40, cores: 2}, {name: b, count: 30, speed: 2Gf}]}",
				"workload: bag:tasks=90\nplatform: {hosts: [" + speeds + "]}",
			} {
				requireSameSlots(t, t, scenario, plain, fast)
			}
		})
	}
}

// These times differ by more than rounding, but not in the bits that a radix sort reads.
func TestMinMinTellsCloseTimesApart(t *testing.T) {
	scenario := "platform: {hosts: [{name: h}]}\nworkload:\n  tasks:\n"
	for task, time := range []string{"1.00000003", "1.00000001", "1.00000002", "1"} {
		scenario += fmt.Sprintf("  - {id: t%d, times: {h: %s}}\n", task, time)
	}
	plain := plainGreedy(func(_ *brokers.Problem, _ int, f []float64) float64 { return slices.Min(f) })
	requireSameSlots(t, t, scenario, brokers.Planning(plain), brokers.Planning(bag.MinMin{}))
}

// On equal hosts all tasks stand to lose the same, whatever rounding adds, so they go in
// listed order.
func TestSufferageSeesTiesThroughRounding(t *testing.T) {
	requireSameSlots(t, t, "workload: bag\nplatform: {hosts: [{name: h, count: 5}]}", brokers.Planning(bag.MCT{}), brokers.Planning(bag.Sufferage{}))
}
