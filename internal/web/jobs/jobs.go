// Package jobs starts, stops and resumes the runs and sweeps of the page, each as a command in a child.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/web/child"
	"github.com/gridloom/gridloom/internal/web/files"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/view"
)

// Config is what a [Manager] works with.
type Config struct {
	Env      *view.Env
	Files    *files.Store
	Launcher *child.Launcher
	Timeout  time.Duration // of one run
	Disk     int64         // the bytes that one command may add to its result

	// Ask has a viewer answer one of the routes of package folders.
	Ask func(ctx context.Context, route, key, value string, answer any) error
}

// A Manager has the jobs of one server.
type Manager struct {
	Config
	life         context.Context
	runs, sweeps chan struct{} // a token for each that is running

	mu   sync.Mutex
	jobs map[string]*job // the last of each folder
}

// New returns a manager whose jobs stop when the context ends.
func New(life context.Context, config Config) *Manager {
	// Single runs have their own queue, so that none waits for a long sweep.
	return &Manager{Config: config, life: life, jobs: map[string]*job{}, runs: make(chan struct{}, 3), sweeps: make(chan struct{}, 2)}
}

// Wait returns when all jobs have ended. The manager's context must have.
func (m *Manager) Wait() {
	for _, j := range m.snapshot() {
		if j.ended != nil {
			<-j.ended
		}
	}
}

// An Order asks for a new result.
type Order struct {
	Scenario  string `json:"scenario"`
	Name      string `json:"name"`
	Folder    string `json:"folder"`
	Tables    *bool  `json:"tables"`
	Decisions *bool  `json:"decisions"`
}

// smallSweep is the most runs whose detail is kept unasked.
const smallSweep = 200

// Start saves the scenario, and queues its command.
func (m *Manager) Start(ctx context.Context, order Order) (folders.Result, error) {
	if order.Tables != nil && !*order.Tables && order.Decisions != nil && *order.Decisions {
		return folders.Result{}, view.Errorf(http.StatusBadRequest, "decisions are kept only with the other tables")
	}
	dir, err := m.claim(order)
	if err != nil {
		return folders.Result{}, err
	}
	r := record{Dir: dir}
	var plan folders.Plan
	if err := m.Ask(ctx, folders.PlanRoute, "file", local(r.scenario()), &plan); err != nil {
		_ = m.Files.Folder.Remove(local(r.scenario())) // the editor still has it
		return folders.Result{}, err
	}
	r.Runs = plan.Runs
	r.Tables = *cmp.Or(order.Tables, new(plan.Runs <= smallSweep || order.Decisions != nil && *order.Decisions))
	r.Decisions = *cmp.Or(order.Decisions, &r.Tables)
	r.BySweep = plan.Swept || !r.Tables
	return m.begin(ctx, r, m.words(r, r.scenario()))
}

// claim saves the scenario under a name that is free both for it and for its result.
func (m *Manager) claim(order Order) (dir string, _ error) {
	for n := 1; ; n++ {
		name := cmp.Or(order.Name, fmt.Sprint("result-", n))
		if order.Folder != "" {
			name = order.Folder + "/" + name
		}
		found, err := m.Files.Writable(name)
		if err != nil {
			return "", err
		}
		dir = path.Clean(filepath.ToSlash(found))
		if err = files.Taken(dir); !m.Files.Has(found) && !m.Busy(dir) {
			_, err = m.Files.Save(record{Dir: dir}.scenario(), order.Scenario, "")
		}
		if problem, ok := errors.AsType[*view.Problem](err); !ok || problem.Status != http.StatusConflict || order.Name != "" {
			return dir, err
		}
	}
}

// Busy reports whether a path is, or is in, the folder of a job that has not ended. The served folder does not count.
func (m *Manager) Busy(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for dir := path.Clean(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if j := m.jobs[dir]; j != nil && j.state != "" {
			return true
		}
	}
	return false
}

// Resume queues the command that makes what a result lacks.
func (m *Manager) Resume(ctx context.Context, name string, retryFailed bool) (folders.Result, error) {
	result, err := m.Get(ctx, name)
	if err != nil {
		return result, err
	} else if !result.Resumable {
		return result, view.Errorf(http.StatusConflict, "the %s %s cannot be resumed here; it is %s", result.Kind, result.Dir, result.State)
	}
	r := recordOf(result)
	words := m.words(r, r.scenario())
	if result.Readable { // whatever has become of the scenario's file
		words = m.words(r, r.Dir)
	} else if _, err := m.Files.Writable(r.Dir); err != nil {
		return result, err
	}
	if retryFailed && r.BySweep {
		words = append(words, "--retry-failed")
	}
	return m.begin(ctx, r, words)
}

// Stop returns once the job has ended.
func (m *Manager) Stop(ctx context.Context, name string) (folders.Result, error) {
	dir, err := dirOf(name)
	if err != nil {
		return folders.Result{}, err
	}
	m.mu.Lock()
	j := m.jobs[dir]
	m.mu.Unlock()
	if j != nil {
		j.stop(errStopped)
		select {
		case <-j.ended:
		case <-ctx.Done():
		}
	}
	result, err := m.Get(ctx, dir)
	if err == nil && result.State == folders.Running && !result.Stoppable {
		err = view.Errorf(http.StatusConflict, "%s was not started here; stop it where it runs", dir)
	}
	return result, err
}

// words returns the command that makes a record's result from a scenario or a result.
func (m *Manager) words(r record, source string) []string {
	words := []string{"run", local(source), "--out", local(r.Dir)}
	if r.BySweep {
		words[0] = "sweep"
		words = append(words, "--timeout", m.Timeout.String())
	}
	if r.Decisions {
		words = append(words, "--decisions")
	} else if r.Tables && r.BySweep {
		words = append(words, "--trace")
	}
	return words
}

// dirOf returns the one spelling under which a folder is known.
func dirOf(name string) (string, error) {
	found, err := view.Path(name)
	return path.Clean(filepath.ToSlash(found)), err
}

// local returns the word for a path that dirOf has passed.
func local(name string) string {
	word, _ := view.Path(name)
	return word
}
