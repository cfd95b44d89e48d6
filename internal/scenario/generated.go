package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// generateWorkload calls a generator.
func generateWorkload(entry Entry, params any, key sim.Key, target *workloads.Target, at input.Position) (*entities.Workload, error) {
	w, err := definition.Build[*entities.Workload](entry, params, definition.ForWorkload[*workloads.Target]{Key: key, Target: target})
	blame := func(err error) error { return at.Errorf("workload %s: %w", entry.Name, err) }
	switch {
	case !entry.Own && err != nil:
		return nil, at.Locate(err)
	case err != nil:
		return nil, blame(err)
	case w == nil:
		return nil, blame(errors.New("it returned no workload"))
	}
	named := *w // a user's may return the same one each time
	named.File = entry.Name
	if entry.Own {
		return CheckedWorkload(&named, blame)
	} else if err := checkTransfers(w.Transfers); err != nil { // its parameters may make them overflow
		return nil, blame(err)
	}
	return &named, nil
}

// CheckedWorkload holds a user's workload to the rules that the built-in ones keep. It returns a copy
// that checks the jobs as they are read. Every fault passes through blame.
func CheckedWorkload(w *entities.Workload, blame func(error) error) (*entities.Workload, error) {
	if err := checkTransfers(w.Transfers); err != nil {
		return nil, blame(err)
	} else if !slices.IsSortedFunc(w.VMs, func(a, b entities.VM) int { return cmp.Compare(a.Submit, b.Submit) }) {
		return nil, blame(errors.New("its VMs are not in order of submit time"))
	}
	checked := *w
	checked.Jobs = func(yield func(entities.Job, error) bool) {
		if err := yieldChecked(w, yield); err != nil {
			yield(entities.Job{}, blame(err))
		}
	}
	return &checked, nil
}

func checkTransfers(transfers []entities.Transfer) error {
	if !slices.IsSortedFunc(transfers, func(a, b entities.Transfer) int { return cmp.Compare(a.Start, b.Start) }) {
		return errors.New("its transfers are not in order of their start; entities.NewWorkload sorts them")
	}
	for _, t := range transfers {
		if !(min(t.Bytes, t.Start) >= 0) || math.IsInf(t.Bytes+t.Start, 1) {
			return fmt.Errorf("transfer %q: bytes and start must be finite and not negative, not %v and %v", t.Name, t.Bytes, t.Start)
		}
	}
	return nil
}

// yieldChecked passes on a workload's jobs until one is at fault, or its iterator is.
func yieldChecked(w *entities.Workload, yield func(entities.Job, error) bool) (err error) {
	if w.Jobs == nil {
		return nil
	}
	check, inReader, stopped := jobCheck{traits: w.Traits, names: map[string]bool{}}, false, false
	defer func() {
		if inReader { // its panic is not the generator's
			return
		} else if cause := recover(); cause != nil && !stopped && err == nil {
			err = fmt.Errorf("its iterator panicked: %v", cause)
		}
	}()
	w.Jobs(func(job entities.Job, failure error) bool {
		if err == nil && !stopped {
			if err = failure; err == nil {
				err = check.next(job)
			}
		}
		if err == nil && !stopped {
			inReader = true
			stopped, inReader = !yield(job, nil), false
		}
		return err == nil && !stopped
	})
	return err
}

// A jobCheck follows the jobs of a workload.
type jobCheck struct {
	traits entities.Traits // that the workload declares
	submit float64         // of the last job
	names  map[string]bool // of the first jobs only, as a stream may have no end
}

const mostNamesKept = 100_000

func (c *jobCheck) next(job entities.Job) error {
	tasks, name := job.Tasks(), job.Name()
	switch {
	case len(tasks) == 0:
		return errors.New("a job has no tasks; make jobs with entities.NewJob")
	case job.Submit() < c.submit:
		return fmt.Errorf("job %q is submitted at %v, before the one ahead of it at %v; entities.NewWorkload sorts jobs", name, job.Submit(), c.submit)
	case job.Traits()&^c.traits != 0:
		return fmt.Errorf("job %q has %s, which the workload's Traits leave out", name, job.Traits()&^c.traits)
	case c.names[name]:
		return fmt.Errorf("two jobs are called %q", name)
	}
	c.submit = job.Submit()
	if len(c.names) < mostNamesKept {
		c.names[name] = true
	}
	seen := make(map[string]bool, len(tasks))
	for i := range tasks {
		if seen[tasks[i].Name] {
			return fmt.Errorf("job %q has two tasks called %q", name, tasks[i].Name)
		}
		seen[tasks[i].Name] = true
	}
	return nil
}
