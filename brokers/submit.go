package brokers

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// A NewTask is a task of one core, in a job that a broker submits.
type NewTask struct {
	Name  string
	Work  float64
	Host  Host // the only one that may run it; the zero value allows any
	After []NewInput
}

// A NewInput is a datum that a [NewTask] waits for, from an earlier task of its job.
type NewInput struct {
	Task  int
	Bytes float64
}

// Submit adds a job of the broker's own, such as a probe, which is called "broker/" and
// the name. It arrives in a further call of Decide at this instant, to be placed like any
// other, and counts in all results but the lower bound and the speedup.
func (v *View) Submit(name string, tasks []NewTask) {
	d := decisions.Decision{Kind: decisions.Submit, Text: name, NewTasks: make([]decisions.NewTask, len(tasks))}
	for i, task := range tasks {
		d.NewTasks[i] = decisions.NewTask{Name: task.Name, Work: task.Work}
		if task.Host != (Host{}) {
			if !accepts(v, task.Host) {
				return
			}
			d.NewTasks[i].Host = new(task.Host.Index())
		}
		for _, in := range task.After {
			d.NewTasks[i].Inputs = append(d.NewTasks[i].Inputs, decisions.NewInput(in))
		}
	}
	v.decide(&d)
}

// Divisible describes how the task can be split, if it can.
func (t Task) Divisible() (d entities.Divisible, divisible bool) {
	if given := t.live().Terms().Divisible; given != nil {
		return *given, true
	}
	return d, false
}

// A Part is the units of a divisible task that one host takes.
type Part struct {
	Host  Host
	Units int
}

// Split replaces a divisible task by the job of [entities.Task.Split], which arrives in a
// further call of Decide at this instant. Its tasks name their hosts, and are to be placed
// like any others. The whole task leaves no trace.
func (v *View) Split(task Task, parts []Part) {
	if !accepts(v, task) {
		return
	}
	d := decisions.Decision{Kind: decisions.Split, Task: task.id(), Parts: make([]decisions.Part, len(parts))}
	for i, part := range parts {
		if !v.acceptsHostFor(task, part.Host) {
			return
		}
		d.Parts[i] = decisions.Part{Host: part.Host.Index(), Units: part.Units}
	}
	v.decide(&d)
}
