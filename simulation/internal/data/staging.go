package data

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// A staging is the step that brings a file in from its home, takes it out there, or takes the memory of a task
// to its new host. It goes directly, even on a platform with stores.
type staging struct {
	steps.Step
	Transfer
	mover *Mover
	task  *state.Task // the first to need the file, or the one that wrote it
	file  *entities.File
	cargo events.Cargo

	readers      int     // attempts that wait for it, unless it goes out
	brought      replica // once it has
	delivered    bool
	shared       bool   // it goes out, and is a master copy of a shared file
	sourceFailed bool   // if it is memory; the source may be up again by the time that the staging begins anew
	onLost       func() // is then told
}

type stagedFile struct {
	name       string
	home, host int
}

// stagingsOf calls visit with the key of each file that a task stages in to a host.
func stagingsOf(t *state.Task, host int, visit func(stagedFile, *entities.File)) {
	homes, _ := t.Homes()
	for i, home := range homes {
		file := &t.Terms().StageIn[i]
		visit(stagedFile{file.Name, home, host}, file)
	}
}

// stageIn has a step wait for a task's files. Each goes to a host once for its job.
func (j *job) stageIn(reader *steps.Step, t *state.Task, host int) {
	stagingsOf(t, host, func(key stagedFile, file *entities.File) {
		s := j.staged[key]
		if s == nil || s.Ended() && (!s.delivered || !j.mover.survives(s.brought)) {
			if j.staged == nil {
				j.staged = map[stagedFile]*staging{}
			}
			s = j.mover.stage(t, file, events.StageIn, key.home, host)
			j.staged[key] = s
		}
		s.readers++
		j.mover.graph.Wait(reader, &s.Step)
	})
}

// stageOut is for a task that has ended for the first time.
func (j *job) stageOut(t *state.Task, isDone bool) {
	_, homes := t.Homes()
	for i, home := range homes {
		file, shared := &t.StagedOut()[i], i >= len(t.Terms().StageOut)
		if isDone {
			j.outputs[t.Index()].unsent++
			j.mover.unsent++
			if s := j.mover.stage(t, file, events.StageOut, t.Host(), home); shared {
				s.shared = true
				j.mover.writes.Add(&s.Step)
			}
		} else if shared {
			j.mover.files().Wrote(file.Name, home, false)
		}
	}
}

// GiveUpWrites ends the trips to their masters of the shared files that their writers have lost, and that pass a
// test. It reports whether there were any.
func (m *Mover) GiveUpWrites(test func(name string) bool) (anyEnded bool) {
	for _, step := range m.writes.Open() {
		s := step.Action().(*staging) //nolint:forcetypeassert // the list has no others
		if m.HasLostResults(s.task) && test(s.file.Name) {
			m.transfers.Cancel(&s.Transfer, s)
			s.end()
			anyEnded = true
		}
	}
	return anyEnded
}

func (m *Mover) stage(t *state.Task, file *entities.File, cargo events.Cargo, src, dst int) *staging {
	s := &staging{mover: m, task: t, file: file, cargo: cargo, Transfer: Transfer{src: int32(src), dst: int32(dst), start: m.run.Now()}}
	m.graph.Add(&s.Step, s)
	m.graph.Unblock(&s.Step)
	m.writer.Pin(t.Job())
	return s
}

// Begin implements [steps.Action].
func (s *staging) Begin() {
	m := s.mover
	if s.cargo == events.StageOut && !s.findResults() {
		return
	}
	src, dst, bytes := int(s.src), int(s.dst), s.file.Bytes
	if s.cargo != events.TaskMemory && !s.shared {
		bytes = float64(bytes * m.noise.OfFile(s.task.Job().Spec().Name(), s.file.Name))
	}
	switch {
	case s.sourceFailed:
		s.onLost()
	case !m.transfers.IsUp(src) || !m.transfers.IsUp(dst) || s.cargo == events.TaskMemory && m.hasFailed(dst):
		m.awaitRepair(&s.Step)
		m.stranded = s
	case m.transfers.isFree(src, dst):
		s.deliver()
	case !m.transfers.Send(&s.Transfer, src, dst, bytes, s):
		m.fail(state.NewNoRouteError(m.run.Platform(), s.task.Spec().Line, s.describe(), src, dst))
	}
}

func (s *staging) describe() string {
	if s.cargo == events.TaskMemory {
		return fmt.Sprintf("the memory of task %q", s.task.Name())
	}
	return fmt.Sprintf("file %q of task %q", s.file.Name, s.task.Name())
}

// findResults reports whether it has set src to a host that has the file. Otherwise the staging waits, or has ended.
func (s *staging) findResults() bool {
	j := s.mover.jobOf(s.task)
	source, exists := j.pickSource(s.task, noDatum, int(s.dst), s.file.Bytes)
	switch {
	case source >= 0:
		s.src = int32(source)
	case exists:
		s.mover.awaitRepair(&s.Step)
	case s.task.State().Ended(): // it could not be made again
		s.end()
	default:
		s.mover.graph.Join(&s.Step, &j.outputs[s.task.Index()].readers)
	}
	return source >= 0
}

// Cargo implements [Owner].
func (s *staging) Cargo() events.Transfer {
	return events.Transfer{Cargo: s.cargo, Task: s.task.Event(), Label: s.file.Name}
}

// Delivered implements [Owner].
func (s *staging) Delivered(route []network.Hop) {
	s.mover.transfers.Finish(&s.Transfer, route, s)
	s.deliver()
}

// CutOff implements [Owner].
func (s *staging) CutOff() { s.mover.graph.BeginAgain(&s.Step) }

func (s *staging) deliver() {
	s.delivered, s.brought = true, s.mover.replicaOn(int(s.dst))
	s.end()
}

func (s *staging) settle() {
	if !s.Ended() && s.readers == 0 {
		s.mover.transfers.Cancel(&s.Transfer, s)
		s.end()
	}
}

func (s *staging) end() {
	m := s.mover
	m.graph.End(&s.Step)
	m.writer.Unpin(s.task.Job())
	if s.shared {
		m.files().Wrote(s.file.Name, int(s.dst), s.delivered)
	}
	if s.cargo == events.StageOut {
		m.jobOf(s.task).outputs[s.task.Index()].unsent--
		m.unsent--
		m.sentHome(s.task.Job())
	}
}
