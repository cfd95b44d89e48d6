package engine

import (
	"errors"
	"iter"
	"sync"

	"github.com/gridloom/gridloom/entities"
)

// jobReader takes jobs from a workload several at a time if they are small, as each switch
// to its iterator costs as much as an event.
type jobReader struct {
	pull func() (struct{}, bool) // fills the batch
	quit func()

	filling batch
	size    int // the tasks that make a batch full
	current batch
	taken   int

	// If another goroutine has taken over the pulling.
	batches chan batch
	stopped chan struct{}
	reading sync.WaitGroup
}

type batch struct {
	jobs  []entities.Job
	err   error // follows the jobs
	panic any   // of the iterator, in another goroutine
}

const tasksAhead, tasksAside = 64, 1024

func (r *jobReader) open(jobs iter.Seq2[entities.Job, error]) {
	r.size = tasksAhead
	r.pull, r.quit = iter.Pull(func(pause func(struct{}) bool) {
		tasks := 0
		for spec, err := range jobs {
			r.filling.err = err
			if err != nil {
				return
			}
			r.filling.jobs, tasks = append(r.filling.jobs, spec), tasks+max(1, len(spec.Tasks()))
			if tasks >= r.size {
				tasks = 0
				if !pause(struct{}{}) {
					return
				}
			}
		}
	})
}

// fill returns the next batch, in the given room. It has no jobs at the end.
func (r *jobReader) fill(room []entities.Job) batch {
	r.filling.jobs = room
	r.pull()
	return r.filling
}

// read returns the next job, which is valid until the next call; or once at the end, nil.
func (r *jobReader) read() (*entities.Job, error) {
	if r.taken == len(r.current.jobs) {
		clear(r.current.jobs)
		r.taken = 0
		if r.batches == nil {
			r.current = r.fill(r.current.jobs[:0])
		} else if received, more := <-r.batches; more {
			r.current = received
		} else {
			return nil, errors.New("the workload's iterator ended its goroutine")
		}
		if r.current.panic != nil {
			panic(r.current.panic)
		} else if len(r.current.jobs) == 0 {
			return nil, r.current.err
		}
	}
	r.taken++
	return &r.current.jobs[r.taken-1], nil
}

// readAside has another core make the rest of the jobs, a little ahead of the run. Their order stays.
func (r *jobReader) readAside() {
	r.size, r.batches, r.stopped = tasksAside, make(chan batch, 2), make(chan struct{})
	r.reading.Go(func() {
		defer close(r.batches)
		for more := true; more; {
			next := r.fillOrRecover()
			select {
			case r.batches <- next:
				more = len(next.jobs) > 0
			case <-r.stopped:
				return
			}
		}
	})
}

func (r *jobReader) fillOrRecover() (next batch) {
	defer func() { next.panic = recover() }()
	return r.fill(make([]entities.Job, 0, tasksAside))
}

func (r *jobReader) close() {
	if r.batches != nil {
		close(r.stopped)
		r.reading.Wait()
	}
	r.quit()
}
