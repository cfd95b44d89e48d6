package swf

import (
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// A Log is the jobs that the options keep. What tasks they are depends on the hosts.
type Log struct {
	Hosts []entities.Host // that its header implies, or nil

	file          *input.File
	options       Options
	entries       []entry
	clock         excerpt.Clock
	separator     byte
	continuations map[int]continuation

	mostMemory          float64 // for a processor
	wide, allowsOveruse bool
}

// On returns the jobs as tasks for the hosts, which may be nil, and notes on them.
func (l *Log) On(hosts []entities.Host) (w *entities.Workload, notes []string) {
	if l.mostMemory == 0 {
		hosts = nil // they make no difference
	}
	m := newMachine(hosts)
	// Otherwise a host's cores run out before its memory, whichever jobs it has.
	memoryBinds := l.wide && l.mostMemory > m.leastMemory
	if memoryBinds {
		notes = []string{"jobs with memory given the same number of processors on each of their hosts, as memory can run out there"}
	}
	w = &entities.Workload{Tasks: len(l.entries)}
	if l.wide {
		w.Traits = entities.MultiCore | entities.MultiHost
	}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		r, divided := record{separator: l.separator}, map[layout]layout{}
		for position, e := range l.entries {
			r.read(l.file.Text[e.offset:], l.options.memoryField())
			if r.isPartial() { // it has been checked
				r.join(l.continuations[e.offset])
			}
			shares := anyCores(int(r.cores), max(0, r.memory)*kilobyte)
			if memoryBinds && shares.spread && shares.memory > 0 {
				if _, known := divided[shares]; !known {
					divided[shares] = m.divide(shares.cores, shares.memory)
				}
				shares = divided[shares]
			}
			task := l.task(&r, e, shares)
			task.Position = position
			job, err := entities.NewJob(task.Name, []entities.Task{task}, nil, nil)
			if !yield(job, l.file.At(int(e.line)).Locate(err)) || err != nil {
				return
			}
		}
	}
	return w, notes
}

func (l *Log) task(r *record, e entry, shares layout) entities.Task {
	o := &l.options
	work := excerpt.Work(r.runTime, o.ReferenceSpeed)
	terms := &entities.Terms{Spread: shares.spread, Memory: shares.memory, Walltime: excerpt.Walltime(o.Walltime, r.requestedTime, r.runTime)}
	terms.Overuse = l.allowsOveruse && o.Walltime != "exact" && terms.Walltime > 0
	if user := r.fields[userField]; string(user) != "-1" {
		terms.User = string(user)
	}
	if wait := r.wait(); wait >= 0 {
		terms.Logged = &entities.Logged{Wait: wait}
	}
	name := strconv.FormatInt(r.number, 10)
	if e.repeat > 0 {
		name += "." + strconv.Itoa(int(e.repeat)+1)
	}
	return entities.Task{
		Name: name, Work: work, Submit: l.clock.Arrival(e.submit), Cores: shares.cores, Nodes: shares.nodes, Line: int(e.line), Terms: terms,
	}
}
