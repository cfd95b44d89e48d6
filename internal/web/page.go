package web

import (
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/web/view"
)

//go:embed static
var static embed.FS

// assetAddress finds where the page loads a file that lies beside it.
var assetAddress = lazy.Regexp(`\b((?:src|href)="[\w./-]+\.\w+)(?:\?[^"]*)?"`)

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	name := path.Join("static", r.URL.Path)
	if name == "static" {
		name = "static/index.html"
	}
	content, err := fs.ReadFile(static, name)
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		view.NoRoute(w, r)
		return
	}
	kind := mime.TypeByExtension(path.Ext(name))
	switch path.Ext(name) {
	case ".html":
		content = assetAddress().ReplaceAll(content, []byte(`$1?token=`+s.token+`"`))
	case ".js": // Windows may have it down as plain text
		kind = "text/javascript; charset=utf-8"
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(content) // the browser may have left
}
