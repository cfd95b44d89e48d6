package state

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// decline gives a task up, and with it all that depend on it.
func (r *Run) decline(root *Task) {
	r.late.Declined, r.effects.Acted = append(r.late.Declined, root), true
	for queue := []*Task{root}; len(queue) > 0; queue = queue[1:] {
		if t := queue[0]; !t.declined {
			r.withdraw(t)
			t.declined = true
			for i := 0; !t.wasDone && i < len(t.Outputs()); i++ { // of one that was to run again, only some children wait
				queue = append(queue, &t.job.tasks[t.Outputs()[i].Child])
			}
		}
	}
}

func (r *Run) submitNew(name string, tasks []decisions.NewTask) error {
	var (
		specs        []entities.Task
		data         []entities.Datum
		dependencies []entities.Dependency
	)
	for i, task := range tasks {
		spec := entities.Task{Name: task.Name, Work: task.Work, Submit: r.Now(), Cores: 1, Nodes: 1, Position: i}
		if task.Host != nil {
			if err := r.checkHost(*task.Host); err != nil {
				return err
			}
			spec.Terms = &entities.Terms{Host: r.hosts[*task.Host].Name}
		}
		for _, in := range task.Inputs {
			dependencies, data = append(dependencies, entities.Dependency{Parent: in.Task, Child: i, Datum: len(data)}), append(data, entities.Datum{Bytes: in.Bytes})
		}
		specs = append(specs, spec)
	}
	job, err := entities.NewJob("broker/"+name, specs, data, dependencies)
	if err == nil {
		err = r.submit(Submission{Job: job})
	}
	if err != nil {
		return fmt.Errorf("the job %q that it submitted: %v", name, err) //nolint:errorlint // the broker's fault, so no input error
	}
	return nil
}

func (r *Run) split(whole *Task, parts []decisions.Part) error {
	if whole.Terms().Divisible == nil {
		return fmt.Errorf("task %q cannot be split; ask Task.Divisible first", whole.Name())
	}
	named := make([]entities.Part, len(parts))
	for i, part := range parts {
		if err := r.checkHost(part.Host); err != nil {
			return err
		}
		named[i] = entities.Part{Host: r.hosts[part.Host].Name, Units: part.Units}
	}
	job, err := whole.spec.Split(whole.job.spec.Name(), r.Now(), named)
	if err == nil {
		err = r.submit(Submission{Job: job, Replaces: whole})
	}
	if err != nil {
		return fmt.Errorf("its split of task %q: %v", whole.Name(), err) //nolint:errorlint // the broker's fault, so no input error
	}
	return nil
}

// submit records a submission, if its names are free.
func (r *Run) submit(s Submission) error {
	names := map[string]bool{}
	for _, t := range s.Job.Tasks() {
		if names[t.Name] {
			return fmt.Errorf("two of its tasks are called %q", t.Name)
		}
		names[t.Name] = true
	}
	if r.submitted[s.Job.Name()] {
		return errors.New("an earlier one has that name")
	} else if r.submitted == nil {
		r.submitted = map[string]bool{}
	}
	if s.Replaces != nil {
		r.withdraw(s.Replaces)
		s.Replaces.declined = true
	}
	r.submitted[s.Job.Name()], r.late.Submitted, r.effects.Acted = true, append(r.late.Submitted, s), true
	return nil
}
