package verify

import (
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// readSubmitted adds the broker's own jobs to the workload's, and puts each split in the place
// of its divisible task. The rows of one job are consecutive.
func (a *audit) readSubmitted(rows []traces.Submitted) {
	if len(rows) == 0 {
		return
	}
	named := make(map[string]*job, len(a.jobs))
	for _, j := range a.jobs {
		named[j.Name()] = j
	}
	for len(rows) > 0 {
		count := 1
		for count < len(rows) && rows[count].Job == rows[0].Job {
			count++
		}
		if err := a.addSubmitted(rows[:count], named); err != nil {
			a.report(Submitted, "job %q: %v", rows[0].Job, err)
		}
		rows = rows[count:]
	}
}

func (a *audit) addSubmitted(rows []traces.Submitted, named map[string]*job) error {
	first, old := &rows[0], named[rows[0].Job]
	spec, err := jobOf(rows)
	switch {
	case err != nil:
		return err
	case first.Replaces == nil && (old != nil || !strings.HasPrefix(first.Job, "broker/")):
		return fmt.Errorf("a job of the broker's own needs a new name that begins with %q", "broker/")
	case first.Replaces == nil:
		named[first.Job] = &job{Job: spec, submit: first.Submit}
		a.jobs, a.taskCount = append(a.jobs, named[first.Job]), a.taskCount+len(rows)
		return nil
	case old == nil || old.Tasks()[0].Name != *first.Replaces || old.Tasks()[0].TermsOrNone().Divisible == nil:
		return fmt.Errorf("it replaces task %q, but the workload has no such divisible task left", *first.Replaces)
	}
	whole := &old.Tasks()[0]
	inherit(spec.Tasks(), whole.Terms)
	old.replaced, old.Job, a.taskCount = new(old.Job), spec, a.taskCount+len(rows)-1
	return checkSplit(whole, rows)
}

// inherit gives the parts of a split the terms of the whole. The last to end answers for the deadline and the budget.
func inherit(parts []entities.Task, whole *entities.Terms) {
	for i := range parts {
		terms := parts[i].Terms
		terms.User, terms.Priority = whole.User, whole.Priority
		if parts[i].Name == "gather" {
			terms.Deadline, terms.Budget = whole.Deadline, whole.Budget
		}
	}
}

// jobOf builds the job that some rows describe.
func jobOf(rows []traces.Submitted) (entities.Job, error) {
	var (
		tasks        []entities.Task
		dependencies []entities.Dependency
		inputs       int
	)
	numbers, sizes := map[string]int{}, map[int]float64{}
	for i := range rows {
		row := &rows[i]
		if _, taken := numbers[row.Task]; taken || row.Submit != rows[0].Submit || orEmpty(row.Replaces) != orEmpty(rows[0].Replaces) {
			return entities.Job{}, fmt.Errorf("task %q is listed twice, or was not submitted with the others", row.Task)
		} else if len(row.Data) != len(row.Parents) || len(row.Bytes) != len(row.Parents) {
			return entities.Job{}, fmt.Errorf("the parents, data and bytes of task %q do not match", row.Task)
		}
		numbers[row.Task], inputs = i, inputs+len(row.Parents)
		tasks = append(tasks, entities.Task{Name: row.Task, Work: row.Work, Submit: row.Submit, Cores: 1, Nodes: 1, Terms: &entities.Terms{Host: orEmpty(row.Host)}})
	}
	data := make([]entities.Datum, inputs)
	for child := range rows {
		for i, name := range rows[child].Parents {
			parent, known := numbers[name]
			datum, bytes := int(rows[child].Data[i]), rows[child].Bytes[i]
			if size, seen := sizes[datum]; !known || datum >= len(data) || seen && size != bytes {
				return entities.Job{}, fmt.Errorf("the input of task %q from %q has no such task, or no one size", rows[child].Task, name)
			}
			if dependencies = append(dependencies, entities.Dependency{Parent: parent, Child: child, Datum: datum}); datum >= 0 {
				sizes[datum], data[datum].Bytes = bytes, bytes
			}
		}
	}
	if rows[0].Replaces != nil && len(data) > 0 {
		data[sharedDatum].Name = "shared"
	}
	return entities.NewJob(rows[0].Job, tasks, data, dependencies)
}
