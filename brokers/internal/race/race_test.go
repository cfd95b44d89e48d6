package race_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/race"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

type scoring func(task int, finish float64) float64

func (score scoring) fast(p *brokers.Problem) (brokers.Plan, error) {
	r := race.New(p, brokers.ScheduleOptions{}, score)
	for _, level := range p.Levels() {
		for _, task := range level {
			r.Enter(task)
		}
		for slot, found := r.Leader(); found; slot, found = r.Leader() {
			r.Book(slot)
		}
	}
	return r.Schedule.Plan()
}

// plain tries every task of the level, for every booking.
func (score scoring) plain(p *brokers.Problem) (brokers.Plan, error) {
	schedule := p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: true})
	for _, level := range p.Levels() {
		for len(level) > 0 {
			best, least := 0, math.Inf(1)
			for i, task := range level {
				if s := brokers.Rounded(score(task, schedule.Earliest(task).Finish)); s < least {
					best, least = i, s
				}
			}
			schedule.Book(schedule.Earliest(level[best]))
			level = slices.Delete(level, best, best+1)
		}
	}
	return schedule.Plan()
}

// The levels are wide enough for tasks to join lines. Round figures make many tie, and large data keep some out.
func TestRaceMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(r, "text") }
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		text := "network: ideal\n" + oneOf("", "", "", "reservations: [{id: r, hosts: [a1], start: 30, duration: 9}]\n") +
			fmt.Sprintf("platform: {bandwidth: 1, topology: %s, hosts: [{name: a, count: 2, speed: 1, cores: 2}, {name: b, count: 2, speed: 3, tags: [b]}]}\n", oneOf("star", "ring")) +
			"workload:\n  tasks:\n  - {id: p, count: 3, job: j, work: 2}\n"
		works, sizes := between(1, 200), between(0, 100)
		for i := range 70 {
			text += fmt.Sprintf("  - {id: t%d, job: j, work: %v, after: {p%d: %d}%s}\n", i, float64(between(0, works))/10, between(1, 3), between(0, sizes), oneOf("", "", "", "", ", needs: [b]", ", cores: 2"))
		}
		lead := float64(between(0, 3))
		score := scoring(func(task int, finish float64) float64 { return finish - float64(lead*float64(task%7)) })
		if diff := cmp.Diff(runtest.Plan(t, text, score.plain).Slots(), runtest.Plan(t, text, score.fast).Slots()); diff != "" {
			r.Fatalf("the schedules differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}
