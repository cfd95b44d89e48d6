package gym

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// The twin is the same episode on the hosts as they are.
func TestMergedHostsChangeNothing(t *testing.T) {
	proptest.Check(t, 200, func(r *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
		count, cores := 2+upTo(5), 1+upTo(2)
		text := fmt.Sprintf("platform: {hosts: [{name: h, count: %d, cores: %d, speed: 3}]}\nuntil: %d\nwarmup: %d\nworkload:\n  tasks:\n", count, cores, 5+upTo(200), upTo(4))
		for i := range 1 + upTo(20) {
			width := []string{"cores: 1", fmt.Sprint("spread: true, cores: ", 1+upTo(count*cores-1))}[min(1, upTo(3))]
			terms := []string{"", ", walltime: 4", ", walltime: 9, user: u", ", walltime: 2, overuse: true", ", priority: 3"}[upTo(4)]
			text += fmt.Sprintf("  - {id: j%d, submit: %d, work: %d, %s%s}\n", i, upTo(20), 3*upTo(9), width, terms)
		}
		c := queueOn(text, "slots=4", fmt.Sprint("hold=", upTo(1) == 1), fmt.Sprint("backfill=", upTo(1) == 1))
		var episodes [2]played
		var seen [2]string
		for i := range episodes {
			g, random := start(t, c), atRandom()
			if i == 1 {
				g.merger.merged = nil
			}
			if episodes[i] = play(t, g, 0, func(observation []float32, mask []bool) (int, error) {
				seen[i] += fmt.Sprint(observation, mask)
				return random(observation, mask)
			}); episodes[i].isMerged != (i == 0) {
				r.Fatalf("the wrong one is merged\n%s", text)
			}
		}
		requireSame(t, text, episodes[0].summary, episodes[1].summary)
		if seen[0] != seen[1] || fmt.Sprint(episodes[0].rewards) != fmt.Sprint(episodes[1].rewards) {
			r.Fatalf("the episodes differ\n%s", text)
		}
	})
}

func TestWhatKeepsHostsApart(t *testing.T) {
	const plain = "platform: {hosts: [{name: h, count: 2, cores: 2}, {name: g, cores: 2}]}\nworkload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, cores: 2, spread: true}]}"
	for _, setting := range []string{
		"seed=2", "platform.hosts.g.speed=2Gf", "platform.hosts.g.site=east", "platform.hosts.g.price=1", "noise=0.1", "dispatch.delay=1", "until=0.5",
		"failures=[{mtbf: 1h, repair: 1}]", "reservations=[{id: r, nodes: 1, start: 0, duration: 1}]",
		"workload.tasks.1.spread=false", "workload.tasks.1.cores=7", "workload.tasks.1.memory=1", "workload.tasks.1.work=1", "workload.tasks.1.after=[a]", "workload.tasks.0.nodes=2",
	} {
		if play(t, start(t, queueOn(plain, setting)), 0, firstIn).isMerged != (setting == "seed=2") {
			t.Errorf("wrong with %s", setting)
		}
	}
}
