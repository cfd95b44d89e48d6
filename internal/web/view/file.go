package view

import (
	"mime"
	"net/http"
	"strconv"
)

// A File is an answer to show or to save.
type File struct {
	Name, Type string
	Content    []byte
	Download   bool
}

// WantsDownload reports whether the request asks for a file to save.
func WantsDownload(r *http.Request) bool {
	wants, _ := strconv.ParseBool(r.URL.Query().Get("download"))
	return wants
}

// WriteFile answers with a file.
func WriteFile(w http.ResponseWriter, file File) {
	disposition := "inline"
	if file.Download {
		disposition = "attachment"
	}
	w.Header().Set("Content-Type", file.Type)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	_, _ = w.Write(file.Content) // the browser may have left
}
