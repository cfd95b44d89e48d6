package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"syscall"
	"time"

	"github.com/gridloom/gridloom/internal/sweep/store"
	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// A job is one command. The manager's lock guards its record and state.
type job struct {
	record
	state string // queued, running, or empty once it has ended
	whole bool   // it has left a whole result
	words []string
	stop  context.CancelCauseFunc
	ended chan struct{}
}

var errStopped = errors.New("stopped")

// begin waits a moment for the end, which saves the page of a small run from asking again.
func (m *Manager) begin(ctx context.Context, r record, words []string) (folders.Result, error) {
	j, err := m.queue(r, words)
	if err != nil {
		return folders.Result{}, err
	}
	select {
	case <-j.ended:
	case <-time.After(500 * time.Millisecond):
	}
	return m.Get(ctx, r.Dir)
}

func (m *Manager) queue(r record, words []string) (*job, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.life.Err() != nil {
		return nil, view.ErrStopping
	} else if last := m.jobs[r.Dir]; last != nil && last.state != "" {
		return nil, view.Errorf(http.StatusConflict, "%s is %s already", r.Dir, last.state)
	}
	ctx, stop := context.WithCancelCause(m.life)
	r.Modified = time.Now()
	j := &job{record: r, state: folders.Queued, words: words, stop: stop, ended: make(chan struct{})}
	m.jobs[r.Dir] = j
	m.keep(r)
	go func() {
		defer close(j.ended)
		defer stop(nil)
		whole, cause := m.carryOut(ctx, j)
		m.mu.Lock()
		defer m.mu.Unlock()
		j.state, j.whole, j.Cause, j.Modified = "", whole, cause, time.Now()
		if whole {
			m.forget(j.record)
		} else {
			m.keep(j.record)
		}
	}()
	return j, nil
}

// carryOut reports whether the result is whole, and if the command has failed, why.
func (m *Manager) carryOut(ctx context.Context, j *job) (whole bool, cause string) {
	turn := m.runs
	if j.BySweep {
		turn = m.sweeps
	}
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return false, ""
	}
	m.mu.Lock()
	j.state = folders.Running
	m.mu.Unlock()
	if !j.BySweep { // a sweep times its runs itself
		timer := time.AfterFunc(m.Timeout, func() {
			j.stop(fmt.Errorf("timed out: the run passed the limit of %v, which `serve --timeout` sets", m.Timeout))
		})
		defer timer.Stop()
		defer m.tidy(j.Dir)
	}
	go m.watchDisk(ctx, j, m.sizeOf(j.Dir))
	var log child.Log
	state, err := m.Launcher.Run(ctx, child.Command{Args: slices.Concat(j.words, m.Env.Flags), Stderr: &log})
	switch why := context.Cause(ctx); {
	case err == nil && state.Success():
		return true, ""
	case m.life.Err() != nil || errors.Is(why, errStopped):
		return false, ""
	case why != nil:
		return false, why.Error()
	case err != nil:
		return false, err.Error()
	case state.ExitCode() == 128+int(syscall.SIGINT) || state.ExitCode() == 128+int(syscall.SIGTERM):
		return false, ""
	}
	cause, reported := log.Cause(state)
	if found, _ := m.survey(ctx, j.Dir); !reported && found != nil && found.Readable && found.Finished == found.Runs {
		return true, "" // its table has the runs that have failed
	}
	return false, cause
}

// watchDisk stops a job that would fill the disk with its tables.
func (m *Manager) watchDisk(ctx context.Context, j *job, before int64) {
	for m.sizeOf(j.Dir)-before <= m.Disk {
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
		}
	}
	j.stop(fmt.Errorf("its tables grew by more than the limit of %v, which `serve --disk` sets", units.Bytes(m.Disk)))
}

// sizeOf counts the tables of a result, and those under way. Files come and go meanwhile, so it takes no error amiss.
func (m *Manager) sizeOf(dir string) (bytes int64) {
	all := m.Files.Folder.FS()
	entries, _ := fs.ReadDir(all, dir)
	for _, top := range entries {
		if !store.IsStaging(top.Name()) && !slices.Contains(traces.AllTables(), top.Name()) {
			continue
		}
		_ = fs.WalkDir(all, path.Join(dir, top.Name()), func(name string, _ fs.DirEntry, _ error) error {
			if info, err := fs.Lstat(all, name); err == nil && info.Mode().IsRegular() {
				bytes += info.Size()
			}
			return nil
		})
	}
	return bytes
}

// tidy removes what a single run leaves if it is killed. A leftover is hidden, and harms nothing.
func (m *Manager) tidy(dir string) {
	entries, _ := fs.ReadDir(m.Files.Folder.FS(), dir)
	if len(entries) == 1 && entries[0].IsDir() && store.IsStaging(entries[0].Name()) {
		_ = m.Files.Folder.RemoveAll(path.Join(dir, entries[0].Name()))
		_ = m.Files.Folder.Remove(dir)
	}
}
