package jobs

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/view"
)

// List returns all results, and the jobs that have none yet, newest first.
func (m *Manager) List(ctx context.Context) (folders.List, error) {
	jobs := m.snapshot()
	var list folders.List
	if err := m.Ask(ctx, folders.ListRoute, "", "", &list); err != nil {
		return list, err
	}
	for i, found := range list.Results {
		list.Results[i] = *m.merge(&found, jobs[found.Dir])
		delete(jobs, found.Dir)
	}
	for dir, j := range jobs {
		found, _ := m.survey(ctx, dir) // a list that is cut short may lack it
		if result := m.merge(found, j); result != nil {
			list.Results = append(list.Results, *result)
		}
	}
	slices.SortFunc(list.Results, func(a, b folders.Result) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Dir, b.Dir))
	})
	return list, nil
}

// Get returns one of them.
func (m *Manager) Get(ctx context.Context, name string) (none folders.Result, _ error) {
	dir, err := dirOf(name)
	if err != nil {
		return none, err
	}
	j := m.snapshot()[dir]
	found, err := m.survey(ctx, dir)
	if err != nil {
		return none, err
	} else if result := m.merge(found, j); result != nil {
		return *result, nil
	}
	return none, view.Errorf(http.StatusNotFound, "there is no result in %s", dir)
}

// survey returns nil if the folder holds no result.
func (m *Manager) survey(ctx context.Context, dir string) (*folders.Result, error) {
	var list folders.List
	if err := m.Ask(ctx, folders.ListRoute, "dir", dir, &list); err != nil || len(list.Results) == 0 {
		return nil, err
	}
	return &list.Results[0], nil
}

// snapshot is taken before the folders are looked at, so that a job that ends in between does not seem stopped.
func (m *Manager) snapshot() map[string]*job {
	m.mu.Lock()
	defer m.mu.Unlock()
	jobs := map[string]*job{}
	for _, r := range m.kept() {
		jobs[r.Dir] = &job{record: r}
	}
	for dir, j := range m.jobs {
		jobs[dir] = new(*j)
	}
	return jobs
}

// merge joins what a folder shows with what is known of its job. Either may be nil.
func (m *Manager) merge(found *folders.Result, j *job) *folders.Result {
	if j != nil && j.state == "" && found != nil && found.Modified.After(j.Modified) {
		j = nil // someone else has been at work since
	}
	r, saved := found, j != nil && m.Files.Has(local(j.scenario()))
	if r == nil {
		if j == nil || j.whole || j.state == "" && !saved { // the user has removed it
			return nil
		}
		r = &folders.Result{Dir: j.Dir, Kind: folders.Sweep, State: folders.Stopped, Runs: j.Runs, Tables: j.Tables, Decisions: j.Decisions, BySweep: j.BySweep}
		if j.Runs == 1 && j.Tables {
			r.Kind = folders.Run
		}
	}
	words := m.commandOf(r, found != nil)
	if j != nil {
		if r.Modified = j.Modified; j.words != nil {
			words = j.words
		}
		if saved && slices.Contains(words, local(j.scenario())) {
			r.Scenario = j.scenario()
		}
		switch {
		case j.state != "":
			r.State, r.Stoppable = j.state, true
		case j.Cause != "" && r.State == folders.Stopped:
			r.State, r.Cause = folders.Failed, j.Cause
		case j.Cause != "" && r.State != folders.Running:
			r.Cause = j.Cause
		}
	}
	if words != nil {
		r.Command = m.Env.RunCommand(words...)
	}
	idle := r.State != folders.Queued && r.State != folders.Running
	r.Resumable = idle && (found == nil || r.Readable && r.BySweep && (r.Finished < r.Runs || r.Failed > 0))
	return r
}

// commandOf returns the words that resume or repeat a result. A study's label does not tell its flags, so it has none.
func (m *Manager) commandOf(r *folders.Result, hasFolder bool) []string {
	switch record := recordOf(*r); {
	case !hasFolder:
		return m.words(record, record.scenario())
	case r.Kind == folders.Study || !r.Readable:
		return nil
	case r.BySweep:
		return m.words(record, r.Dir)
	default:
		return []string{"run", local(r.Dir)}
	}
}
