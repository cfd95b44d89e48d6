package record

import (
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// fileSums are the figures of the shared files.
type fileSums struct {
	run         *state.Run
	isWarm      func(events.Job) bool
	reads, hits int64
	lost        tally
}

func (s *fileSums) observer() events.Observer {
	return events.Observer{FileRead: s.read, FileLost: func(e events.FileLost) { s.lost.add(s.run.Files()[e.File].Name) }}
}

func (s *fileSums) read(e events.FileRead) {
	if !s.isWarm(e.Task.Job) {
		return
	}
	s.reads++
	if e.Hit {
		s.hits++
	}
}

func (s *fileSums) close(m *traces.Metrics) {
	if len(s.run.Files()) > 0 {
		m.HitRatio, m.FilesLost = ratio(float64(s.hits), float64(s.reads)), new(int64(s.lost.count))
	}
}

func (s *fileSums) warn(w *warnings) {
	if s.lost.count > 0 {
		w.add(traces.WarningFiles, "%d of %d files lost for good; the first is %q", s.lost.count, len(s.run.Files()), s.lost.first)
	}
}

func finiteOrNull(x float64) *float64 {
	if math.IsInf(x, 1) {
		return nil
	}
	return &x
}

func (t *tables) read(e events.FileRead) {
	t.check(t.sink.Read(traces.Read{
		RunID: t.runID, Job: e.Task.Job.Spec.Name(), Task: e.Task.Spec().Name, File: t.run.Files()[e.File].Name, Host: t.name(e.Host), Hit: e.Hit,
		Asked: e.Asked, Arrived: finiteOrNull(e.Arrived), Released: e.Released,
	}))
}

func (t *tables) replica(e events.Replica) {
	file := &t.run.Files()[e.File]
	t.check(t.sink.Replica(traces.Replica{
		RunID: t.runID, File: file.Name, At: t.name(e.Endpoint), Bytes: file.Bytes, Origin: e.Origin, Start: e.Start, Ready: finiteOrNull(e.Ready), Finish: e.Finish, Status: e.Status,
	}))
}
