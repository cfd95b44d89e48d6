package grid

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// A commitment is a task that a site has taken on, with its times on the host there that suits it best.
type commitment struct {
	task             brokers.Task
	cores            int
	in, seconds, out float64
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
		c := commitment{task: task, cores: task.Cores() * task.Nodes()}
		if host := b.hosts[i]; host != (brokers.Host{}) {
			c.seconds = b.works[i] / float64(c.cores)
			c.in, c.out = task.StagingTimes(host)
		}
		ordered = append(ordered, c)
	}
	for _, task := range b.tasks {
		add(task)
	}
	return ordered
}

// A calendar has the times from which a site's cores are free, rising.
type calendar []float64

// take gives a task the cores that are free first, and returns when it ends.
func (c calendar) take(cores int, ready, seconds float64) (finish float64) {
	if cores = min(cores, len(c)); cores == 0 {
		return math.Inf(1)
	}
	finish = max(ready, c[cores-1]) + seconds
	sooner, _ := slices.BinarySearch(c[cores:], finish)
	copy(c, c[cores:cores+sooner])
	for i := range cores {
		c[sooner+i] = finish
	}
	return finish
}

// run is take for some tasks in turn, each after its parents among them or in finishes, to which it adds them.
func (c calendar) run(tasks []commitment, now float64, finishes map[brokers.Task]float64) {
	for _, t := range tasks {
		if _, done := finishes[t.task]; done {
			continue
		}
		ready := now + t.in
		for parent := range t.task.Parents() {
			ready = max(ready, finishes[parent])
		}
		finishes[t.task] = c.take(t.cores, ready, t.seconds)
	}
}

// A forecast is a site's own view of its future: its tasks run in the order in which they were won, on one pool of cores.
type forecast struct {
	tasks []commitment // some may have ended or left
	free  calendar
	turn  int // in which it was last worked out anew
}

// refresh works the forecast out anew, at most once a turn. With a long queue it waits until a sixteenth of that
// has ended, so that a job costs the same however many wait.
func (f *forecast) refresh(s *site, books *service, turn int, now float64) {
	const longQueue = 64
	gone := len(f.tasks) - s.tasks
	if len(f.free) == s.actual.cores && (f.turn == turn || len(f.tasks) > longQueue && 16*gone < len(f.tasks)) {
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
	f.free, f.turn = make(calendar, s.actual.cores), turn
	finishes := make(map[brokers.Task]float64, len(f.tasks))
	for _, c := range f.tasks {
		if c.task.State() == entities.Running {
			finishes[c.task] = f.free.take(c.cores, now, max(0, c.task.Start()+c.seconds-now))
		}
	}
	f.free.run(f.tasks, now, finishes)
}

func (f *forecast) commit(tasks []commitment, now float64) {
	f.tasks = append(f.tasks, tasks...)
	f.free.run(tasks, now, map[brokers.Task]float64{})
}

// A promise is when a job would be done at a site, and by how much its latest task would miss its deadline.
type promise struct{ finish, late float64 }

// promise leaves the calendar as it is.
func (c calendar) promise(tasks []commitment, now float64) (p promise) {
	finishes := make(map[brokers.Task]float64, len(tasks))
	slices.Clone(c).run(tasks, now, finishes)
	for _, t := range tasks {
		finish := finishes[t.task] + t.out
		if p.finish = max(p.finish, finish); brokers.Rounded(finish) > brokers.Rounded(t.task.Deadline()) {
			p.late = max(p.late, finish-t.task.Deadline())
		}
	}
	return p
}
