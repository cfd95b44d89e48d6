package brokers_test

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// drawWideStream returns small jobs that arrive at many hosts, which differ in all that the index of hosts keeps.
func drawWideStream(r *rapid.T) string {
	upTo := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
	oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(r, "keys") }
	var text strings.Builder
	text.WriteString(oneOf("", "noise: 0.5\n") + oneOf("", "", "dispatch: {interval: 0.25, delay: 1}\n"))
	text.WriteString(oneOf("", "failures: [{host: a3, at: 2, repair: 9}, {host: b1, at: 5, repair: 4}, {host: c2, at: 1, repair: 30}]\n"))
	text.WriteString(oneOf("", "reservations: [{id: r, hosts: [a1, b2], start: 6, duration: 8}]\n") + "platform:\n  bandwidth: 1\n  hosts:\n")
	vms, kinds := "", []string{"", "", "background_load: {0: 0.5, 7: 0}", "power: {idle: 1, busy: 2}, sleep: {after: 1, leave_time: 3}", "rental: {price: 1, boot: 2}", "cpu: pentium-m"}
	if upTo(3) == 0 {
		vms, kinds = "  vms: [{name: v, count: 20, speed: 2Gf}, {name: w, count: 20, speed: 1Gf, submit: 3, boot: 2}]\n", []string{""}
	}
	for _, name := range "abcd" {
		keys := oneOf(kinds...)
		if !strings.HasPrefix(keys, "cpu") {
			keys = fmt.Sprintf("speed: %dGf, %s", 1+upTo(2), keys)
		}
		fmt.Fprintf(&text, "    - {name: %c, count: 17, cores: %d, %s}\n", name, 1+upTo(1), keys)
	}
	text.WriteString("workload:\n" + vms + "  tasks:\n")
	for job := range 60 {
		submit := job / 4
		fmt.Fprintf(&text, "    - {id: s%d, count: %d, work: %dGf, submit: %d}\n", job, 1+upTo(3), 12*upTo(4), submit)
		fmt.Fprintf(&text, "    - {id: t%d, work: %dGf, submit: %d, after: {s%d: %d}}\n", job, 6*upTo(4), submit, job, upTo(3))
	}
	return text.String()
}

// drawNearTies returns a stream at a clock so late that finishes 12 µs apart count as equal. Its first tasks leave
// the hosts busy until times that are a few microseconds apart.
func drawNearTies(r *rapid.T) string {
	const clock, hosts = 1_700_000_000, 64
	upTo := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
	cores, step := 1+upTo(1), 1+upTo(7)
	var text strings.Builder
	fmt.Fprintf(&text, "platform: {bandwidth: 1MBps, hosts: [{name: a, count: %[1]d, cores: %[2]d, speed: 1Mf}, {name: b, count: %[1]d, cores: %[2]d, speed: %[3]d}]}\n", hosts/2, cores, 1_000_000+upTo(9))
	text.WriteString("workload:\n  tasks:\n")
	for job := range (cores + 1) * hosts {
		fmt.Fprintf(&text, "    - {id: s%d, work: %d, submit: %d}\n", job, 1_000_000+step*upTo(12), clock)
		if upTo(7) == 0 {
			fmt.Fprintf(&text, "    - {id: t%d, work: %d, submit: %d, after: {s%[1]d: %[4]d}}\n", job, step*upTo(12), clock, upTo(30))
		}
	}
	return text.String()
}

// winners returns the first hosts with the least cost, exact and rounded.
func winners(hosts iter.Seq[int], cost func(host int) float64) [2]int {
	all := slices.Collect(hosts)
	return [2]int{
		slices.MinFunc(all, func(a, b int) int { return cmp.Compare(cost(a), cost(b)) }),
		slices.MinFunc(all, func(a, b int) int { return cmp.Compare(brokers.Rounded(cost(a)), brokers.Rounded(cost(b))) }),
	}
}

func TestSearchOfHostsMatchesPlainTwin(t *testing.T) {
	t.Run("hosts of all kinds", func(t *testing.T) { checkSearchOfHosts(t, drawWideStream) })
	t.Run("near ties", func(t *testing.T) { checkSearchOfHosts(t, drawNearTies) })
}

func checkSearchOfHosts(t *testing.T, draw func(*rapid.T) string) {
	t.Helper()
	proptest.Check(t, 25, func(r *rapid.T) {
		text, withoutGaps := draw(r), rapid.Bool().Draw(r, "no gaps")
		runtest.Run(t, text, brokers.Func(func(view *brokers.View) error {
			for p := range view.ProblemsByJob() {
				schedule := p.NewScheduleWith(brokers.ScheduleOptions{WithoutGaps: withoutGaps})
				for _, task := range p.Order() {
					got := schedule.Earliest(task)
					if want := schedule.PlainEarliest(task); !reflect.DeepEqual(got, want) {
						r.Fatalf("at %v: got %+v, want %+v\n%s", p.Now(), got, want, text)
					}
					finish := func(host int) float64 { return schedule.On(task, host).Finish }
					time := func(host int) float64 { return p.Time(task, host) }
					if winners(schedule.Contenders(task), finish) != winners(p.Eligible(task), finish) || winners(p.Quickest(task), time) != winners(p.Eligible(task), time) {
						r.Fatalf("at %v: the winner for task %d is not among its contenders\n%s", p.Now(), task, text)
					}
					schedule.Book(got)
				}
				plan, err := schedule.Plan()
				if err != nil {
					return err
				}
				view.Follow(p, plan)
			}
			return nil
		}))
	})
}
