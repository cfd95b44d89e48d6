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

// newLAS returns a [preemptive] that goes by the least attained service, in levels. A task drops a level when it has run
// for the quantum, and again whenever that time has grown by the factor. Work that a preemption has lost counts too.
//
// Without levels, tasks that have had the same would take turns without end. As the slices grow, a task of length t drops
// O(log t) times, and ends even if each preemption loses its work.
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
