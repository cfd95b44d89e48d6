// Package results answers what the page asks about a result folder: a sweep, a run, a study or a search.
// Every statistic is that of package compare, and every answer names the command that prints the same.
package results

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/view"
)

type server struct {
	env   *view.Env
	shelf shelf
}

// Routes adds those under /api/view/results/.
func Routes(mux *http.ServeMux, env *view.Env) {
	const prefix = "GET /api/view/results/"
	s := &server{env: env}
	mux.Handle(prefix+"folder", view.JSON(s.folder))
	mux.Handle(prefix+"study", view.JSON(s.study))
	mux.Handle(prefix+"sweep", about(s, s.overview))
	mux.Handle(prefix+"comparison", about(s, s.comparison))
	mux.Handle(prefix+"runs", about(s, s.runs))
	mux.Handle(prefix+"figure", about(s, s.sweepFigure))
	mux.Handle(prefix+"run", about(s, s.run))
	mux.Handle(prefix+"run/figures", view.JSON(s.runFigures))
}

// about returns a handler for a question about the runs of the result "dir". The answer is of the
// snapshot "version" if that is still at hand, and else of the folder as it is now.
func about[T any](s *server, answer func(*snapshot, url.Values) (T, error)) http.HandlerFunc {
	return view.JSON(func(r *http.Request) (none T, _ error) {
		query := r.URL.Query()
		dir, err := view.Path(query.Get("dir"))
		if err != nil {
			return none, err
		}
		taken, err := s.shelf.get(r.Context(), dir, query.Get("version"))
		if err != nil {
			return none, err
		}
		return inTurn(r.Context(), taken.turn, func() (T, error) { return answer(taken, query) })
	})
}

// count reads a whole number that is not below 0. One that is not given is 0.
func count(query url.Values, key string) (int, error) {
	if !query.Has(key) {
		return 0, nil
	}
	n, err := strconv.ParseUint(query.Get(key), 10, 31)
	if err != nil {
		return 0, input.Position{}.Errorf("%s must be a whole number from 0, not %.40q", key, query.Get(key))
	}
	return int(n), nil
}

// A paging says which of some items an answer has.
type paging struct {
	Page  int `json:"page"` // from 0
	Pages int `json:"pages"`
	Total int `json:"total"`
}

// pageOf returns the page that a key asks for, or the last one if there are fewer.
func pageOf[T any](items []T, size int, query url.Values, key string) ([]T, paging, error) {
	page, err := count(query, key)
	p := paging{Pages: max(1, (len(items)+size-1)/size), Total: len(items)}
	p.Page = min(page, p.Pages-1)
	return items[p.Page*size : min(len(items), (p.Page+1)*size)], p, err
}
