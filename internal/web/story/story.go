// Package story answers the page's timeline, and its view of why one broker lost to another.
//
// A request names a run by dir and a, and perhaps a second by b, with dir2 if that is in another folder.
// An answer of status 202 means that they are still being read, and that the request is to be repeated.
package story

import (
	"net/http"

	"github.com/gridloom/gridloom/internal/web/view"
)

// Routes adds those under /api/view/story/.
func Routes(mux *http.ServeMux, env *view.Env) {
	c := &cache{env: env, mostRows: mostRows}
	mux.Handle("GET /api/view/story/choices", view.JSON(choicesOf))
	mux.Handle("GET /api/view/story/gap", view.JSON(c.gap))
	mux.Handle("GET /api/view/story/chart", view.JSON(c.chart))
	mux.Handle("GET /api/view/story/window", view.JSON(c.window))
	mux.Handle("GET /api/view/story/search", view.JSON(c.search))
	mux.Handle("GET /api/view/story/task", view.JSON(c.task))
	mux.Handle("GET /api/view/story/figure", view.Files(c.figure))
}
