package view

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/input"
)

// A File is an answer to show or to save.
type File struct {
	Name, Type string
	Content    []byte
	Download   bool // even if the request does not ask for that
}

// PlainText is the type of a scenario or a table.
const PlainText = "text/plain; charset=utf-8"

// FigureTypes are by format.
var FigureTypes = map[string]string{"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png", "tex": PlainText}

// Files returns a handler that writes the file that answer returns. The parameter download has the browser save it.
func Files(answer func(*http.Request) (File, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		file, err := answer(r)
		if err != nil {
			WriteError(w, err)
			return
		}
		disposition := "inline"
		if asked, _ := strconv.ParseBool(r.URL.Query().Get("download")); asked || file.Download {
			disposition = "attachment"
		}
		w.Header().Set("Content-Type", file.Type)
		w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
		w.Header().Set("Content-Security-Policy", policyOf(file))
		_, _ = w.Write(file.Content) // the browser may have left
	}
}

// HTML is the type of a report.
const HTML = "text/html; charset=utf-8"

// policyOf lets a file load nothing. A report narrows this further to its own script.
func policyOf(file File) string {
	const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	if file.Type == HTML {
		return policy + "; script-src 'unsafe-inline'"
	}
	return policy
}

// Figure returns what draw writes in the request's format, which is SVG or PDF.
func Figure(r *http.Request, name string, draw func(io.Writer, figure.Format) error) (File, error) {
	format := r.URL.Query().Get("format")
	if format != string(figure.SVG) && format != string(figure.PDF) {
		return File{}, input.Position{}.Locate(input.Unknown("format", format, []string{string(figure.SVG), string(figure.PDF)}))
	}
	var drawn bytes.Buffer
	err := draw(&drawn, figure.Format(format))
	return File{Name: name + "." + format, Type: FigureTypes[format], Content: drawn.Bytes(), Download: true}, err
}
