package brokers_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// drawWorkflows writes workflows that arrive in turn, with all that can make a bound inexact.
func drawWorkflows(t *rapid.T) string {
	var text strings.Builder
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	oneOf := func(options ...string) string { return options[between(0, len(options)-1)] }
	fmt.Fprintf(&text, "network: ideal\nplatform:\n  bandwidth: 2\n  topology: %s\n%s%s  hosts:\n",
		oneOf("star", "complete", "ring"), oneOf("", "  latency: 1\n"), oneOf("", "", "  loopback: 1\n", "  loopback: 4\n"))
	hosts := between(3, 9)
	for host := range hosts {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, speed: %d%s}\n", host, max(between(1, 2), 2-host), between(1, 3), oneOf(", tags: [x]", ", tags: [x], background_load: 0.5", strings.Repeat(", tags: [x]", 1-min(1, host))))
	}
	text.WriteString(oneOf("", "", "reservations: [{id: r, hosts: [h1], start: 4, duration: 3}]\n") + "workload:\n  tasks:\n")
	for job := range between(1, 3) {
		for task := range between(1, 12) {
			size := fmt.Sprint("work: ", between(0, 9), oneOf("", "", "", ", needs: [x]", ", cores: 2", ", host: h2"))
			if between(0, 2) == 0 {
				size = "times: {"
				for host := between(0, 1); host < hosts; host++ {
					size += fmt.Sprintf("h%d: %d, ", host, between(0, 9))
				}
				size += "}"
			}
			size += oneOf("", "", "", ", walltime: 3", ", stage_out: [{file: f, bytes: 6, home: h1}]")
			fmt.Fprintf(&text, "  - {id: t%d-%d, job: j%d, submit: %d, %s, after: {", job, task, job, 3*job, size)
			for parent := range task {
				if between(0, 3) == 3 {
					fmt.Fprintf(&text, "t%d-%d: %d, ", job, parent, between(0, 8))
				}
			}
			text.WriteString("}}\n")
		}
	}
	return text.String()
}

func TestEarliestMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 200, func(r *rapid.T) {
		text := drawWorkflows(r)
		options := brokers.ScheduleOptions{WithoutGaps: rapid.IntRange(0, 3).Draw(r, "no gaps") == 3, BookLinks: rapid.IntRange(0, 3).Draw(r, "links") == 3}
		runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
			schedule, times := p.NewScheduleWith(options), make([]float64, p.NumHosts())
			for _, task := range p.Order() {
				schedule.Earliest(task) // what this remembers, a copy of a parent must undo
				if parents := p.Parents(task); len(parents) > 0 && p.Copyable(parents[0].Parent) {
					host := rapid.IntRange(0, p.NumHosts()-1).Draw(r, "copy")
					if slot := schedule.On(parents[0].Parent, host); host%2 == 0 && !math.IsInf(slot.Finish, 1) && !schedule.Try(host).Has(slot.Task) {
						schedule.Book(slot)
					}
				}
				p.Times(task, times)
				got := schedule.Earliest(task)
				for host, time := range times {
					if time != p.PlainTime(task, host) || schedule.Ready(task, host) != schedule.PlainReady(task, host) {
						r.Fatalf("task %d has the wrong time or is ready at the wrong time on host %d\n%s", task, host, text)
					}
				}
				if want := schedule.Fastest(schedule.PlainEarliest(task)); !reflect.DeepEqual(got, want) {
					r.Fatalf("got %+v, want %+v\n%s", got, want, text)
				}
				schedule.Book(got)
			}
			return schedule.Plan()
		})
	})
}

// Each round copies the last parent of a wide join into a trial, again and again, and books some of that.
func TestInputsOfManyParentsMatchPlainTwin(t *testing.T) {
	proptest.Check(t, 30, func(r *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
		text, after, width := "network: ideal\nplatform: {bandwidth: 1, hosts: [{name: h, count: 3, cores: 9, speed: 1}]}\nworkload:\n  tasks:\n", "", 25+upTo(40)
		for task := range width {
			text, after = text+fmt.Sprintf("  - {id: t%d, work: %d}\n", task, upTo(3)), after+fmt.Sprintf("t%d: %d, ", task, 10*upTo(3))
		}
		runtest.Plan(t, text+"  - {id: join, work: 1, after: {"+after+"}}", func(p *brokers.Problem) (brokers.Plan, error) {
			schedule := p.NewSchedule()
			for task := range width {
				schedule.Book(schedule.On(task, task%3))
			}
			for range 6 {
				trial := schedule.Try(upTo(2))
				for range 40 {
					ready, last := trial.Inputs(width)
					if wantReady, wantLast := trial.PlainInputs(width); ready != wantReady || last != wantLast {
						r.Fatalf("parent %d is last at %v, want %d at %v", last, ready, wantLast, wantReady)
					} else if last < 0 || trial.Has(last) {
						break
					}
					trial.Add(trial.Fit(last, 0))
				}
				schedule.Book(trial.Slots()[:min(upTo(2), len(trial.Slots()))]...)
			}
			schedule.Book(schedule.Earliest(width))
			return schedule.Plan()
		})
	})
}
