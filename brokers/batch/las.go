package batch

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource"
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
	p.levels = &levels{quantum: float64(params.Quantum), factor: params.Factor}
	return p, nil
}

// levels times the slices of placed jobs. A job's rank is its level, from 0.
type levels struct {
	quantum, factor float64
	reviews         pq.Queue[*job]
}

// A slice is a job's time on its level.
type slice struct {
	left, asOf float64 // seconds; and when the job had those, unless it has started since
	threshold  float64 // the time in all at which the level ends; 0 before the first
	review     pq.Handle
}

// begin is for a job that has been placed. It gets to work for at least as long as it takes to resume.
func (l *levels) begin(j *job, now float64) {
	s := &j.turn.slice
	if s.threshold == 0 {
		s.left, s.threshold = l.quantum, l.quantum
	}
	s.left, s.asOf = max(s.left, 2*j.task.ResumeCost()), now
	l.reviewAt(j, resource.EndOf(now, s.left))
}

func (l *levels) reviewAt(j *job, time float64) {
	l.reviews.Push(pq.Item[*job]{Key: time, Tie: j.serial, Value: j, Handle: &j.turn.review})
}

// demote brings the levels up to date, and tells of each job whose level may have changed.
func (l *levels) demote(now float64, changed func(*job)) {
	for l.next() <= now {
		j := l.reviews.Pop().Value
		s := &j.turn.slice
		if j.task.State() != entities.Running { // its start will be no news, so look again, ever more rarely
			l.reviewAt(j, resource.EndOf(now, max(s.left, (now-s.asOf)/8)))
			continue
		}
		for s.asOf = max(s.asOf, j.task.Start()); s.asOf+s.left <= now; j.rank++ {
			s.asOf += s.left
			s.left, s.threshold = s.threshold*(l.factor-1), s.threshold*l.factor
		}
		l.reviewAt(j, s.asOf+s.left)
		changed(j)
	}
}

// pause is for a job that is about to be taken back.
func (l *levels) pause(j *job, now float64) {
	if s := &j.turn.slice; j.task.State() == entities.Running {
		s.left = math.Dim(s.left, now-max(s.asOf, j.task.Start()))
	}
}

func (l *levels) forget(j *job) { l.reviews.Remove(&j.turn.review) }

// next returns the first time at which a job may drop a level, or never.
func (l *levels) next() float64 {
	if l.reviews.Len() == 0 {
		return never
	}
	return l.reviews.First().Key
}
