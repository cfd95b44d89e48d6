package engine

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/network"
)

// An errand is the step that stages a file in from its home, or out to it. It goes
// directly, even on a platform with stores.
type errand struct {
	step
	world    *world
	task     *task // the first to need the file, or the one that wrote it
	file     *entities.File
	src, dst int
	outward  bool

	bytes, start float64
}

type stagedFile struct {
	name       string
	home, host int
}

// stageIn makes a run wait for its task's files. Each goes to a host once for its job.
func (s *staging) stageIn(r *run) {
	t, host := r.task, r.placement.Lead()
	homes, _ := t.Homes()
	for i, home := range homes {
		file := &t.Spec.Terms.StageIn[i]
		key := stagedFile{file.Name, home, host}
		if t.job.staged == nil {
			t.job.staged = map[stagedFile]*errand{}
		}
		if t.job.staged[key] == nil {
			t.job.staged[key] = s.newErrand(&errand{task: t, file: file, src: home, dst: host})
		}
		s.steps.wait(&r.step, &t.job.staged[key].step)
	}
}

func (s *staging) stageOut(t *task) {
	_, homes := t.Homes()
	for i, home := range homes {
		s.newErrand(&errand{task: t, file: &t.Spec.Terms.StageOut[i], src: int(t.Host), dst: home, outward: true})
	}
}

func (s *staging) newErrand(e *errand) *errand {
	e.world, e.action, e.start, e.bytes = s.world, e, s.kernel.Now(), float64(e.file.Bytes*s.noise.OfFile(e.task.job.Spec.Name(), e.file.Name))
	s.steps.add(&e.step)
	s.steps.unblock(&e.step)
	return e
}

func (e *errand) begin() {
	w := e.world
	if w.carrier.isFree(e.src, e.dst) {
		w.steps.end(&e.step)
	} else if w.carrier.send(e.src, e.dst, e.bytes, e.task.job, e) != nil {
		w.fail(board.NewNoRouteError(w.board.Platform, e.task.Spec.Line, fmt.Sprintf("file %q of task %q", e.file.Name, e.task.Spec.Name), e.src, e.dst))
	}
}

// Delivered implements [network.Receiver].
func (e *errand) Delivered(route []network.Hop) {
	w := e.world
	if w.carrier.delivered(e.src, e.dst, e.bytes, e.start, route); w.recorder.rows != nil {
		w.recorder.rows.errand(e, route)
	}
	w.steps.end(&e.step)
}
