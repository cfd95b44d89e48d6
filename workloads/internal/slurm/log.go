package slurm

import (
	"unique"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// A Log is the jobs that the options keep. What tasks they are depends on the platform.
type Log struct {
	file    *input.File
	options Options
	jobs    []job
	clock   excerpt.Clock
}

// isSpread reports whether the job takes its CPUs from any nodes, as one does that asked only for so many tasks.
func (a allocation) isSpread() bool {
	return a.gpus == 0 && a.cpus > 1 && (a.nodes == 0 || a.cpus%a.nodes != 0)
}

func (j *job) noteShape(notes *input.Notes) {
	switch nodes := max(1, j.nodes); {
	case j.nodes == 0 && j.isSpread() && j.memory > 0:
		notes.Add(int(j.line), "memory of a job with an unknown number of nodes left out")
	case j.nodes == 0 && j.gpus > 0:
		notes.Add(int(j.line), "job with GPUs and an unknown number of nodes given one node")
	case j.nodes > 0 && j.isSpread():
		notes.Add(int(j.line), "job whose CPUs do not divide among its nodes spread over any")
	case !j.isSpread() && (j.cpus%nodes != 0 || j.gpus%nodes != 0):
		notes.Add(int(j.line), "job whose CPUs or GPUs do not divide among its nodes given the next whole number on each")
	}
}

// A cluster is a platform, as far as a log's jobs depend on it.
type cluster struct {
	needs        map[string][]string // by partition, "" for the default; nil if there are none
	resources    entities.Resources
	countsMemory bool
}

func clusterOf(platform *entities.Platform) cluster {
	if platform == nil {
		return cluster{countsMemory: true}
	}
	config := platform.Slurm()
	c := cluster{resources: platform.Resources(), countsMemory: config.CountsMemory}
	for _, p := range config.Partitions {
		if c.needs == nil {
			c.needs = map[string][]string{}
		}
		c.needs[p.Name] = []string{p.Tag()}
		if p.Default {
			c.needs[""] = c.needs[p.Name]
		}
	}
	return c
}

// On returns the jobs as tasks for a platform, which may be nil, and notes on them.
func (l *Log) On(platform *entities.Platform) (*entities.Workload, []string) {
	c, w := clusterOf(platform), &entities.Workload{Tasks: len(l.jobs)}
	var notes input.Notes
	for i := range l.jobs {
		j := &l.jobs[i]
		if j.cpus > 1 {
			w.Traits |= entities.MultiCore
		}
		if j.nodes > 1 || j.isSpread() {
			w.Traits |= entities.MultiHost
		}
		if name := j.owner.Value().partition; c.needs != nil && c.needs[name] == nil && name != "" {
			notes.Add(int(j.line), "job of the partition "+name+", which the platform lacks, put in the default one")
		}
		if platform != nil && j.gpuType != anyType && c.resources.Of(j.gpuType.Value()) == 0 {
			notes.Add(int(j.line), "job that needs "+j.gpuType.Value()+", which the platform lacks, given GPUs of any type")
		}
	}
	w.Jobs = func(yield func(entities.Job, error) bool) {
		for position := range l.jobs {
			task := l.task(&l.jobs[position], &c)
			task.Position = position
			job, err := entities.NewJob(task.Name, []entities.Task{task}, nil, nil)
			if !yield(job, l.file.At(task.Line).Locate(err)) || err != nil {
				return
			}
		}
	}
	return w, notes.List()
}

var anyType unique.Handle[string]

func (l *Log) task(j *job, c *cluster) entities.Task {
	owner, nodes := j.owner.Value(), int(max(1, j.nodes))
	each := func(total int32) int { return (int(total) + nodes - 1) / nodes }
	terms := &entities.Terms{
		User: owner.user, Walltime: excerpt.Walltime(l.options.Walltime, j.limit, j.elapsed), Needs: c.needs[owner.partition],
		Logged: &entities.Logged{Partition: owner.partition, Account: owner.account, QOS: owner.qos, Wait: -1},
	}
	terms.Overuse = terms.Walltime > 0 && j.elapsed > terms.Walltime // Slurm takes a while to kill a job
	if terms.Needs == nil {
		terms.Needs = c.needs[""]
	}
	if j.start >= j.arrival {
		terms.Logged.Wait = j.start - j.arrival
	}
	if c.countsMemory && (j.nodes > 0 || !j.isSpread()) {
		terms.Memory = j.memory / float64(nodes)
	}
	if j.gpus > 0 {
		terms.Resources = entities.Resources{{Name: gpu, Amount: float64(each(j.gpus))}}
		if j.gpuType != anyType && c.resources.Of(j.gpuType.Value()) > 0 {
			terms.Resources = append(terms.Resources, entities.Resource{Name: j.gpuType.Value(), Amount: float64(each(j.gpus))})
		}
	}
	task := entities.Task{
		Name: j.name(), Work: excerpt.Work(j.elapsed, l.options.ReferenceSpeed), Submit: l.clock.Arrival(j.arrival),
		Cores: each(j.cpus), Nodes: nodes, Line: int(j.line), Terms: terms,
	}
	if j.isSpread() {
		task.Cores, task.Nodes, terms.Spread = int(j.cpus), 1, true
	}
	return task
}
