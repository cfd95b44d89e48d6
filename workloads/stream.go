package workloads

import (
	"errors"
	"math/rand/v2"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// A Stream says how many workflows arrive, and when. The first arrives at 0, and is
// the same however many follow. Later ones are made only as a run reaches them, and
// have its name with .2, .3, … after it. The zero value is one workflow.
type Stream struct {
	Jobs int `default:"1" min:"1" max:"1e9" doc:"how many workflows arrive"`

	// As in a [Pace].
	Interval units.Seconds `default:"0" max:"1e15" doc:"mean time from one arrival to the next"`
	Arrivals string        `default:"poisson" choices:"poisson,regular,bursty" doc:"gaps are exponential, all equal, or none within a burst"`
	Burst    float64       `default:"10" min:"1" max:"1e6" doc:"mean number of jobs in a burst"`
}

// An arrival is one place in a stream.
type arrival struct {
	index  int
	name   string
	key    sim.Key
	submit float64
	blocks *blocks
}

// of returns the stream of what draw makes, which must all have the same traits and
// number of tasks.
func (s Stream) of(name string, key sim.Key, draw func(arrival) (entities.Job, error)) (*entities.Workload, error) {
	pace := Pace{s.Interval, s.Arrivals, s.Burst}
	if s.Jobs < 0 {
		return nil, errors.New("jobs must not be negative")
	} else if err := pace.check(); err != nil {
		return nil, err
	}
	first, err := draw(arrival{name: name, key: key, blocks: newBlocks()})
	if err != nil {
		return nil, err
	}
	jobs := max(1, s.Jobs)
	if err := bulkOf(first).checkJobs(jobs, s.Interval); err != nil {
		return nil, err
	}
	w := &entities.Workload{Traits: first.Traits(), Tasks: jobs * len(first.Tasks())}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		if !yield(first, nil) || jobs == 1 {
			return
		}
		gaps, submit, prefix, blocks := key.Named("arrivals").Rand(), 0.0, name+".", newBlocks()
		for i := 1; i < jobs; i++ {
			submit = pace.next(i, submit, gaps)
			next := arrival{i, blocks.numbered(prefix, i+1), key.Indexed(i), submit, blocks}
			job, err := draw(next)
			if err != nil {
				yield(entities.Job{}, input.Position{}.Errorf("job %q: %w", next.name, err))
				return
			} else if !yield(job, nil) {
				return
			}
		}
	}
	return w, nil
}

// Draw returns the stream of the jobs that draw makes, for a generator whose parameters embed a Stream.
// Draw gets each job's name and a key of its own, and makes it as if it arrived at time 0.
//
// The workload's Traits are those of the first thousand jobs. Add any that only later ones may have.
func (s Stream) Draw(name string, key sim.Key, draw func(name string, key sim.Key) (entities.Job, error)) (*entities.Workload, error) {
	const surveyed = 1000
	w, err := s.of(name, key, func(next arrival) (entities.Job, error) {
		job, err := draw(next.name, next.key.Named("job"))
		if err != nil {
			return job, err
		} else if len(job.Tasks()) == 0 {
			return job, errors.New("there are no tasks")
		}
		return job.Copy(next.name, func(t *entities.Task) {
			next.delay(t, 0)
			t.Position = 0 // so jobs that arrive together keep their order, whatever their sizes
		}), nil
	})
	if err != nil {
		return nil, err
	}
	jobs := 0
	w.Tasks = 0
	for job, err := range w.Jobs {
		if err != nil {
			return nil, err
		} else if jobs++; jobs > surveyed {
			w.Tasks = 0 // unknown
			break
		}
		w.Traits, w.Tasks = w.Traits|job.Traits(), w.Tasks+len(job.Tasks())
	}
	return w, nil
}

// ofTasks returns a stream of independent tasks t1, t2, …, each a job of its own. Draw
// gives one its work or terms.
func (p Pace) ofTasks(name string, tasks int, key sim.Key, draw func(index int, random *rand.Rand) entities.Task) (*entities.Workload, error) {
	if tasks < 1 {
		return nil, errors.New("tasks must be at least 1")
	}
	return Stream{tasks, p.Interval, p.Arrivals, p.Burst}.of(name, key, func(job arrival) (entities.Job, error) {
		job.key.Named("task").Restart(&job.blocks.source)
		one := job.blocks.task()
		one[0] = draw(job.index, job.blocks.random)
		task := &one[0]
		task.Name, task.Submit, task.Position, task.Cores, task.Nodes = job.blocks.numbered("t", job.index+1), job.submit, job.index, 1, 1
		return entities.NewJob(job.name, one, nil, nil)
	})
}

// Streamed returns a stream of copies of a workload's only job. Each copy's submit
// times and deadlines are later by its arrival.
func Streamed(w *entities.Workload, s Stream, key sim.Key) (*entities.Workload, error) {
	if s.Jobs == 0 || s.Jobs == 1 {
		return w, nil
	}
	var original entities.Job
	count := 0
	for job, err := range w.Jobs {
		if err != nil {
			return nil, err
		}
		original, count = job, count+1
		if count > 1 {
			break
		}
	}
	if count != 1 || len(w.Transfers) > 0 {
		return nil, errors.New("jobs repeats one workflow, but this workload has several jobs, or transfers")
	}
	stream, err := s.of(original.Name(), key, func(job arrival) (entities.Job, error) {
		if job.index == 0 {
			return original, nil
		}
		return original.Copy(job.name, func(t *entities.Task) { job.delay(t, len(original.Tasks())) }), nil
	})
	if err != nil {
		return nil, err
	}
	copies := *w
	copies.Jobs, copies.Tasks = stream.Jobs, stream.Tasks
	return &copies, nil
}

// delay makes one of a job's tasks, which is as if that arrived at 0, part of this arrival.
func (a arrival) delay(t *entities.Task, tasks int) {
	t.Submit += a.submit
	t.Position += a.index * tasks
	if t.Terms != nil && t.Terms.Deadline > 0 {
		t.Terms = new(*t.Terms)
		t.Terms.Deadline += a.submit
	}
}
