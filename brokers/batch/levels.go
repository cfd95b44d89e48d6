package batch

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource"
)

// levels times the slices of placed jobs.
type levels struct {
	ladder
	reviews pq.Queue[*job]
}

// A ladder says how long a job stays on each level, and how it ranks there.
type ladder interface {
	// resume sets what is left of the slice of a job that has been placed.
	resume(*job)
	// drop gives a job the rank and the slice of its next level.
	drop(*job)
}

// A slice is a job's time on its level.
type slice struct {
	left, asOf float64 // seconds; and when the job had those, unless it has started since
	threshold  float64 // the service in all at which the level ends; 0 before the first
	begun      float64 // when the job was last placed
	review     pq.Handle
}

// begin is for a job that has been placed.
func (l *levels) begin(j *job, now float64) {
	l.resume(j)
	j.turn.asOf, j.turn.begun = now, now
	l.reviewAt(j, resource.EndOf(now, j.turn.left))
}

func (l *levels) reviewAt(j *job, time float64) {
	l.reviews.Push(pq.Item[*job]{Key: time, Tie: j.serial, Value: j, Handle: &j.turn.review})
}

// demote brings the levels up to date, drop by drop in the order of time, and tells of each job whose level may have changed.
func (l *levels) demote(now float64, changed func(*job)) {
	for l.next() <= now {
		j := l.reviews.Pop().Value
		s := &j.turn.slice
		if j.task.State() != entities.Running { // its start will be no news, so look again, ever more rarely
			l.reviewAt(j, resource.EndOf(now, max(s.left, (now-s.asOf)/8)))
			continue
		}
		if s.asOf = max(s.asOf, j.task.Start()); s.asOf+s.left <= now {
			s.asOf += s.left
			l.drop(j)
		}
		l.reviewAt(j, s.asOf+s.left)
		changed(j)
	}
}

// pause is for a job that is about to be taken back.
func (l *levels) pause(j *job, now float64) {
	s := &j.turn.slice
	if j.task.State() == entities.Running {
		s.left = math.Dim(s.left, now-max(s.asOf, j.task.Start()))
	}
}

// mishap is for a job that has left its hosts unasked. What it ran there counts.
func (l *levels) mishap(j *job, now float64) {
	s := &j.turn.slice
	if j.task.State().Ended() || j.task.Start() < s.begun {
		return
	}
	for s.asOf = max(s.asOf, j.task.Start()); s.asOf+s.left <= now; l.drop(j) {
		s.asOf += s.left
	}
	s.left -= now - s.asOf
}

func (l *levels) forget(j *job) { l.reviews.Remove(&j.turn.review) }

// next returns the first time at which a job may drop a level, or never.
func (l *levels) next() float64 {
	if l.reviews.Len() == 0 {
		return never
	}
	return l.reviews.First().Key
}
