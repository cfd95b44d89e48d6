package web

import (
	"net/http"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/version"
	"github.com/gridloom/gridloom/internal/web/drafts"
	"github.com/gridloom/gridloom/internal/web/files"
	"github.com/gridloom/gridloom/internal/web/folders"
	"github.com/gridloom/gridloom/internal/web/jobs"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/units"
)

// routes are the server's own. web/src/api/server.ts has their calls.
func (s *server) routes() http.Handler {
	mux, unsaved := http.NewServeMux(), &drafts.Store{Folder: s.folder}
	for pattern, handler := range map[string]http.HandlerFunc{
		"/":                s.page,
		"/api/view/":       s.proxy(&s.viewing),
		"/api/view/setup/": s.proxy(&s.editing),
		"GET /api/server":  view.JSON(s.describe),

		"GET /api/files":  view.JSON(func(*http.Request) (files.List, error) { return s.files.List(), nil }),
		"POST /api/files": view.JSON(s.upload),
		"GET /api/text":   view.JSON(func(r *http.Request) (files.Text, error) { return s.files.Read(r.FormValue("path")) }),
		"POST /api/text":  withBody(s.save),

		"GET /api/drafts":  view.JSON(unsaved.List),
		"POST /api/drafts": view.JSON(unsaved.Change),

		"GET /api/results":        view.JSON(func(r *http.Request) (folders.List, error) { return s.jobs.List(r.Context()) }),
		"GET /api/result":         view.JSON(func(r *http.Request) (folders.Result, error) { return s.jobs.Get(r.Context(), r.FormValue("dir")) }),
		"POST /api/results":       withBody(s.start),
		"POST /api/result/stop":   withBody(s.stopJob),
		"POST /api/result/resume": withBody(s.resumeJob),

		"GET /api/scenario": s.proxy(&s.editing),
		"GET /api/figure":   download(s.figure),
		"GET /api/report":   download(s.report),
	} {
		mux.Handle(pattern, handler)
	}
	return mux
}

func withBody[Body, Answer any](answer func(*http.Request, Body) (Answer, error)) http.HandlerFunc {
	return view.JSON(func(r *http.Request) (none Answer, _ error) {
		var body Body
		if err := view.Read(r, &body); err != nil {
			return none, err
		}
		return answer(r, body)
	})
}

type description struct {
	Folder  string             `json:"folder"`
	Version string             `json:"version"`
	Program string             `json:"program"`
	Limits  map[string]float64 `json:"limits"`
}

func (s *server) describe(*http.Request) (description, error) {
	return description{s.folder.Dir, version.String(), s.Env.Command(), map[string]float64{
		"run_seconds": s.Limits.Run.Seconds(), "view_seconds": s.Limits.View.Seconds(), "memory_bytes": float64(s.Limits.Memory),
		"disk_bytes": float64(s.Limits.Disk), "upload_bytes": float64(s.Limits.Upload), "request_bytes": view.LargestRequest,
	}}, nil
}

func (s *server) upload(r *http.Request) (files.Entry, error) {
	query := r.URL.Query()
	replace, _ := strconv.ParseBool(query.Get("replace"))
	if err := s.checkIdle(query.Get("path")); err != nil {
		return files.Entry{}, err
	}
	entry, err := files.Entry{}, error(&http.MaxBytesError{})
	if r.ContentLength <= s.Limits.Upload {
		entry, err = s.files.Upload(query.Get("path"), http.MaxBytesReader(nil, r.Body, s.Limits.Upload), replace)
	}
	if err != nil && view.ProblemOf(err).Status == http.StatusRequestEntityTooLarge {
		err = view.Errorf(http.StatusRequestEntityTooLarge, "the file is larger than the limit of %v, which `serve --upload-limit` sets; "+
			"copy it into the served folder instead", units.Bytes(s.Limits.Upload))
	}
	return entry, err
}

// checkIdle keeps files out of a result that has no manifest yet.
func (s *server) checkIdle(name string) error {
	if s.jobs.Busy(name) {
		return view.Errorf(http.StatusForbidden, "cannot write %.200q: it would be part of a result", name)
	}
	return nil
}

type saving struct {
	Path     string `json:"path"`
	Text     string `json:"text"`
	Replaces string `json:"replaces"`
}

func (s *server) save(_ *http.Request, body saving) (files.Text, error) {
	if err := s.checkIdle(body.Path); err != nil {
		return files.Text{}, err
	}
	return s.files.Save(body.Path, body.Text, body.Replaces)
}

func (s *server) start(r *http.Request, order jobs.Order) (folders.Result, error) {
	if err := s.checkIdle(order.Folder); err != nil {
		return folders.Result{}, err
	}
	return s.jobs.Start(r.Context(), order)
}

type ofResult struct {
	Dir         string `json:"dir"`
	RetryFailed bool   `json:"retry_failed"`
}

func (s *server) stopJob(r *http.Request, body ofResult) (folders.Result, error) {
	return s.jobs.Stop(r.Context(), body.Dir)
}

func (s *server) resumeJob(r *http.Request, body ofResult) (folders.Result, error) {
	return s.jobs.Resume(r.Context(), body.Dir, body.RetryFailed)
}
