package batch_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// A rowJob is a job on a row of equal processors. Its estimate is exact.
type rowJob struct {
	submit, width, length, priority, deadline, user int

	left, served, stops, finish int // left counts the cost of resuming
	resuming                    int // what is left of that cost
	running                     bool
}

// A row is the textbook's cluster. It sorts all jobs anew, second by second.
type row struct {
	size, now int
	jobs      []*rowJob // in order of submit time
	cost      int
	loses     bool

	held *rowJob
}

func drawRow(r *rapid.T, settings string) (plain *row, text string) {
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
	hosts := between(1, 6)
	form := rapid.SampledFrom([]struct {
		cores, units int
		job          string
	}{{1, 1, "nodes: %d"}, {3, 3, "cores: %d, spread: true"}, {2, 1, "nodes: %d, cores: 2"}}).Draw(r, "form")
	plain = &row{size: hosts * form.units}
	text = settings + fmt.Sprintf("platform: {hosts: [{name: h, count: %d, cores: %d, speed: 1}]}\nworkload:\n  tasks:\n", hosts, form.cores)
	widest := between(1, plain.size)
	for i, submit := 0, 1; i < 25; i++ {
		submit += max(0, between(-2, 3))
		j := &rowJob{submit: submit, width: between(1, widest), length: between(1, 9), priority: between(0, 3), deadline: submit + between(1, 20), user: between(1, 3)}
		j.left, plain.jobs = j.length, append(plain.jobs, j)
		text += fmt.Sprintf("  - {id: j%d, submit: %d, work: %d, priority: %d, deadline: %d, user: u%d, "+form.job+"}\n", i, j.submit, j.length, j.priority, j.deadline, j.user, j.width)
	}
	if form.cores == 2 { // scores count cores
		for _, j := range plain.jobs {
			j.width *= 2
		}
		plain.size *= 2
	}
	return plain, text
}

// replay calls decide at each arrival and end, or if it is eager in every second.
func (c *row) replay(eager bool, decide func(open []*rowJob)) {
	for ; slices.ContainsFunc(c.jobs, func(j *rowJob) bool { return j.finish == 0 }); c.now++ {
		if eager || slices.ContainsFunc(c.jobs, func(j *rowJob) bool { return j.submit == c.now || j.finish == c.now }) {
			decide(slices.DeleteFunc(slices.Clone(c.jobs), func(j *rowJob) bool { return j.submit > c.now || j.finish > 0 }))
		}
		for _, j := range c.jobs {
			if j.running {
				j.left, j.served, j.resuming = j.left-1, j.served+1, max(0, j.resuming-1)
				if j.left == 0 {
					j.running, j.finish = false, c.now+1
				}
			}
		}
	}
}

// free returns the processors that will be after so many seconds.
func (c *row) free(after int) int {
	free := c.size
	for _, j := range c.jobs {
		if j.running && j.left > after {
			free -= j.width
		}
	}
	return free
}

func (c *row) score(order string, j *rowJob) float64 {
	r, n, s, w := float64(j.length), float64(j.width), math.Log10(float64(j.submit)), float64(c.now-j.submit)
	return map[string]float64{
		"priority": -float64(j.priority), "shortest": r, "wfp3": -(w / r) * (w / r) * (w / r) * n, "unicep": -w / (r * math.Log2(max(n, 2))),
		"f1": float64(n*math.Log10(r)) + float64(870*s), "f2": float64(n*math.Sqrt(r)) + float64(25600*s),
		"f3": float64(n*r) + float64(6860000*s), "f4": float64(r*math.Sqrt(n)) + float64(530000*s),
		"srpt": float64(j.left), "edf": float64(j.deadline), "las": math.Floor(math.Log2(max(0.5, float64(j.served)))),
	}[order]
}

