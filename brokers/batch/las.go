package batch

import (
	"errors"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

// lasParams is the parameters of [newLAS].
type lasParams struct {
	Quantum units.Seconds `default:"1s" doc:"how long a task runs before it first drops a level"`
	Factor  float64       `default:"2" min:"1.01" max:"1000" doc:"it drops again whenever its time so far has grown by this factor"`
}

const lasDetails = `Least attained service, in levels, as the exact rule would switch between equals without end. Set
quantum near your shortest tasks: shorter ones run in order of arrival.`

// newLAS returns a [preemptive]. Work that a preemption has lost counts as service too. A task that resumes does not
// drop until it has worked for as long as the resuming took.
//
// As the slices grow, a task of length t drops O(log t) times, and ends even if each preemption loses its work.
func newLAS(params lasParams, _ *brokers.Env) (brokers.Broker, error) {
	if !(params.Quantum > 0) {
		return nil, errors.New("quantum must be positive")
	}
	p := newPreemptive(nil, nil)
	p.levels = &levels{ladder: geometric{float64(params.Quantum), params.Factor}}
	return p, nil
}

// geometric is a ladder without end. A job's rank is its level, from 0.
type geometric struct{ quantum, factor float64 }

// resume lets a job work for at least as long as it takes to resume.
func (g geometric) resume(j *job) {
	s := &j.turn.slice
	if s.threshold == 0 {
		s.left, s.threshold = g.quantum, g.quantum
	}
	s.left = max(s.left, 2*j.task.ResumeCost())
}

func (g geometric) drop(j *job) {
	s := &j.turn.slice
	s.left, s.threshold = s.threshold*(g.factor-1), s.threshold*g.factor
	j.rank++
}
