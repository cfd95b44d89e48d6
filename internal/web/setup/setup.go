// Package setup answers the page's editor: what can be chosen, whether a scenario is right, and what it looks like.
package setup

import (
	"net/http"

	"github.com/gridloom/gridloom/internal/web/view"
)

// Routes adds those under /api/view/setup/.
func Routes(mux *http.ServeMux, env *view.Env) {
	mux.Handle("GET /api/view/setup/catalog", view.JSON(func(*http.Request) (catalog, error) { return catalogOf(env.Catalog), nil }))
	mux.Handle("GET /api/view/setup/examples", view.JSON(listExamples))
	mux.Handle("GET /api/view/setup/free-stem", view.JSON(answerFreeStem))
	mux.Handle("POST /api/view/setup/scenarios", view.JSON(findScenarios))
	mux.Handle("POST /api/view/setup/preview", view.JSON(func(r *http.Request) (*preview, error) { return previewOf(r, env) }))
	mux.Handle("POST /api/view/setup/figure", view.Files(func(r *http.Request) (view.File, error) { return figureOf(r, env) }))
}
