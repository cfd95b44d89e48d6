// Package folders tells what the result folders hold, whoever has made them. It runs in a viewer.
package folders

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/internal/sweep/store"
	"github.com/gridloom/gridloom/internal/web/files"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// The kinds of result.
const (
	Run   = "run"
	Sweep = "sweep"
	Study = "study"
)

// The states of a result.
const (
	Queued  = "queued"
	Running = "running"
	Stopped = "stopped"
	Failed  = "failed"
	Done    = "done"
)

// A Result is how far a run, a sweep or a study has come. web/src/api/server.ts explains its fields.
type Result struct {
	Dir       string    `json:"dir"`
	Kind      string    `json:"kind"`
	State     string    `json:"state"`
	Cause     string    `json:"cause,omitempty"`
	Runs      int64     `json:"runs"`
	Finished  int64     `json:"finished"`
	Failed    int64     `json:"failed"`
	Tables    bool      `json:"tables"`
	Decisions bool      `json:"decisions"`
	Readable  bool      `json:"readable"`
	BySweep   bool      `json:"by_sweep"`
	Stoppable bool      `json:"stoppable"`
	Resumable bool      `json:"resumable"`
	Scenario  string    `json:"scenario,omitempty"`
	Command   string    `json:"command,omitempty"`
	Modified  time.Time `json:"modified"`
}

// A List may lack results, if the folder has very many files.
type List struct {
	Results   []Result `json:"results"`
	Truncated bool     `json:"truncated"`
}

// The routes that only the server asks for.
const (
	ListRoute = "/folders" // with dir, of that one if it is a result
	PlanRoute = "/plan"
)

// Routes adds those, and that of a result's scenario.
func Routes(mux *http.ServeMux, env *view.Env) {
	mux.Handle("GET "+ListRoute, view.JSON(new(surveyor).list))
	mux.Handle("GET "+PlanRoute, view.JSON(func(r *http.Request) (Plan, error) { return plan(env, r.FormValue("file")) }))
	mux.Handle("GET /api/scenario", view.Files(func(r *http.Request) (view.File, error) { return scenarioFile(r, env) }))
}

// A surveyor counts a result's runs again only when its files have changed.
type surveyor struct{ counted sync.Map }

type count struct {
	version string
	tally   store.Tally
}

func (s *surveyor) list(r *http.Request) (List, error) {
	list := List{Results: []Result{}}
	if r.URL.Query().Has("dir") {
		dir, err := view.Path(r.FormValue("dir"))
		if err == nil {
			err = input.Position{}.Locate(confined.Check(dir))
		}
		if err != nil {
			return list, err
		} else if result, _ := s.survey(dir); result != nil {
			list.Results = append(list.Results, *result)
		}
		return list, nil
	}
	folder, err := confined.OpenFolder(".")
	if err != nil {
		return list, err
	}
	parts := map[string]bool{}
	list.Truncated = !files.Walk(folder, func(dir string, entries []fs.DirEntry) bool {
		if parts[dir] || !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == traces.ManifestFile || e.Name() == owned.LabelFile }) {
			return true
		}
		result, own := s.survey(dir)
		if result != nil {
			list.Results = append(list.Results, *result)
		}
		for _, part := range own {
			parts[filepath.Join(dir, part)] = true
		}
		return r.Context().Err() == nil
	})
	return list, folder.Close()
}

// survey returns nil for a folder that is no result, and for a study also the names of its parts.
func (s *surveyor) survey(dir string) (_ *Result, parts []string) {
	r := &Result{Dir: filepath.ToSlash(filepath.Clean(dir)), Kind: Sweep, Readable: true}
	study, err := studies.Saved(dir)
	if study != nil {
		r.Kind, parts = Study, slices.Sorted(maps.Keys(study.Results))
		for _, part := range parts {
			err = cmp.Or(err, s.add(r, study.Results[part]))
		}
		r.settle(len(parts) == len(study.Study.Parts(false)), err)
		return r, parts
	}
	result, openErr := traces.Open(dir)
	if openErr != nil || result.Manifest.Scenario == nil {
		// Other programs have a manifest.json too.
		manifest, _ := confined.ReadFile(filepath.Join(dir, traces.ManifestFile))
		if !strings.Contains(string(manifest), `"program_version"`) || openErr == nil {
			return nil, nil
		}
		r.settle(false, openErr)
		return r, nil
	}
	if r.BySweep = result.Manifest.ExecutableSHA256 != ""; result.Manifest.Runs == 1 && result.Manifest.Trace {
		r.Kind = Run
	}
	r.settle(true, s.add(r, result))
	return r, nil
}

// mostRuns is the limit of a sweep.
const mostRuns = 1e9

func (s *surveyor) add(r *Result, part *traces.Result) error {
	manifest := &part.Manifest
	if manifest.Runs < 1 || manifest.Runs > mostRuns {
		return input.Position{File: part.Dir}.Errorf("its manifest is damaged: it has %d runs", manifest.Runs)
	}
	if store.InUse(part.Dir) { // first, so that a sweep that ends meanwhile does not seem stopped
		r.State = Running
	}
	version, modified := view.Version(part.Dir)
	if modified.After(r.Modified) {
		r.Modified = modified
	}
	kept, _ := s.counted.Load(part.Dir)
	known, _ := kept.(count)
	if known.version != version {
		tally, err := store.Count(part)
		if err != nil {
			return err
		}
		known = count{version, tally}
		s.counted.Store(part.Dir, known)
	}
	r.Runs, r.Finished, r.Failed = r.Runs+manifest.Runs, r.Finished+known.tally.Finished, r.Failed+known.tally.Failed
	r.Tables, r.Decisions = manifest.Trace, manifest.Decisions
	if failures := known.tally.FirstFailures; failures != nil && r.Cause == "" {
		r.Cause = fmt.Sprintf("run %d: %s", failures[0].RunID, failures[0].Error)
	}
	return nil
}

func (r *Result) settle(hasAllParts bool, damage error) {
	switch {
	case damage != nil:
		r.State, r.Cause, r.Readable = Failed, damage.Error(), false
	case !hasAllParts || r.Finished < r.Runs:
		r.State = cmp.Or(r.State, Stopped)
	case r.Failed == r.Runs:
		r.State = Failed
	default:
		r.State = Done
	}
}