func (c *row) queue(open []*rowJob, order string, hold bool, backfill string) {
	byArrival := slices.DeleteFunc(open, func(j *rowJob) bool { return j.running })
	queue := slices.SortedStableFunc(slices.Values(byArrival), func(a, b *rowJob) int { return cmp.Compare(c.score(order, a), c.score(order, b)) })
	if at := slices.Index(queue, c.held); hold && at >= 0 {
		queue = slices.Insert(slices.Delete(queue, at, at+1), 0, c.held)
	}
	for ; len(queue) > 0 && queue[0].width <= c.free(0); queue = queue[1:] {
		queue[0].running = true
	}
	if len(queue) == 0 {
		return
	}
	wait := 0
	for c.held = queue[0]; c.free(wait) < c.held.width; {
		wait++
	}
	for _, j := range map[string][]*rowJob{"easy": queue[1:], "rlscheduler": byArrival}[backfill] {
		harmless := j.length <= wait || j.width <= c.free(wait)-c.held.width
		if !j.running && j.width <= c.free(0) && (backfill == "easy" && harmless || j.length < wait) {
			j.running = true
		}
	}
}

// handOut gives the processors away afresh. Among equals, jobs that run go first.
func (c *row) handOut(open []*rowJob, order string) {
	waits := map[bool]int{false: 1}
	slices.SortStableFunc(open, func(a, b *rowJob) int {
		return cmp.Or(cmp.Compare(c.score(order, a), c.score(order, b)), waits[a.running]-waits[b.running])
	})
	free := c.size
	for _, j := range open {
		if j.width <= free {
			j.running, free = true, free-j.width
		} else if j.running {
			j.left -= j.resuming
			if c.loses {
				j.left = j.length
			}
			j.running, j.stops, j.left, j.resuming = false, j.stops+1, j.left+c.cost, c.cost
		}
	}
}

func (c *row) compare(t *testing.T, r *rapid.T, text, broker string) {
	t.Helper()
	slots := runtest.Run(t, text, runtest.BuiltIn(t, broker)).Slots()
	for i, j := range c.jobs {
		if got := slots[fmt.Sprint("j", i)]; len(got) != j.stops+1 || math.Abs(got[j.stops].Finish-float64(j.finish)) > 1e-9 {
			r.Fatalf("under %s, j%d runs %v; want %d preemptions and an end at %d\n%s", broker, i, got, j.stops, j.finish, text)
		}
	}
}

var orders = strings.Fields("priority shortest wfp3 unicep f1 f2 f3 f4")

func TestPriorityMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 30, func(r *rapid.T) {
		plain, text := drawRow(r, "")
		order, hold := rapid.SampledFrom(orders).Draw(r, "order"), rapid.Bool().Draw(r, "hold")
		backfill := rapid.SampledFrom([]string{"easy", "rlscheduler", ""}).Draw(r, "backfill")
		plain.replay(false, func(open []*rowJob) { plain.queue(open, order, hold, backfill) })
		plain.compare(t, r, text, fmt.Sprintf("priority:order=%s,hold=%v,backfill=%v,backfill_rule=%s", order, hold, backfill != "", cmp.Or(backfill, "easy")))
	})
}

func TestPreemptionMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		order := rapid.SampledFrom(strings.Fields("srpt las edf priority wfp3")).Draw(r, "order")
		progress, cost := rapid.SampledFrom([]string{"kept", "lost"}).Draw(r, "progress"), 0
		broker := order
		if slices.Contains(orders, order) {
			broker = "priority:preempt=true,order=" + order
		}
		if order != "las" && order != "wfp3" {
			cost = rapid.IntRange(0, 2).Draw(r, "cost")
		}
		plain, text := drawRow(r, fmt.Sprintf("preemption: {progress: %s, cost: %d}\n", progress, cost))
		plain.cost, plain.loses = cost, progress == "lost"
		plain.replay(order == "las", func(open []*rowJob) { plain.handOut(open, order) })
		plain.compare(t, r, text, broker)
	})
}

func TestDRFMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 10, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		total, strict := [3]int{between(3, 9), between(3, 9), between(3, 9)}, rapid.Bool().Draw(r, "strict")
		text := fmt.Sprintf("platform: {hosts: [{name: h, speed: 1, cores: %d, memory: %d, resources: {gpu: %d}}]}\nworkload:\n  tasks:\n", total[0], total[1], total[2])
		plain, needs := new(row), map[*rowJob][3]int{}
		for i, submit := 0, 1; i < 25; i++ {
			submit += max(0, between(-3, 2))
			j, need := &rowJob{submit: submit, left: between(1, 5), user: between(1, 3)}, [3]int{between(1, 3), between(1, 3), between(1, 3)}
			plain.jobs, needs[j] = append(plain.jobs, j), need
			text += fmt.Sprintf("  - {id: j%d, submit: %d, work: %d, user: u%d, cores: %d, memory: %d, resources: {gpu: %d}}\n", i, submit, j.left, j.user, need[0], need[1], need[2])
		}
		// share returns the greatest that one user, or with 0 all, would have with so much more.
		share := func(user int, used [3]int) (most float64) {
			for k := range total {
				for _, j := range plain.jobs {
					if j.running && (user == 0 || j.user == user) {
						used[k] += needs[j][k]
					}
				}
				most = max(most, float64(used[k])/float64(total[k]))
			}
			return most
		}
		plain.replay(false, func(open []*rowJob) {
			for open = slices.DeleteFunc(open, func(j *rowJob) bool { return j.running }); len(open) > 0; {
				next := slices.MinFunc(open, func(a, b *rowJob) int { return cmp.Compare(share(a.user, [3]int{}), share(b.user, [3]int{})) })
				if next.running = share(0, needs[next]) <= 1; strict && !next.running {
					break
				}
				open = slices.DeleteFunc(open, func(j *rowJob) bool { return j == next })
			}
		})
		plain.compare(t, r, text, fmt.Sprint("drf:strict=", strict))
	})
}

func TestWorkStealingMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 10, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		hosts, cores := between(2, 5), between(1, 2)
		text := fmt.Sprintf("platform: {hosts: [{name: h, count: %d, cores: %d, speed: 1}]}\nworkload:\n  tasks:\n", hosts, cores)
		plain := new(row)
		for i, submit := 0, 1; i < 40; i++ {
			submit += max(0, between(-6, 3))
			plain.jobs = append(plain.jobs, &rowJob{submit: submit, left: between(1, 9)})
			text += fmt.Sprintf("  - {id: j%d, submit: %d, work: %d}\n", i, submit, plain.jobs[i].left)
		}
		queues, started := make([][]*rowJob, hosts), make([][]*rowJob, hosts)
		hasRoom := func(host int) bool {
			started[host] = slices.DeleteFunc(started[host], func(j *rowJob) bool { return !j.running })
			return len(started[host]) < cores
		}
		start := func(host, from, at int) {
			j := queues[from][at]
			j.running, started[host], queues[from] = true, append(started[host], j), slices.Delete(queues[from], at, at+1)
		}
		plain.replay(false, func([]*rowJob) {
			for i, j := range plain.jobs {
				if j.submit == plain.now {
					queues[i%hosts] = append(queues[i%hosts], j)
				}
			}
			for host := range hosts {
				for hasRoom(host) && len(queues[host]) > 0 {
					start(host, host, 0)
				}
			}
			for host := range hosts {
				for hasRoom(host) && len(slices.Concat(queues...)) > 0 {
					most := len(slices.MaxFunc(queues, func(a, b []*rowJob) int { return len(a) - len(b) }))
					start(host, slices.IndexFunc(queues, func(q []*rowJob) bool { return len(q) == most }), most-1)
				}
			}
		})
		plain.compare(t, r, text, "work-stealing")
	})
}
