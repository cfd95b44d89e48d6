package batch_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// A plainJob's start is -1 until it has one.
type plainJob struct{ submit, width, run, walltime, user, start, reserved int }

func (j *plainJob) runsAt(time int) bool {
	return j.start >= 0 && j.start <= time && time < j.start+min(j.run, j.walltime)
}

// A plainCluster is the textbook's: it counts processors, second by second.
type plainCluster struct {
	size, now int
	jobs      []*plainJob // in order of submit time
}

func (c *plainCluster) waiting() []*plainJob {
	return slices.DeleteFunc(slices.Clone(c.jobs), func(j *plainJob) bool { return j.start >= 0 || j.submit > c.now })
}

// free returns the processors that are expected to be, beside the reservations of all but one job.
func (c *plainCluster) free(time int, except *plainJob) int {
	free := c.size
	for _, j := range c.jobs {
		if j.runsAt(c.now) && time < j.start+j.walltime || j != except && j.start < 0 && j.reserved >= 0 && j.reserved <= time && time < j.reserved+j.walltime {
			free -= j.width
		}
	}
	return free
}

func (c *plainCluster) earliest(j *plainJob) int {
	start := c.now
	for time := start; time < start+j.walltime; time++ {
		if c.free(time, j) < j.width {
			start = time + 1
		}
	}
	return start
}

func (c *plainCluster) inOrder(order func(a, b *plainJob) int, strict bool) {
	for _, j := range slices.SortedStableFunc(slices.Values(c.waiting()), order) {
		if j.width <= c.free(c.now, nil) {
			j.start = c.now
		} else if strict {
			return
		}
	}
}

func (c *plainCluster) easy(order func(a, b *plainJob) int) {
	c.inOrder(order, true)
	queue := slices.SortedStableFunc(slices.Values(c.waiting()), order)
	if len(queue) == 0 {
		return
	}
	shadow := c.earliest(queue[0])
	extra := c.free(shadow, nil) - queue[0].width
	for _, j := range queue[1:] {
		if inTime := c.now+j.walltime <= shadow; j.width <= c.free(c.now, nil) && (inTime || j.width <= extra) {
			j.start = c.now
			if !inTime {
				extra -= j.width
			}
		}
	}
}

func (c *plainCluster) conservative(someEnded bool) {
	for _, j := range c.waiting() {
		if someEnded || j.reserved < 0 {
			j.reserved = c.earliest(j)
		}
	}
	for _, j := range c.waiting() {
		if j.reserved == c.now {
			j.start = c.now
		}
	}
}

func (c *plainCluster) usage(user int) (coreSeconds int) {
	for _, j := range c.jobs {
		if j.user == user && j.start >= 0 {
			coreSeconds += j.width * min(j.run, j.walltime, c.now-j.start)
		}
	}
	return coreSeconds
}

func (c *plainCluster) replay(broker string) {
	first := func(*plainJob, *plainJob) int { return 0 }
	shortest := func(a, b *plainJob) int { return a.walltime - b.walltime }
	longest := func(a, b *plainJob) int { return b.walltime - a.walltime }
	for ; slices.ContainsFunc(c.jobs, func(j *plainJob) bool { return j.start < 0 }); c.now++ {
		ended := slices.ContainsFunc(c.jobs, func(j *plainJob) bool { return j.runsAt(c.now-1) && !j.runsAt(c.now) })
		if !ended && !slices.ContainsFunc(c.jobs, func(j *plainJob) bool { return j.submit == c.now }) {
			continue
		}
		map[string]func(){
			"fcfs": func() { c.inOrder(first, true) }, "fcfs:strict=false": func() { c.inOrder(first, false) },
			"sjf": func() { c.inOrder(shortest, true) }, "sjf:strict=false": func() { c.inOrder(shortest, false) },
			"ljf": func() { c.inOrder(longest, true) }, "ljf:strict=false": func() { c.inOrder(longest, false) },
			"easy":         func() { c.easy(first) },
			"conservative": func() { c.conservative(ended) },
			"fair-share":   func() { c.easy(func(a, b *plainJob) int { return cmp.Compare(c.usage(a.user), c.usage(b.user)) }) },
		}[broker]()
	}
}

func TestFlatClustersMatchPlainTwins(t *testing.T) {
	for _, name := range queues {
		t.Run(name, func(t *testing.T) {
			proptest.Check(t, cmp.Or(map[string]int{"easy": 100, "conservative": 100}[name], 15), func(r *rapid.T) {
				between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
				hosts := between(1, 6)
				// Nodes of one core, cores of any hosts, and whole hosts.
				form := rapid.SampledFrom([]struct {
					cores, units int
					job          string
				}{{1, 1, "nodes: %d"}, {3, 3, "cores: %d, spread: true"}, {2, 1, "nodes: %d, cores: 2"}}).Draw(r, "form")
				plain := plainCluster{size: hosts * form.units}
				text := fmt.Sprintf("platform: {hosts: [{name: h, count: %d, cores: %d, speed: 1}]}\nworkload:\n  tasks:\n", hosts, form.cores)
				for i, submit := 0, 0; i < 25; i++ {
					submit += max(0, between(-2, 3))
					j := &plainJob{submit, between(1, plain.size), between(1, 9), between(1, 12), between(1, 3), -1, -1}
					plain.jobs = append(plain.jobs, j)
					text += fmt.Sprintf("  - {id: j%d, submit: %d, work: %d, walltime: %d, user: u%d, "+form.job+"}\n", i, j.submit, j.run, j.walltime, j.user, j.width)
				}
				plain.replay(name)
				slots := runtest.Run(t, text, build(t, name, math.Inf(1))).Slots()
				for i, j := range plain.jobs {
					if got := slots[fmt.Sprint("j", i)][0].Start; got != float64(j.start) {
						r.Fatalf("j%d starts at %v, want %v\n%s", i, got, j.start, text)
					}
				}
			})
		})
	}
}
