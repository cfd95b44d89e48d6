package batch

import (
	"cmp"
	"math"
	"unique"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource"
)

// A job is a task in a batch system. Each task of a workflow is one.
type job struct {
	task brokers.Task
	shape
	named []brokers.Host // that it must have; the first leads
	stage stage

	stagesOut bool
	counted   *counted // or nil

	// Its place in the queue.
	rank, readyAt float64
	serial        int
	estimate      float64 // on the host that suits it best
	key           float64 // what its score depends on, in a queue that has scores

	booking
	shares []share   // once it is placed; the lead first
	hosts  int       // how many shares it has, or last had
	due    pq.Handle // by when it is to start, or once placed to end

	kind kind
	size float64 // among jobs of a kind, the greater has no shorter estimate on any host
	link link
	user account // or nil
	turn *turn   // under preemption, once it has been placed
}

type stage int8

const (
	blocked stage = iota // by a parent, or its submit time
	queued
	placed
	gone // ended, or interrupted or preempted and not back yet
)

// A shape is what a job takes.
type shape struct {
	cores   int                   // in all
	perHost int                   // 0 if it is spread
	rest    resource.Amounts      // on each host, all but cores
	units   unique.Handle[string] // its countable resources as text; the zero value if it has none
}

var noUnits unique.Handle[string]

func shapeOf(task brokers.Task) shape {
	s := shape{task.Cores() * task.Nodes(), task.Cores(), task.Amounts(0), noUnits}
	if resources := task.Resources(); len(resources) > 0 {
		s.units = unique.Make(resources.String())
	}
	if task.Spread() && s.cores > 1 {
		s.perHost = 0
	}
	return s
}

// needs returns what the job takes on a host of which it has so many cores.
func (s shape) needs(cores int) resource.Amounts { return s.rest.WithCores(cores) }

// unit returns the number of cores in which the job takes them.
func (s shape) unit() int { return max(1, s.perHost) }

func (s shape) narrow() bool { return s.cores == s.perHost }

// A booking is a time for which a job has cores of some pools.
type booking struct {
	start, end float64
	length     float64 // the estimate there
	parts      []part
}

type part struct {
	pool  *pool
	cores int
}

type share struct {
	node  *node
	cores int
}

// stageOut returns how long the job's files take to get home from its lead.
func (j *job) stageOut(lead brokers.Host) float64 {
	if !j.stagesOut {
		return 0
	}
	_, out := j.task.StagingTimes(lead)
	return min(out, math.MaxFloat32) // a host without a route is the last choice, but a choice
}

// inOrder compares places in the queue. Jobs that became ready together keep the order
// in which they arrived.
func inOrder(a, b *job) int {
	switch {
	case a.rank != b.rank:
		return cmp.Compare(a.rank, b.rank)
	case a.readyAt != b.readyAt:
		return cmp.Compare(a.readyAt, b.readyAt)
	default:
		return a.serial - b.serial
	}
}

var never = math.Inf(1)
