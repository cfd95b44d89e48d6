package grid

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// A commitment is a task that a site has taken on, with its times there.
type commitment struct {
	task    brokers.Task
	cores   int
	in, out float64   // on the host that suits it best
	runs    []runTime // for each speed of the hosts that can run it
}

type runTime struct{ speed, seconds float64 }

// secondsAt returns +Inf if no host of that speed can run the task.
func (c commitment) secondsAt(speed float64) float64 {
	if i := slices.IndexFunc(c.runs, func(r runTime) bool { return r.speed == speed }); i >= 0 {
		return c.runs[i].seconds
	}
	return math.Inf(1)
}

// runTimes returns a task's best estimate among the site's hosts of each speed.
func (s *site) runTimes(task brokers.Task) (runs []runTime) {
	inTime, _ := s.InTime(task)
	for host := range s.Hosts() {
		seconds := task.EstimateIfUp(host)
		if math.IsInf(seconds, 1) || inTime && wouldBeKilled(task, host) {
			continue
		}
		if i := slices.IndexFunc(runs, func(r runTime) bool { return r.speed == host.Speed() }); i >= 0 {
			runs[i].seconds = min(runs[i].seconds, seconds)
		} else {
			runs = append(runs, runTime{host.Speed(), seconds})
		}
	}
	return runs
}

// commitments returns the tasks of a bid, parents first.
func (b *bid) commitments() []commitment {
	ordered, left := make([]commitment, 0, len(b.tasks)), make(map[brokers.Task]int, len(b.tasks))
	for i, task := range b.tasks {
		left[task] = i
	}
	var add func(brokers.Task)
	add = func(task brokers.Task) {
		i, isLeft := left[task]
		if !isLeft {
			return
		}
		delete(left, task)
		for parent := range task.Parents() {
			add(parent)
		}
		c := commitment{task: task, cores: task.Cores() * task.Nodes(), runs: b.site.runTimes(task)}
		if host := b.hosts[i]; host != (brokers.Host{}) {
			c.in, c.out = task.StagingTimes(host)
			c.in = max(c.in, task.DispatchTime())
		}
		ordered = append(ordered, c)
	}
	for _, task := range b.tasks {
		add(task)
	}
	return ordered
}

// run is take for some tasks in turn, each after its parents among them or in slots, to which it adds them.
func (c calendar) run(tasks []commitment, now float64, slots map[brokers.Task]slot) {
	for _, t := range tasks {
		if _, done := slots[t.task]; done {
			continue
		}
		ready := now + t.in
		for parent := range t.task.Parents() {
			ready = max(ready, slots[parent].finish)
		}
		slots[t.task] = c.take(t, ready)
	}
}

// A forecast is a site's own view of its future: its tasks run in the order in which they were won.
// Cores of one speed are one pool. Each task goes to the pool where it starts first, or the fastest of those.
type forecast struct {
	tasks []commitment // some may have ended or left
	free  calendar
	turn  int // in which it was last worked out anew
	cores int // that were up then
}

// refresh works the forecast out anew, at most once a turn. With a long queue it waits until a sixteenth of that
// has ended, so that a job costs the same however many wait.
func (f *forecast) refresh(s *site, books *service, turn int, now float64) {
	const longQueue = 64
	gone := len(f.tasks) - s.tasks
	if f.free != nil && f.cores == s.actual.cores && (f.turn == turn || len(f.tasks) > longQueue && 16*gone < len(f.tasks)) {
		return
	}
	seen := make(map[brokers.Task]bool, len(f.tasks)) // a task that was taken back may have been won again
	f.tasks = slices.DeleteFunc(f.tasks, func(c commitment) bool {
		if !c.task.Valid() { // a broker further up took it back, and so its end was no news here
			books.release(c.task)
		}
		isStale := seen[c.task] || books.booked[c.task].site != s
		seen[c.task] = true
		return isStale
	})
	f.free, f.cores, f.turn = s.idleCalendar(), s.actual.cores, turn
	slots := make(map[brokers.Task]slot, len(f.tasks))
	for _, c := range f.tasks {
		host, _ := c.task.Host()
		if c.task.State() == entities.Running {
			slots[c.task] = f.free.take(c.restOn(host, now), now)
		}
	}
	f.free.run(f.tasks, now, slots)
}

// restOn returns what is left of a task that runs. One that has several hosts may have them of other speeds than its lead.
func (c commitment) restOn(lead brokers.Host, now float64) commitment {
	finish, runs := c.task.Start()+c.secondsAt(lead.Speed()), []runTime{{speed: lead.Speed()}}
	if math.IsInf(finish, 1) {
		finish = c.task.Finish()
	} else if c.task.Nodes() > 1 || c.cores > lead.Cores() {
		finish, runs = max(finish, c.task.Finish()), slices.Clone(c.runs)
	}
	for i := range runs {
		runs[i].seconds = max(0, finish-now)
	}
	c.runs = runs
	return c
}

func (f *forecast) commit(tasks []commitment, now float64) {
	f.tasks = append(f.tasks, tasks...)
	f.free.run(tasks, now, map[brokers.Task]slot{})
}

// A promise is when a job would be done at a site, and by how much its latest task would miss its deadline.
type promise struct {
	finish, late float64
	slots        map[brokers.Task]slot
}

// promise leaves the calendar as it is.
func (c calendar) promise(tasks []commitment, now float64) (p promise) {
	p.slots = make(map[brokers.Task]slot, len(tasks))
	c.clone().run(tasks, now, p.slots)
	for _, t := range tasks {
		finish := p.slots[t.task].finish + t.out
		p.finish = max(p.finish, finish)
		if brokers.Rounded(finish) > brokers.Rounded(t.task.Deadline()) {
			p.late = max(p.late, finish-t.task.Deadline())
		}
	}
	return p
}
