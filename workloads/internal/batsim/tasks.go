package batsim

import (
	"errors"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// A machine is the hosts that can take jobs.
type machine struct {
	hosts            []*entities.Host
	names            []string
	cores            int     // of each
	slowest, fastest float64 // in their working states
}

func newMachine(hosts []entities.Host) (m machine, err error) {
	for i := range hosts {
		h := &hosts[i]
		if !takesJobs(h) {
			continue
		}
		speed := h.PState(workingState(h)).Speed
		if m.hosts == nil {
			m.cores, m.slowest = h.Cores, speed
		} else if h.Cores != m.cores {
			return m, errors.New("a job of Batsim takes whole hosts or VMs, so give them all the same number of cores")
		}
		m.hosts, m.names, m.slowest, m.fastest = append(m.hosts, h), append(m.names, h.Name), min(m.slowest, speed), max(m.fastest, speed)
	}
	if m.hosts == nil {
		return m, errors.New("no host of the platform can run its jobs")
	}
	return m, nil
}

// On returns the jobs as tasks for the hosts, which a run makes as it reaches them.
func (t *Trace) On(hosts []entities.Host) (*entities.Workload, error) {
	m, err := newMachine(hosts)
	if err != nil {
		return nil, err
	}
	w := &entities.Workload{Tasks: len(t.jobs)}
	if t.widest > 1 {
		w.Traits = entities.MultiCore | entities.MultiHost
	} else if m.cores > 1 {
		w.Traits = entities.MultiCore
	}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		for position, j := range t.jobs {
			task := t.task(&j, &m)
			task.Position = position
			job, err := entities.NewJob(j.id, []entities.Task{task}, nil, nil)
			if !yield(job, t.file.At(j.line).Locate(err)) || err != nil {
				return
			}
		}
	}
	return w, nil
}

func (t *Trace) task(j *job, m *machine) entities.Task {
	terms := new(entities.Terms)
	task := entities.Task{Name: j.id, Submit: t.clock.Arrival(j.submit), Cores: m.cores, Nodes: j.resources, Line: j.line, Terms: terms}
	if m.cores == 1 { // the same, in the form that brokers serve fastest
		task.Cores, task.Nodes, terms.Spread = j.resources, 1, j.resources > 1
	}
	p, speed := j.resolved, m.slowest
	if t.options.ScaleDelays {
		speed = t.options.ReferenceSpeed
	}
	seconds, flop := p.seconds, p.flop(j.resources)
	longest := seconds + flop/speed
	terms.Walltime = excerpt.Walltime(t.options.Walltime, j.walltime, longest)
	if t.options.Walltime != "exact" && p.endsInDelay && longest == terms.Walltime {
		// Batsim kills a delay that reaches the walltime, and we only a task that passes it.
		const justOver = 1e-9
		seconds += float64(longest * justOver)
	}
	switch {
	case seconds == 0:
		task.Work = flop
	case t.options.ScaleDelays || m.slowest == m.fastest:
		task.Work = excerpt.Work(seconds+flop/speed, speed)
	default:
		terms.Times = entities.Times{Hosts: m.names, Seconds: make([]float64, len(m.hosts))}
		for i, h := range m.hosts { // times are for the fastest P-state
			terms.Times.Seconds[i] = excerpt.Work(seconds, 1/h.Stretch(workingState(h))) + flop/h.Speed
		}
	}
	return task
}
