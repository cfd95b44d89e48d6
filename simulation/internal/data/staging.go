package data

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// A staging is the step that brings a file in from its home, or takes it out there. It goes
// directly, even on a platform with stores.
type staging struct {
	steps.Step
	Transfer
	mover *Mover
	task  *state.Task // the first to need the file, or the one that wrote it
	file  *entities.File
	cargo events.Cargo
}

type stagedFile struct {
	name       string
	home, host int
}

// stageIn has a step wait for a task's files. Each goes to a host once for its job.
func (j *job) stageIn(reader *steps.Step, t *state.Task, host int) {
	homes, _ := t.Homes()
	for i, home := range homes {
		file := &t.Terms().StageIn[i]
		key := stagedFile{file.Name, home, host}
		if j.staged == nil {
			j.staged = map[stagedFile]*staging{}
		}
		if j.staged[key] == nil {
			j.staged[key] = j.stage(t, file, events.StageIn, home, host)
		}
		j.mover.graph.Wait(reader, &j.staged[key].Step)
	}
}

func (j *job) stageOut(t *state.Task) {
	_, homes := t.Homes()
	for i, home := range homes {
		j.stage(t, &t.Terms().StageOut[i], events.StageOut, t.Host(), home)
	}
}

func (j *job) stage(t *state.Task, file *entities.File, cargo events.Cargo, src, dst int) *staging {
	m := j.mover
	s := &staging{mover: m, task: t, file: file, cargo: cargo, Transfer: Transfer{src: int32(src), dst: int32(dst), start: m.run.Now()}}
	m.graph.Add(&s.Step, s)
	m.graph.Unblock(&s.Step)
	m.writer.Pin(j.Job)
	return s
}

// Begin implements [steps.Action].
func (s *staging) Begin() {
	m, src, dst := s.mover, int(s.src), int(s.dst)
	bytes := float64(s.file.Bytes * m.noise.OfFile(s.task.Job().Spec().Name(), s.file.Name))
	if m.transfers.isFree(src, dst) {
		s.end()
	} else if spec := s.task.Spec(); !m.transfers.Send(&s.Transfer, src, dst, bytes, s) {
		m.fail(state.NewNoRouteError(m.run.Platform(), spec.Line, fmt.Sprintf("file %q of task %q", s.file.Name, spec.Name), src, dst))
	}
}

// Delivered implements [network.Receiver].
func (s *staging) Delivered(route []network.Hop) {
	s.mover.transfers.Finish(&s.Transfer, route, events.Transfer{Cargo: s.cargo, Task: s.task.Event(), Label: s.file.Name})
	s.end()
}

func (s *staging) end() {
	s.mover.graph.End(&s.Step)
	s.mover.writer.Unpin(s.task.Job())
}
