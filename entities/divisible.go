package entities

import (
	"errors"
	"fmt"
)

// Divisible describes a task that a broker may split among hosts, such as a matrix
// product by rows. The host that the task names is the master, which has its inputs
// and wants its results. Left whole, it just runs there.
type Divisible struct {
	Units       int     // into which its work divides evenly
	SharedBytes float64 // sent to every host that takes any unit
	InBytes     float64 // sent for each unit
	OutBytes    float64 // returned for each unit
	Workers     int     // among which a leader on each host splits its units
	StartWork   float64 // flop that the leader spends to start each worker
	MessageWork float64 // flop that each worker spends on its messages
}

// A Part is the units of a [Divisible] task that one host takes.
type Part struct {
	Host  string
	Units int
}

func (t *Task) checkDivisible() error {
	d := t.Terms.Divisible
	switch {
	case d.Units < 1 || d.Workers < 1:
		return errors.New("a divisible task needs at least one unit and one worker")
	case !isAmount(d.SharedBytes) || !isAmount(d.InBytes) || !isAmount(d.OutBytes) || !isAmount(d.StartWork) || !isAmount(d.MessageWork):
		return errors.New("the figures of a divisible task must be finite and not negative")
	case t.Terms.Host == "" || t.Cores*t.Nodes > 1 || t.Terms.Times.Hosts != nil:
		return errors.New("a divisible task takes work, one core, and a host as its master")
	case len(t.Terms.Reads)+len(t.Terms.Writes) > 0:
		return errors.New("a divisible task cannot read or write shared files")
	case len(t.Terms.Polling) > 0:
		return errors.New("a divisible task cannot have polling")
	}
	return nil
}

// Split returns the job that does a divisible task in parts, each task on the host that
// it names. The master's "scatter" sends each host its inputs; there "HOST/leader" starts
// the workers, "HOST/worker1" and so on; and each of those sends its results to "gather".
// Workers that would get no unit are started all the same. All have the task's user and priority, and "gather" its deadline and budget.
func (t *Task) Split(name string, submit float64, parts []Part) (Job, error) {
	d := t.Terms.Divisible
	var (
		tasks        []Task
		data         = []Datum{{Name: "shared", Bytes: d.SharedBytes}}
		dependencies []Dependency
		units        int
		seen         = map[string]bool{}
	)
	add := func(name, host string, work float64) int {
		terms := &Terms{Host: host, User: t.Terms.User, Priority: t.Terms.Priority}
		tasks = append(tasks, Task{Name: name, Work: work, Submit: submit, Cores: 1, Nodes: 1, Position: len(tasks), Line: t.Line, Terms: terms})
		return len(tasks) - 1
	}
	send := func(from, to int, bytes float64) {
		dependencies, data = append(dependencies, Dependency{from, to, len(data)}), append(data, Datum{Bytes: bytes})
	}
	scatter, gather := add("scatter", t.Terms.Host, 0), add("gather", t.Terms.Host, 0)
	tasks[gather].Terms.Deadline, tasks[gather].Terms.Budget = t.Terms.Deadline, t.Terms.Budget
	for _, part := range parts {
		if part.Units < 0 || seen[part.Host] {
			return Job{}, fmt.Errorf("host %q is given %d units, or two parts", part.Host, part.Units)
		}
		if units, seen[part.Host] = units+part.Units, true; part.Units == 0 {
			continue
		}
		leader := add(part.Host+"/leader", part.Host, float64(d.Workers)*d.StartWork)
		dependencies = append(dependencies, Dependency{scatter, leader, 0})
		send(scatter, leader, float64(part.Units)*d.InBytes)
		for i := range d.Workers {
			share := float64((part.Units + d.Workers - 1 - i) / d.Workers)
			worker := add(fmt.Sprintf("%s/worker%d", part.Host, i+1), part.Host, float64(t.Work*(share/float64(d.Units)))+d.MessageWork)
			dependencies = append(dependencies, Dependency{leader, worker, NoDatum})
			send(worker, gather, share*d.OutBytes)
		}
	}
	if units != d.Units {
		return Job{}, fmt.Errorf("the parts have %d units, but the task has %d", units, d.Units)
	}
	return NewJob(name, tasks, data, dependencies)
}
