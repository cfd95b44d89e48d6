package catalog

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// writing is the jobs that wait for other jobs to write their files. No broker sees them before, so none can put a reader in its writer's way.
type writing struct {
	awaited  int        // files that have yet to be written
	held     []*heldJob // in order of arrival; some have been released
	waiting  int        // of those
	released []*heldJob // since Settle
}

type heldJob struct {
	spec   entities.Job
	number int
	lacks  int // files
}

func (f *file) isAwaited() bool { return f.unwritten > 0 && !f.existed }

// Hold keeps a job that has arrived until the files that it reads have been written, and reports whether it must. It then goes to Admit.
func (c *Catalog) Hold(job *entities.Job) bool {
	w := &c.writing
	if w.awaited == 0 {
		return false
	}
	var held *heldJob
	for f := range c.awaitedBy(job) {
		if held == nil {
			held = &heldJob{spec: *job, number: c.nextNumber()}
		}
		held.lacks, f.held = held.lacks+1, append(f.held, held)
	}
	if held != nil {
		if len(w.held) > 2*w.waiting {
			w.held = slices.DeleteFunc(w.held, func(h *heldJob) bool { return h.lacks == 0 })
		}
		w.held, w.waiting = append(w.held, held), w.waiting+1
	}
	return held != nil
}

func (c *Catalog) awaitedBy(job *entities.Job) iter.Seq[*file] {
	return func(yield func(*file) bool) {
		for i := range job.Tasks() {
			for _, name := range job.Tasks()[i].TermsOrNone().Reads {
				if index, err := c.Run.FindFile(name); err == nil && c.files[index].isAwaited() && !yield(&c.files[index]) {
					return
				}
			}
		}
	}
}

// AnyHeld reports whether a job waits for a file to be written.
func (c *Catalog) AnyHeld() bool { return c.writing.waiting > 0 }

// TakeHeld returns the jobs that still wait for their files to be written. It is for a run that stops before its end.
func (c *Catalog) TakeHeld() (jobs []entities.Job) {
	for _, h := range c.writing.held {
		if h.lacks > 0 || slices.Contains(c.writing.released, h) {
			jobs = append(jobs, h.spec)
		}
	}
	c.writing = writing{}
	return jobs
}

// FirstHeld describes the first of them, if there is one.
func (c *Catalog) FirstHeld() (description string, found bool) {
	for _, h := range c.writing.held {
		for f := range c.awaitedBy(&h.spec) {
			return fmt.Sprintf("job %q waits for %v to be written", h.spec.Name(), f), true
		}
	}
	return "", false
}

// CheckWrites refuses a job that writes a file which is there from the start, or has another writer.
func (c *Catalog) CheckWrites(j *state.Job) error {
	for i := 0; len(c.files) > 0 && i < j.NumTasks(); i++ {
		t := j.Task(i)
		for _, name := range t.Terms().Writes {
			index, _ := c.Run.FindFile(name) // the job has been admitted
			f := &c.files[index]
			if !f.Written || f.hasWriter {
				return input.Position{Line: t.Spec().Line}.Errorf("task %q writes %v, which is there from the start or has another writer", t.Name(), f)
			}
			f.hasWriter = true
		}
	}
	return nil
}

// Wrote implements [data.SharedFiles].
func (c *Catalog) Wrote(name string, endpoint int, delivered bool) {
	index, _ := c.Run.FindFile(name)
	f := &c.files[index]
	wasAwaited, master := f.isAwaited(), c.replicas[f.at(endpoint)]
	f.unwritten--
	if delivered {
		c.complete(master)
		c.review(f)
		c.Graph.Release(&c.parked)
	} else {
		c.remove(master, traces.ReplicaCancelled)
		if f.isLost() {
			c.lose(f)
		}
	}
	if !wasAwaited || f.isAwaited() {
		return
	}
	c.writing.awaited--
	for _, h := range f.held {
		if h.lacks--; h.lacks == 0 {
			c.writing.released = append(c.writing.released, h)
		}
	}
	f.held = nil
	c.Phase.Request()
}

// GiveUpLost is for when some hosts have lost their disks, before [Catalog.Disconnect]. A file that has existed, and has no
// copy elsewhere, is not written again: brokers have seen its readers, and may have given them the cores that its writer needs.
func (c *Catalog) GiveUpLost(hosts []int) {
	isElsewhere := func(r *replica) bool { return !slices.Contains(hosts, r.holder.endpoint) }
	hasNoCopyLeft := func(name string) bool {
		index, _ := c.Run.FindFile(name)
		return c.files[index].existed && !slices.ContainsFunc(c.files[index].whole, isElsewhere)
	}
	if c.Mover.GiveUpWrites(hasNoCopyLeft) {
		c.Meter.Reach(c.Run.Now()) // the writers' jobs have waited until now
	}
}

func (c *Catalog) admitReleased() {
	released := c.writing.released
	if len(released) == 0 {
		return
	}
	slices.SortFunc(released, func(a, b *heldJob) int { return a.number - b.number })
	jobs := make([]entities.Job, len(released))
	for i, h := range released {
		jobs[i] = h.spec
	}
	c.writing.released, c.writing.waiting = nil, c.writing.waiting-len(released)
	if err := c.Admit(jobs); err != nil {
		c.Fail(err)
	}
}
